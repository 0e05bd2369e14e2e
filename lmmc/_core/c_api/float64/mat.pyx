"""The LMMC maths library's matrices."""
from libc.stdlib cimport free
from libc.string cimport memset

from lmmc._core.c_api.float64.common cimport create, from_engine, mat_as_nd, refuse, to_engine
from lmmc._core.types cimport *
from lmmc._runtime.error cimport refuse_null


cdef lmmc_status_t narrow_to_mat(const lmmc_tensor_nd_t *nd, lmmc_mat_t *out) noexcept nogil:
    out[0] = lmmc_mat_t(nd.dims[0], nd.dims[1], nd.strides[0], nd.data, nd.owns_data)
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_mat_create(size_t rows, size_t cols, lmmc_mat_t *out) noexcept nogil:
    cdef size_t dims[2]
    cdef lmmc_tensor_nd_t nd
    dims[0], dims[1] = rows, cols
    if out == NULL:
        return refuse_null("mat_create")
    return create("mat_create", 2, dims, &nd) or narrow_to_mat(&nd, out)


cdef extern void lmmc_mat_destroy(lmmc_mat_t *mat) noexcept nogil:
    if mat != NULL:
        free(mat.data if mat.owns_data else NULL)
        memset(mat, 0, sizeof(mat[0]))


cdef extern lmmc_status_t lmmc_tensor_from_mat(const lmmc_mat_t *mat,
                                               lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = mat_as_nd(mat)
    return to_engine("from_mat", &nd, out)


cdef extern lmmc_status_t lmmc_tensor_to_mat(const lmmc_tensor_t *tensor,
                                             lmmc_mat_t *out) noexcept nogil:
    cdef lmmc_tensor_nd_t nd
    if out == NULL:
        return refuse_null("to_mat")
    cdef lmmc_status_t status = from_engine("to_mat", tensor, 2, &nd)
    if not status and nd.strides[1] != 1:
        return refuse("to_mat", "a row's elements must be adjacent")
    return status or narrow_to_mat(&nd, out)
