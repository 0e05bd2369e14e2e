"""Which inputs make each output along one axis, for every way of averaging or interpolating."""
from libc.math cimport ilogb, ldexp

from lmmc._core.ops.conv_options cimport (
    ADAPTIVE_AVERAGE, AVERAGE, AVERAGE_WITH_PADDING, LINEAR, LINEAR_BETWEEN_CORNERS, NEAREST,
    NEAREST_EXACT,
)
from lmmc._core.types cimport *
from lmmc._cpu.conv.images cimport buffer_bytes


cdef enum:
    MOST_WEIGHTS = 2  # in a span that interpolates
    EXACT_IN_FLOAT = 1 << 23  # positions up to here, halves included


cdef void list_windows(const Call *call, int side, int64_t inputs, int64_t outputs,
                       span_t *spans) noexcept nogil:
    cdef int64_t i, start, end, padding = call.attrs.conv.padding[side]
    # A given divisor applies with the columns. The rows borrow a power of two, to stay in range.
    cdef double borrowed = ldexp(1, ilogb(call.attrs.conv.kernel[0]) + 1)
    for i in range(outputs):
        start = i * call.attrs.conv.stride[side] - padding
        end = min(start + call.attrs.conv.kernel[side], inputs + padding)
        spans[i] = span_t(max(start, 0), min(end, inputs) - max(start, 0), NULL, end - start)
        if call.attrs.conv.divisor != 0:
            spans[i].divisor = call.attrs.conv.divisor / borrowed if side else borrowed
        elif call.attrs.conv.method == AVERAGE:
            spans[i].divisor = spans[i].count


cdef void list_shares(int64_t inputs, int64_t outputs, span_t *spans) noexcept nogil:
    """Output i covers i * inputs / outputs up to the next such, each rounded outwards."""
    cdef int64_t i, first, whole = 0, rest = 0
    for i in range(outputs):
        first, rest = whole, rest + inputs
        whole, rest = whole + rest // outputs, rest % outputs
        spans[i] = span_t(first, whole + (rest > 0) - first, NULL, whole + (rest > 0) - first)


cdef double scale_of(const Call *call, int side, int64_t inputs, int64_t outputs) noexcept nogil:
    cdef double scale
    if call.attrs.conv.method == LINEAR_BETWEEN_CORNERS:
        return <double>(inputs - 1) / max(outputs - 1, 1)
    scale = call.attrs.conv.scale[side]
    if scale == 0 or (call.attrs.conv.method == LINEAR and inputs == outputs):
        return <double>inputs / outputs
    return scale


cdef void list_nearest(const Call *call, double scale, int64_t inputs, int64_t outputs,
                       span_t *spans, double *one) noexcept nogil:
    """A position is rounded as PyTorch rounds it, to pick the same side of a boundary."""
    cdef double position, offset = 0.5 if call.attrs.conv.method == NEAREST_EXACT else 0
    cdef bint rounds = max(inputs, outputs) <= EXACT_IN_FLOAT
    cdef int64_t i
    if rounds and call.kernel_dtype == LMMC_FLOAT32:
        scale = <float>scale
    one[0] = 1
    for i in range(outputs):
        position = (i + offset) * scale
        if rounds:
            position = <float>position
        spans[i] = span_t(<int64_t>position if position < inputs else inputs - 1, 1, one, 0)


cdef void list_linear(const Call *call, double scale, int64_t inputs, int64_t outputs,
                      span_t *spans, double *weights) noexcept nogil:
    cdef double position, offset = 0.5 if call.attrs.conv.method == LINEAR else 0
    cdef int64_t i, first
    for i in range(outputs):
        position = min(max((i + offset) * scale - offset, 0), inputs - 1)
        first = <int64_t>position
        weights[0], weights[1] = 1 - (position - first), position - first
        spans[i] = span_t(first, 1 + (position > first), weights, 0)  # no weight of 0 meets NaN
        weights += MOST_WEIGHTS


cdef inline int64_t table_bytes(int64_t spans, int64_t weighted) noexcept nogil:
    return (buffer_bytes(spans, sizeof(span_t))
            + buffer_bytes(weighted, MOST_WEIGHTS * sizeof(double)))


cdef inline double *weights_after(span_t *spans, int64_t count) noexcept nogil:
    return <double *>(spans + count)


cdef void list_forward(const Call *call, int side, int64_t inputs, int64_t outputs,
                       span_t *spans) noexcept nogil:
    if call.attrs.conv.method in (AVERAGE, AVERAGE_WITH_PADDING):
        list_windows(call, side, inputs, outputs, spans)
    elif call.attrs.conv.method == ADAPTIVE_AVERAGE:
        list_shares(inputs, outputs, spans)
    elif call.attrs.conv.method in (NEAREST, NEAREST_EXACT):
        list_nearest(call, scale_of(call, side, inputs, outputs), inputs, outputs, spans,
                     weights_after(spans, outputs))
    else:
        list_linear(call, scale_of(call, side, inputs, outputs), inputs, outputs, spans,
                    weights_after(spans, outputs))


cdef void transpose_spans(const span_t *forward, int64_t count, span_t *spans,
                          int64_t places) noexcept nogil:
    """For each place, the run of forward spans that hold it, with its weight in each."""
    cdef double *weights = weights_after(spans, places)
    cdef bint averages = forward.weights == NULL
    cdef int64_t place, i, first = 0, end = 0
    for i in range(count if averages else 0):  # all the places of a span then share one weight
        weights[i] = 1 / forward[i].divisor
    for place in range(places):
        while first < count and forward[first].first + forward[first].count <= place:
            first += 1
        while end < count and forward[end].first <= place:
            end += 1
        spans[place] = span_t(first, end - first, weights + first * averages, 0)
        if not averages:
            for i in range(first, end):
                weights[i - first] = forward[i].weights[place - forward[i].first]
            weights += end - first


cdef int64_t spans_bytes(const Call *call, int64_t inputs, int64_t outputs) noexcept nogil:
    if call.op == LMMC_OP_RESAMPLE:
        return table_bytes(outputs, outputs)
    return table_bytes(outputs, inputs) + table_bytes(inputs, inputs)


cdef const span_t *list_spans(const Call *call, int side, int64_t inputs, int64_t outputs,
                              char *memory) noexcept nogil:
    cdef span_t *forward
    if call.op == LMMC_OP_RESAMPLE:
        list_forward(call, side, inputs, outputs, <span_t *>memory)
    else:
        forward = <span_t *>(memory + table_bytes(outputs, inputs))
        list_forward(call, side, outputs, inputs, forward)
        transpose_spans(forward, inputs, <span_t *>memory, outputs)
    return <span_t *>memory
