/* Quantized weights, in the layout that docs/quantization.md gives. `layout` has the rows, the
 * columns and the size of a group. A format is told by its BITS, and the bits of its FRACTION,
 * which are 0 for an integer. */
#define STRIP 16
#define TRIALS 16

/* Where a row's word or scale is, among those of all rows. */
i64 interleaved(i64 row, i64 item, i64 rows, i64 per_row) {
    const i64 top = row - row % STRIP;
    return top * per_row + item * LESSER(rows - top, STRIP) + row % STRIP;
}

#define COUNT_OF(size) ((layout[1] + (size) - 1) / (size))
#define WORD_AT(row, word, bits) interleaved(row, word, layout[0], COUNT_OF(32 / (bits)))
#define SCALE_AT(row, group) interleaved(row, group, layout[0], COUNT_OF(layout[2]))

f32 code_value(u32 code, int bits, int fraction) {
    const int middle = 1 << (bits - 1);
    if (!fraction) return (int)code - middle;
    return with_sign(float_value(code % middle, fraction, bits == 8 ? 7 : 1), code / middle);
}

/* The greatest value of a format, and the magnitude of its least. */
f32 format_top(int bits, int fraction) { return fraction ? bits == 8 ? 448 : 6 : (1 << bits) / 2 - 1; }
f32 format_bottom(int bits, int fraction) { return format_top(bits, fraction) + !fraction; }

u32 nearest_code(f32 x, int bits, int fraction) {
    x = fmin(fmax(x, -format_bottom(bits, fraction)), format_top(bits, fraction));
    if (!fraction) return (int)rint(x) + (1 << (bits - 1));
    const u32 size = float_code(x, fraction, bits == 8 ? 7 : 1);
    return size | (u32)(size && x < 0) << (bits - 1);
}

/* A word is read by its bytes, since a file's codes may lie at any address. */
#define WEIGHT_AT(row, column, bits, fraction)                                                     \
    (code_value(codes[4 * WORD_AT(row, (column) / (32 / (bits)), bits) + (column) * (bits) / 8 % 4] \
                        >> (column) * (bits) % 8 & (1 << (bits)) - 1, bits, fraction)              \
     * widen_bf16(scales[SCALE_AT(row, (column) / layout[2])]))

/* Some rows of the weights, row-major: those from `first` on, or those that are `picked`. */
kernel dequantize(f32 *out, const u8 *codes, const u16 *scales, const i64 *picked, i64 layout[3],
                  i64 first, i64 size) {
    if (POSITION >= size) return;
    const i64 row = has_picked ? picked[POSITION / layout[1]] : first + POSITION / layout[1];
    out[POSITION] = WEIGHT_AT(row, POSITION % layout[1], BITS, FRACTION);
}

/* Sums of products for a few rows of x, straight from the codes. A thread takes a `share` of the
 * depth of one result, and the sums are in the order part, row, column. */
kernel quantized_sums(T *sums, const X *x, const u8 *codes, const u16 *scales, i64 layout[3],
                      i64 rows, i64 share, i64 size) {
    if (POSITION >= size) return;
    const i64 columns = layout[!TRANSPOSES], depth = layout[TRANSPOSES];
    const i64 column = POSITION % columns, first = POSITION / columns / rows * share;
    x += POSITION / columns % rows * depth;
    T sum = 0;
    for (i64 k = first; k < LESSER(first + share, depth); k++) {
        const T weight = WEIGHT_AT(TRANSPOSES ? column : k, TRANSPOSES ? k : column, BITS, FRACTION);
        sum = fma(T_from_X(x[k]), weight, sum);
    }
    sums[POSITION] = sum;
}

/* Rounds up to a normal bfloat16, by which no code overflows. */
f32 storable(f32 scale, f32 bottom) {
    const f32 limit = as_float(as_uint(0x1.fffffep127f / bottom) & 0xffff0000);
    return fmin(as_float(as_uint(fmax(scale, 0x1p-126f)) + 0xffff & 0xffff0000), limit);
}

/* The CPU's search, step for step, so that both store the same weights. A thread takes a group. */
kernel choose_scales(u16 *scales, const X *x, i64 layout[3]) {
    const i64 row = POSITION / COUNT_OF(layout[2]), group = POSITION % COUNT_OF(layout[2]);
    if (row >= layout[0]) return;
    const i64 count = LESSER(layout[2], layout[1] - group * layout[2]);
    x += row * layout[1] + group * layout[2];
    f32 low = 0, high = 0, poison = 0;
    for (i64 k = 0; k < count; k++) {
        const f32 weight = f32_from_X(x[k]);
        low = fmax(low, -weight), high = fmax(high, weight), poison += weight * 0;
    }
    const f32 size = fmax(low, high);
    f32 covering = size / format_top(BITS, FRACTION), finest = size / 7, coarsest = size / 4;
    if (BITS == 4 && !FRACTION)
        coarsest = covering, covering = fmax(low / 8, high / 7), finest = fmax(low / 8.5f, high / 7.5f);
    covering = storable(covering, format_bottom(BITS, FRACTION));
    f32 best = covering, least = 0;
    for (int trial = 0; BITS == 4 && trial < TRIALS; trial++) {
        const f32 spread = finest + (coarsest - finest) * ((trial - 1.0f) / (TRIALS - 2));
        const f32 scale = trial ? storable(spread, format_bottom(BITS, FRACTION)) : covering;
        f32 error = 0;
        for (i64 k = 0; k < count; k++) {
            const f32 unit = f32_from_X(x[k]) * (1 / scale);
            const f32 kept = code_value(nearest_code(unit, BITS, FRACTION), BITS, FRACTION);
            error += square_f32((unit - kept) * unit);
        }
        error = error * square_f32(scale / covering) * square_f32(scale / covering);
        if (!trial || error < least) best = scale, least = error;
    }
    scales[SCALE_AT(row, group)] = poison != 0 ? 0x7fc0 : size == 0 ? 0 : as_uint(best) >> 16;
}

/* A thread fills a word. */
kernel encode_weights(u32 *words_out, const X *x, const u16 *scales, i64 layout[3]) {
    const i64 row = POSITION / COUNT_OF(32 / BITS), word = POSITION % COUNT_OF(32 / BITS);
    if (row >= layout[0]) return;
    u32 packed = 0;
    for (i64 k = word * (32 / BITS); k < LESSER((word + 1) * (32 / BITS), layout[1]); k++) {
        const f32 scale = widen_bf16(scales[SCALE_AT(row, k / layout[2])]);
        const f32 unit = scale > 0 ? f32_from_X(x[row * layout[1] + k]) / scale : 0;
        packed |= nearest_code(unit, BITS, FRACTION) << k * BITS % 32;
    }
    words_out[WORD_AT(row, word, BITS)] = packed;
}
