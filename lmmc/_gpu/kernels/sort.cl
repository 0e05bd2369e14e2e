/* Keys are integers in the order of the elements. The zeros are equal, and NaN is the greatest. */
#define NAN_KEY highest_i64
i64 key_I(I x) { return sizeof(I) < 8 || is_signed_I ? (i64)x : (i64)x ^ lowest_i64; }
i64 key_F(F x) { return x != x ? NAN_KEY : x < 0 ? -as_long(-(f64)x) : as_long(fabs((f64)x)); }

kernel make_keys(i64 *keys, const X *x, Walk elements, i64 descends) {
    TAKE_POSITION(at, elements);
    keys[at[0]] = key_T(T_from_X(x[at[1]])) ^ -descends;
}

/* Declares `count`, the number of sorted keys that come before `wanted`. `key` is that of the one
 * at `probe`. */
#define COUNT_BEFORE(count, size, key, wanted, passes_equal)                                       \
    i64 count = 0;                                                                                 \
    for (i64 end_ = size; count < end_;) {                                                         \
        const i64 probe = (count + end_) / 2, found_ = key;                                        \
        if (found_ < (wanted) || ((passes_equal) && found_ == (wanted))) count = probe + 1;        \
        else end_ = probe;                                                                         \
    }

/* One pass of a stable merge sort, in which WAYS runs of `width` keys become one. Each key finds
 * its place by searching the other runs. The first pass has no `order`. */
kernel merge_runs(i64 *new_keys, i64 *new_order, const i64 *keys, const i64 *order, i64 size,
                  i64 length, i64 width) {
    if (POSITION >= size) return;
    const i64 j = POSITION % length, row = POSITION - j, wanted = keys[POSITION];
    const i64 own = j - j % width, first = j - j % (WAYS * width);
    i64 place = row + first + j - own;
    for (i64 run = first; run < LESSER(first + WAYS * width, length); run += width) {
        if (run == own) continue;
        const i64 run_size = LESSER(width, length - run);
        COUNT_BEFORE(count, run_size, keys[row + run + probe], wanted, run < own);
        place += count;
    }
    new_keys[place] = wanted, new_order[place] = has_order ? order[POSITION] : j;
}

/* The rank, in each sorted row, of its median, of its median among numbers, or of its mode. */
kernel find_rank(i64 *ranks, const i64 *keys, i64 rows, i64 length, i64 has_nans, i64 skips_nans,
                 i64 is_mode) {
    if (POSITION >= rows) return;
    keys += POSITION * length;
    COUNT_BEFORE(numbers, length, keys[probe], NAN_KEY, !has_nans);
    i64 rank = numbers < length && !skips_nans ? numbers : GREATER(numbers - 1, 0) / 2;
    if (is_mode) {
        rank = 0;
        for (i64 j = 0, run = 0, longest = 0; j < numbers; j++) {
            run = j && keys[j] == keys[j - 1] ? run + 1 : 1;
            if (run > longest) longest = run, rank = j;
        }
    }
    ranks[POSITION] = rank;
}

/* `elements` walks the results, the values and their rows of the sequence. */
kernel search(i64 *out, const X *x, const Y *y, Walk elements, i64 length, i64 y_step, i64 right) {
    TAKE_POSITION(at, elements);
    const i64 wanted = key_T(T_from_X(x[at[1]]));
    COUNT_BEFORE(count, length, key_T(T_from_Y(y[at[2] + probe * y_step])), wanted, right);
    out[at[0]] = count;
}
