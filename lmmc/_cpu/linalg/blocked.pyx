"""Factorizations of any size.

The kernels take small matrices and narrow panels. Larger ones are halved, or go panel by panel,
which leaves most of the work to the matrix product.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.scope cimport Scope, enter, leave
from lmmc._core.tensor.shape cimport ceil_div, numel
from lmmc._cpu.linalg.matrices cimport (
    block, clear_below, columns_of, conjugate, diagonals, part, rows_of, transposed,
)
from lmmc._cpu.linalg.steps cimport (
    BACKWARD, CHOLESKY, ELIMINATE, FIND_REFLECTORS, FROM_IDENTITY, LARGEST_TRIANGLE, REFLECT,
    SUBSTITUTE, SWAP_ROWS, UNIT_DIAGONAL, run_step,
)


cdef enum:
    SPLIT_UNIT = 16  # rows or columns, so that the halves of a matrix are whole vectors
    LU_LEAF = 8192  # elements of a matrix that is too small to repay halving
    CHOLESKY_LEAF = 32  # the order
    QR_LEAF = 16384  # elements, up to which reflectors are best applied one by one
    PANEL_WIDTH = 64


cdef inline int64_t first_half(int64_t size) noexcept nogil:
    """Of a size above SPLIT_UNIT."""
    return (size + SPLIT_UNIT) // (2 * SPLIT_UNIT) * SPLIT_UNIT


cdef lmmc_status_t multiply(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                            lmmc_tensor_t *out) noexcept nogil:
    """Into new column-major matrices."""
    cdef lmmc_tensor_t left, right
    return (lmmc_matmul(transposed(b, &left), transposed(a, &right), out)
            or lmmc_tensor_transpose(out, -2, -1, out))


cdef lmmc_status_t subtract_product(const lmmc_tensor_t *target, const lmmc_tensor_t *a,
                                    const lmmc_tensor_t *b) noexcept nogil:
    cdef lmmc_tensor_t product
    cdef lmmc_status_t status = multiply(a, b, &product)
    if not status:
        status = lmmc_binary_into(LMMC_OP_SUB, target, &product, target)
        lmmc_tensor_destroy(&product)
    return status


cdef lmmc_status_t swap_rows(const lmmc_tensor_t *x, const lmmc_tensor_t *pivots,
                             bint undoes) noexcept nogil:
    return run_step(SWAP_ROWS, x, x, pivots, BACKWARD if undoes else 0)


cdef lmmc_status_t substitute(const lmmc_tensor_t *x, const lmmc_tensor_t *a, bint upper,
                              bint is_unit) noexcept nogil:
    cdef int64_t order = columns_of(a)
    if order <= LARGEST_TRIANGLE or numel(x) == 0:
        return run_step(SUBSTITUTE, x, a, x, BACKWARD * upper | UNIT_DIAGONAL * is_unit)
    cdef int64_t half = first_half(order), width = columns_of(x)
    cdef int64_t first = half * upper, first_end = order if upper else half
    cdef int64_t second = half - first, second_end = half if upper else order
    cdef lmmc_tensor_t known, rest, factors
    return (substitute(block(x, first, first_end, 0, width, &known),
                       block(a, first, first_end, first, first_end, &factors), upper, is_unit)
            or subtract_product(block(x, second, second_end, 0, width, &rest),
                                block(a, second, second_end, first, first_end, &factors), &known)
            or substitute(&rest, block(a, second, second_end, second, second_end, &factors), upper,
                          is_unit))


cdef lmmc_status_t eliminate(const lmmc_tensor_t *a, const lmmc_tensor_t *pivots) noexcept nogil:
    cdef int64_t rows = rows_of(a), columns = columns_of(a)
    if columns <= SPLIT_UNIT or rows * columns <= LU_LEAF or numel(a) == 0:
        return run_step(ELIMINATE, a, a, pivots, 0)
    cdef int64_t half = min(first_half(columns), rows)
    cdef lmmc_tensor_t left, right, top, listed
    cdef lmmc_status_t status = (
        eliminate(part(a, 0, half, &left), part(pivots, 0, half, &listed))
        or swap_rows(part(a, half, columns, &right), &listed, False)
        or substitute(block(a, 0, half, half, columns, &top), block(a, 0, half, 0, half, &left),
                      False, True))
    if status or half == rows:
        return status
    return (subtract_product(block(a, half, rows, half, columns, &right),
                             block(a, half, rows, 0, half, &left), &top)
            or eliminate(&right, part(pivots, half, columns, &listed))
            or swap_rows(&left, &listed, False)
            or lmmc_binary_number_into(LMMC_OP_ADD, &listed, half, &listed))


cdef lmmc_status_t eliminate_corner(const lmmc_tensor_t *a, int64_t half) noexcept nogil:
    """With U's first block known, finds the one beside it and takes that from the rest."""
    cdef int64_t order = columns_of(a)
    cdef Scope scope
    cdef lmmc_tensor_t *head = enter(&scope, 2)
    cdef lmmc_tensor_t side, view
    return leave(&scope, (
        conjugate(block(a, 0, half, 0, half, &view), head)
        or substitute(block(a, 0, half, half, order, &side), transposed(head, head), False, False)
        or conjugate(transposed(&side, &view), head + 1)
        or subtract_product(block(a, half, order, half, order, &view), head + 1, &side)
        or lmmc_tensor_fill(block(a, half, order, 0, half, &view), 0)))


