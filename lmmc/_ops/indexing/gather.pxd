from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_op_t
from lmmc._tensor.tensor cimport Tensor


# A primitive's error, under the name of the op that used it.
cdef object renamed(str name, fault)
# Dispatches a gather, which has no values, or a scatter. Errors carry `name`. The options are
# those of _core/ops/gather_scatter.pxd, of which WRAPS may be given as True.
cdef Tensor along(str name, lmmc_op_t op, Tensor input, int64_t axis, Tensor index, Tensor values,
                  int options, Tensor out)
# A vector of indices, expanded so that each names a whole slice of the input.
cdef Tensor spread(str name, Tensor input, int64_t axis, Tensor index)
