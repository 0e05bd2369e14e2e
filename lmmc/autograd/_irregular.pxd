from libc.stdint cimport int64_t

from lmmc._tensor.tensor cimport Tensor


cdef Tensor record_gather(Tensor x, list picks)
cdef int record_scatter(const char *op, Tensor target, list picks, Tensor values,
                        bint accumulates) except -1
cdef Tensor record_join(const char *op, tuple tensors, int64_t axis, bint stacks, like, Tensor out)
