from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t


cdef extern nogil:
    # Promotes all the inputs, and applies the op's rule.
    lmmc_status_t infer_dtypes(Call *call, const op_facts_t *facts) noexcept
