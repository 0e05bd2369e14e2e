/* Sorting and selecting keys by their digits, in linear time whatever their order.
 *
 * What is sorted is a word of 63 bits: a key's distance from the least, above its index. So no two
 * words are equal, and ties keep their order. A distance that is too wide leaves its low bits out,
 * and the words that then tie are sorted again by those. */
#include "_cpu/kernels.h"
#include "_cpu/simd/naming.h"

#define UNROLLED_A_LITTLE _Pragma("GCC unroll 4")

enum {
    WORD_BITS = 63,
    VERY_FEW_KEYS = 8,
    FEWEST_DIGIT_BITS = 8,
    MOST_DIGIT_BITS = 11,       /* two tables of counts fit the first-level cache */
    FEW_WORDS = 8 * LANES(i32), /* comparing every pair of these beats clearing the tables */
};

INLINE int bit_length(u64 x) { return x ? 64 - __builtin_clzll(x) : 0; }
INLINE int at_most(int x, int most) { return x < most ? x : most; }
INLINE int at_least(int x, int least) { return x > least ? x : least; }
INLINE u64 low_bits(u64 x, int bits) { return x & (((u64)1 << bits) - 1); }

static keys_t bound_keys(const i64 *keys, i64 count) {
    i64 least = INT64_MAX, greatest = INT64_MIN;
    for (i64 i = 0; i < count; i++) {
        least = keys[i] < least ? keys[i] : least;
        greatest = keys[i] > greatest ? keys[i] : greatest;
    }
    return (keys_t){keys, count, least, greatest};
}

/* A word's place is the number of lesser ones. The sign of a difference tells each, since SSE2
 * cannot compare 64-bit lanes. */
static __attribute__((noinline)) void sort_few(u64 *words, i64 count) {
    enum { STEP = 2 * LANES(u64) };
    u64 copy[FEW_WORDS + STEP], places[FEW_WORDS];
    store_u64(copy + count, (vu64){0});
    store_u64(copy + count + LANES(u64), (vu64){0});
    memcpy(copy, words, (size_t)count * sizeof *words);
    for (i64 i = 0; i < count; i += STEP) {
        vu64 first = load_u64(copy + i), second = load_u64(copy + i + LANES(u64));
        vu64 first_places = {0}, second_places = {0};
        for (i64 j = 0; j < count; j++) {
            first_places += (copy[j] - first) >> WORD_BITS;
            second_places += (copy[j] - second) >> WORD_BITS;
        }
        store_u64(places + i, first_places);
        store_u64(places + i + LANES(u64), second_places);
    }
    for (i64 i = 0; i < count; i++) words[places[i]] = copy[i];
}

/* Moves each word to the `next` place for its digit. */
INLINE void spread(u64 *to, const u64 *from, i64 count, u32 *next, int shift, int bits) {
    UNROLLED_A_LITTLE for (i64 i = 0; i < count; i++) {
        u64 word = from[i];
        to[next[low_bits(word >> shift, bits)]++] = word;
    }
}

/* A stable sort by the two digits of `bits` each that start at bit `shift`. */
static __attribute__((noinline)) void sort_by_digits(u64 *words, i64 count, int shift, int bits,
                                                     u64 *spare) {
    u32 low[1 << MOST_DIGIT_BITS], high[1 << MOST_DIGIT_BITS], low_total = 0, high_total = 0;
    memset(low, 0, sizeof *low << bits);
    memset(high, 0, sizeof *high << bits);
    UNROLLED_A_LITTLE for (i64 i = 0; i < count; i++) {
        u64 digits = words[i] >> shift;
        low[low_bits(digits, bits)]++;
        high[low_bits(digits >> bits, bits)]++;
    }
    UNROLLED_A_LITTLE for (int digit = 0; digit < 1 << bits; digit++) {
        u32 lows = low[digit], highs = high[digit];
        low[digit] = low_total, high[digit] = high_total;
        low_total += lows, high_total += highs;
    }
    spread(spare, words, count, low, shift, bits);
    spread(words, spare, count, high, shift + bits, bits);
}

/* Finds from `*begin` the next run of words that agree from bit `shift` up, and gives its length.
 * That is at least 2, or else 0. */
INLINE i64 next_tie(const u64 *words, i64 count, int shift, i64 *begin) {
    u64 apart = (u64)1 << shift;
    i64 first = *begin, end;
    while (first + 1 < count && (words[first] ^ words[first + 1]) >= apart) first++;
    if (first + 1 >= count) return 0;
    for (end = first + 2; end < count && (words[first] ^ words[end]) < apart;) end++;
    *begin = first;
    return end - first;
}

/* The words of each key must already be in order. Sorting by the leading bits that differ leaves
 * few ties, which are then sorted by the bits that follow. */
static void sort_words(u64 *words, i64 count, int index_bits, u64 *spare) {
    if (count == 2) {
        u64 a = words[0], b = words[1];
        words[0] = a < b ? a : b, words[1] = a < b ? b : a;
        return;
    }
    if (count <= FEW_WORDS) {
        sort_few(words, count);
        return;
    }
    u64 differing = 0, steps = 0;
    for (i64 i = 1; i < count; i++) {
        differing |= words[i] ^ words[i - 1];
        steps |= words[i] - words[i - 1];
    }
    if (!(steps >> WORD_BITS)) return;

    int top = bit_length(differing), bottom = index_bits + __builtin_ctzll(differing >> index_bits);
    int bits = at_most(at_least(bit_length(count), FEWEST_DIGIT_BITS), MOST_DIGIT_BITS);
    bits = at_most(bits, (top - bottom + 1) / 2);
    int shift = at_least(top - 2 * bits, bottom);
    sort_by_digits(words, count, shift, bits, spare);
    if (shift == bottom) return;
    for (i64 at = 0, tied; (tied = next_tie(words, count, shift, &at)); at += tied)
        sort_words(words + at, tied, index_bits, spare);
}

