from lmmc._core.types cimport LMMC_DTYPE_NONE, lmmc_dtype_t
from lmmc._tensor.tensor cimport Tensor


# A dtype of LMMC_DTYPE_NONE means the data's own.
cdef Tensor as_tensor(data, lmmc_dtype_t dtype)  # shares memory where it can
cdef Tensor copy_of(data, lmmc_dtype_t dtype)
cdef Tensor from_constructor_arguments(const char *op, tuple arguments, lmmc_dtype_t dtype)
# Shares the memory of a Tensor, or of a buffer or DLPack exporter. None for anything else.
cdef Tensor view_of(source)


cdef inline Tensor as_values_for(data, lmmc_dtype_t target):
    """What an assignment reads. A sequence's numbers go straight to the target's dtype."""
    return as_tensor(data, target if isinstance(data, (list, tuple, range)) else LMMC_DTYPE_NONE)
