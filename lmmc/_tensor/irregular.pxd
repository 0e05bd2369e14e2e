from libc.stdint cimport int64_t

from lmmc._tensor.tensor cimport Tensor


# `tensors` is a list or tuple. With `stacks`, the axis is a new one.
cdef Tensor join(const char *op, tensors, int64_t axis, bint stacks, Tensor out)
cdef Tensor perform_join(const char *op, tuple tensors, int64_t axis, bint stacks, like, Tensor out)
cdef Tensor find_nonzero(Tensor x)
