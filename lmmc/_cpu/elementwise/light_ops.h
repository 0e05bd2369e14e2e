/* Loops for float ops so light that, with few enough instructions, they keep up with memory. */
#ifndef LMMC_CPU_ELEMENTWISE_LIGHT_OPS_H
#define LMMC_CPU_ELEMENTWISE_LIGHT_OPS_H

#include "_cpu/simd/lanes.h"

enum { GROUP = 4, LINE_BYTES = 64, PREFETCH_BYTES = 2048 };

INLINE void prefetch_ahead(const void *data, int bytes) {
    UNROLLED for (int line = 0; line < bytes; line += LINE_BYTES)
        __builtin_prefetch((const char *)data + PREFETCH_BYTES + line);
}

/* Declares the vectors a, b, c and d. Those that the op lacks repeat earlier ones. */
#define OPERANDS(T, load, at, ...)                                                                 \
    __attribute__((unused)) v##T a = load(as + (at), ##__VA_ARGS__),                               \
                                 b = load(bs + (at), ##__VA_ARGS__),                               \
                                 c = shares_c ? first_c : load(cs + (at), ##__VA_ARGS__),          \
                                 d = load(ds + (at), ##__VA_ARGS__)

/* The result is `exact`, which must equal `quick` wherever `probe` is not NaN. The choice is made
 * for a group of vectors, so that scattered NaNs cost few mispredicted branches. The first
 * `streams` operands are prefetched; the others are usually numbers, staged in the cache.
 * With `has_one_c`, the third operand is a single value. */
#define STREAMING(op, T, ...) STREAMING_LOOP(op##_##T, false, T, __VA_ARGS__)
#define STREAMING_LOOP(name, has_one_c, T, arity, streams, probe, quick, exact)                    \
    LOOP(name) {                                                                                   \
        const T *as = in[0], *bs = in[1 % arity], *cs = in[2 % arity], *ds = in[3 % arity];        \
        const bool shares_c = has_one_c;                                                           \
        const v##T first_c = splat_##T(shares_c ? *cs : 0);                                        \
        int64_t i = 0;                                                                             \
        for (; i + GROUP * LANES(T) <= count; i += GROUP * LANES(T)) {                             \
            prefetch_ahead(as + i, GROUP * VECTOR_BYTES);                                          \
            if (streams > 1) prefetch_ahead(bs + i, GROUP * VECTOR_BYTES);                         \
            v##T probes = -(v##T){0}, results[GROUP];                                              \
            UNROLLED for (int k = 0; k < GROUP; k++) {                                             \
                OPERANDS(T, load_##T, i + k * LANES(T));                                           \
                probes += (probe), results[k] = (quick);                                           \
            }                                                                                      \
            if (__builtin_expect(any_lane(probes != probes), 0)) {                                 \
                for (int64_t at = i; at < i + GROUP * LANES(T); at += LANES(T)) {                  \
                    OPERANDS(T, load_##T, at);                                                     \
                    store_##T((T *)out + at, (exact));                                             \
                }                                                                                  \
                continue;                                                                          \
            }                                                                                      \
            UNROLLED for (int k = 0; k < GROUP; k++)                                               \
                store_##T((T *)out + i + k * LANES(T), results[k]);                                \
        }                                                                                          \
        for (; i < count; i += LANES(T)) {                                                         \
            int64_t length = count - i < LANES(T) ? count - i : LANES(T);                          \
            OPERANDS(T, load_first_##T, i, length, splat_##T(1));                                  \
            store_first_##T((T *)out + i, length, (exact));                                        \
        }                                                                                          \
    }

/* a > b ? a : b and a < b ? a : b, each of which x86 has as one instruction. */
#if defined(__aarch64__)
#define CHOICES(T, suffix)                                                                         \
    INLINE v##T if_greater_##T(v##T a, v##T b) { return select_##T(a > b, a, b); }                 \
    INLINE v##T if_less_##T(v##T a, v##T b) { return select_##T(a < b, a, b); }
#else
#define CHOICES(T, suffix)                                                                         \
    INLINE v##T if_greater_##T(v##T a, v##T b) { return X86(max_##suffix)(a, b); }                 \
    INLINE v##T if_less_##T(v##T a, v##T b) { return X86(min_##suffix)(a, b); }
#endif
CHOICES(f32, ps)
CHOICES(f64, pd)

#endif
