/* Making keys, looking through them, and counting. */
#include "_cpu/kernels.h"
#include "_cpu/simd/compensated.h"
#include "_cpu/simd/naming.h"

#define KEYS(name, T, expression)                                                                  \
    static void keys_of_##name(i64 *restrict keys, const void *from, i64 count, i64 flip) {        \
        for (i64 i = 0; i < count; i++) {                                                          \
            T x = ((const T *)from)[i];                                                            \
            keys[i] = (i64)(expression) ^ flip;                                                    \
        }                                                                                          \
    }

/* A float's bits are a sign and a magnitude. Negating the magnitude makes the two zeros one. */
#define FLOAT_KEYS(name, T, magnitude_bits, nan_key)                                               \
    INLINE T key_of_##name(T bits) {                                                               \
        T magnitude = bits & magnitude_bits, key = bits < 0 ? -magnitude : magnitude;              \
        return magnitude >= nan_key ? nan_key : key;                                               \
    }                                                                                              \
    KEYS(name, T, key_of_##name(x))

/* One more than the bits of infinity. */
#define NAN_KEY_F16 0x7c01
#define NAN_KEY_BF16 0x7f81
#define NAN_KEY_F32 0x7f800001
#define NAN_KEY_F64 0x7ff0000000000001

KEYS(b8, b8, x != 0)
KEYS(i8, i8, x)
KEYS(i16, i16, x)
KEYS(i32, i32, x)
KEYS(i64, i64, x)
KEYS(u8, u8, x)
KEYS(u16, u16, x)
KEYS(u32, u32, x)
KEYS(u64, i64, x ^ INT64_MIN)
FLOAT_KEYS(f16, i16, INT16_MAX, NAN_KEY_F16)
FLOAT_KEYS(bf16, i16, INT16_MAX, NAN_KEY_BF16)
FLOAT_KEYS(f32, i32, INT32_MAX, NAN_KEY_F32)
FLOAT_KEYS(f64, i64, INT64_MAX, NAN_KEY_F64)

enum { GROUP = 4 * LANES(i64) }; /* keys that one test passes over */

static i64 count_equal(const i64 *keys, i64 count, i64 key) {
    i64 total = 0;
    for (i64 i = 0; i < count; i++) total += keys[i] == key;
    return total;
}

static i64 find_equal(const i64 *keys, i64 count, i64 key, i64 earlier) {
    i64 i = 0;
    for (; i + 4 * GROUP <= count; i += 4 * GROUP) {
        i64 found = count_equal(keys + i, 4 * GROUP, key);
        if (found > earlier) break;
        earlier -= found;
    }
    for (; earlier >= 0; i++) earlier -= keys[i] == key;
    return i - 1;
}

INLINE bool any_below(const i64 *group, i64 bound) {
    vi64 below = {0};
    UNROLLED for (int i = 0; i < GROUP; i += LANES(i64)) below |= load_i64(group + i) < bound;
    return any_lane(below);
}

static i64 list_below(i64 *listed, i64 *indices, const i64 *keys, i64 count, i64 first, i64 bound) {
    i64 found = 0;
    for (i64 begin = 0; begin < count; begin += GROUP) {
        i64 end = begin + GROUP;
        if (end > count) end = count;
        else if (!any_below(keys + begin, bound)) continue;
        for (i64 i = begin; i < end; i++) {
            i64 key = keys[i];
            listed[found] = key, indices[found] = first + i;
            found += key < bound;
        }
    }
    return found;
}

/* All bits, or none. */
INLINE i64 passes(i64 probe, i64 key, int passes_equal) {
    return -(i64)(passes_equal ? probe <= key : probe < key);
}

static void advance_searches(i64 *restrict positions, i64 *restrict offsets, const i64 *probes,
                             const i64 *keys, i64 count, i64 step, i64 stride, int passes_equal) {
    for (i64 i = 0; i < count; i++) {
        i64 moves = passes(probes[i], keys[i], passes_equal);
        positions[i] += moves & step;
        offsets[i] += moves & (step * stride);
    }
}

static void search_keys(i64 *restrict positions, const i64 *row, i64 length, const i64 *keys,
                        i64 count, int passes_equal) {
    for (i64 places = length + 1, step; (step = places / 2); places -= step) {
        const i64 *probes = row + step - 1;
        for (i64 i = 0; i < count; i++)
            positions[i] += passes(probes[positions[i]], keys[i], passes_equal) & step;
    }
}

INLINE u64 bin_of(u64 number, u64 bins) { return number < bins ? number : bins; }

static void bincount(void *totals, i64 bins, const i64 *numbers, const f64 *weights, i64 count) {
    if (weights) {
        for (i64 i = 0; i < count; i++) {
            f64 *sum = (f64 *)totals + bin_of(numbers[i], bins);
            add_compensated(sum, sum + bins + 1, weights[i]); /* the errors follow the totals */
        }
    } else {
        UNROLLED for (i64 i = 0; i < count; i++) ((i64 *)totals)[bin_of(numbers[i], bins)]++;
    }
}

extern const sorter_t KERNEL(sorter);

const orderer_t KERNEL(orderer) = {
    .make_keys = {[LMMC_BOOL] = keys_of_b8, [LMMC_INT8] = keys_of_i8, [LMMC_INT16] = keys_of_i16,
                  [LMMC_INT32] = keys_of_i32, [LMMC_INT64] = keys_of_i64,
                  [LMMC_UINT8] = keys_of_u8, [LMMC_UINT16] = keys_of_u16,
                  [LMMC_UINT32] = keys_of_u32, [LMMC_UINT64] = keys_of_u64,
                  [LMMC_FLOAT16] = keys_of_f16, [LMMC_BFLOAT16] = keys_of_bf16,
                  [LMMC_FLOAT32] = keys_of_f32, [LMMC_FLOAT64] = keys_of_f64},
    .nan_keys = {[LMMC_FLOAT16] = NAN_KEY_F16, [LMMC_BFLOAT16] = NAN_KEY_BF16,
                 [LMMC_FLOAT32] = NAN_KEY_F32, [LMMC_FLOAT64] = NAN_KEY_F64},
    .sorter = &KERNEL(sorter),
    .count_equal = count_equal,
    .find_equal = find_equal,
    .list_below = list_below,
    .advance_searches = advance_searches,
    .search_keys = search_keys,
    .bincount = bincount,
};
