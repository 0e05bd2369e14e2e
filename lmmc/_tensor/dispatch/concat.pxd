from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_tensor_t
from lmmc._tensor.tensor cimport Tensor


# `tensors` is a list or tuple. With `stacks`, the axis is a new one.
cdef Tensor join(const char *op, tensors, int64_t axis, bint stacks, Tensor out)
cdef Tensor perform_join(const char *op, tuple tensors, int64_t axis, bint stacks, like, Tensor out)
# The layout that the result would have, with no memory.
cdef int describe_joined(const char *op, tuple tensors, int64_t axis, bint stacks,
                         lmmc_tensor_t *layout) except -1
cdef Tensor find_nonzero(Tensor x)
