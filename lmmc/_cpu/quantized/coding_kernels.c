/* Choosing scales, and going between weights and their codes. */
#include <float.h>

#include "formats.h"

enum { FLOAT_MANTISSA = 23, FLOAT_EXPONENT = 0x7f800000 };

/* The format's nearest value, with ties to even. Adding a large number does the rounding. */
INLINE f32 nearest(format_t format, f32 x) {
    x = least(greatest(x, format.lowest), format.highest);
    f32 binade = greatest(float_from(bits_of(x) & FLOAT_EXPONENT), format.least_normal);
    f32 large = 0x1.8p23f * (format.mantissa_bits ? binade / (1 << format.mantissa_bits) : 1);
    return x + large - large;
}

/* How a float32's bits exceed those of a normal code that is shifted up to its place. */
INLINE u32 rebias(format_t format) { return bits_of(format.least_normal) - (1 << FLOAT_MANTISSA); }

INLINE u32 code_of(format_t format, f32 value) {
    if (!format.mantissa_bits) return (i32)(value - format.lowest);
    f32 size = __builtin_fabsf(value);
    u32 subnormal = (i32)(size * ((1 << format.mantissa_bits) / format.least_normal));
    u32 normal = (bits_of(size) - rebias(format)) >> (FLOAT_MANTISSA - format.mantissa_bits);
    u32 sign = bits_of(value) >> 31 << (format.bits - 1);
    return (size < format.least_normal ? subnormal : normal) | sign;
}

INLINE f32 value_of(format_t format, u32 code) {
    if (!format.mantissa_bits) return (i32)code + format.lowest;
    i32 size = code & ((1 << (format.bits - 1)) - 1);
    u32 subnormal = bits_of(size * (format.least_normal / (1 << format.mantissa_bits)));
    u32 normal = (size << (FLOAT_MANTISSA - format.mantissa_bits)) + rebias(format);
    u32 sign = code >> (format.bits - 1) << 31;
    return float_from((size < 1 << format.mantissa_bits ? subnormal : normal) | sign);
}

/* Finer formats gain too little from a search. */
INLINE int candidate_count(format_t format) { return format.bits == 4 ? SCALE_TRIALS : 1; }

static void observe(scale_search_t *restrict search, const f32 *restrict weights, int64_t columns) {
    for (; columns > 0; columns--, weights += STRIP_ROWS) EACH_ROW(r) {
        search->lowest[r] = least(search->lowest[r], weights[r]);
        search->highest[r] = greatest(search->highest[r], weights[r]);
        search->poison[r] += weights[r] * 0;
    }
}

/* Rounds up to a normal bfloat16, by which no code overflows. */
INLINE f32 storable(format_t format, f32 scale) {
    f32 limit = float_from(bits_of(FLT_MAX / -format.lowest) & 0xffff0000);
    return least(float_from((bits_of(greatest(scale, FLT_MIN)) + 0xffff) & 0xffff0000), limit);
}

/* The first candidate just covers the weights. The others are spread evenly from the finest that
 * clips none by more than rounding might move it. */
INLINE void propose(format_t format, scale_search_t *search) {
    for (int c = 0; c < candidate_count(format); c++) EACH_ROW(r) {
        f32 low = -search->lowest[r], high = search->highest[r], size = greatest(low, high);
        f32 covering = size / format.highest, finest = size / 7, coarsest = size / 4;
        if (format.bits == 4 && !format.mantissa_bits) {
            coarsest = covering;
            covering = greatest(low / 8, high / 7);
            finest = greatest(low / 8.5f, high / 7.5f);
        }
        f32 spread = finest + (coarsest - finest) * ((c - 1.0f) / (SCALE_TRIALS - 2));
        search->candidates[c][r] = storable(format, c ? spread : covering);
        search->errors[c][r] = 0;
    }
}

/* Each error counts by the size of its weight, since large weights tend to meet large inputs. Both
 * are in units of the candidate, where their powers cannot leave the range. */
INLINE void measure(format_t format, scale_search_t *search, const f32 *weights, int64_t columns) {
    for (int c = 0; c < SCALE_TRIALS; c++) {
        f32 inverses[STRIP_ROWS], errors[STRIP_ROWS];
        EACH_ROW(r) inverses[r] = 1 / search->candidates[c][r], errors[r] = search->errors[c][r];
        for (int64_t k = 0; k < columns; k++) EACH_ROW(r) {
            f32 x = weights[k * STRIP_ROWS + r] * inverses[r];
            f32 error = (x - nearest(format, x)) * x;
            errors[r] += error * error;
        }
        EACH_ROW(r) search->errors[c][r] = errors[r];
    }
}