typedef struct {
    i64 least;
    int index_bits, left_out; /* of a distance's low bits */
    int bucket_shift;         /* from a distance to its bucket */
} packing_t;

INLINE packing_t packing_for(const keys_t *keys) {
    int index_bits = bit_length(keys->count - 1), bits = bit_length(keys->greatest - keys->least);
    return (packing_t){keys->least, index_bits, at_least(bits + index_bits - WORD_BITS, 0),
                       at_least(bits - bit_length(SORT_BUCKETS - 1), 0)};
}

INLINE u64 distance(packing_t packing, i64 key) { return (u64)key - (u64)packing.least; }

INLINE u64 word_of(packing_t packing, i64 key, i64 index) {
    return distance(packing, key) >> packing.left_out << packing.index_bits | (u64)index;
}

/* Sorts the words, and then those that tie for want of the bits left out. Such words share the
 * bits that they had, so what overflows when they are packed again does not matter. */
static void sort_packed(u64 *words, i64 count, const i64 *keys, packing_t packing, u64 *spare) {
    int index_bits = packing.index_bits;
    sort_words(words, count, index_bits, spare);
    if (!packing.left_out) return;
    packing.left_out = at_least(packing.left_out + index_bits - WORD_BITS, 0);
    for (i64 at = 0, tied; (tied = next_tie(words, count, index_bits, &at)); at += tied) {
        for (i64 i = at; i < at + tied; i++) {
            u64 index = low_bits(words[i], index_bits);
            words[i] = low_bits(word_of(packing, keys[index], index), WORD_BITS);
        }
        sort_packed(words + at, tied, keys, packing, spare);
    }
}

static void sort_bucket(i64 *bucket, i64 count, const keys_t *keys, i64 *spare) {
    packing_t packing = packing_for(keys);
    sort_packed((u64 *)bucket, count, keys->data, packing, (u64 *)spare);
    for (i64 i = 0; i < count; i++) bucket[i] = low_bits(bucket[i], packing.index_bits);
}

/* Too few to repay packing, or to fill vectors. */
INLINE void argsort_very_few(i64 *restrict order, const i64 *keys, int count) {
    UNROLLED for (int i = 0; i < count; i++) {
        i64 place = 0;
        UNROLLED for (int j = 0; j < count; j++)
            place += j < i ? keys[j] <= keys[i] : keys[j] < keys[i];
        order[place] = i;
    }
}

static void argsort(i64 *restrict order, const i64 *keys, i64 count, i64 *spare) {
    UNROLLED for (int few = 1; few <= VERY_FEW_KEYS; few++)
        if (count == few) argsort_very_few(order, keys, few);
    if (count <= VERY_FEW_KEYS) return;
    keys_t bounded = bound_keys(keys, count);
    packing_t packing = packing_for(&bounded);
    for (i64 i = 0; i < count; i++) order[i] = word_of(packing, keys[i], i);
    sort_bucket(order, count, &bounded, spare);
}

static void count_buckets(u32 *counts, const keys_t *keys, i64 begin, i64 end) {
    packing_t packing = packing_for(keys);
    const i64 *data = keys->data;
    UNROLLED_A_LITTLE for (i64 i = begin; i < end; i++)
        counts[distance(packing, data[i]) >> packing.bucket_shift]++;
}

static void fill_buckets(i64 *order, u32 *next, const keys_t *keys, i64 begin, i64 end) {
    packing_t packing = packing_for(keys);
    const i64 *data = keys->data;
    UNROLLED_A_LITTLE for (i64 i = begin; i < end; i++) {
        i64 key = data[i];
        order[next[distance(packing, key) >> packing.bucket_shift]++] = word_of(packing, key, i);
    }
}

/* Each round keeps only the keys whose leading digit is the answer's. */
static i64 select_key(const i64 *keys, i64 count, i64 *rank, i64 *spare) {
    for (;; keys = spare) {
        keys_t bounded = bound_keys(keys, count);
        u64 least = bounded.least, digit = 0;
        if (bounded.least == bounded.greatest) return bounded.least;
        int bits = at_most(bit_length(count) + 1, MOST_DIGIT_BITS);
        int shift = at_least(bit_length(bounded.greatest - least) - bits, 0);
        u32 counts[1 << MOST_DIGIT_BITS];
        memset(counts, 0, sizeof *counts << bits);
        UNROLLED_A_LITTLE for (i64 i = 0; i < count; i++) counts[(keys[i] - least) >> shift]++;

        i64 remaining = *rank, kept = 0;
        for (; remaining >= counts[digit]; digit++) remaining -= counts[digit];
        *rank = remaining;
        if (shift == 0) return least + digit;
        UNROLLED_A_LITTLE for (i64 i = 0; i < count; i++) {
            i64 key = keys[i];
            spare[kept] = key;
            kept += (key - least) >> shift == digit;
        }
        count = kept;
    }
}

const sorter_t KERNEL(sorter) = {bound_keys, argsort, count_buckets, fill_buckets, sort_bucket,
                                 select_key};
