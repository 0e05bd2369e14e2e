# cython: freethreading_compatible=True
"""A small nogil kernel over a tensor of any rank and strides."""
from libc.math cimport fabs

from lmmc.capi cimport *


cdef int64_t count_in_runs(lmmc_iter_t *walk, double limit) noexcept nogil:
    cdef int64_t i, count = 0
    while lmmc_iter_next(walk):
        for i in range(walk.count):
            count += fabs((<float *>(walk.data[0] + i * walk.strides[0]))[0]) > limit
    return count


def count_beyond(scores: object, double limit) -> tuple[int, int]:
    """How many float32 scores lie further than `limit` from zero, and the address it read."""
    cdef lmmc_tensor_t tensor
    cdef const lmmc_tensor_t *operand = &tensor
    cdef lmmc_iter_t walk
    cdef int64_t count
    lmmc_from_object(scores, &tensor)
    try:
        if tensor.dtype != LMMC_FLOAT32:
            raise TypeError(f"expected float32, not {lmmc_dtype_name(tensor.dtype).decode()}")
        with nogil:
            lmmc_check(lmmc_iter_init(&operand, 1, LMMC_ORDER_MEMORY, &walk))
            count = count_in_runs(&walk, limit)
        return count, <size_t>tensor.data
    finally:
        lmmc_tensor_destroy(&tensor)
