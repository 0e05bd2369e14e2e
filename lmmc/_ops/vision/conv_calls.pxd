from libc.stdint cimport int32_t, int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_op_t, lmmc_tensor_t
from lmmc._tensor.tensor cimport Tensor


# Its attributes are those of a window that does not move, and of size 1.
cdef void start_sliding(Call *call, lmmc_op_t op) noexcept
# Sets a pair of attributes from one int, or one for each of `rank` axes.
cdef int read_pair(str op, str name, value, int rank, int64_t least, int32_t *pair) except -1
# Makes `input`, which may lack a batch axis, the call's first operand.
cdef int bind_images(str op, Call *call, Tensor input, int rank) except -1


cdef inline int64_t side_length(const lmmc_tensor_t *tensor, int rank, int side) noexcept:
    return tensor.dims[tensor.ndim - 2 + side] if rank + side > 1 else 1
