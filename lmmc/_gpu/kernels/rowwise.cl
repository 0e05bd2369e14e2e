/* Ops that pass several times over a row, whose lanes share their totals between passes. */
#define EACH_IN_ROW(j) UNROLL_BY_4 for (i64 j = lane; j < length && row < rows_size; j += lanes)

/* In the limit, infinite elements share all the weight. */
F below_peak_F(F x, F peak) { return x == INFINITY ? 0 : x - peak; }

kernel softmax(const X *x, OUT *out, Walk rows, i64 length, i64 steps[2], i64 lanes,
               i64 lane_step) {
    SHARED T peaks[GROUP];
    SHARED sum_T sums[GROUP];
    TAKE_ROW(row, lane, BLOCK);
    SEEK(at, rows, row);
    x += at[0], out += at[1];
    T peak = -INFINITY;
    EACH_IN_ROW(j) peak = fmax_T(peak, T_from_X(x[j * steps[0]]));
    ACROSS_LANES(fmax_T, peaks, peak);
    /* The sum less the peak's own term, from which a logarithm keeps more digits. */
    sum_T rest = lift_sum_T(lane ? 0.0 : -1.0, 0);
    EACH_IN_ROW(j) rest = plus_T(rest, exp(below_peak_T(T_from_X(x[j * steps[0]]), peak)));
    ACROSS_LANES(merge_sum_T, sums, rest);
    const f64 excess = result_sum_T(rest, 1);
    const T factor = LOGARITHMIC ? log1p(excess) : 1 / (1 + excess);
    EACH_IN_ROW(j) {
        T below = below_peak_T(T_from_X(x[j * steps[0]]), peak);
        out[j * steps[1]] = OUT_from_T(LOGARITHMIC ? below - factor : exp(below) * factor);
    }
}

/* layer_norm and rms_norm, of rows that lie one after another. f32 is worked in f64. f64 is scaled
 * to be near 1, and takes its mean in two steps, since the first is rounded. */
kernel norm(const X *x, OUT *out, T *deviations, const WEIGHT *weight, const BIAS *bias,
            i64 rows_size, i64 length, f64 eps, i64 lanes, i64 lane_step) {
    SHARED f64 peaks[GROUP];
    SHARED sum_T sums[GROUP];
    TAKE_ROW(row, lane, BLOCK);
    x += row * length, out += row * length;
    f64 scale = 1, means[2] = {0, 0};
    if (sizeof(T) == 8) {
        f64 peak = sqrt(fabs(eps));
        EACH_IN_ROW(j) peak = fmax(peak, fabs(f64_from_X(x[j])));
        ACROSS_LANES(fmax_f64, peaks, peak);
        scale = shift_f64(1, clamp_i32(-exponent_f64(peak), -1000, 1000));
    }
    #define CENTRED(j) (f64_from_X(x[j]) * scale - means[0] - means[1])
    for (int turn = 0; turn < CENTRES * (int)sizeof(T) / 4; turn++) {
        sum_T sum = start_sum_T();
        EACH_IN_ROW(j) sum = plus_T(sum, CENTRED(j));
        ACROSS_LANES(merge_sum_T, sums, sum);
        means[turn] = result_sum_T(sum, length);
    }
    sum_T squares = start_sum_T();
    EACH_IN_ROW(j) squares = plus_T(squares, square_f64(CENTRED(j)));
    ACROSS_LANES(merge_sum_T, sums, squares);
    const f64 variance = result_sum_T(squares, length);
    const f64 root = sqrt(variance + eps * scale * scale);
    const b8 is_flat = root == 0 && eps > 0; /* so that only eps was left, and it underflowed */
    const f64 factor = is_flat ? 0 : 1 / root;
    EACH_IN_ROW(j) {
        f64 y = CENTRED(j) * factor;
        if (has_weight) y *= f64_from_WEIGHT(weight[j]);
        out[j] = OUT_from_f64(has_bias ? y + f64_from_BIAS(bias[j]) : y);
    }
    if (has_deviations && lane == 0 && row < rows_size)
        deviations[row] = (T)(variance == 0 ? sqrt(eps) : root / scale);
}