INLINE void pick(format_t format, const scale_search_t *search, u16 *scales) {
    f32 best[STRIP_ROWS], errors[STRIP_ROWS];
    EACH_ROW(r) best[r] = search->candidates[0][r], errors[r] = search->errors[0][r];
    for (int c = 1; c < candidate_count(format); c++) EACH_ROW(r) {
        f32 ratio = search->candidates[c][r] / search->candidates[0][r];
        f32 error = search->errors[c][r] * (ratio * ratio) * (ratio * ratio);
        best[r] = error < errors[r] ? search->candidates[c][r] : best[r];
        errors[r] = least(error, errors[r]);
    }
    EACH_ROW(r) {
        f32 scale = search->lowest[r] == search->highest[r] ? 0 : best[r];
        scales[r] = bits_of(search->poison[r] == 0 ? scale : __builtin_nanf("")) >> 16;
    }
}

/* Steps through a strip's columns, holding the scales of each. */
typedef struct {
    f32 scales[STRIP_ROWS];
    const u16 *next;
    int64_t group_end;
} scale_reader_t;

INLINE void read_scales(scale_reader_t *reader, const strip_t *strip, int64_t column) {
    if (column != reader->group_end) return;
    EACH_ROW(r) reader->scales[r] = widen_bfloat16(reader->next[r]);
    reader->next += STRIP_ROWS;
    reader->group_end += column ? strip->group_size : strip->first_group;
}

INLINE void encode(format_t format, const strip_t *strip, const f32 *weights) {
    scale_reader_t reader = {.next = strip->scales};
    char *line = strip->codes;
    for (int64_t k = 0; k < strip->columns; line += STRIP_LINE) {
        u32 words[STRIP_ROWS] = {0};
        for (int shift = 0; shift < 32 && k < strip->columns; shift += format.bits, k++) {
            read_scales(&reader, strip, k);
            EACH_ROW(r) {
                f32 scale = reader.scales[r], x = weights[k * STRIP_ROWS + r] / scale;
                words[r] |= code_of(format, nearest(format, scale > 0 ? x : 0)) << shift;
            }
        }
        memcpy(line, words, STRIP_LINE);
    }
}

INLINE void decode(format_t format, const strip_t *given, f32 *restrict weights) {
    const strip_t strip = *given;
    scale_reader_t reader = {.next = strip.scales};
    const char *line = strip.codes;
    for (int64_t k = 0; k < strip.columns; line += STRIP_LINE) {
        typedef u32 unaligned_t __attribute__((aligned(1)));
        const unaligned_t *words = (const unaligned_t *)line;
        for (int shift = 0; shift < 32 && k < strip.columns; shift += format.bits, k++) {
            read_scales(&reader, &strip, k);
            EACH_ROW(r) {
                u32 code = words[r] >> shift & ((1 << format.bits) - 1);
                weights[k * STRIP_ROWS + r] = value_of(format, code) * reader.scales[r];
            }
        }
    }
}

#define CODER(F)                                                                                   \
    static void propose_##F(scale_search_t *search) { propose(FORMAT_##F, search); }               \
    static void pick_##F(const scale_search_t *search, u16 *to) { pick(FORMAT_##F, search, to); }  \
    static void encode_##F(const strip_t *to, const f32 *from) { encode(FORMAT_##F, to, from); }   \
    static void decode_##F(const strip_t *from, f32 *to) { decode(FORMAT_##F, from, to); }
FOR_FORMATS(CODER)

static void measure_INT4(scale_search_t *search, const f32 *weights, int64_t columns) {
    measure(FORMAT_INT4, search, weights, columns);
}

static void measure_FP4(scale_search_t *search, const f32 *weights, int64_t columns) {
    measure(FORMAT_FP4, search, weights, columns);
}

#define ENTRY(F, measure)                                                                          \
    [LMMC_QUANTIZED_##F] = {observe, propose_##F, measure, pick_##F, encode_##F, decode_##F}
static const coder_t coders[FORMAT_COUNT] = {ENTRY(INT8, NULL), ENTRY(INT4, measure_INT4),
                                             ENTRY(FP8, NULL), ENTRY(FP4, measure_FP4)};

extern const strip_multiplier_t KERNEL(strip_multipliers)[FORMAT_COUNT];
const quantized_kernels_t KERNEL(quantized_kernels) = {coders, KERNEL(strip_multipliers)};
