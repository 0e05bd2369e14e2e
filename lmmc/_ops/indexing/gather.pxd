from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_op_t
from lmmc._tensor.tensor cimport Tensor


# A primitive's error, under the name of the op that used it.
cdef object renamed(str name, fault)
# Dispatches a gather, which has no values, or a scatter. Errors carry `name`. The flags are the
# call's attributes.
cdef Tensor along(str name, lmmc_op_t op, Tensor input, int64_t axis, Tensor index, Tensor values,
                  bint wraps, Tensor out, bint wide_values=*)
# A vector of indices, expanded so that each names a whole slice of the input.
cdef Tensor spread(str name, Tensor input, int64_t axis, Tensor index)
