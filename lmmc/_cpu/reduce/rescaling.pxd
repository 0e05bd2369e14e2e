# A sum or a variance may leave the range on its way to an ordinary result. So if a result looks
# lost, the reduction runs again in double precision, on inputs scaled by a power of two.
from libc.math cimport isfinite, isnan, ldexp
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport KIND_FLOAT, kind_of, real_dtype
from lmmc._core.types cimport *
from lmmc._cpu.reduce.reducer cimport batch_t, reducer_t, reducers, totals_t


# How a result can be lost. Each is a bit, and has a run of its own.
cdef enum:
    OVERFLOWED = 1
    UNDERFLOWED = 2

cdef enum:
    SCALE_BITS = 600  # the product of any two doubles that are so scaled is in range
    LEAST_DEVIATION_BITS = -500  # the squares behind a smaller one may have underflowed


cdef inline bint is_lost(double result, int loss) noexcept nogil:
    return not isfinite(result) if loss == OVERFLOWED else result < ldexp(1, LEAST_DEVIATION_BITS)


cdef inline double sum_of(const double *values, int64_t count) noexcept nogil:
    cdef const reducer_t *adder = reducers[<int>LMMC_OP_SUM][<int>LMMC_FLOAT64]
    cdef double planes[2]
    cdef batch_t batch = batch_t(<const char *>values, 0, 1, count, 0, NULL)
    planes[0] = planes[1] = 0
    adder.add_rows(totals_t(<char *>planes, sizeof(double), 0, 0), &batch)
    return planes[0]


cdef inline int possible_losses(lmmc_op_t op, lmmc_dtype_t compute) noexcept nogil:
    if op in (LMMC_OP_SUM, LMMC_OP_MEAN, LMMC_OP_NANSUM, LMMC_OP_DOT):
        return OVERFLOWED if kind_of(compute) >= KIND_FLOAT else 0
    if op in (LMMC_OP_VAR, LMMC_OP_STD) and real_dtype(compute) == LMMC_FLOAT64:
        return OVERFLOWED | (UNDERFLOWED if op == LMMC_OP_STD else 0)
    return 0


cdef inline bint any_lost(const double *results, int64_t count, int loss) noexcept nogil:
    cdef int64_t i
    if loss == OVERFLOWED:
        return is_lost(results[0] if count == 1 else sum_of(results, count), loss)
    for i in range(count):
        if is_lost(results[i], loss):
            return True
    return False


cdef inline double scale_for(int loss, lmmc_dtype_t compute) noexcept nogil:
    """Single precision needs none, since a double has the range."""
    if real_dtype(compute) != LMMC_FLOAT64:
        return 1
    return ldexp(1, -SCALE_BITS if loss == OVERFLOWED else SCALE_BITS)


cdef inline void rescale(double *values, int64_t count, double scale) noexcept nogil:
    cdef int64_t i
    for i in range(count if scale != 1 else 0):
        values[i] *= scale


cdef inline void restore(lmmc_op_t op, double *results, const double *earlier, int64_t count,
                         int loss, double scale) noexcept nogil:
    """Unscales a second run's results. An earlier one stands unless it was lost and is bettered."""
    cdef int64_t i
    rescale(results, count, 1 / scale)
    if op == LMMC_OP_DOT or op == LMMC_OP_VAR:
        rescale(results, count, 1 / scale)
    for i in range(count):
        if not is_lost(earlier[i], loss) or isnan(results[i]):
            results[i] = earlier[i]
