"""The C functions that factor and solve."""
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport INFINITY, isfinite
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.dtypes cimport name_of, real_dtype
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.scope cimport Scope, enter, leave
from lmmc._core.tensor.shape cimport (
    broadcast_with, check_arguments, check_not_owning_input, has_shape, move_descriptor, numel,
    shape_text,
)
from lmmc._cpu.linalg.blocked cimport (
    eliminate, factor_cholesky, find_reflectors, reflect, substitute, swap_rows,
)
from lmmc._cpu.linalg.matrices cimport (
    block, clear_below, columns_of, conjugate, diagonals, rows_of, transposed,
)
from lmmc._runtime.error cimport fail


cdef enum:
    LEAST_ROUNDINGS = 32  # within which a column counts as dependent, however narrow the matrix


cdef lmmc_status_t check_operand(const char *op, const lmmc_tensor_t *tensor,
                                 const lmmc_tensor_t *out) noexcept nogil:
    return (check_arguments(op, tensor, out) or check_on_host(op, tensor)
            or check_not_owning_input(op, tensor, out))


cdef lmmc_status_t check_matrices(const char *op, const lmmc_tensor_t *a, bint are_square,
                                  const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = check_operand(op, a, out)
    if status:
        return status
    if a.ndim < 2 or (are_square and rows_of(a) != columns_of(a)):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: expected %smatrices, not shape %s", op,
                    <const char *>"square " if are_square else <const char *>"", shape_text(a))
    if real_dtype(a.dtype) not in (LMMC_FLOAT32, LMMC_FLOAT64):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s", op, name_of(a.dtype))
    return LMMC_STATUS_OK


cdef lmmc_status_t column_major(const char *op, const lmmc_tensor_t *batch, int64_t rows,
                                int64_t columns, bint zeroed, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout = batch[0]
    layout.dims[layout.ndim - 2], layout.dims[layout.ndim - 1] = columns, rows
    return (allocate(op, batch.dtype, lmmc_dims(layout.dims, layout.ndim), zeroed, out)
            or lmmc_tensor_transpose(out, -2, -1, out))


cdef lmmc_status_t working_copy(const char *op, const lmmc_tensor_t *a,
                                lmmc_tensor_t *out) noexcept nogil:
    return column_major(op, a, rows_of(a), columns_of(a), False, out) or lmmc_tensor_copy(a, out)


cdef lmmc_status_t new_list(const char *op, const lmmc_tensor_t *a, lmmc_dtype_t dtype,
                            lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t view
    return allocate(op, dtype, lmmc_tensor_shape(diagonals(a, &view)), False, out)


cdef lmmc_status_t right_hand_side(const char *op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                   const lmmc_tensor_t *out, lmmc_tensor_t *x) noexcept nogil:
    """A copy for each matrix of the batch, with zeros below it if the solution is taller."""
    cdef lmmc_tensor_t given, layout
    cdef lmmc_status_t status = check_operand(op, b, out) or (
        lmmc_tensor_unsqueeze(b, -1, &given) if b.ndim == 1 else lmmc_tensor_alias(b, &given))
    if status:
        return status
    if b.dtype != a.dtype:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the right-hand side must be %s, not %s", op,
                    name_of(a.dtype), name_of(b.dtype))
    move_descriptor(&layout, a)
    layout.ndim -= 2
    if (b.ndim == 0 or rows_of(&given) != rows_of(a)
            or not broadcast_with(<int *>&layout.ndim, layout.dims, given.ndim - 2, given.dims)):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: a of shape %s does not fit b of shape %s",
                    op, shape_text(a), shape_text(b))
    layout.ndim += 2
    return (check_finite(op, b)
            or column_major(op, &layout, max(rows_of(a), columns_of(a)), columns_of(&given),
                            rows_of(a) < columns_of(a), x)
            or lmmc_tensor_copy(&given, block(x, 0, rows_of(a), 0, columns_of(x), &layout)))


cdef lmmc_status_t find_norm(const lmmc_tensor_t *x, double order, double *out) noexcept nogil:
    """It leaves `out` alone if there are no elements."""
    cdef lmmc_tensor_t number
    lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(), NULL, out, 0, &number)
    return lmmc_vector_norm_into(x, order, LMMC_DIMS(), False,
                                 &number) if numel(x) else LMMC_STATUS_OK


cdef lmmc_status_t check_finite(const char *op, const lmmc_tensor_t *x) noexcept nogil:
    cdef double greatest = 0
    cdef lmmc_status_t status = find_norm(x, INFINITY, &greatest)
    if status or isfinite(greatest):
        return status
    return fail(LMMC_STATUS_NUMERICAL_FAILURE,
                "%s: an operand holds NaN or an infinity, or the result overflows", op)


cdef lmmc_status_t check_pivots_above(const char *op, const lmmc_tensor_t *pivots,
                                      double tolerance) noexcept nogil:
    cdef double least = INFINITY
    cdef lmmc_status_t status = find_norm(pivots, -INFINITY, &least)
    if status or least > tolerance:
        return status
    return fail(LMMC_STATUS_SINGULAR_MATRIX, "%s: the matrix does not have full rank", op)


