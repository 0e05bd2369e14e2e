/* Products of inputs with a strip of quantized weights, straight from the codes.
 *
 * Inputs are rounded to 16-bit integers, a block at a time, and a block's sum is then exact. Each
 * half of a word yields one code at a time, so inputs are stored in the matching pairs: with four
 * codes to a word, in the order 0 2 1 3. fp8 spans too wide a range for this, and uses floats. */
#include "_cpu/simd/lanes.h"
#include "formats.h"

enum {
    VECTORS = STRIP_LINE / VECTOR_BYTES,
    ROWS_AT_ONCE = VECTORS < VECTOR_REGISTERS / 4 ? 4 : 2,
    PREFETCH_BYTES = 2048,
    INPUT_LIMIT = INT16_MAX,
    FP4_OFFSET = 12 /* its values are doubled into integers, and then made non-negative */
};

#define EACH_VECTOR(v) UNROLLED for (int v = 0; v < VECTORS; v++)

INLINE bool is_fp8(format_t format) { return format.bits == 8 && format.mantissa_bits; }
INLINE bool is_fp4(format_t format) { return format.bits == 4 && format.mantissa_bits; }

/* The largest magnitude, or NaN. Magnitudes order as their bits do. */
INLINE f32 largest_of(const f32 *values, int count) {
    i32 largest = 0;
    _Pragma("omp simd reduction(max : largest)") for (int i = 0; i < count; i++) {
        i32 size = bits_of(values[i]) & INT32_MAX;
        largest = size > largest ? size : largest;
    }
    return float_from(largest);
}

INLINE bool prepare_block(format_t format, char *to, input_block_t *block, const f32 *from,
                          int count) {
    const int half = codes_per_word(format) / 2;
    f32 largest = largest_of(from, count), paired[INPUT_BLOCK];
    if (largest != 0 && !(largest > 0x1p-100f && largest < 0x1p100f)) return false;
    for (int i = 0; i < count; i += 2 * half)
        UNROLLED for (int j = 0; j < 2 * half; j++) paired[i + j] = from[i + j / 2 + j % 2 * half];
    /* A power of two leaves small integers, and inputs of few bits, exact. */
    f32 binade = largest ? float_from(bits_of(largest) & 0x7f800000) : 1;
    if (is_fp8(format)) {
        for (int i = 0; i < count; i++) ((f32 *)to)[i] = paired[i] * (1 / binade) * 0x1p100f;
        block->step = binade * 0x1p20f;
        return true;
    }
    f32 inverse = 0x1p14f / binade;
    i32 total = 0;
    _Pragma("omp simd reduction(+ : total)") for (int i = 0; i < count; i++) {
        i32 value = (i32)(least(paired[i] * inverse, INPUT_LIMIT) + 0x1.8p23f - 0x1.8p23f);
        ((i16 *)to)[i] = (i16)value;
        total += value;
    }
    block->step = binade * (is_fp4(format) ? 0x1p-15f : 0x1p-14f);
    block->start = total * (is_fp4(format) ? -FP4_OFFSET : (i32)format.lowest);
    return true;
}

INLINE int value_bytes(format_t format) { return is_fp8(format) ? sizeof(f32) : sizeof(i16); }

INLINE bool prepare(format_t format, const inputs_t *to, const f32 *row, int64_t columns) {
    const int count = (int)to->block_columns;
    input_block_t *block = to->blocks;
    for (int64_t k = 0; k < columns; k += count, block++) {
        char *values = to->values + k * value_bytes(format);
        if (count == INPUT_BLOCK ? !prepare_block(format, values, block, row + k, INPUT_BLOCK)
                                   : !prepare_block(format, values, block, row + k, count))
            return false;
    }
    return true;
}

/* Adds to each lane the two products of its 16-bit halves. */
INLINE vi32 add_pair_products(vi32 sums, vi16 a, vi16 b) {
#if defined(__x86_64__)
    sums += (vi32)X86(madd_epi16)((x86_bits_t)a, (x86_bits_t)b);
    __asm__("" : "+v"(sums)); /* or GCC regroups a block's additions, and runs out of registers */
    return sums;
#else
    return sums + vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
#endif
}

