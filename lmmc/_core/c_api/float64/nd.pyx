"""The LMMC maths library's tensors of any rank."""
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memset

from lmmc._core.api cimport *
from lmmc._core.c_api.float64.common cimport (
    check_descriptor, check_result, check_sizes, count_of, create, from_engine, get_element,
    mat_as_nd, narrowed, refuse, row_major, set_element, to_engine,
)
from lmmc._runtime.error cimport fail, refuse_null


cdef extern lmmc_status_t lmmc_tensor_from_nd(const lmmc_tensor_nd_t *tensor,
                                              lmmc_tensor_t *out) noexcept nogil:
    return to_engine("from_nd", tensor, out)


cdef extern lmmc_status_t lmmc_tensor_to_nd(const lmmc_tensor_t *tensor,
                                            lmmc_tensor_nd_t *out) noexcept nogil:
    return from_engine("to_nd", tensor, 0, out)


cdef extern lmmc_status_t lmmc_tensor_nd_create(size_t ndim, const size_t *dims,
                                                lmmc_tensor_nd_t *out) noexcept nogil:
    return create("nd_create", ndim, dims, out) if out != NULL else refuse_null("nd_create")


cdef extern void lmmc_tensor_nd_destroy(lmmc_tensor_nd_t *tensor) noexcept nogil:
    if tensor != NULL:
        free(tensor.data if tensor.owns_data else NULL)
        memset(tensor, 0, sizeof(tensor[0]))


cdef extern lmmc_status_t lmmc_tensor_nd_get(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                             lmmc_real_t *out) noexcept nogil:
    return get_element("nd_get", tensor, index, out)


cdef extern lmmc_status_t lmmc_tensor_nd_set(const lmmc_tensor_nd_t *tensor, const size_t *index,
                                             lmmc_real_t value) noexcept nogil:
    return set_element("nd_set", tensor, index, value)


cdef lmmc_status_t check_input(const char *op, const lmmc_tensor_nd_t *tensor,
                               const lmmc_tensor_nd_t *out) noexcept nogil:
    return check_descriptor(op, tensor) or check_result(op, out, tensor, tensor.owns_data)


cdef extern lmmc_status_t lmmc_tensor_nd_reshape_view(const lmmc_tensor_nd_t *tensor, size_t ndim,
                                                      const size_t *dims,
                                                      lmmc_tensor_nd_t *out) noexcept nogil:
    cdef const char *op = "nd_reshape_view"
    cdef size_t byte_count = 0
    cdef lmmc_status_t status = (check_input(op, tensor, out)
                                 or check_sizes(op, ndim, dims, &byte_count))
    if status:
        return status
    if byte_count != count_of(tensor) * sizeof(double):
        return refuse(op, "the element counts differ")
    cdef lmmc_tensor_nd_t expected = row_major(tensor.ndim, tensor.dims, NULL, False)
    if memcmp(tensor.strides, expected.strides, tensor.ndim * sizeof(size_t)):
        return refuse(op, "the strides are not row-major")
    out[0] = row_major(ndim, dims, tensor.data, False)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_axes(const char *op, const lmmc_tensor_nd_t *tensor, const size_t *axes,
                              size_t count, unsigned *mask) noexcept nogil:
    """Stricter than the engine, which would take a huge axis for a negative one."""
    cdef size_t i
    mask[0] = 0
    if count and axes == NULL:
        return refuse_null(op)
    if count > tensor.ndim:
        return refuse(op, "more axes are listed than there are")
    for i in range(count):
        if axes[i] >= tensor.ndim or mask[0] >> axes[i] & 1:
            return fail(LMMC_STATUS_INVALID_ARGUMENT,
                        "%s: axis %zu is repeated, or out of range for rank %zu",
                        op, axes[i], tensor.ndim)
        mask[0] |= 1u << axes[i]
    return LMMC_STATUS_OK


cdef inline lmmc_dims_t as_list(const size_t *axes, size_t count) noexcept nogil:
    return lmmc_dims(<const int64_t *>axes, count)


cdef lmmc_status_t hand_over(lmmc_status_t status, lmmc_tensor_nd_t *result,
                             lmmc_tensor_nd_t *out) noexcept nogil:
    if status:
        lmmc_tensor_nd_destroy(result)
    else:
        out[0] = result[0]
    return narrowed(status)


