"""The LMMC maths library's float64 tensors, as adapters over the engine.

Their sizes overflow where size_t does, later than the engine's, so they have checks of their own.
"""
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.native cimport dims_text, fail
from lmmc._core.shape cimport *


cdef extern from * nogil:
    bint sum_wraps "__builtin_add_overflow"(size_t a, size_t b, size_t *sum) noexcept
    bint product_wraps "__builtin_mul_overflow"(size_t a, size_t b, size_t *product) noexcept


cdef lmmc_status_t refuse(const char *op, const char *cause) noexcept nogil:
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %s", op, cause)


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


cdef lmmc_status_t check_descriptor(const char *op, const lmmc_tensor_nd_t *tensor,
                                    size_t *byte_count) noexcept nogil:
    if tensor == NULL or tensor.data == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = check_sizes(op, tensor.ndim, tensor.dims, byte_count)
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


cdef lmmc_status_t locate(const char *op, const lmmc_tensor_nd_t *tensor, const size_t *index,
                          double **element) noexcept nogil:
    cdef size_t axis, byte_count, offset = 0
    if index == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = check_descriptor(op, tensor, &byte_count)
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


cdef extern lmmc_status_t lmmc_tensor_from_nd(const lmmc_tensor_nd_t *tensor,
                                              lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t strides[LMMC_TENSOR_MAX_NDIM]
    cdef size_t axis, byte_count
    cdef lmmc_status_t status = check_descriptor("from_nd", tensor, &byte_count)
    if status:
        return status
    for axis in range(tensor.ndim):  # an axis that never steps may have any stride at all
        strides[axis] = tensor.strides[axis] if tensor.dims[axis] > 1 else 1
    if lmmc_tensor_wrap(LMMC_FLOAT64, lmmc_dims(<const int64_t *>tensor.dims, tensor.ndim), strides,
                        tensor.data, 0, out):
        return LMMC_STATUS_INVALID_ARGUMENT
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor_to_nd(const lmmc_tensor_t *tensor,
                                            lmmc_tensor_nd_t *out) noexcept nogil:
    cdef size_t byte_count
    cdef int axis
    cdef lmmc_status_t status = (
        check_arguments("to_nd", tensor, out)
        or check_writable("to_nd", tensor)  # the other struct has no flag to carry it
        or check_sizes("to_nd", tensor.ndim, <const size_t *>tensor.dims, &byte_count))
    if status:
        return status
    if tensor.dtype != LMMC_FLOAT64:
        return refuse("to_nd", "the dtype must be float64")
    cdef lmmc_tensor_nd_t result = row_major(tensor.ndim, <const size_t *>tensor.dims,
                                             <double *>tensor.data, False)
    for axis in range(tensor.ndim):
        if tensor.dims[axis] > 1:
            if tensor.strides[axis] <= 0:
                return refuse("to_nd", "strides must be positive")
            result.strides[axis] = tensor.strides[axis]
    out[0] = result
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor_nd_create(size_t ndim, const size_t *dims,
                                                lmmc_tensor_nd_t *out) noexcept nogil:
    cdef size_t byte_count
    if out == NULL:
        return refuse_null("nd_create")
    cdef lmmc_status_t status = check_sizes("nd_create", ndim, dims, &byte_count)
    if status:
        return status
    # Not the engine's storage: callers may hand `destroy` a block of their own from malloc.
    cdef double *data = <double *>calloc(1, byte_count)
    if data == NULL:
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "nd_create: could not allocate %zu bytes",
                    byte_count)
    out[0] = row_major(ndim, dims, data, True)
    return LMMC_STATUS_OK


cdef extern void lmmc_tensor_nd_destroy(lmmc_tensor_nd_t *tensor) noexcept nogil:
    if tensor != NULL:
        free(tensor.data if tensor.owns_data else NULL)
        memset(tensor, 0, sizeof(tensor[0]))


cdef extern lmmc_status_t lmmc_tensor_nd_get(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                             lmmc_real_t *out) noexcept nogil:
    cdef double *element = NULL
    if out == NULL:
        return refuse_null("nd_get")
    cdef lmmc_status_t status = locate("nd_get", tensor, index, &element)
    if not status:
        out[0] = element[0]
    return status


cdef extern lmmc_status_t lmmc_tensor_nd_set(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                             lmmc_real_t value) noexcept nogil:
    cdef double *element = NULL
    cdef lmmc_status_t status = locate("nd_set", tensor, index, &element)
    if not status:
        element[0] = value
    return status


cdef extern lmmc_status_t lmmc_tensor_nd_reshape_view(const lmmc_tensor_nd_t *tensor, size_t ndim,
                                                      const size_t *dims,
                                                      lmmc_tensor_nd_t *out) noexcept nogil:
    cdef const char *op = "nd_reshape_view"
    cdef size_t axis, old_bytes = 0, new_bytes = 0
    if out == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = (check_descriptor(op, tensor, &old_bytes)
                                 or check_sizes(op, ndim, dims, &new_bytes))
    if status:
        return status
    if out == tensor and tensor.owns_data:
        return refuse(op, "overwriting an owning input would leak it")
    if new_bytes != old_bytes:
        return refuse(op, "the element counts differ")
    cdef lmmc_tensor_nd_t expected = row_major(tensor.ndim, tensor.dims, NULL, False)
    for axis in range(tensor.ndim):
        if tensor.strides[axis] != expected.strides[axis]:
            return refuse(op, "the strides are not row-major")
    out[0] = row_major(ndim, dims, tensor.data, False)
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor3_create(size_t dim0, size_t dim1, size_t dim2,
                                              lmmc_tensor3_t *out) noexcept nogil:
    cdef size_t dims[3]
    cdef lmmc_tensor_nd_t tensor
    dims[0], dims[1], dims[2] = dim0, dim1, dim2
    if out == NULL:
        return refuse_null("tensor3_create")
    cdef lmmc_status_t status = lmmc_tensor_nd_create(3, dims, &tensor)
    if not status:
        out[0] = lmmc_tensor3_t(dim0, dim1, dim2, tensor.strides[0], tensor.strides[1],
                                tensor.strides[2], tensor.data, True)
    return status


cdef extern void lmmc_tensor3_destroy(lmmc_tensor3_t *tensor) noexcept nogil:
    if tensor != NULL:
        free(tensor.data if tensor.owns_data else NULL)
        memset(tensor, 0, sizeof(tensor[0]))
