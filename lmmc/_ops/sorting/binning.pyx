"""Counting elements in equal bins, in one pass."""
from libc.math cimport INFINITY, fabs, nextafter
from libc.stdint cimport int64_t, uint64_t

from lmmc._core.api cimport *
from lmmc._tensor.dispatch.calls cimport allocate
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import mismatch


ctypedef union Bits:
    double real
    uint64_t whole


ctypedef fused real:
    float
    double


cdef void list_edges(double *edges, int64_t bins, double low, double high,
                     bint is_single) noexcept nogil:
    """The float32 nearest to 0.7 belongs at the edge 0.7, unless the bins are too fine for it."""
    cdef double edge, slack = (high - low) / bins / 16
    cdef int64_t k
    for k in range(bins + 1):
        edge = high if k == bins else low + (high - low) * k / bins
        edges[k] = <float>edge if is_single and fabs(<float>edge - edge) < slack else edge
    edges[bins] = nextafter(edges[bins], INFINITY)  # the last bin includes its right edge


cdef void tally(int64_t *counts, const double *edges, int64_t bins, double scale,
                const real *elements, int64_t count, int64_t stride) noexcept nogil:
    """Counts from place 1, between places for what falls just outside.

    Arithmetic, which rounds, only finds the nearest edge. A comparison picks the side.
    """
    cdef double x, low = edges[0]
    cdef Bits origin = Bits(real=1.5 * 2.0 ** 52), place  # around which doubles count in ones
    cdef uint64_t nearest
    cdef int64_t i
    for i in range(count):
        x = elements[i * stride]
        place.real = (x - low) * scale + origin.real
        nearest = place.whole - origin.whole
        if nearest <= <uint64_t>bins:
            counts[nearest + (x >= edges[nearest])] += 1


def count_in_bins(Tensor elements not None, bins: int, low: float, high: float) -> Tensor:
    """For a float32 or float64 vector. The bins times or over the span must not overflow."""
    cdef int64_t count = bins, edge_count = bins + 1, places = bins + 2
    cdef double first = low, last = high, scale = bins / (high - low)
    cdef Tensor edges = allocate("histc", LMMC_FLOAT64, lmmc_dims(&edge_count, 1), False)
    cdef Tensor counts = allocate("histc", LMMC_INT64, lmmc_dims(&places, 1), True)
    cdef double *listed = <double *>edges.descriptor.data
    cdef int64_t *totals = <int64_t *>counts.descriptor.data
    cdef lmmc_tensor_t held
    lmmc_tensor_alias(readable("histc", elements), &held)
    if held.ndim != 1 or held.dtype not in (LMMC_FLOAT32, LMMC_FLOAT64):
        raise mismatch("histc: the input changed while in use")
    lmmc_tensor_retain(&held)
    repeats = 1
    if held.strides[0] == 0 and held.dims[0]:  # an expanded vector may be too long ever to walk
        repeats, held.dims[0] = held.dims[0], 1
    with nogil:
        list_edges(listed, count, first, last, held.dtype == LMMC_FLOAT32)
        if held.dtype == LMMC_FLOAT32:
            tally(totals, listed, count, scale, <const float *>held.data, held.dims[0],
                  held.strides[0])
        else:
            tally(totals, listed, count, scale, <const double *>held.data, held.dims[0],
                  held.strides[0])
    lmmc_tensor_destroy(&held)
    return counts[1:-1] * repeats