cdef lmmc_status_t check_triangle(const char *op, const lmmc_tensor_t *a) noexcept nogil:
    """Anything that is not finite off the diagonal shows in the solution."""
    cdef lmmc_tensor_t pivots
    return check_finite(op, diagonals(a, &pivots)) or check_pivots_above(op, &pivots, 0)


cdef lmmc_status_t deliver(const char *op, const lmmc_tensor_t *x, bint is_vector,
                           lmmc_tensor_t *out) noexcept nogil:
    return (check_finite(op, x) or lmmc_tensor_clone(x, out)
            or (lmmc_tensor_select(out, -1, 0, out) if is_vector else LMMC_STATUS_OK))


cdef lmmc_status_t deliver_both(const char *op, lmmc_tensor_t *first, lmmc_tensor_t *second,
                                const lmmc_tensor_t *a, lmmc_tensor_t *first_out,
                                lmmc_tensor_t *second_out) noexcept nogil:
    """Moves two owners."""
    if first_out == second_out:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: its two outputs are one descriptor", op)
    cdef lmmc_status_t status = check_operand(op, a, second_out)
    if not status:
        move_descriptor(first_out, first)
        move_descriptor(second_out, second)
        first.flags = second.flags = 0
    return status


cdef lmmc_status_t factor_lu(const char *op, const lmmc_tensor_t *a, lmmc_tensor_t *packed,
                             lmmc_tensor_t *pivots) noexcept nogil:
    return (working_copy(op, a, packed) or new_list(op, a, LMMC_INT32, pivots)
            or eliminate(packed, pivots) or check_finite(op, packed))


cdef lmmc_status_t solve_with(const char *op, const lmmc_tensor_t *packed,
                              const lmmc_tensor_t *pivots, const lmmc_tensor_t *x) noexcept nogil:
    return (check_triangle(op, packed) or swap_rows(x, pivots, False)
            or substitute(x, packed, False, True) or substitute(x, packed, True, False))


