from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.tensor.shape cimport size_from_end
from lmmc._core.types cimport (
    LMMC_OP_CHANNEL_NORM, LMMC_OP_CHANNEL_NORM_BACKWARD, lmmc_op_t, lmmc_status_t, lmmc_tensor_t,
)


cdef enum:
    NO_REDUCTION, MEAN_REDUCTION, SUM_REDUCTION

cdef enum:
    QUERY, KEY, VALUE, MASK  # attention's inputs

cdef enum:
    GRAD = 2, MOMENTS  # channel_norm_backward's last inputs


cdef extern nogil:
    lmmc_status_t infer_nn(Call *call, const op_facts_t *facts) noexcept


cdef inline int64_t group_size(const Call *call, int which) noexcept nogil:
    """How many neighbouring heads of the query share one of the key's or the value's."""
    cdef int64_t heads = size_from_end(call.inputs[<int>QUERY], 2)
    cdef int64_t shared = size_from_end(call.inputs[which], 2)
    if call.attrs.nn.groups_heads and 0 < shared < heads and heads % shared == 0:
        return heads // shared
    return 1


cdef inline int class_axis(int ndim) noexcept nogil:
    return ndim > 1


cdef inline bint is_channel_norm(lmmc_op_t op) noexcept nogil:
    return op == LMMC_OP_CHANNEL_NORM or op == LMMC_OP_CHANNEL_NORM_BACKWARD


cdef inline void set_channels_last_strides(lmmc_tensor_t *tensor) noexcept nogil:
    cdef int64_t stride = tensor.dims[1]
    cdef int axis
    for axis in range(tensor.ndim - 1, 1, -1):
        tensor.strides[axis] = stride
        stride *= tensor.dims[axis]
    tensor.strides[0], tensor.strides[1] = stride, 1


cdef inline bint has_same_strides(const lmmc_tensor_t *a, const lmmc_tensor_t *b) noexcept nogil:
    """For tensors of one shape. The stride of an axis of size 1 does not matter."""
    cdef int axis
    for axis in range(a.ndim):
        if a.strides[axis] != b.strides[axis] and a.dims[axis] != 1:
            return False
    return True


cdef inline bint is_channels_last(const lmmc_tensor_t *tensor) noexcept nogil:
    cdef lmmc_tensor_t dense = tensor[0]
    set_channels_last_strides(&dense)
    return has_same_strides(tensor, &dense)


cdef inline void channel_table_shape(const Call *call, bint of_moments,
                                     int64_t *dims) noexcept nogil:
    """The second result of a channel norm is two float64 rows, with the input's rank.

    Forward they are each group's mean and variance, item by item. Backward they are the gradients
    of the bias and of the weight.
    """
    cdef int64_t groups = call.attrs.nn.groups
    cdef int axis
    dims[0], dims[1] = 2, call.dims[0] * groups if of_moments and groups else call.dims[1]
    for axis in range(2, call.ndim):
        dims[axis] = 1