cdef lmmc_status_t factor_cholesky(const lmmc_tensor_t *a) noexcept nogil:
    cdef int64_t order = columns_of(a), half = first_half(order)
    cdef lmmc_tensor_t corner
    if order <= CHOLESKY_LEAF or numel(a) == 0:
        return run_step(CHOLESKY, a, a, a, 0)
    return (factor_cholesky(block(a, 0, half, 0, half, &corner)) or eliminate_corner(a, half)
            or factor_cholesky(block(a, half, order, half, order, &corner)))


cdef lmmc_status_t reflect_at_once(const lmmc_tensor_t *x, const lmmc_tensor_t *panel,
                                   const lmmc_tensor_t *tau, bint adjoint) noexcept nogil:
    """By I - V T V^H, where T's inverse is 1 / tau on its diagonal, and V^H V above that."""
    cdef Scope scope
    cdef lmmc_tensor_t *v = enter(&scope, 5)
    cdef lmmc_tensor_t *vh = v + 1
    cdef lmmc_tensor_t *scales = v + 2
    cdef lmmc_tensor_t *gram = v + 3
    cdef lmmc_tensor_t *weights = v + 4
    cdef lmmc_tensor_t view
    return leave(&scope, (
        lmmc_tensor_clone(transposed(panel, &view), v) or clear_below(v)
        or lmmc_tensor_fill(diagonals(v, &view), 1) or conjugate(v, vh)
        or (conjugate(tau, scales) if adjoint else lmmc_tensor_alias(tau, scales))
        or lmmc_tensor_unsqueeze(scales, -1, scales)
        or multiply(vh, transposed(v, v), gram) or multiply(vh, x, weights)
        or lmmc_binary_into(LMMC_OP_MUL, gram, scales, gram)
        or lmmc_binary_into(LMMC_OP_MUL, weights, scales, weights)
        or substitute(weights, gram, not adjoint, True) or subtract_product(x, v, weights)))


cdef lmmc_status_t find_reflectors(const lmmc_tensor_t *a, const lmmc_tensor_t *tau) noexcept nogil:
    cdef int64_t rows = rows_of(a), columns = columns_of(a), count = min(rows, columns)
    if rows * columns <= QR_LEAF or count <= SPLIT_UNIT or numel(a) == 0:
        return run_step(FIND_REFLECTORS, a, a, tau, 0)
    cdef int64_t i, start, stop, width = min(PANEL_WIDTH, (count + 1) // 2)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef lmmc_tensor_t panel, scales, rest
    for i in range(ceil_div(count, width)):
        start, stop = i * width, min((i + 1) * width, count)
        status = status or find_reflectors(block(a, start, rows, start, stop, &panel),
                                           part(tau, start, stop, &scales))
        if stop < columns:
            status = status or reflect_at_once(block(a, start, rows, stop, columns, &rest), &panel,
                                               &scales, True)
    return status


cdef lmmc_status_t reflect(const lmmc_tensor_t *x, const lmmc_tensor_t *packed,
                           const lmmc_tensor_t *tau, bint adjoint,
                           bint from_identity) noexcept nogil:
    cdef int64_t rows = rows_of(x), columns = columns_of(x), count = columns_of(tau)
    if rows * columns <= QR_LEAF or columns <= SPLIT_UNIT or numel(x) == 0:
        return run_step(REFLECT, x, packed, tau,
                        BACKWARD * (not adjoint) | FROM_IDENTITY * from_identity)
    cdef int64_t i, start, stop, panels = ceil_div(count, PANEL_WIDTH)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef lmmc_tensor_t panel, scales, rest
    for i in range(panels):
        start = (i if adjoint else panels - 1 - i) * PANEL_WIDTH
        stop = min(start + PANEL_WIDTH, count)
        status = status or reflect_at_once(
            block(x, start, rows, start * from_identity, columns, &rest),
            block(packed, start, rows, start, stop, &panel), part(tau, start, stop, &scales),
            adjoint)
    return status
