from libc.stdint cimport int64_t, uint32_t, uint64_t

from lmmc._core.tensor.dtypes cimport DTYPES, is_dtype
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail, refuse_null


cdef extern nogil:
    lmmc_status_t refuse_tensor "lmmc_private_refuse_tensor"(
        const char *op, const lmmc_tensor_t *tensor) noexcept
    lmmc_status_t refuse_axis(const char *op, int64_t axis, int ndim) noexcept
    lmmc_status_t check_list(const char *op, lmmc_dims_t items) noexcept
    lmmc_status_t check_shape(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims,
                              int64_t *numel) noexcept
    lmmc_status_t axes_to_mask "lmmc_private_axes_to_mask"(
        const char *op, lmmc_dims_t axes, int ndim, uint32_t *mask) noexcept
    bint broadcast_with "lmmc_private_broadcast_with"(
        int *ndim, int64_t *dims, int other_ndim, const int64_t *other) noexcept
    bint byte_span "lmmc_private_byte_span"(
        int ndim, const int64_t *dims, const int64_t *strides, int64_t size, int64_t *low,
        int64_t *high) noexcept


cdef inline int64_t ceil_div(int64_t a, int64_t b) noexcept nogil:
    return (a + b - 1) // b


cdef inline int64_t round_up(int64_t a, int64_t multiple) noexcept nogil:
    return ceil_div(a, multiple) * multiple


cdef inline int64_t magnitude(int64_t x) noexcept nogil:
    return -x if x < 0 else x


cdef inline int64_t gcd(int64_t a, int64_t b) noexcept nogil:
    while b:
        a, b = b, a % b
    return a


cdef inline lmmc_device_t device_of(const lmmc_storage_t *storage) noexcept nogil:
    return LMMC_DEVICE_CPU if storage == NULL else (<const Storage *>storage).device


cdef inline bint is_valid(const lmmc_tensor_t *tensor) noexcept nogil:
    return (tensor != NULL and tensor.data != NULL and is_dtype(tensor.dtype)
            and <unsigned>tensor.ndim <= LMMC_MAX_RANK
            and (tensor.device == LMMC_DEVICE_CPU or tensor.device == device_of(tensor.storage)))


cdef inline lmmc_status_t check_arguments(const char *op, const lmmc_tensor_t *tensor,
                                          const void *out) noexcept nogil:
    if not is_valid(tensor):
        refuse_tensor(op, tensor)
        return LMMC_STATUS_INVALID_ARGUMENT
    return LMMC_STATUS_OK if out != NULL else refuse_null(op)


cdef inline lmmc_status_t check_writable(const char *op,
                                         const lmmc_tensor_t *tensor) noexcept nogil:
    if tensor.flags & LMMC_READONLY:
        return fail(LMMC_STATUS_READ_ONLY, "%s: the tensor's memory is read-only", op)
    return LMMC_STATUS_OK


cdef inline lmmc_status_t wrap_axis(const char *op, int64_t *axis, int ndim,
                                    int limit) noexcept nogil:
    if not -limit <= axis[0] < limit:
        refuse_axis(op, axis[0], ndim)
        return LMMC_STATUS_INDEX_OUT_OF_BOUNDS
    if axis[0] < 0:
        axis[0] += limit
    return LMMC_STATUS_OK


cdef inline lmmc_status_t check_not_owning_input(const char *op, const lmmc_tensor_t *input,
                                                 const lmmc_tensor_t *out) noexcept nogil:
    if input == out and out.flags & LMMC_OWNS_DATA:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "%s: overwriting an owning input's descriptor would leak it", op)
    return LMMC_STATUS_OK


cdef inline const char *shape_text(const lmmc_tensor_t *tensor) noexcept nogil:
    return dims_text(tensor.dims, tensor.ndim)


cdef inline int64_t itemsize(const lmmc_tensor_t *tensor) noexcept nogil:
    return DTYPES[<int>tensor.dtype].size


cdef inline int64_t product(int ndim, const int64_t *dims) noexcept nogil:
    cdef int64_t total = 1
    cdef int axis
    for axis in range(ndim):
        total *= dims[axis]
    return total


cdef inline int64_t numel(const lmmc_tensor_t *tensor) noexcept nogil:
    return product(tensor.ndim, tensor.dims)


cdef inline int64_t axis_length(const lmmc_tensor_t *tensor, int64_t axis) noexcept nogil:
    """A 0-d tensor counts as a vector of one element."""
    return tensor.dims[axis] if tensor.ndim else 1


