"""The LMMC maths library's tensors of three axes: their descriptors, elements and views."""
from libc.stdlib cimport free
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.c_api.float64.common cimport (
    check_descriptor, check_result, check_sizes, count_of, create, from_engine, get_element,
    narrowed, refuse, row_major, set_element, tensor3_as_nd, to_engine,
)
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t narrow_to_tensor3(const lmmc_tensor_nd_t *nd,
                                     lmmc_tensor3_t *out) noexcept nogil:
    out[0] = lmmc_tensor3_t(nd.dims[0], nd.dims[1], nd.dims[2], nd.strides[0], nd.strides[1],
                            nd.strides[2], nd.data, nd.owns_data)
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor3_create(size_t dim0, size_t dim1, size_t dim2,
                                              lmmc_tensor3_t *out) noexcept nogil:
    cdef size_t[3] dims = [dim0, dim1, dim2]
    cdef lmmc_tensor_nd_t nd
    if out == NULL:
        return refuse_null("tensor3_create")
    return create("tensor3_create", 3, dims, &nd) or narrow_to_tensor3(&nd, out)


cdef extern lmmc_status_t lmmc_tensor3_wrap(
        size_t dim0, size_t dim1, size_t dim2, size_t stride0, size_t stride1, size_t stride2,
        lmmc_real_t *data, lmmc_tensor3_t *out) noexcept nogil:
    cdef lmmc_tensor3_t given = lmmc_tensor3_t(dim0, dim1, dim2, stride0, stride1, stride2, data, 0)
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(&given)
    if out == NULL:
        return refuse_null("tensor3_wrap")
    return check_descriptor("tensor3_wrap", &nd) or narrow_to_tensor3(&nd, out)


cdef extern void lmmc_tensor3_destroy(lmmc_tensor3_t *tensor) noexcept nogil:
    if tensor != NULL:
        free(tensor.data if tensor.owns_data else NULL)
        memset(tensor, 0, sizeof(tensor[0]))


cdef extern lmmc_status_t lmmc_tensor_from_tensor3(const lmmc_tensor3_t *tensor,
                                                   lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    return to_engine("from_tensor3", &nd, out)


cdef extern lmmc_status_t lmmc_tensor_to_tensor3(const lmmc_tensor_t *tensor,
                                                 lmmc_tensor3_t *out) noexcept nogil:
    cdef lmmc_tensor_nd_t nd
    if out == NULL:
        return refuse_null("to_tensor3")
    return from_engine("to_tensor3", tensor, 3, &nd) or narrow_to_tensor3(&nd, out)


cdef extern lmmc_status_t lmmc_tensor3_get(const lmmc_tensor3_t *tensor, size_t i, size_t j,
                                           size_t k, lmmc_real_t *out) noexcept nogil:
    cdef size_t[3] index = [i, j, k]
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    return get_element("tensor3_get", &nd, index, out)


cdef extern lmmc_status_t lmmc_tensor3_set(const lmmc_tensor3_t *tensor, size_t i, size_t j,
                                           size_t k, lmmc_real_t value) noexcept nogil:
    cdef size_t[3] index = [i, j, k]
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    return set_element("tensor3_set", &nd, index, value)


cdef extern lmmc_status_t lmmc_tensor3_fill(const lmmc_tensor3_t *tensor,
                                            lmmc_real_t value) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    cdef lmmc_tensor_t target
    return to_engine("tensor3_fill", &nd, &target) or narrowed(lmmc_tensor_fill(&target, value))


cdef bint is_scattered(const lmmc_tensor_nd_t *nd) noexcept nogil:
    cdef lmmc_tensor_nd_t dense = row_major(nd.ndim, nd.dims, NULL, False)
    cdef size_t axis
    for axis in range(nd.ndim):
        if nd.dims[axis] > 1 and nd.strides[axis] != dense.strides[axis]:
            return True
    return False


cdef extern lmmc_status_t lmmc_tensor3_reshape_view(const lmmc_tensor3_t *tensor, size_t dim0,
                                                    size_t dim1, size_t dim2,
                                                    lmmc_tensor3_t *out) noexcept nogil:
    cdef const char *op = "tensor3_reshape_view"
    cdef size_t[3] dims = [dim0, dim1, dim2]
    cdef size_t byte_count
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    cdef lmmc_status_t status = (check_descriptor(op, &nd)
                                 or check_result(op, out, tensor, tensor.owns_data)
                                 or check_sizes(op, 3, dims, &byte_count))
    if status:
        return status
    if dim0 * dim1 * dim2 != count_of(&nd):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: %zu elements do not make shape (%zu, %zu, %zu)",
                    op, count_of(&nd), dim0, dim1, dim2)
    if is_scattered(&nd):
        return refuse(op, "the tensor is not contiguous")
    nd = row_major(3, dims, nd.data, False)
    return narrow_to_tensor3(&nd, out)


cdef lmmc_status_t cut(const char *op, lmmc_tensor_nd_t *nd, int axis, size_t begin,
                       size_t end) noexcept nogil:
    if not begin < end <= nd.dims[axis]:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "%s: %zu to %zu is empty, or outside axis %d of size %zu",
                    op, begin, end, axis, nd.dims[axis])
    nd.data += begin * nd.strides[axis]
    nd.dims[axis] = end - begin
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor3_slice_view(
        const lmmc_tensor3_t *tensor, size_t begin0, size_t end0, size_t begin1, size_t end1,
        size_t begin2, size_t end2, lmmc_tensor3_t *out) noexcept nogil:
    cdef const char *op = "tensor3_slice_view"
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    return (check_descriptor(op, &nd) or check_result(op, out, tensor, tensor.owns_data)
            or cut(op, &nd, 0, begin0, end0) or cut(op, &nd, 1, begin1, end1)
            or cut(op, &nd, 2, begin2, end2) or narrow_to_tensor3(&nd, out))
