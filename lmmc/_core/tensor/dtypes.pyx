"""Promotion, and which numbers a dtype can hold."""
from libc.math cimport trunc
from libc.stdint cimport uint64_t

from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_dtype_t promote(lmmc_dtype_t a, lmmc_dtype_t b) noexcept nogil:
    """PyTorch's table, with NumPy's for the wide unsigned integers that it leaves out."""
    if a == b:
        return a
    if kind_of(a) < kind_of(b) or (kind_of(a) == kind_of(b) and size_of(a) < size_of(b)):
        a, b = b, a
    if kind_of(a) == KIND_COMPLEX:
        return LMMC_COMPLEX128 if b == LMMC_FLOAT64 else a
    if kind_of(a) != kind_of(b):
        return a
    if kind_of(a) == KIND_FLOAT:
        return a if size_of(a) > size_of(b) else LMMC_FLOAT32
    if is_signed(a) == is_signed(b) or (is_signed(a) and size_of(a) > size_of(b)):
        return a
    if size_of(a) == 8:
        return LMMC_FLOAT64
    return LMMC_INT16 if size_of(a) == 1 else LMMC_INT32 if size_of(a) == 2 else LMMC_INT64


cdef lmmc_dtype_t promote_with_number(lmmc_dtype_t dtype, lmmc_dtype_t number) noexcept nogil:
    """A bare number has a kind but no width, so it matters only if its kind is higher."""
    if kind_of(number) <= kind_of(dtype):
        return dtype
    if kind_of(number) == KIND_BOOL:
        return LMMC_BOOL
    if kind_of(number) == KIND_INTEGER:
        return LMMC_INT64
    if kind_of(number) == KIND_FLOAT:
        return LMMC_FLOAT32
    return LMMC_COMPLEX128 if dtype == LMMC_FLOAT64 else LMMC_COMPLEX64


cdef lmmc_status_t check_whole_part_fits(const char *op, double number,
                                         lmmc_dtype_t dtype) noexcept nogil:
    # The greatest integer may be no double, but the one after it is.
    cdef double end = 2.0 * <double>(greatest_integer(dtype) // 2 + 1)
    if (-end if is_signed(dtype) else 0) <= trunc(number) < end:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_OUT_OF_RANGE, "%s: %g does not fit in %s", op, number, name_of(dtype))


cdef lmmc_status_t check_fits(const char *op, const Scalar *number, lmmc_dtype_t number_dtype,
                              lmmc_dtype_t dtype) noexcept nogil:
    """Refuses a number that would wrap or saturate, and a complex number for a real dtype."""
    if kind_of(number_dtype) == KIND_COMPLEX and kind_of(dtype) & (KIND_INTEGER | KIND_FLOAT):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: %s cannot hold a complex number",
                    op, name_of(dtype))
    if number_dtype == LMMC_FLOAT64 and kind_of(dtype) == KIND_INTEGER:
        return check_whole_part_fits(op, number.real, dtype)
    if kind_of(number_dtype) != KIND_INTEGER or kind_of(dtype) != KIND_INTEGER:
        return LMMC_STATUS_OK
    cdef uint64_t highest = greatest_integer(dtype)
    cdef bint negative = is_signed(number_dtype) and number.signed_integer < 0
    if negative and is_signed(dtype) and ~number.unsigned_integer <= highest:
        return LMMC_STATUS_OK
    if not negative and number.unsigned_integer <= highest:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_OUT_OF_RANGE, "%s: %s%lu does not fit in %s",
                op, <const char *>"-" if negative else <const char *>"",
                -number.unsigned_integer if negative else number.unsigned_integer, name_of(dtype))


cdef lmmc_status_t store_number(const char *op, void *to, lmmc_dtype_t dtype, const Scalar *number,
                                lmmc_dtype_t number_dtype) noexcept nogil:
    cdef lmmc_status_t status = check_fits(op, number, number_dtype, dtype)
    if not status:
        convert(to, dtype, number, number_dtype, 1)
    return status


cdef extern size_t lmmc_dtype_size(lmmc_dtype_t dtype) noexcept nogil:
    return size_of(dtype) if is_dtype(dtype) else 0


cdef extern const char *lmmc_dtype_name(lmmc_dtype_t dtype) noexcept nogil:
    return name_of(dtype if is_dtype(dtype) else LMMC_DTYPE_NONE)


cdef extern lmmc_status_t lmmc_promote_types(lmmc_dtype_t a, lmmc_dtype_t b,
                                             lmmc_dtype_t *out) noexcept nogil:
    if out == NULL:
        return refuse_null("promote_types")
    if not is_dtype(a) or not is_dtype(b):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "promote_types: %d is not a dtype",
                    b if is_dtype(a) else a)
    out[0] = promote(a, b)
    return LMMC_STATUS_OK
