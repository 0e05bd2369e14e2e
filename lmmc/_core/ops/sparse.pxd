from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t


cdef extern nogil:
    lmmc_status_t infer_sparse(Call *call, const op_facts_t *facts) noexcept
