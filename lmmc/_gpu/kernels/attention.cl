/* What a mask adds to a score. */
f64 bias_T(T entry) { return f64_from_T(entry); }
f64 bias_b8(b8 entry) { return entry ? 0 : -INFINITY; }

#define BIAS_AT(bias, place) (has_mask ? bias(mask[place]) : 0)

/* A hidden key scores -inf. A visible one whose score is not finite spoils its row. */
F masked_score_F(F product, F scale, f64 bias) {
    F score = product * scale + (F)bias;
    return bias == -INFINITY ? -INFINITY : isfinite_F(score) ? score : NAN;
}

/* Turns rows of products into weights, in place. A row is a query, counted from `first`, and
 * `rows` walks the mask and the logarithms. */
kernel weigh(T *scores, const MASK *mask, T *logarithms, Walk rows, i64 length, i64 mask_step,
             f64 scale, i64 first, i64 queries, i64 is_causal, i64 lanes, i64 lane_step) {
    SHARED T peaks[GROUP];
    SHARED sum_T sums[GROUP];
    TAKE_ROW(row, lane, BLOCK);
    SEEK(at, rows, row);
    const i64 seen = is_causal ? first + row % queries + 1 : length;
    scores += row * length;
    T peak = -INFINITY;
    EACH_IN_ROW(j) {
        f64 bias = j < seen ? BIAS_AT(bias_MASK, at[0] + j * mask_step) : -INFINITY;
        scores[j] = masked_score_T(scores[j], (T)scale, bias);
        peak = maximum_T(peak, scores[j]);
    }
    ACROSS_LANES(maximum_T, peaks, peak);
    sum_T sum = start_sum_T();
    EACH_IN_ROW(j) {
        scores[j] = peak == -INFINITY ? 0 : exp(scores[j] - peak);
        sum = plus_T(sum, scores[j]);
    }
    ACROSS_LANES(merge_sum_T, sums, sum);
    const f64 total = result_sum_T(sum, 1);
    EACH_IN_ROW(j) scores[j] *= total == 0 ? 0 : (T)(1 / total);
    if (lane == 0 && row < rows_size) logarithms[at[1]] = (T)(peak + log(total));
}

/* Works out again each result that is not finite, slowly: in f64, with the queries and keys scaled
 * down if their products overflow, and passing over what is hidden. `results` walks them and the
 * four operands. `steps` has those of the queries' depth, and of the keys and their depth, the
 * values and the mask. */
kernel attend_widely(T *out, const T *query, const T *key, const T *value, const MASK *mask,
                     Walk results, i64 shape[4], i64 steps[5], f64 scale, i64 is_causal) {
    TAKE_POSITION(at, results);
    if (isfinite_T(out[at[0]])) return;
    const i64 queries = shape[0], keys = shape[1], depth = shape[2], width = shape[3];
    const i64 seen = is_causal ? LESSER(POSITION / width % queries + 1, keys) : keys;
    for (int bits = 0; bits <= 600; bits += 600) {
        const f64 shrink = shift_f64(1, -bits);
        f64 peak = -INFINITY, total = 0, sum = 0;
        b8 overflows = 0;
        for (i64 j = 0; j < seen && !overflows; j++) {
            const f64 bias = BIAS_AT(bias_MASK, at[4] + j * steps[4]);
            if (bias == -INFINITY) continue;
            f64 score = 0;
            for (i64 d = 0; d < depth; d++)
                score += query[at[1] + d * steps[0]] * shrink
                         * (key[at[2] + j * steps[1] + d * steps[2]] * shrink);
            score = score * scale + bias * shrink * shrink;
            overflows = !bits && !isfinite_f64(score);
            if (score == -INFINITY) continue;
            const f64 fading = exp(shift_f64(negative_gap_f64(score, peak), 2 * bits));
            const f64 kept = score > peak ? fading : 1, weight = score > peak ? 1 : fading;
            peak = maximum_f64(peak, score), total = total * kept + weight;
            /* The values are scaled too, so that their sum has room. */
            sum = mul_or_zero_f64(kept, sum)
                  + mul_or_zero_f64(weight, value[at[3] + j * steps[3]] * 0x1p-64);
        }
        if (overflows) continue;
        out[at[0]] = total == 0 ? 0 : (T)(sum / total * 0x1p64);
        return;
    }
}
