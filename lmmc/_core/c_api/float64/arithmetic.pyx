"""Arithmetic and reductions on the LMMC maths library's tensors of three axes.

They refuse what is not finite. Such an element always shows in a sum, difference or product, so
beside the result only a divisor needs a look.
"""
from libc.math cimport isfinite
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.c_api.float64.common cimport mat_as_nd, narrowed, refuse, tensor3_as_nd, to_engine
from lmmc._core.tensor.shape cimport has_shape, set_header, shape_text
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t view_of(const char *op, const lmmc_tensor3_t *tensor,
                           lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_nd_t nd = tensor3_as_nd(tensor)
    return to_engine(op, &nd, out)


cdef lmmc_status_t check_same_shape(const char *op, const lmmc_tensor_t *a,
                                    const lmmc_tensor_t *b) noexcept nogil:
    if has_shape(a, b.ndim, b.dims):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: shapes %s and %s differ",
                op, shape_text(a), shape_text(b))


cdef lmmc_status_t reduce_all(lmmc_op_t reduction, const lmmc_tensor_t *tensor,
                              double *out) noexcept nogil:
    cdef lmmc_tensor_t number
    set_header(&number, out, NULL, LMMC_FLOAT64, 0, 0)
    return narrowed(lmmc_reduce_into(reduction, tensor, lmmc_dims(NULL, 0), False, &number))


cdef lmmc_status_t check_number(const char *op, double value) noexcept nogil:
    if isfinite(value):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_NUMERICAL_FAILURE, "%s: an element or a result is not finite", op)


cdef lmmc_status_t check_finite(const char *op, const lmmc_tensor_t *tensor) noexcept nogil:
    """A finite sum settles it quickly, but the sum may overflow or find no memory.

    This follows a write, so it must not fail for want of memory.
    """
    cdef double total = 0
    cdef lmmc_iter_t walk
    cdef int64_t i
    if not reduce_all(LMMC_OP_SUM, tensor, &total) and isfinite(total):
        return LMMC_STATUS_OK
    cdef lmmc_status_t status = lmmc_iter_init(&tensor, 1, LMMC_ORDER_MEMORY, &walk)
    while not status and lmmc_iter_next(&walk):
        for i in range(walk.count):
            status = status or check_number(op, (<double *>(walk.data[0] + i * walk.strides[0]))[0])
    return status


cdef lmmc_status_t combine(const char *op, lmmc_op_t kind, const lmmc_tensor3_t *a,
                           const lmmc_tensor3_t *b, const lmmc_tensor3_t *out) noexcept nogil:
    cdef lmmc_tensor_t left, right, target
    cdef lmmc_status_t status = (
        view_of(op, a, &left) or view_of(op, b, &right) or view_of(op, out, &target)
        or check_same_shape(op, &left, &right) or check_same_shape(op, &left, &target))
    if not status and kind == LMMC_OP_DIV:
        status = check_finite(op, &right)
    return (status or narrowed(lmmc_binary_into(kind, &left, &right, &target))
            or check_finite(op, &target))


cdef extern lmmc_status_t lmmc_tensor3_add(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                           lmmc_tensor3_t *out) noexcept nogil:
    return combine("tensor3_add", LMMC_OP_ADD, a, b, out)


cdef extern lmmc_status_t lmmc_tensor3_sub(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                           lmmc_tensor3_t *out) noexcept nogil:
    return combine("tensor3_sub", LMMC_OP_SUB, a, b, out)


cdef extern lmmc_status_t lmmc_tensor3_mul(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                           lmmc_tensor3_t *out) noexcept nogil:
    return combine("tensor3_mul", LMMC_OP_MUL, a, b, out)


cdef extern lmmc_status_t lmmc_tensor3_div(const lmmc_tensor3_t *a, const lmmc_tensor3_t *b,
                                           lmmc_tensor3_t *out) noexcept nogil:
    return combine("tensor3_div", LMMC_OP_DIV, a, b, out)


cdef extern lmmc_status_t lmmc_tensor3_scale(const lmmc_tensor3_t *tensor, lmmc_real_t alpha,
                                             lmmc_tensor3_t *out) noexcept nogil:
    cdef const char *op = "tensor3_scale"
    cdef lmmc_tensor_t source, factor, target
    if not isfinite(alpha):
        return refuse(op, "alpha is not finite")
    set_header(&factor, &alpha, NULL, LMMC_FLOAT64, 0, 0)
    return (view_of(op, tensor, &source) or view_of(op, out, &target)
            or check_same_shape(op, &source, &target)
            or narrowed(lmmc_binary_into(LMMC_OP_MUL, &source, &factor, &target))
            or check_finite(op, &target))


cdef extern lmmc_status_t lmmc_tensor3_sum_axis(const lmmc_tensor3_t *tensor, size_t axis,
                                                lmmc_mat_t *out) noexcept nogil:
    cdef const char *op = "tensor3_sum_axis"
    cdef lmmc_tensor_nd_t matrix = mat_as_nd(out)
    cdef lmmc_tensor_t source, layer, target
    cdef int64_t summed = axis
    if axis > 2:
        return refuse(op, "the axis must be 0, 1 or 2")
    return (view_of(op, tensor, &source) or to_engine(op, &matrix, &target)
            or lmmc_tensor_select(&source, summed, 0, &layer)
            or check_same_shape(op, &layer, &target)
            or narrowed(lmmc_reduce_into(LMMC_OP_SUM, &source, lmmc_dims(&summed, 1), False,
                                         &target))
            or check_finite(op, &target))


cdef lmmc_status_t reduce_finite(const char *op, lmmc_op_t reduction, const lmmc_tensor3_t *tensor,
                                 double *out) noexcept nogil:
    cdef lmmc_tensor_t source
    cdef double value = 0
    if out == NULL:
        return refuse_null(op)
    cdef lmmc_status_t status = (view_of(op, tensor, &source)
                                 or reduce_all(reduction, &source, &value)
                                 or check_number(op, value))
    if not status and reduction != LMMC_OP_SUM:  # one extreme hides an infinity at the other
        status = check_finite(op, &source)
    if not status:
        out[0] = value
    return status


cdef extern lmmc_status_t lmmc_tensor3_sum(const lmmc_tensor3_t *tensor,
                                           lmmc_real_t *out) noexcept nogil:
    return reduce_finite("tensor3_sum", LMMC_OP_SUM, tensor, out)


cdef extern lmmc_status_t lmmc_tensor3_max(const lmmc_tensor3_t *tensor,
                                           lmmc_real_t *out) noexcept nogil:
    return reduce_finite("tensor3_max", LMMC_OP_AMAX, tensor, out)


cdef extern lmmc_status_t lmmc_tensor3_min(const lmmc_tensor3_t *tensor,
                                           lmmc_real_t *out) noexcept nogil:
    return reduce_finite("tensor3_min", LMMC_OP_AMIN, tensor, out)


cdef extern lmmc_status_t lmmc_tensor3_norm_fro(const lmmc_tensor3_t *tensor,
                                                lmmc_real_t *out) noexcept nogil:
    cdef lmmc_tensor_t source, number
    if out == NULL:
        return refuse_null("tensor3_norm_fro")
    set_header(&number, out, NULL, LMMC_FLOAT64, 0, 0)
    return (view_of("tensor3_norm_fro", tensor, &source)
            or narrowed(lmmc_vector_norm_into(&source, 2, lmmc_dims(NULL, 0), False, &number)))
