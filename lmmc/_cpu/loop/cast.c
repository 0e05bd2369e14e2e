/* Every conversion between dtypes. Each rounds once, to nearest even.
 *
 * The dtypes that C has convert directly. Half, float8 and complex ones go through their nearest
 * such dtype, a block at a time. */
#include "_cpu/elementwise/blocks.h"
#include "_cpu/elementwise/light_ops.h"
#include "_cpu/kernels.h"
#include "_cpu/simd/float8.h"
#include "_cpu/simd/masks.h"

typedef void (*cast_t)(void *to, const void *from, int64_t count);

#define CAST(name, To, From, expression)                                                           \
    static void name(void *to, const void *from, int64_t count) {                                  \
        EACH(i, count) {                                                                           \
            From x = ((const From *)from)[i];                                                      \
            ((To *)to)[i] = (expression);                                                          \
        }                                                                                          \
    }

/* `high` + 1 is a power of two, so the float bound is exact whichever way `high` converts. */
#define SATURATE(To, From, low, high)                                                              \
    (x >= (From)((high) / 2 + 1) * 2 ? (high) : x > (From)(low) ? (To)x : x != x ? 0 : (low))

/* Before AVX-512, x86 vectors convert between floats and 32-bit integers only. So a block in which
 * every x `fits` goes through those, and needs no saturation either. */