cdef inline int64_t size_from_end(const lmmc_tensor_t *tensor, int from_end) noexcept nogil:
    """The last axis is 0. One that the tensor lacks has size 1, as in broadcasting."""
    return tensor.dims[tensor.ndim - 1 - from_end] if from_end < tensor.ndim else 1


cdef inline bint can_broadcast(int ndim, const int64_t *dims,
                               const lmmc_tensor_t *target) noexcept nogil:
    cdef int axis, extra = target.ndim - ndim
    if extra < 0:
        return False
    for axis in range(ndim):
        if dims[axis] not in (1, target.dims[axis + extra]):
            return False
    return True


cdef inline bint has_shape(const lmmc_tensor_t *tensor, int ndim,
                           const int64_t *dims) noexcept nogil:
    cdef int axis
    if tensor.ndim != ndim:
        return False
    for axis in range(ndim):
        if tensor.dims[axis] != dims[axis]:
            return False
    return True


cdef inline bint is_contiguous(const lmmc_tensor_t *tensor) noexcept nogil:
    """Row-major and without gaps. The stride of an axis of size 1 does not matter."""
    cdef int64_t expected = 1
    cdef int axis
    for axis in range(tensor.ndim - 1, -1, -1):
        if tensor.strides[axis] != expected and tensor.dims[axis] != 1:
            return numel(tensor) == 0
        expected *= tensor.dims[axis]
    return True


cdef inline int64_t even_run(const lmmc_tensor_t *tensor, int first, int count,
                             int64_t *stride) noexcept nogil:
    """How many elements the last axes of a group give at one stride."""
    cdef int64_t length = 1
    cdef int axis
    stride[0] = 0
    for axis in range(first + count - 1, first - 1, -1):
        if length == 1:
            stride[0] = tensor.strides[axis]
        elif tensor.dims[axis] != 1 and tensor.strides[axis] != stride[0] * length:
            break
        length *= tensor.dims[axis]
    return length


cdef inline char *element_or_null(const lmmc_tensor_t *tensor, const int64_t *index) noexcept nogil:
    """The address at an index with an entry per axis. Null if that is out of bounds."""
    cdef int64_t position, offset = 0
    cdef int axis
    for axis in range(tensor.ndim):
        position = index[axis] + tensor.dims[axis] if index[axis] < 0 else index[axis]
        if <uint64_t>position >= <uint64_t>tensor.dims[axis]:
            return NULL
        offset += position * tensor.strides[axis]
    return <char *>tensor.data + offset * itemsize(tensor)


cdef inline void set_row_major_strides(lmmc_tensor_t *tensor) noexcept nogil:
    cdef int64_t stride = 1
    cdef int axis
    for axis in range(tensor.ndim - 1, -1, -1):
        tensor.strides[axis] = stride
        stride *= max(tensor.dims[axis], 1)


cdef inline int64_t broadcast_stride(const lmmc_tensor_t *tensor, int from_end) noexcept nogil:
    """The stride on the axis `from_end` before the last, or 0 where the tensor would repeat."""
    cdef int axis = tensor.ndim - 1 - from_end
    return tensor.strides[axis] if axis >= 0 and tensor.dims[axis] != 1 else 0


cdef inline void set_header(lmmc_tensor_t *out, void *data, lmmc_storage_t *storage,
                            lmmc_dtype_t dtype, int ndim, uint32_t flags) noexcept nogil:
    out.data = data
    out.storage = storage
    out.dtype = dtype
    out.ndim = ndim
    out.flags = flags
    out.device = device_of(storage)
    out.reserved[0] = out.reserved[1] = out.reserved[2] = out.reserved[3] = 0


cdef inline void copy_axes(lmmc_tensor_t *out, const lmmc_tensor_t *tensor) noexcept nogil:
    cdef int axis
    for axis in range(tensor.ndim):
        out.dims[axis] = tensor.dims[axis]
        out.strides[axis] = tensor.strides[axis]


cdef inline void move_descriptor(lmmc_tensor_t *out, const lmmc_tensor_t *tensor) noexcept nogil:
    """Assignment that skips the unused axes."""
    copy_axes(out, tensor)
    set_header(out, tensor.data, tensor.storage, tensor.dtype, tensor.ndim, tensor.flags)


cdef inline void expand_to(lmmc_tensor_t *tensor, int ndim, const int64_t *dims) noexcept nogil:
    """Broadcasts a view that is known to fit, dropping any extra leading axes."""
    cdef int64_t strides[LMMC_MAX_RANK]
    cdef int axis
    for axis in range(ndim):
        strides[axis] = broadcast_stride(tensor, ndim - 1 - axis)
    tensor.ndim = ndim
    for axis in range(ndim):
        tensor.dims[axis], tensor.strides[axis] = dims[axis], strides[axis]
