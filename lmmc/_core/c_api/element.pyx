"""Reading and writing one element."""
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.dtypes cimport (
    KIND_INTEGER, Scalar, convert, is_signed, kind_of, name_of, size_of, store_number,
)
from lmmc._core.tensor.shape cimport (
    check_writable, element_or_null, is_valid, refuse_tensor, shape_text,
)
from lmmc._core.tensor.storage cimport mark_written
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail, refuse_null


cdef inline lmmc_status_t locate(const char *op, const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                 void **out) noexcept nogil:
    if not is_valid(tensor):
        return refuse_tensor(op, tensor)
    if index.size != tensor.ndim:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: shape %s takes %d indices, not %ld",
                    op, shape_text(tensor), tensor.ndim, index.size)
    if out == NULL or (index.size and index.data == NULL):
        return refuse_null(op)
    cdef char *element = element_or_null(tensor, index.data)
    if element == NULL:
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: index %s is out of bounds for shape %s",
                    op, dims_text(index.data, index.size), shape_text(tensor))
    out[0] = element
    return check_on_host(op, tensor)


cdef lmmc_status_t get_element(const lmmc_tensor_t *tensor, lmmc_dims_t index, void *out,
                               lmmc_dtype_t wanted) noexcept nogil:
    cdef void *element
    cdef Scalar integer
    cdef lmmc_status_t status = locate("get", tensor, index, &element if out else NULL)
    if status:
        return status
    if kind_of(tensor.dtype) > kind_of(wanted):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "get: %s cannot hold a %s element",
                    name_of(wanted), name_of(tensor.dtype))
    if kind_of(wanted) != KIND_INTEGER:
        convert(out, wanted, element, tensor.dtype, 1)
        return LMMC_STATUS_OK
    cdef lmmc_dtype_t widest = LMMC_INT64 if is_signed(tensor.dtype) else LMMC_UINT64
    convert(&integer, widest, element, tensor.dtype, 1)
    return store_number("get", out, wanted, &integer, widest)


cdef lmmc_status_t set_element(const lmmc_tensor_t *tensor, lmmc_dims_t index, const void *value,
                               lmmc_dtype_t given) noexcept nogil:
    cdef void *element
    cdef Scalar number
    memcpy(&number, value, size_of(given))
    cdef lmmc_status_t status = (locate("set", tensor, index, &element)
                                 or check_writable("set", tensor)
                                 or store_number("set", element, tensor.dtype, &number, given))
    if not status:
        mark_written(tensor)
    return status


cdef extern lmmc_status_t lmmc_tensor_at(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                         void **out) noexcept nogil:
    return locate("index", tensor, index, out)


cdef extern lmmc_status_t lmmc_tensor_get(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                          double *out) noexcept nogil:
    return get_element(tensor, index, out, LMMC_FLOAT64)


cdef extern lmmc_status_t lmmc_tensor_get_int64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                int64_t *out) noexcept nogil:
    return get_element(tensor, index, out, LMMC_INT64)


cdef extern lmmc_status_t lmmc_tensor_get_uint64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                 uint64_t *out) noexcept nogil:
    return get_element(tensor, index, out, LMMC_UINT64)


cdef extern lmmc_status_t lmmc_tensor_get_complex(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                  lmmc_complex_t *out) noexcept nogil:
    return get_element(tensor, index, out, LMMC_COMPLEX128)


cdef extern lmmc_status_t lmmc_tensor_set(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                          double value) noexcept nogil:
    return set_element(tensor, index, &value, LMMC_FLOAT64)


cdef extern lmmc_status_t lmmc_tensor_set_int64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                int64_t value) noexcept nogil:
    return set_element(tensor, index, &value, LMMC_INT64)


cdef extern lmmc_status_t lmmc_tensor_set_uint64(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                 uint64_t value) noexcept nogil:
    return set_element(tensor, index, &value, LMMC_UINT64)


cdef extern lmmc_status_t lmmc_tensor_set_complex(const lmmc_tensor_t *tensor, lmmc_dims_t index,
                                                  lmmc_complex_t value) noexcept nogil:
    return set_element(tensor, index, &value, LMMC_COMPLEX128)