cdef extern lmmc_status_t lmmc_solve(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                     lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = "solve"
    cdef Scope scope
    cdef lmmc_tensor_t *x = enter(&scope, 3)
    cdef lmmc_tensor_t *packed = x + 1
    cdef lmmc_tensor_t *pivots = x + 2
    return leave(&scope, check_matrices(op, a, True, out) or right_hand_side(op, a, b, out, x)
                 or factor_lu(op, a, packed, pivots) or solve_with(op, packed, pivots, x)
                 or deliver(op, x, b.ndim == 1, out))


cdef extern lmmc_status_t lmmc_solve_triangular(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                                int upper, lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = "solve_triangular"
    cdef Scope scope
    cdef lmmc_tensor_t *x = enter(&scope, 1)
    return leave(&scope, check_matrices(op, a, True, out) or right_hand_side(op, a, b, out, x)
                 or check_triangle(op, a) or substitute(x, a, upper != 0, False)
                 or deliver(op, x, b.ndim == 1, out))


cdef extern lmmc_status_t lmmc_lu(const lmmc_tensor_t *a, lmmc_tensor_t *factors,
                                  lmmc_tensor_t *pivots) noexcept nogil:
    cdef Scope scope
    cdef lmmc_tensor_t *packed = enter(&scope, 3)
    cdef lmmc_tensor_t *listed = packed + 1
    cdef lmmc_tensor_t *row_major = packed + 2
    return leave(&scope, check_matrices("lu", a, False, factors)
                 or factor_lu("lu", a, packed, listed) or lmmc_tensor_clone(packed, row_major)
                 or deliver_both("lu", row_major, listed, a, factors, pivots))


cdef lmmc_status_t check_pivots(const char *op, const lmmc_tensor_t *packed,
                                const lmmc_tensor_t *pivots) noexcept nogil:
    cdef lmmc_iter_t walk
    cdef int64_t i
    if pivots.dtype != LMMC_INT32 or not has_shape(pivots, packed.ndim - 1, packed.dims):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: %s pivots of shape %s do not fit shape %s",
                    op, name_of(pivots.dtype), shape_text(pivots), shape_text(packed))
    lmmc_iter_init(&pivots, 1, LMMC_ORDER_MEMORY, &walk)
    while lmmc_iter_next(&walk):
        for i in range(walk.count):
            if not 1 <= (<int *>(walk.data[0] + i * walk.strides[0]))[0] <= rows_of(packed):
                return fail(LMMC_STATUS_INVALID_ARGUMENT,
                            "%s: each pivot must name a row from 1 to %ld", op, rows_of(packed))
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_lu_solve(const lmmc_tensor_t *factors, const lmmc_tensor_t *pivots,
                                        const lmmc_tensor_t *b, lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = "lu_solve"
    cdef Scope scope
    cdef lmmc_tensor_t *x = enter(&scope, 1)
    return leave(&scope, check_matrices(op, factors, True, out) or check_operand(op, pivots, out)
                 or right_hand_side(op, factors, b, out, x) or check_pivots(op, factors, pivots)
                 or solve_with(op, factors, pivots, x) or deliver(op, x, b.ndim == 1, out))


cdef extern lmmc_status_t lmmc_cholesky(const lmmc_tensor_t *a, lmmc_tensor_t *out) noexcept nogil:
    """A row-major L is the column-major U of the transpose."""
    cdef Scope scope
    cdef lmmc_tensor_t *lower = enter(&scope, 1)
    cdef lmmc_tensor_t view
    cdef lmmc_status_t status = (
        check_matrices("cholesky", a, True, out) or lmmc_tensor_clone(a, lower)
        or factor_cholesky(transposed(lower, &view))
        or check_finite("cholesky", diagonals(lower, &view)))
    if status == LMMC_STATUS_NUMERICAL_FAILURE:
        status = fail(LMMC_STATUS_NOT_POSITIVE_DEFINITE,
                      "cholesky: the matrix is not positive definite, or is not finite")
    elif not status:
        move_descriptor(out, lower)
        lower.flags = 0
    return leave(&scope, status)


cdef lmmc_status_t factor_qr(const char *op, const lmmc_tensor_t *a, lmmc_tensor_t *packed,
                             lmmc_tensor_t *tau) noexcept nogil:
    return (working_copy(op, a, packed) or new_list(op, a, a.dtype, tau)
            or find_reflectors(packed, tau) or check_finite(op, packed))


cdef extern lmmc_status_t lmmc_qr(const lmmc_tensor_t *a, lmmc_tensor_t *q,
                                  lmmc_tensor_t *r) noexcept nogil:
    cdef Scope scope
    cdef lmmc_tensor_t *packed = enter(&scope, 5)
    cdef lmmc_tensor_t *tau = packed + 1
    cdef lmmc_tensor_t *columns = packed + 2
    cdef lmmc_tensor_t *results = packed + 3
    cdef lmmc_tensor_t view
    return leave(&scope, (
        check_matrices("qr", a, False, q) or factor_qr("qr", a, packed, tau)
        or column_major("qr", a, rows_of(a), columns_of(tau), True, columns)
        or lmmc_tensor_fill(diagonals(columns, &view), 1)
        or reflect(columns, packed, tau, False, True) or deliver("qr", columns, False, results)
        or clear_below(block(packed, 0, columns_of(tau), 0, columns_of(a), &view))
        or lmmc_tensor_clone(&view, results + 1)
        or deliver_both("qr", results, results + 1, a, q, r)))


cdef lmmc_status_t check_independent(const lmmc_tensor_t *tall,
                                     const lmmc_tensor_t *packed) noexcept nogil:
    """Each column's pivot against its own length, so that its unit does not matter."""
    cdef double rounding = FLT_EPSILON if real_dtype(tall.dtype) == LMMC_FLOAT32 else DBL_EPSILON
    cdef Scope scope
    cdef lmmc_tensor_t *lengths = enter(&scope, 2)
    cdef lmmc_tensor_t pivots
    return leave(&scope, (
        lmmc_vector_norm(tall, 2, LMMC_DIMS(<int64_t>-2), False, lengths)
        or lmmc_binary(LMMC_OP_DIV, diagonals(packed, &pivots), lengths, lengths + 1)
        or check_pivots_above("lstsq", lengths + 1,
                              rounding * max(2 * columns_of(tall), LEAST_ROUNDINGS))))


cdef extern lmmc_status_t lmmc_lstsq(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                     lmmc_tensor_t *out) noexcept nogil:
    """A wide matrix is the adjoint of a tall one's factors: x = Q R^-H b."""
    cdef const char *op = "lstsq"
    cdef Scope scope
    cdef lmmc_tensor_t *x = enter(&scope, 5)
    cdef lmmc_tensor_t *tall = x + 1
    cdef lmmc_tensor_t *packed = x + 2
    cdef lmmc_tensor_t *tau = x + 3
    cdef lmmc_tensor_t *flipped = x + 4
    cdef lmmc_tensor_t r, top
    cdef lmmc_status_t status = check_matrices(op, a, False, out) or right_hand_side(op, a, b, out,
                                                                                     x)
    if status:
        return leave(&scope, status)
    cdef bint is_wide = rows_of(a) < columns_of(a)
    cdef int64_t order = min(rows_of(a), columns_of(a))
    status = ((conjugate(transposed(a, &r), tall) if is_wide else lmmc_tensor_alias(a, tall))
              or factor_qr(op, tall, packed, tau) or check_independent(tall, packed))
    block(x, 0, order, 0, columns_of(x), &top)
    if is_wide:
        status = (status or conjugate(block(packed, 0, order, 0, order, &r), flipped)
                  or substitute(&top, transposed(flipped, &r), False, False)
                  or reflect(x, packed, tau, False, False) or deliver(op, x, b.ndim == 1, out))
    else:
        status = (status or reflect(x, packed, tau, True, False)
                  or substitute(&top, block(packed, 0, order, 0, order, &r), True, False)
                  or deliver(op, &top, b.ndim == 1, out))
    return leave(&scope, status)
