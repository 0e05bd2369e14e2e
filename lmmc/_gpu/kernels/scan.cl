/* A thread runs along one of a line's `parts`. If there are several, a first launch `only_totals`
 * each. Indices are negated, so that the latest of equal extremes wins. */
kernel scan(const X *x, OUT *out, i64 *indices, OP_T *partials, Walk lines, i64 length,
            i64 steps[2], i64 parts, i64 only_totals) {
    if (POSITION >= lines_size * parts) return;
    const i64 line = POSITION % lines_size, part = POSITION / lines_size;
    const i64 share = (length + parts - 1) / parts, end = LESSER((part + 1) * share, length);
    SEEK(at, lines, line);
    OP_T total = start_OP_T();
    for (i64 earlier = 0; earlier < part && !only_totals; earlier++)
        total = merge_OP_T(total, partials[earlier * lines_size + line]);
    for (i64 j = part * share; j < end; j++) {
        total = merge_OP_T(total, lift_OP_T(W_from_T(T_from_X(x[at[0] + j * steps[0]])), -j));
        if (only_totals) continue;
        #if has_indices
        indices[at[1] + j * steps[1]] = -total.index;
        #else
        out[at[1] + j * steps[1]] = OUT_from_W(result_OP_T(total, 1));
        #endif
    }
    if (only_totals) partials[POSITION] = total;
}
