/* Moving between the lanes of a vector, and to and from parts of one. */
#ifndef LMMC_CPU_SIMD_LANES_H
#define LMMC_CPU_SIMD_LANES_H

#include "_cpu/elementwise/elementwise.h"

/* Lane j of the result is lane j ^ distance. The distance is a constant, so this is one shuffle. */
#if defined(__clang__)
#define SWAP_LANES(T, Index)                                                                       \
    INLINE v##T swap_lanes_##T(v##T x, int distance) {                                             \
        v##T swapped;                                                                              \
        _Pragma("unroll") for (int j = 0; j < LANES(T); j++) swapped[j] = x[j ^ distance];         \
        return swapped;                                                                            \
    }
#else
#define SWAP_LANES(T, Index)                                                                       \
    INLINE v##T swap_lanes_##T(v##T x, int distance) {                                             \
        v##Index sources = {0};                                                                    \
        _Pragma("GCC unroll 64") for (int j = 0; j < LANES(T); j++) sources[j] = j ^ distance;     \
        return __builtin_shuffle(x, sources);                                                      \
    }
#endif

#define SWAP_INTEGER_LANES(T) SWAP_LANES(T, T)
FOR_INTEGERS(SWAP_INTEGER_LANES)
SWAP_LANES(f32, i32)
SWAP_LANES(f64, i64)

/* The distances that pair off a vector's lanes until `parts` are left. */
#define EACH_DISTANCE(distance, T, parts)                                                          \
    UNROLLED for (int step = 1, distance; step <= 6; step++)                                       \
        if ((distance = LANES(T) >> step) >= (parts))

/* Adds up a vector's lanes, pairwise, into its first `parts`. */
#define FOLD(T)                                                                                    \
    INLINE v##T fold_##T(v##T x, int parts) {                                                      \
        EACH_DISTANCE(distance, T, parts) x += swap_lanes_##T(x, distance);                        \
        return x;                                                                                  \
    }

FOLD(f32)
FOLD(f64)
FOLD(u64)

/* The first `count` lanes, where 0 < count <= LANES. No memory past them is touched, and a load
 * gives `padding` in the other lanes. */
#if VECTOR_BYTES == 64
#define PARTIAL(T, Mask, suffix)                                                                   \
    INLINE v##T load_first_##T(const T *from, int64_t count, v##T padding) {                       \
        return _mm512_mask_loadu_##suffix(padding, (1u << count) - 1, from);                       \
    }                                                                                              \
    INLINE void store_first_##T(T *to, int64_t count, v##T x) {                                    \
        _mm512_mask_storeu_##suffix(to, (1u << count) - 1, x);                                     \
    }
#elif VECTOR_BYTES == 32
#define PARTIAL(T, Mask, suffix)                                                                   \
    INLINE v##T load_first_##T(const T *from, int64_t count, v##T padding) {                       \
        v##Mask mask = first_lanes_##T(count);                                                     \
        return select_##T(mask, _mm256_maskload_##suffix(from, (x86_bits_t)mask), padding);        \
    }                                                                                              \
    INLINE void store_first_##T(T *to, int64_t count, v##T x) {                                    \
        _mm256_maskstore_##suffix(to, (x86_bits_t)first_lanes_##T(count), x);                      \
    }
#else
#define PARTIAL(T, Mask, suffix)                                                                   \
    INLINE v##T load_first_##T(const T *from, int64_t count, v##T padding) {                       \
        UNROLLED for (int i = 0; i < LANES(T); i++)                                                \
            if (i < count) padding[i] = from[i];                                                   \
        return padding;                                                                            \
    }                                                                                              \
    INLINE void store_first_##T(T *to, int64_t count, v##T x) {                                    \
        UNROLLED for (int i = 0; i < LANES(T); i++)                                                \
            if (i < count) to[i] = x[i];                                                           \
    }
#endif

#if defined(__aarch64__)
#define GREATER(T, suffix) vmaxq_##T
#else
#define GREATER(T, suffix) X86(max_##suffix)
#endif

#define LANE_FUNCTIONS(T, Mask, suffix)                                                            \
    INLINE v##Mask lane_numbers_##Mask(void) {                                                     \
        v##Mask numbers = {0};                                                                     \
        UNROLLED for (int j = 0; j < LANES(T); j++) numbers[j] = j;                                \
        return numbers;                                                                            \
    }                                                                                              \
    INLINE v##Mask first_lanes_##T(int64_t count) { return lane_numbers_##Mask() < (Mask)count; }  \
    /* Either may come of a NaN. */                                                                \
    INLINE v##T greater_##T(v##T a, v##T b) { return GREATER(T, suffix)(a, b); }                   \
    INLINE T greatest_lane_##T(v##T x) {                                                           \
        EACH_DISTANCE(distance, T, 1) x = greater_##T(x, swap_lanes_##T(x, distance));             \
        return x[0];                                                                               \
    }                                                                                              \
    PARTIAL(T, Mask, suffix)
LANE_FUNCTIONS(f32, i32, ps)
LANE_FUNCTIONS(f64, i64, pd)

/* As many floats as a vector has doubles. GCC would convert them in two halves. */
#if defined(__aarch64__)
INLINE vf64 load_widened(const f32 *from) { return vcvt_f64_f32(vld1_f32(from)); }
INLINE void store_narrowed(f32 *to, vf64 x) { vst1_f32(to, vcvt_f32_f64(x)); }
#elif VECTOR_BYTES == 16
INLINE vf64 load_widened(const f32 *from) { return (vf64){from[0], from[1]}; }
INLINE void store_narrowed(f32 *to, vf64 x) { to[0] = (f32)x[0], to[1] = (f32)x[1]; }
#else
typedef f32 narrowed_t __attribute__((vector_size(VECTOR_BYTES / 2), aligned(sizeof(f32))));
INLINE vf64 load_widened(const f32 *from) { return X86(cvtps_pd)(*(const narrowed_t *)from); }
INLINE void store_narrowed(f32 *to, vf64 x) { *(narrowed_t *)to = X86(cvtpd_ps)(x); }
#endif

#endif
