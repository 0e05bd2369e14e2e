/* The inner loops of indexing by tensors and masks. */
#include "_cpu/kernels.h"
#include "_cpu/simd/naming.h"

enum { PIECES_AHEAD = 4, WIDEST_WORD = 32 };

/* `word` is a constant. A piece of up to twice that moves as two words, which may overlap. */
INLINE void move_by_words(const pieces_t *pieces, bool gathers, int word, bool is_one_word) {
    const pieces_t p = *pieces;
    char *even = p.even;
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < p.count; i++, even += p.step) {
        char *picked = p.base + p.offsets[i];
        char *to = gathers ? even : picked, *from = gathers ? picked : even;
        memcpy(to, from, word);
        if (!is_one_word) memcpy(to + p.bytes - word, from + p.bytes - word, word);
    }
}

INLINE void move(const pieces_t *p, bool gathers) {
    /* Code that left the loop would not be unrolled with it, and `word` would stay a variable. */
    UNROLLED for (int word = 1; word <= WIDEST_WORD; word *= 2) {
        if (p->bytes == word) move_by_words(p, gathers, word, true);
        else if (p->bytes > word && p->bytes < 2 * word) move_by_words(p, gathers, word, false);
    }
    if (p->bytes < 2 * WIDEST_WORD) return;
    for (int64_t i = 0; i < p->count; i++) {
        if (i + PIECES_AHEAD < p->count) __builtin_prefetch(p->base + p->offsets[i + PIECES_AHEAD]);
        char *even = p->even + i * p->step, *picked = p->base + p->offsets[i];
        memcpy(gathers ? even : picked, gathers ? picked : even, (size_t)p->bytes);
    }
}

static void gather(const pieces_t *pieces) { move(pieces, true); }
static void scatter(const pieces_t *pieces) { move(pieces, false); }

INLINE bool add_steps(int64_t *offsets, const int64_t *starts, const int64_t *indices,
                      int64_t count, int64_t size, int64_t wrap, int64_t scale, bool is_shift) {
    int64_t outside = 0; /* only its sign bit counts */
    _Pragma("omp simd reduction(|:outside)") for (int64_t i = 0; i < count; i++) {
        int64_t index = indices[i];
        index += index < 0 ? wrap : 0;
        outside |= index | (size - 1 - index);
        offsets[i] = starts[i] + (is_shift ? (int64_t)((u64)index << scale) : index * scale);
    }
    return outside >= 0;
}

/* Few instruction sets multiply 64-bit lanes, and a contiguous axis needs only a shift. */
static int add_offsets(int64_t *offsets, const int64_t *starts, const int64_t *indices,
                       int64_t count, int64_t size, int64_t wrap, int64_t stride) {
    if (stride <= 0 || stride & (stride - 1))
        return add_steps(offsets, starts, indices, count, size, wrap, stride, false);
    return add_steps(offsets, starts, indices, count, size, wrap, __builtin_ctzll(stride), true);
}

static int64_t first_outside(const int64_t *indices, int64_t count, int64_t lowest, int64_t size) {
    int64_t outside = 0, i = 0;
    for (int64_t j = 0; j < count; j++) outside |= (indices[j] - lowest) | (size - 1 - indices[j]);
    if (outside >= 0) return count;
    while (i < count && lowest <= indices[i] && indices[i] < size) i++;
    return i;
}

static int64_t count_true(const char *mask, int64_t mask_stride, int64_t count) {
    int64_t total = 0, i = 0;
    while (mask_stride == 1 && i + LANES(u8) <= count) {
        vu8 lanes = {0};
        for (int k = 0; k < UINT8_MAX && i + LANES(u8) <= count; k++, i += LANES(u8))
            lanes -= (vu8)(load_u8((const u8 *)mask + i) != 0);
        for (int j = 0; j < LANES(u8); j++) total += lanes[j];
    }
    for (; i < count; i++) total += mask[i * mask_stride] != 0;
    return total;
}

typedef int64_t four_offsets_t __attribute__((vector_size(4 * sizeof(int64_t))));

/* Where the set bits of each pattern of four lie. */
static const four_offsets_t PLACES[16] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

/* Lists four at a time. `count` is a multiple of a vector's bytes. */
static int64_t list_adjacent(int64_t *offsets, const i8 *mask, int64_t count, int64_t first,
                             int64_t stride) {
    four_offsets_t steps[16];
    int64_t found = 0;
    for (int pattern = 0; pattern < 16; pattern++) steps[pattern] = PLACES[pattern] * stride;
    for (int64_t i = 0; i < count; i += LANES(i8)) {
        vi8 holds = load_i8(mask + i) != 0;
        if (!any_lane(holds)) continue;
        /* Each product gathers the four bytes of a lane in its top one. */
        u32 patterns[LANES(u32)], trues[LANES(u32)];
        store_u32(patterns, (vu32)-holds * 0x01020408 >> 24);
        store_u32(trues, (vu32)-holds * 0x01010101 >> 24);
        four_offsets_t start = (four_offsets_t){0} + (first + i * stride);
        UNROLLED for (int j = 0; j < LANES(u32); j++, start += 4 * stride) {
            four_offsets_t listed = start + steps[patterns[j]];
            memcpy(offsets + found, &listed, sizeof listed);
            found += trues[j];
        }
    }
    return found;
}

/* Every offset is written, and a true one is kept: a branch on a random mask costs far more. */
static int64_t list_true(int64_t *offsets, const char *mask, int64_t mask_stride, int64_t count,
                         int64_t first, int64_t stride) {
    int64_t i = mask_stride == 1 ? count & -LANES(i8) : 0;
    int64_t found = i ? list_adjacent(offsets, (const i8 *)mask, i, first, stride) : 0;
    for (; i < count; i++) {
        offsets[found] = first + i * stride;
        found += mask[i * mask_stride] != 0;
    }
    return found;
}

const picker_t KERNEL(picker) = {
    gather, scatter, add_offsets, first_outside, count_true, list_true,
};