/* Each byte's fp4 code as twice its value, plus FP4_OFFSET. */
INLINE vu16 fp4_integers(vu16 codes) {
#define TABLE 12, 13, 14, 15, 16, 18, 20, 24, 12, 11, 10, 9, 8, 6, 4, 0
#if defined(__aarch64__)
    return (vu16)vqtbl1q_u8((vu8){TABLE}, (vu8)codes);
#elif VECTOR_BYTES > 16
    static const u8 table[] = {TABLE, TABLE, TABLE, TABLE};
    return (vu16)X86(shuffle_epi8)((x86_bits_t)load_u8(table), (x86_bits_t)codes);
#else
    vi8 size = (vi8)codes & 7, negative = (vi8)codes > 7;
    size += ((size - 4) & (size > 4)) + (2 & (size == 7));
    return (vu16)((size ^ negative) - negative + FP4_OFFSET);
#endif
#undef TABLE
}

/* The code at one place in each half of a word, as a non-negative integer. */
INLINE vi16 integers_at(format_t format, vu16 words, int place) {
    const bool is_top = (place + 1) * format.bits == 16; /* GCC does not see that it needs none */
    const u16 mask = is_top ? UINT16_MAX : (1 << format.bits) - 1;
    if (!is_fp4(format)) return (vi16)(words >> place * format.bits & mask);
    vu16 bytes = fp4_integers(words >> place % 2 * 4 & 0x0f0f);
    return (vi16)(place / 2 ? bytes >> 8 : bytes & 0xff);
}

INLINE vf32 load_scales(const u16 *from) {
#if VECTOR_BYTES > 16
    return (vf32)((vu32)X86(cvtepu16_epi32)(*(const half_vector_t *)from) << 16);
#else
    typedef u16 halves_t __attribute__((vector_size(VECTOR_BYTES / 2), aligned(2)));
    return (vf32)(__builtin_convertvector(*(const halves_t *)from, vu32) << 16);
#endif
}

INLINE vu16 load_words(const char *line, int v) {
    return (vu16)load_u8((const u8 *)line + v * VECTOR_BYTES);
}

/* Where a product has got to. */
typedef struct {
    const char *line, *values, *blocks;
    const u16 *scales;
    int64_t row_stride, group_size, left_in_group;
} place_t;

INLINE void add_integer_block(format_t format, place_t at, int64_t lines, int rows,
                              vf32 sums[][VECTORS]) {
    const int places = codes_per_word(format) / 2;
    vi32 totals[ROWS_AT_ONCE][VECTORS];
#define BLOCK(r) ((const input_block_t *)(at.blocks + (r) * at.row_stride))
    UNROLLED for (int r = 0; r < rows; r++)
        EACH_VECTOR(v) totals[r][v] = splat_i32(BLOCK(r)->start);
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < lines; i++) {
        const char *line = at.line + i * STRIP_LINE;
        __builtin_prefetch(line + PREFETCH_BYTES);
        UNROLLED for (int place = 0; place < places; place++) {
            vi16 codes[VECTORS];
            EACH_VECTOR(v) codes[v] = integers_at(format, load_words(line, v), place);
            UNROLLED for (int r = 0; r < rows; r++) {
                const i32 *pairs = (const i32 *)(at.values + r * at.row_stride);
                vi16 pair = (vi16)splat_i32(pairs[i * places + place]);
                EACH_VECTOR(v) totals[r][v] = add_pair_products(totals[r][v], codes[v], pair);
            }
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) EACH_VECTOR(v) {
        vf32 total = __builtin_convertvector(totals[r][v], vf32) * BLOCK(r)->step;
        sums[r][v] = fma_f32(total, load_scales(at.scales + v * LANES(f32)), sums[r][v]);
    }
#undef BLOCK
}

