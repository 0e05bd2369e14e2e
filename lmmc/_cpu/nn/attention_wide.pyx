"""Attention for a query whose scores or sums overflowed, in a long double's far greater range."""
from libc.math cimport INFINITY, exp, isfinite
from libc.stdint cimport int64_t

from lmmc._core.ops.nn cimport KEY, MASK, QUERY, VALUE
from lmmc._core.tensor.shape cimport ceil_div
from lmmc._core.types cimport LMMC_BOOL, LMMC_FLOAT64
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, tile_from


cdef enum:
    RUN = 128  # elements of a row that are held at once


cdef bint read(const Query *query, int which, int64_t row, int64_t first, int64_t count,
               double *to) noexcept nogil:
    """Whether they are all finite."""
    cdef int64_t i
    convert_tile(dense_tile(<char *>to, count, sizeof(double)), LMMC_FLOAT64,
                 tile_from(query.matrices[which], row, first), query.dtypes[which], 1, count)
    for i in range(count):
        if not isfinite(to[i]):
            return False
    return True


cdef bint find_score(const Query *query, int64_t key, long double *score) noexcept nogil:
    """A hidden key scores -inf. False if a visible one has no finite score."""
    cdef double ours[RUN]
    cdef double theirs[RUN]
    cdef double bias = 0
    cdef long double total = 0
    cdef int64_t run, i, count
    if query.has_mask:
        read(query, MASK, query.row, key, 1, &bias)
        if query.dtypes[<int>MASK] == LMMC_BOOL:
            bias = 0 if bias else -INFINITY
    if not isfinite(bias):
        score[0] = bias
        return bias < 0
    for run in range(ceil_div(query.depth, RUN)):
        count = min(RUN, query.depth - run * RUN)
        if not (read(query, QUERY, query.row, run * RUN, count, ours)
                and read(query, KEY, key, run * RUN, count, theirs)):
            return False
        for i in range(count):
            total += <long double>ours[i] * theirs[i]
    score[0] = total * query.scale + bias
    return True


cdef bint average_values(const Query *query, int64_t first, int64_t count) noexcept nogil:
    cdef long double sums[RUN]
    cdef double values[RUN]
    cdef long double score = 0, peak = -INFINITY, total = 0, shrink
    cdef double weight
    cdef int64_t key, i
    for i in range(count):
        sums[i] = 0
    for key in range(query.keys):
        if not find_score(query, key, &score):
            return False
        if score == -INFINITY:
            continue
        if not read(query, VALUE, key, first, count, values):
            return False
        shrink, peak = exp(<double>min(peak - score, 0)), max(peak, score)
        weight = exp(<double>(score - peak))
        total = total * shrink + weight
        for i in range(count):
            sums[i] = sums[i] * shrink + <long double>weight * values[i]
    if total == 0:
        return False
    for i in range(count):
        values[i] = <double>(sums[i] / total)
    convert_tile(tile_from(query.matrices[<int>OUT], query.row, first), query.dtypes[<int>OUT],
                 dense_tile(<char *>values, count, sizeof(double)), LMMC_FLOAT64, 1, count)
    return True


cdef void attend_widely(const Query *query) noexcept nogil:
    cdef int64_t first = 0
    while first < query.width and average_values(query, first, min(RUN, query.width - first)):
        first += RUN