#define CAST_VIA_I32(name, To, From, fits, expression)                                             \
    CAST(name##_in_full, To, From, expression)                                                     \
    static void name(void *to, const void *from, int64_t count) {                                  \
        EACH_BLOCK(first, length, count) {                                                         \
            const From *xs = (const From *)from + first;                                           \
            AS_WIDE_AS(From) fitting = 0;                                                          \
            for (int64_t i = 0; i < length; i++) {                                                 \
                From x = xs[i];                                                                    \
                fitting += (fits);                                                                 \
            }                                                                                      \
            if (fitting < length) name##_in_full((To *)to + first, xs, length);                    \
            else EACH(i, length) ((To *)to)[first + i] = (To)(i32)xs[i];                           \
        }                                                                                          \
    }

/* Integers wrap, which signed and unsigned targets do alike. */
#define FROM_INTEGER(name, From, value)                                                            \
    CAST(name##_to_b8, b8, From, x != 0)                                                           \
    CAST(name##_to_u8, u8, From, (u8)(value))                                                      \
    CAST(name##_to_u16, u16, From, (u16)(value))                                                   \
    CAST(name##_to_u32, u32, From, (u32)(value))                                                   \
    CAST(name##_to_u64, u64, From, (u64)(value))
#define FROM_NARROW(name, From, value)                                                             \
    FROM_INTEGER(name, From, value)                                                                \
    CAST(name##_to_f32, f32, From, (f32)(value))                                                   \
    CAST(name##_to_f64, f64, From, (f64)(value))
#define FROM_WIDE(T, fits)                                                                         \
    FROM_INTEGER(T, T, x)                                                                          \
    CAST_VIA_I32(T##_to_f32, f32, T, fits, (f32)x)                                                 \
    CAST_VIA_I32(T##_to_f64, f64, T, fits, (f64)x)
#define NARROW(T) FROM_NARROW(T, T, x)
NARROW(i8) NARROW(i16) NARROW(i32) NARROW(u8) NARROW(u16) NARROW(u32)
FROM_INTEGER(b8, b8, (u8)(x != 0))
CAST(b8_to_f64, f64, b8, (u8)(x != 0))

static void b8_to_f32(void *to, const void *from, int64_t count) {
    const b8 *bools = from;
    int64_t i = 0;
    _Pragma("GCC unroll 4") for (; i + LANES(f32) <= count; i += LANES(f32))
        store_i32((i32 *)to + i, load_mask_32(bools + i) & (vi32)splat_f32(1));
    for (; i < count; i++) ((f32 *)to)[i] = bools[i] != 0;
}
FROM_WIDE(i64, (u64)(x - INT32_MIN) >> 32 == 0)
FROM_WIDE(u64, x >> 31 == 0)

/* One vector of integers from floats, by AVX2's saturating packs, which the compiler does not use.
 * Returns false if a float is NaN or past 32 bits, since those convert to INT32_MIN. */
INLINE bool packs_f32(void *out, const void *in, int size, bool is_signed) {
#if VECTOR_BYTES == 32
    __m256i words[4], halves[2], least = _mm256_setzero_si256();
    UNROLLED for (int i = 0; i < 4 / size; i++) {
        words[i] = _mm256_cvttps_epi32(load_f32((const f32 *)in + 8 * i));
        least = i ? _mm256_min_epi32(least, words[i]) : words[i];
    }
    if (__builtin_expect(any_lane((vi32)least == INT32_MIN), 0)) return false;
    UNROLLED for (int i = 0; i < 2 / size; i++)
        halves[i] = is_signed || size == 1 ? _mm256_packs_epi32(words[2 * i], words[2 * i + 1])
                                           : _mm256_packus_epi32(words[2 * i], words[2 * i + 1]);
    if (size == 2) store_u8(out, (vu8)_mm256_permute4x64_epi64(halves[0], 0xD8));
    else {
        __m256i bytes = is_signed ? _mm256_packs_epi16(halves[0], halves[1])
                                  : _mm256_packus_epi16(halves[0], halves[1]);
        __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        store_u8(out, (vu8)_mm256_permutevar8x32_epi32(bytes, order));
    }
    return true;
#else
    (void)out, (void)in, (void)size, (void)is_signed;
    return false;
#endif
}

/* Clamped apart, or the compiler would narrow each comparison's mask as well as the values. */
#define TO_SHORT(To, From, low, high)                                                              \
    static void From##_to_##To(void *to, const void *from, int64_t count) {                        \
        const From *in = from;                                                                     \
        To *out = to;                                                                              \
        for (; count >= LANES(To); count -= LANES(To), in += LANES(To), out += LANES(To)) {        \
            From clamped[LANES(To)];                                                               \
            prefetch_ahead(in, sizeof clamped);                                                    \
            if (sizeof(From) == 4 && packs_f32(out, in, sizeof(To), low < 0)) continue;            \
            UNROLLED for (int i = 0; i < LANES(To); i += LANES(From)) {                            \
                v##From x = load_##From(in + i);                                                   \
                x = if_greater_##From(select_##From(x == x, x, (v##From){0}), splat_##From(low));  \
                store_##From(clamped + i, if_less_##From(x, splat_##From(high)));                  \
            }                                                                                      \
            EACH(i, LANES(To)) out[i] = (To)(i32)clamped[i];                                       \
        }                                                                                          \
        for (int64_t i = 0; i < count; i++) {                                                      \
            From x = in[i];                                                                        \
            out[i] = SATURATE(i32, From, low, high);                                               \
        }                                                                                          \
    }

#define TO_LONG(To, From, low, high)                                                               \
    CAST_VIA_I32(From##_to_##To, To, From, (x > ((low) ? -0x1p31f : -1)) & (x < 0x1p31f),          \
                 SATURATE(To, From, low, high))

#define FLOAT(T)                                                                                   \
    CAST(T##_to_b8, b8, T, x != 0)                                                                 \
    TO_SHORT(i8, T, INT8_MIN, INT8_MAX)                                                            \
    TO_SHORT(i16, T, INT16_MIN, INT16_MAX)                                                         \
    TO_SHORT(u8, T, 0, UINT8_MAX)                                                                  \
    TO_SHORT(u16, T, 0, UINT16_MAX)                                                                \
    CAST(T##_to_i32, i32, T, SATURATE(i32, T, INT32_MIN, INT32_MAX))                               \
    TO_LONG(i64, T, INT64_MIN, INT64_MAX)                                                          \
    TO_LONG(u32, T, 0, UINT32_MAX)                                                                 \
    TO_LONG(u64, T, 0, UINT64_MAX)                                                                 \
    CAST(T##_to_f32, f32, T, (f32)x)                                                               \
    CAST(T##_to_f64, f64, T, (f64)x)
FOR_FLOATS(FLOAT)

#define COMPLEX(T, Real)                                                                           \
    CAST(T##_to_b8, b8, T, x != 0)                                                                 \
    CAST(T##_to_##Real, Real, T, __real__ x)                                                       \
    CAST(Real##_to_##T, T, Real, x)
COMPLEX(c64, f32)
COMPLEX(c128, f64)
CAST(f32_to_c128, c128, f32, x)
CAST(c64_to_f64, f64, c64, __real__ x)
CAST(c64_to_c128, c128, c64, x)
CAST(c128_to_c64, c64, c128, (c64)x)

static void bf16_to_f32(void *to, const void *from, int64_t count) {
    const u16 *in = from;
    f32 *out = to;
#pragma GCC unroll 4
    for (; count >= LANES(f32); count -= LANES(f32), in += LANES(f32), out += LANES(f32))
        store_f32(out, load_bfloat16(in));
    EACH(i, count) out[i] = widen_bfloat16(in[i]);
}

static void f32_to_bf16(void *to, const void *from, int64_t count) {
    const f32 *in = from;
    u16 *out = to;
#pragma GCC unroll 2
    for (int64_t left = count / LANES(u16); left > 0; left--, in += LANES(u16), out += LANES(u16)) {
        __builtin_prefetch(in + 512);
        store_u16(out, narrow_pair_to_bfloat16(load_f32(in), load_f32(in + LANES(f32))));
    }
    count %= LANES(u16);
    EACH(i, count) out[i] = narrow_to_bfloat16(in[i]);
}

static void f16_to_f32(void *to, const void *from, int64_t count) {
    const u16 *in = from;
    f32 *out = to;
#if HAS_FLOAT16_VECTORS
#pragma GCC unroll 4
    for (; count >= LANES(f32); count -= LANES(f32), in += LANES(f32), out += LANES(f32))
        store_f32(out, load_float16(in));
#endif
    EACH(i, count) out[i] = widen_float16(in[i]);
}

static void f32_to_f16(void *to, const void *from, int64_t count) {
    const f32 *in = from;
    u16 *out = to;
#if HAS_FLOAT16_VECTORS
#pragma GCC unroll 4
    for (; count >= LANES(f32); count -= LANES(f32), in += LANES(f32), out += LANES(f32))
        store_float16(out, load_f32(in));
#endif
    EACH(i, count) out[i] = narrow_to_float16(in[i]);
}

CAST(e4m3_to_f32, f32, u8, widen_e4m3(x))
CAST(e5m2_to_f32, f32, u8, widen_e5m2(x))
CAST(f32_to_e4m3, u8, f32, narrow_to_e4m3(x))
CAST(f32_to_e5m2, u8, f32, narrow_to_e5m2(x))

/* On the way to a narrow float, an inexact step truncates and sets the last bit ("round to odd").
 * That never makes or breaks a tie, so the last step rounds as a direct conversion would. */
INLINE f32 to_odd_f32(f64 x) {
    f32 nearest = (f32)x;
    u32 truncated = bits_of(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x));
    return float_from(truncated | (nearest != x));
}

INLINE f64 to_odd_f64(u64 x) { return (f64)(x >> 53 ? (x & ~0x7ffull) | !!(x & 0x7ff) << 11 : x); }

CAST(f64_to_odd, f32, f64, to_odd_f32(x))
CAST(c128_to_odd, f32, c128, to_odd_f32(__real__ x))
CAST(i32_to_odd, f32, i32, to_odd_f32(x))
CAST(u32_to_odd, f32, u32, to_odd_f32(x))
CAST(u64_to_odd, f32, u64, to_odd_f32(to_odd_f64(x)))
CAST(i64_to_odd, f32, i64, to_odd_f32(x < 0 ? -to_odd_f64(-(u64)x) : to_odd_f64((u64)x)))

static const cast_t TO_ODD[DTYPE_COUNT] = {
    [LMMC_INT32] = i32_to_odd,   [LMMC_UINT32] = u32_to_odd,  [LMMC_INT64] = i64_to_odd,
    [LMMC_UINT64] = u64_to_odd,  [LMMC_FLOAT64] = f64_to_odd, [LMMC_COMPLEX128] = c128_to_odd,
};

#define TARGETS(T, i8, i16, i32, i64)                                                              \
    [LMMC_BOOL] = T##_to_b8, [LMMC_INT8] = T##_to_##i8, [LMMC_INT16] = T##_to_##i16,               \
    [LMMC_INT32] = T##_to_##i32, [LMMC_INT64] = T##_to_##i64, [LMMC_UINT8] = T##_to_u8,            \
    [LMMC_UINT16] = T##_to_u16, [LMMC_UINT32] = T##_to_u32, [LMMC_UINT64] = T##_to_u64,            \
    [LMMC_FLOAT32] = T##_to_f32, [LMMC_FLOAT64] = T##_to_f64
#define WRAPPING(T) TARGETS(T, u8, u16, u32, u64)
#define SATURATING(T) TARGETS(T, i8, i16, i32, i64)

/* By source, then target. */
static const cast_t DIRECT[DTYPE_COUNT][DTYPE_COUNT] = {
    [LMMC_BOOL] = {WRAPPING(b8)},
    [LMMC_INT8] = {WRAPPING(i8)},
    [LMMC_INT16] = {WRAPPING(i16)},
    [LMMC_INT32] = {WRAPPING(i32)},
    [LMMC_INT64] = {WRAPPING(i64)},
    [LMMC_UINT8] = {WRAPPING(u8)},
    [LMMC_UINT16] = {WRAPPING(u16)},
    [LMMC_UINT32] = {WRAPPING(u32)},
    [LMMC_UINT64] = {WRAPPING(u64)},
    [LMMC_FLOAT16] = {[LMMC_FLOAT32] = f16_to_f32},
    [LMMC_BFLOAT16] = {[LMMC_FLOAT32] = bf16_to_f32},
    [LMMC_FLOAT8_E4M3FN] = {[LMMC_FLOAT32] = e4m3_to_f32},
    [LMMC_FLOAT8_E5M2] = {[LMMC_FLOAT32] = e5m2_to_f32},
    [LMMC_FLOAT32] = {SATURATING(f32), [LMMC_FLOAT16] = f32_to_f16, [LMMC_BFLOAT16] = f32_to_bf16,
                      [LMMC_FLOAT8_E4M3FN] = f32_to_e4m3, [LMMC_FLOAT8_E5M2] = f32_to_e5m2,
                      [LMMC_COMPLEX64] = f32_to_c64, [LMMC_COMPLEX128] = f32_to_c128},
    [LMMC_FLOAT64] = {SATURATING(f64), [LMMC_COMPLEX128] = f64_to_c128},
    [LMMC_COMPLEX64] = {[LMMC_BOOL] = c64_to_b8, [LMMC_FLOAT32] = c64_to_f32,
                        [LMMC_FLOAT64] = c64_to_f64, [LMMC_COMPLEX128] = c64_to_c128},
    [LMMC_COMPLEX128] = {[LMMC_BOOL] = c128_to_b8, [LMMC_FLOAT64] = c128_to_f64,
                         [LMMC_COMPLEX64] = c128_to_c64},
};

static lmmc_dtype_t nearest_c_dtype(lmmc_dtype_t dtype) {
    return DTYPES[DTYPES[dtype].real].compute;
}

void KERNEL(cast)(void *to, lmmc_dtype_t to_dtype, const void *from, lmmc_dtype_t from_dtype,
                  int64_t count);

/* Apart, so that direct casts need no stack frame. */
__attribute__((noinline)) static void cast_in_steps(char *to, lmmc_dtype_t to_dtype,
                                                    const char *from, lmmc_dtype_t from_dtype,
                                                    int64_t count) {
    _Alignas(64) f64 block[BLOCK];
    cast_t to_odd = DTYPES[to_dtype].compute != to_dtype ? TO_ODD[from_dtype] : NULL;
    lmmc_dtype_t middle = nearest_c_dtype(from_dtype);
    if (middle == from_dtype || to_odd) middle = nearest_c_dtype(to_dtype);
    EACH_BLOCK(done, length, count) {
        const char *source = from + done * DTYPES[from_dtype].size;
        if (to_odd) to_odd(block, source, length);
        else DIRECT[from_dtype][middle](block, source, length);
        KERNEL(cast)(to + done * DTYPES[to_dtype].size, to_dtype, block, middle, length);
    }
}

void KERNEL(cast)(void *to, lmmc_dtype_t to_dtype, const void *from, lmmc_dtype_t from_dtype,
                  int64_t count) {
    if (DIRECT[from_dtype][to_dtype]) DIRECT[from_dtype][to_dtype](to, from, count);
    else if (to_dtype == from_dtype) memcpy(to, from, (size_t)(count * DTYPES[to_dtype].size));
    else cast_in_steps(to, to_dtype, from, from_dtype, count);
}
