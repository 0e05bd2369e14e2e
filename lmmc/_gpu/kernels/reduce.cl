/* What a reduction makes of each element x, given its partner y and a norm's order. */
W plain_term_T(T x, W y, f64 order) { return W_from_T(x); }
W number_term_T(T x, W y, f64 order) { return x != x ? 0 : x; }
W product_term_T(T x, W y, f64 order) { return mul_W(W_from_T(x), y); }
f64 magnitude_term_F(F x, f64 y, f64 order) { return fabs(x); }
f64 square_term_F(F x, f64 y, f64 order) { return square_f64(x); }
f64 deviation_term_F(F x, f64 mean, f64 order) { return square_f64(x - mean); }

f64 power_term_F(F x, f64 unit, f64 order) {
    f64 ratio = fabs(x) / unit;
    if (order == 2) return ratio * ratio;
    /* A small order brings back what the quotient loses. */
    b8 is_lost = ratio < 0x1p-1000 || ratio > 0x1p1000;
    return is_lost ? exp2(order * (log2(fabs((f64)x)) - log2(unit))) : pow(ratio, order);
}

/* `rows` walks x, y and the results, and `along` x and y. A long row is cut into `parts`, whose
 * totals go to `partials`. A second launch is told how many there are to merge. */
kernel reduce(const X *x, const Y *y, OUT *out, i64 *indices, OP_T *partials, Walk rows,
              Walk along, i64 lanes, i64 lane_step, i64 parts, i64 merges, f64 divisor, f64 order) {
    SHARED OP_T room[GROUP];
    TAKE_ROW(row, lane, BLOCK / parts);
    const i64 part = BLOCK % parts, count = row >= rows_size ? 0 : merges ? merges : along_size;
    SEEK(first, rows, row);
    OP_T total = start_OP_T();
    if (merges) {
        for (i64 j = lane; j < count; j += lanes)
            total = merge_OP_T(total, partials[row * merges + j]);
    } else {
        UNROLL_BY_4 for (i64 j = part * lanes + lane; j < count; j += parts * lanes) {
            SEEK(at, along, j);
            T element = T_from_X(x[first[0] + at[0]]);
            W term = TERM_term_T(element, W_from_Y(y[first[1] + at[1]]), order);
            total = merge_OP_T(total, lift_OP_T(term, j));
        }
    }
    ACROSS_LANES(merge_OP_T, room, total);
    if (lane || row >= rows_size) return;
    if (parts > 1) partials[row * parts + part] = total;
    #if has_indices
    else indices[first[2]] = total.index;
    #else
    else out[first[2]] = OUT_from_W(result_OP_T(total, divisor));
    #endif
}