cdef extern lmmc_status_t lmmc_tensor_nd_permute(const lmmc_tensor_nd_t *tensor, const size_t *perm,
                                                 lmmc_tensor_nd_t *out) noexcept nogil:
    cdef const char *op = "nd_permute"
    cdef size_t dims[LMMC_TENSOR_MAX_NDIM]
    cdef size_t axis
    cdef unsigned mask
    cdef lmmc_tensor_nd_t result
    cdef lmmc_tensor_t source, target
    cdef lmmc_status_t status = (check_input(op, tensor, out)
                                 or check_axes(op, tensor, perm, tensor.ndim, &mask))
    if status:
        return status
    for axis in range(tensor.ndim):
        dims[axis] = tensor.dims[perm[axis]]
    return create(op, tensor.ndim, dims, &result) or hand_over(
        to_engine(op, tensor, &source) or to_engine(op, &result, &target)
        or lmmc_tensor_permute(&source, as_list(perm, tensor.ndim), &source)
        or lmmc_tensor_copy(&source, &target), &result, out)


cdef size_t list_free_sizes(const lmmc_tensor_nd_t *tensor, unsigned paired,
                            size_t *dims) noexcept nogil:
    cdef size_t axis, count = 0
    for axis in range(tensor.ndim):
        if not paired >> axis & 1:
            dims[count] = tensor.dims[axis]
            count += 1
    return count


cdef extern lmmc_status_t lmmc_tensor_nd_contract(
        const lmmc_tensor_nd_t *a, const lmmc_tensor_nd_t *b, const size_t *axes_a,
        const size_t *axes_b, size_t naxes, lmmc_tensor_nd_t *out) noexcept nogil:
    cdef const char *op = "nd_contract"
    cdef size_t dims[2 * LMMC_TENSOR_MAX_NDIM]
    cdef size_t i, ndim
    cdef unsigned paired_a = 0, paired_b = 0
    cdef lmmc_tensor_nd_t result
    cdef lmmc_tensor_t left, right, target
    cdef lmmc_status_t status = (check_input(op, a, out) or check_input(op, b, out)
                                 or check_axes(op, a, axes_a, naxes, &paired_a)
                                 or check_axes(op, b, axes_b, naxes, &paired_b))
    if status:
        return status
    for i in range(naxes):
        if a.dims[axes_a[i]] != b.dims[axes_b[i]]:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: paired axes have sizes %zu and %zu",
                        op, a.dims[axes_a[i]], b.dims[axes_b[i]])
    dims[0] = 1
    ndim = list_free_sizes(a, paired_a, dims)
    ndim += list_free_sizes(b, paired_b, &dims[ndim])
    return create(op, max(ndim, 1u), dims, &result) or hand_over(
        to_engine(op, a, &left) or to_engine(op, b, &right)
        or lmmc_tensor_wrap(LMMC_FLOAT64, as_list(dims, ndim), NULL, result.data, 0, &target)
        or lmmc_contract_into(&left, &right, as_list(axes_a, naxes), as_list(axes_b, naxes),
                              &target), &result, out)


cdef extern lmmc_status_t lmmc_tensor_nd_mode_n_product(
        const lmmc_tensor_nd_t *tensor, const lmmc_mat_t *mat, size_t mode,
        lmmc_tensor_nd_t *out) noexcept nogil:
    cdef const char *op = "nd_mode_n_product"
    cdef size_t dims[LMMC_TENSOR_MAX_NDIM]
    cdef size_t mode_first[LMMC_TENSOR_MAX_NDIM]
    cdef size_t axis, columns_axis = 1
    cdef unsigned mask
    cdef lmmc_tensor_nd_t result, matrix = mat_as_nd(mat)
    cdef lmmc_tensor_t left, right, target
    cdef lmmc_status_t status = (check_input(op, tensor, out) or check_descriptor(op, &matrix)
                                 or check_axes(op, tensor, &mode, 1, &mask))
    if status:
        return status
    if mat.cols != tensor.dims[mode]:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %zu columns do not match a size of %zu",
                    op, mat.cols, tensor.dims[mode])
    for axis in range(tensor.ndim):
        dims[axis] = mat.rows if axis == mode else tensor.dims[axis]
        mode_first[axis] = mode if axis == 0 else axis - (axis <= mode)
    return create(op, tensor.ndim, dims, &result) or hand_over(
        to_engine(op, &matrix, &left) or to_engine(op, tensor, &right)
        or to_engine(op, &result, &target)
        or lmmc_tensor_permute(&target, as_list(mode_first, tensor.ndim), &target)
        or lmmc_contract_into(&left, &right, as_list(&columns_axis, 1), as_list(&mode, 1), &target),
        &result, out)
