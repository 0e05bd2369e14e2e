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
#define WORD_AT(row, word) interleaved(row, word, layout[0], COUNT_OF(32 / BITS))
#define SCALE_AT(row, group) interleaved(row, group, layout[0], COUNT_OF(layout[2]))

#define SIGN_CODE (1 << (BITS - 1))
#define EXPONENT_BIAS (BITS == 8 ? 7 : 1)
/* The format's greatest value, and the magnitude of its least. */
#define TOP (f32)(!FRACTION ? SIGN_CODE - 1 : BITS == 8 ? 448 : 6)
#define BOTTOM (TOP + !FRACTION)

f32 code_value(u32 code) {
    if (!FRACTION) return (int)code - SIGN_CODE;
    return with_sign(float_value(code % SIGN_CODE, FRACTION, EXPONENT_BIAS), code / SIGN_CODE);
}

u32 nearest_code(f32 x) {
    x = fmin(fmax(x, -BOTTOM), TOP);
    if (!FRACTION) return (int)rint(x) + SIGN_CODE;
    const u32 size = float_code(x, FRACTION, EXPONENT_BIAS);
    return size && x < 0 ? size | SIGN_CODE : size;
}

/* A word is read by its bytes, since a file's codes may lie at any address. */
#define BYTE_AT(row, column) codes[4 * WORD_AT(row, (column) * BITS / 32) + (column) * BITS / 8 % 4]
#define WEIGHT_AT(row, column)                                                                     \
    (code_value(BYTE_AT(row, column) >> (column) * BITS % 8 & ((1 << BITS) - 1))                   \
     * widen_bf16(scales[SCALE_AT(row, (column) / layout[2])]))

/* Some rows of the weights, row-major: those from `first` on, or those that are `picked`. */
kernel dequantize(f32 *out, const u8 *codes, const u16 *scales, const i64 *picked, i64 layout[3],
                  i64 first, i64 size) {
    if (POSITION >= size) return;
    const i64 row = has_picked ? picked[POSITION / layout[1]] : first + POSITION / layout[1];
    out[POSITION] = WEIGHT_AT(row, POSITION % layout[1]);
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
        const i64 i = TRANSPOSES ? column : k, j = TRANSPOSES ? k : column;
        sum = fma(T_from_X(x[k]), (T)WEIGHT_AT(i, j), sum);
    }
    sums[POSITION] = sum;
}

/* Rounds up to a normal bfloat16, by which no code overflows. */
f32 storable(f32 scale) {
    const f32 limit = as_float(as_uint(0x1.fffffep127f / BOTTOM) & 0xffff0000);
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
    f32 covering = size / TOP, finest = size / 7, coarsest = size / 4;
    if (BITS == 4 && !FRACTION) {
        coarsest = covering, finest = fmax(low / 8.5f, high / 7.5f);
        covering = fmax(low / 8, high / 7);
    }
    covering = storable(covering);
    f32 best = covering, least = 0;
    for (int trial = 0; BITS == 4 && trial < TRIALS; trial++) {
        const f32 spread = finest + (coarsest - finest) * ((trial - 1.0f) / (TRIALS - 2));
        const f32 scale = trial ? storable(spread) : covering;
        f32 error = 0;
        for (i64 k = 0; k < count; k++) {
            const f32 unit = f32_from_X(x[k]) * (1 / scale);
            const f32 kept = code_value(nearest_code(unit));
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
        packed |= nearest_code(unit) << k * BITS % 32;
    }
    words_out[WORD_AT(row, word)] = packed;
}
