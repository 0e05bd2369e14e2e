"""The rules that the LMMC maths library's float64 structs share, and their way to the engine.

Their sizes overflow where size_t does, later than the engine's, so they have checks of their own.
"""
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport check_arguments, check_writable, shape_text
from lmmc._runtime.error cimport dims_text, fail, refuse_null


cdef extern from * nogil:
    bint sum_wraps "__builtin_add_overflow"(size_t a, size_t b, size_t *sum) noexcept
    bint product_wraps "__builtin_mul_overflow"(size_t a, size_t b, size_t *product) noexcept


cdef lmmc_status_t check_sizes(const char *op, size_t ndim, const size_t *dims,
                               size_t *byte_count) noexcept nogil:
    cdef size_t axis
    byte_count[0] = sizeof(double)
    if dims == NULL:
        return refuse_null(op)
    if not 1 <= ndim <= LMMC_TENSOR_MAX_NDIM:
        return refuse(op, "the rank must be 1 to 8")
    for axis in range(ndim):
        if dims[axis] == 0:
            return refuse(op, "a size is zero")
        if product_wraps(byte_count[0], dims[axis], byte_count):
            return refuse(op, "the byte count overflows")
    return LMMC_STATUS_OK


cdef lmmc_status_t check_descriptor(const char *op, const lmmc_tensor_nd_t *tensor) noexcept nogil:
    cdef size_t byte_count
    if tensor == NULL or tensor.data == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = check_sizes(op, tensor.ndim, tensor.dims, &byte_count)
    if status:
        return status
    cdef size_t axis, reach, address = <size_t>tensor.data
    for axis in range(tensor.ndim):
        if tensor.strides[axis] == 0:
            return refuse(op, "a stride is zero")
        if (product_wraps(tensor.strides[axis], (tensor.dims[axis] - 1) * sizeof(double), &reach)
                or sum_wraps(address, reach, &address)):
            return refuse(op, "the last element's address overflows")
    return LMMC_STATUS_OK


cdef lmmc_status_t check_result(const char *op, const void *out, const void *input,
                                bint owns_data) noexcept nogil:
    if out == NULL:
        return refuse_null(op)
    if out == input and owns_data:
        return refuse(op, "overwriting an owning input would leak it")
    return LMMC_STATUS_OK


cdef lmmc_tensor_nd_t row_major(size_t ndim, const size_t *dims, double *data,
                                bint owns_data) noexcept nogil:
    cdef lmmc_tensor_nd_t tensor
    cdef size_t stride = 1
    cdef int axis
    memset(&tensor, 0, sizeof(tensor))
    tensor.ndim, tensor.data, tensor.owns_data = ndim, data, owns_data
    for axis in range(<int>ndim - 1, -1, -1):
        tensor.dims[axis], tensor.strides[axis] = dims[axis], stride
        stride *= dims[axis]
    return tensor


cdef lmmc_status_t create(const char *op, size_t ndim, const size_t *dims,
                          lmmc_tensor_nd_t *out) noexcept nogil:
    cdef size_t byte_count
    cdef lmmc_status_t status = check_sizes(op, ndim, dims, &byte_count)
    if status:
        return status
    # Not the engine's storage: callers may hand `destroy` a block of their own from malloc.
    cdef double *data = <double *>calloc(1, byte_count)
    if data == NULL:
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "%s: could not allocate %zu bytes",
                    op, byte_count)
    out[0] = row_major(ndim, dims, data, True)
    return LMMC_STATUS_OK


cdef lmmc_status_t locate(const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index,
                          double **element) noexcept nogil:
    cdef size_t axis, offset = 0
    if index == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = check_descriptor(op, tensor)
    if status:
        return status
    for axis in range(tensor.ndim):
        if index[axis] >= tensor.dims[axis]:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: index %s is out of bounds for shape %s",
                        op, dims_text(<const int64_t *>index, tensor.ndim),
                        dims_text(<const int64_t *>tensor.dims, tensor.ndim))
        offset += index[axis] * tensor.strides[axis]
    element[0] = tensor.data + offset
    return LMMC_STATUS_OK


cdef lmmc_status_t get_element(const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index,
                               double *out) noexcept nogil:
    cdef double *element = NULL
    if out == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = locate(op, tensor, index, &element)
    if not status:
        out[0] = element[0]
    return status


cdef lmmc_status_t set_element(const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index,
                               double value) noexcept nogil:
    cdef double *element = NULL
    cdef lmmc_status_t status = locate(op, tensor, index, &element)
    if not status:
        element[0] = value
    return status


cdef lmmc_status_t to_engine(const char *op, const lmmc_tensor_nd_t *tensor,
                             lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t strides[LMMC_TENSOR_MAX_NDIM]
    cdef size_t axis
    cdef lmmc_status_t status = check_descriptor(op, tensor)
    if status:
        return status
    for axis in range(tensor.ndim):  # an axis that never steps may have any stride at all
        strides[axis] = tensor.strides[axis] if tensor.dims[axis] > 1 else 1
    cdef lmmc_dims_t dims = lmmc_dims(<const int64_t *>tensor.dims, tensor.ndim)
    return narrowed(lmmc_tensor_wrap(LMMC_FLOAT64, dims, strides, tensor.data, 0, out))


cdef lmmc_status_t from_engine(const char *op, const lmmc_tensor_t *tensor, int ndim,
                               lmmc_tensor_nd_t *out) noexcept nogil:
    cdef size_t byte_count
    cdef int axis
    cdef lmmc_status_t status = (
        check_arguments(op, tensor, out)
        or check_writable(op, tensor)  # the other structs have no flag to carry it
        or check_sizes(op, tensor.ndim, <const size_t *>tensor.dims, &byte_count))
    if status:
        return status
    if tensor.dtype != LMMC_FLOAT64:
        return refuse(op, "the dtype must be float64")
    if ndim and tensor.ndim != ndim:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: needs %d axes, not shape %s",
                    op, ndim, shape_text(tensor))
    cdef lmmc_tensor_nd_t result = row_major(tensor.ndim, <const size_t *>tensor.dims,
                                             <double *>tensor.data, False)
    for axis in range(tensor.ndim):
        if tensor.dims[axis] > 1:
            if tensor.strides[axis] <= 0:
                return refuse(op, "strides must be positive")
            result.strides[axis] = tensor.strides[axis]
    out[0] = result
    return LMMC_STATUS_OK


cdef lmmc_tensor_nd_t tensor3_as_nd(const lmmc_tensor3_t *tensor) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = row_major(0, NULL, NULL, False)
    if tensor != NULL:
        nd.ndim, nd.data = 3, tensor.data
        nd.dims[0], nd.dims[1], nd.dims[2] = tensor.dim0, tensor.dim1, tensor.dim2
        nd.strides[0], nd.strides[1], nd.strides[2] = tensor.stride0, tensor.stride1, tensor.stride2
    return nd


cdef lmmc_tensor_nd_t mat_as_nd(const lmmc_mat_t *mat) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = row_major(0, NULL, NULL, False)
    if mat != NULL:
        nd.ndim, nd.data = 2, mat.data
        nd.dims[0], nd.dims[1], nd.strides[0], nd.strides[1] = mat.rows, mat.cols, mat.stride, 1
    return nd
