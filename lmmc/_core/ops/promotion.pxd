from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t


cdef extern nogil:
    # Of the inputs from `first` to `count` - 1. A bare number gives only its kind.
    lmmc_dtype_t common_dtype(const Call *call, int first, int count) noexcept
    # Promotes all the inputs, and applies the op's rule.
    lmmc_status_t infer_dtypes(Call *call, const op_facts_t *facts) noexcept
