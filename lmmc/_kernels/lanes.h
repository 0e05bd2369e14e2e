/* Moving between the lanes of a vector, and to and from parts of one. */
#ifndef LMMC_LANES_H
#define LMMC_LANES_H

#include "loop.h"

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

/* The numbers of the lanes, each with the bits of n flipped. */
#define FLIPPED_2(n) (n), (n) ^ 1
#define FLIPPED_4(n) FLIPPED_2(n), FLIPPED_2((n) ^ 2)
#define FLIPPED_8(n) FLIPPED_4(n), FLIPPED_4((n) ^ 4)
#define FLIPPED_16(n) FLIPPED_8(n), FLIPPED_8((n) ^ 8)
#if VECTOR_BYTES == 64
#define FLIPPED_f32 FLIPPED_16
#define FLIPPED_f64 FLIPPED_8
#elif VECTOR_BYTES == 32
#define FLIPPED_f32 FLIPPED_8
#define FLIPPED_f64 FLIPPED_4
#else
#define FLIPPED_f32 FLIPPED_4
#define FLIPPED_f64 FLIPPED_2
#endif

/* Combines each lane with the one `distance` away, if the vector is that wide. */
#define FOLD(T, combine, x, distance)                                                              \
    if (distance < LANES(T))                                                                       \
        x = combine(x, __builtin_shufflevector(x, x, FLIPPED_##T(distance % LANES(T))))
#define FOLD_ALL(name, T, combine)                                                                 \
    INLINE T name##_##T(v##T x) {                                                                  \
        FOLD(T, combine, x, 8);                                                                    \
        FOLD(T, combine, x, 4);                                                                    \
        FOLD(T, combine, x, 2);                                                                    \
        FOLD(T, combine, x, 1);                                                                    \
        return x[0];                                                                               \
    }

#define LANE_FUNCTIONS(T, Mask, suffix)                                                            \
    INLINE v##Mask first_lanes_##T(int64_t count) {                                                \
        return (v##Mask){FLIPPED_##T(0)} < (Mask)count;                                            \
    }                                                                                              \
    /* Either may come of a NaN. */                                                                \
    INLINE v##T greater_##T(v##T a, v##T b) { return GREATER(T, suffix)(a, b); }                   \
    INLINE v##T plus_##T(v##T a, v##T b) { return a + b; }                                         \
    FOLD_ALL(greatest_lane, T, greater_##T)                                                        \
    FOLD_ALL(sum_of_lanes, T, plus_##T)                                                            \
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

/* The running sums of a vector's lanes, and its last lane in every lane. */
#define SHUFFLED(x, ...) __builtin_shufflevector(x, (vf64){0}, __VA_ARGS__)
#if VECTOR_BYTES == 64
INLINE vf64 last_lane(vf64 x) { return SHUFFLED(x, 7, 7, 7, 7, 7, 7, 7, 7); }
INLINE vf64 lane_sums(vf64 x) {
    x += SHUFFLED(x, 15, 0, 1, 2, 3, 4, 5, 6);
    x += SHUFFLED(x, 14, 15, 0, 1, 2, 3, 4, 5);
    return x + SHUFFLED(x, 12, 13, 14, 15, 0, 1, 2, 3);
}
#elif VECTOR_BYTES == 32
INLINE vf64 last_lane(vf64 x) { return SHUFFLED(x, 3, 3, 3, 3); }
INLINE vf64 lane_sums(vf64 x) {
    x += SHUFFLED(x, 4, 0, 6, 2);
    return x + SHUFFLED(x, 4, 4, 1, 1);
}
#else
INLINE vf64 last_lane(vf64 x) { return SHUFFLED(x, 1, 1); }
INLINE vf64 lane_sums(vf64 x) { return x + SHUFFLED(x, 2, 0); }
#endif

#endif
