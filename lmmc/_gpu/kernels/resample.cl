/* The inputs that make one output along an axis. All but the last weigh `weight`. */
typedef struct { i64 first, end; f64 weight, last_weight, divisor; } Span;

/* Each way of resampling has a function of these. `setting` is a given divisor, or a scale. */
#define SPAN_OF(way, i) way(i, sizes[0], sizes[1], window[0], window[1], window[2], setting)
#define SPAN_PARAMETERS                                                                            \
    i64 i, i64 inputs, i64 outputs, i64 taps, i64 stride, i64 padding, f64 setting

Span padded_span(SPAN_PARAMETERS) {
    const i64 start = i * stride - padding, end = LESSER(start + taps, inputs + padding);
    const f64 divisor = setting != 0 ? setting : end - start;
    Span span = {GREATER(start, 0), LESSER(end, inputs), 1, 1, divisor};
    return span;
}

Span average_span(SPAN_PARAMETERS) {
    Span span = padded_span(i, inputs, outputs, taps, stride, padding, setting);
    span.divisor = setting != 0 ? setting : span.end - span.first;
    return span;
}

Span adaptive_span(SPAN_PARAMETERS) {
    Span span = {i * inputs / outputs, ((i + 1) * inputs + outputs - 1) / outputs, 1, 1, 0};
    span.divisor = span.end - span.first;
    return span;
}

/* A position is rounded as PyTorch rounds it, to pick the same side of a boundary. */
Span span_at(f64 position, i64 inputs, i64 outputs) {
    if (GREATER(inputs, outputs) <= 1 << 23) position = (f32)position;
    const i64 first = (i64)LESSER(position, inputs - 1);
    Span span = {first, first + 1, 1, 1, 1};
    return span;
}

Span nearest_span(SPAN_PARAMETERS) { return span_at(i * setting, inputs, outputs); }
Span exact_span(SPAN_PARAMETERS) { return span_at((i + 0.5) * setting, inputs, outputs); }

Span span_around(f64 position, i64 inputs, i64 outputs) {
    position = clamp_f64(position, 0, inputs - 1);
    const i64 first = (i64)position, count = inputs == outputs ? 1 : LESSER(inputs - first, 2);
    const f64 past = position - first;
    Span span = {first, first + count, 1 - past, count == 2 ? past : 1 - past, 1};
    return span;
}

Span linear_span(SPAN_PARAMETERS) {
    return span_around((i + 0.5) * setting - 0.5, inputs, outputs);
}

Span corners_span(SPAN_PARAMETERS) { return span_around(i * setting, inputs, outputs); }

/* Resamples one axis. `elements` walks the results, their lines of x and their positions on the
 * axis. `sizes` has the forward op's inputs and outputs, and `window` its taps, stride and padding.
 * The adjoint searches for the first span that holds its place. */
kernel resample(OUT *out, const X *x, Walk elements, i64 x_step, i64 sizes[2], i64 window[3],
                f64 setting) {
    TAKE_POSITION(at, elements);
    const i64 place = at[2];
    x += at[1];
    sum_T sum = start_sum_T();
    #if ADJOINT
    COUNT_BEFORE(first, sizes[1], SPAN_OF(WAY_span, probe).end, place, 1);
    for (i64 i = first; i < sizes[1]; i++) {
        const Span span = SPAN_OF(WAY_span, i);
        if (span.first > place) break;
        const f64 weight = (place == span.end - 1 ? span.last_weight : span.weight) / span.divisor;
        sum = plus_T(sum, mul_or_zero_f64(weight, f64_from_X(x[i * x_step])));
    }
    out[at[0]] = OUT_from_f64(result_sum_T(sum, 1));
    #else
    const Span span = SPAN_OF(WAY_span, place);
    for (i64 j = span.first; j < span.end; j++) {
        const f64 weight = j == span.end - 1 ? span.last_weight : span.weight;
        sum = plus_T(sum, mul_or_zero_f64(weight, f64_from_X(x[j * x_step])));
    }
    out[at[0]] = OUT_from_f64(result_sum_T(sum, span.divisor));
    #endif
}