/* An fp8 code, with four zeros put after its sign, is a bfloat16 that is 2^120 times too small. */
INLINE void add_fp8_block(place_t at, int64_t lines, vf32 *sums) {
    vf32 low[VECTORS] = {0}, high[VECTORS] = {0};
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < lines; i++) {
        const char *line = at.line + i * STRIP_LINE;
        __builtin_prefetch(line + PREFETCH_BYTES);
        UNROLLED for (int place = 0; place < 2; place++) EACH_VECTOR(v) {
            const f32 *pair = (const f32 *)at.values + 4 * i + 2 * place;
            vi16 codes = (vi16)(load_words(line, v) << (place ? 0 : 8)) >> 4;
            vu32 halves = (vu32)codes & 0x87f087f0;
            low[v] = fma_f32((vf32)(halves << 16), splat_f32(pair[0]), low[v]);
            high[v] = fma_f32((vf32)((vu32)codes & 0x87f00000), splat_f32(pair[1]), high[v]);
        }
    }
    EACH_VECTOR(v) sums[v] = fma_f32((low[v] + high[v]) * ((const input_block_t *)at.blocks)->step,
                                     load_scales(at.scales + v * LANES(f32)), sums[v]);
}

INLINE void take_block(format_t format, place_t *at, u64 columns, int rows, vf32 sums[][VECTORS]) {
    const int64_t lines = (columns + codes_per_word(format) - 1) / codes_per_word(format);
    __builtin_prefetch((const char *)at->scales + PREFETCH_BYTES / 4);
    if (is_fp8(format)) add_fp8_block(*at, lines, sums[0]);
    else add_integer_block(format, *at, lines, rows, sums);
    at->line += lines * STRIP_LINE;
    at->values += columns * value_bytes(format);
    at->blocks += sizeof(input_block_t);
    at->left_in_group -= columns;
    if (at->left_in_group == 0) at->scales += STRIP_ROWS, at->left_in_group = at->group_size;
}

/* `rows` is a constant, so that the totals stay in registers. */
INLINE void multiply_rows(format_t format, const strip_t *strip, const inputs_t *inputs,
                          int64_t first, int rows, f32 *out) {
    const int64_t count = inputs->block_columns, offset = first * inputs->row_stride;
    place_t at = {strip->codes, inputs->values + offset, (const char *)inputs->blocks + offset,
                  strip->scales, inputs->row_stride, strip->group_size, strip->first_group};
    vf32 sums[ROWS_AT_ONCE][VECTORS];
    out += first * STRIP_ROWS;
    UNROLLED for (int r = 0; r < rows; r++)
        EACH_VECTOR(v) sums[r][v] = load_f32(out + r * STRIP_ROWS + v * LANES(f32));
    int64_t left = strip->columns;
    for (; count == INPUT_BLOCK && left >= INPUT_BLOCK; left -= INPUT_BLOCK)
        take_block(format, &at, INPUT_BLOCK, rows, sums);
    for (; left > 0; left -= count)
        take_block(format, &at, left < count ? left : count, rows, sums);
    UNROLLED for (int r = 0; r < rows; r++)
        EACH_VECTOR(v) store_f32(out + r * STRIP_ROWS + v * LANES(f32), sums[r][v]);
}

INLINE void multiply(format_t format, const strip_t *strip, const inputs_t *inputs, f32 *sums) {
    int64_t row = 0;
    for (; !is_fp8(format) && row + ROWS_AT_ONCE <= inputs->rows; row += ROWS_AT_ONCE)
        multiply_rows(format, strip, inputs, row, ROWS_AT_ONCE, sums);
    for (; row < inputs->rows; row++) multiply_rows(format, strip, inputs, row, 1, sums);
}

#define MULTIPLIER(F)                                                                              \
    static int prepare_##F(const inputs_t *to, const f32 *row, int64_t columns) {                  \
        return prepare(FORMAT_##F, to, row, columns);                                              \
    }                                                                                              \
    static void multiply_##F(const strip_t *strip, const inputs_t *inputs, f32 *sums) {            \
        multiply(FORMAT_##F, strip, inputs, sums);                                                 \
    }
FOR_FORMATS(MULTIPLIER)

#define ENTRY(F, Value) [LMMC_QUANTIZED_##F] = {sizeof(Value), prepare_##F, multiply_##F}
const strip_multiplier_t KERNEL(strip_multipliers)[FORMAT_COUNT] = {
    ENTRY(INT8, i16), ENTRY(INT4, i16), ENTRY(FP8, f32), ENTRY(FP4, i16)};
