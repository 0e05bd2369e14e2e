/* The inner loops of the ops that slide a window. Each element takes its taps in order. */
#include "_cpu/kernels.h"
#include "_cpu/simd/lanes.h"

enum {
    CHAINS = 4,          /* independent sums, to hide the latency of each */
    PACKED_VECTORS = 4,  /* at once; no multiplier's panel is wider */
    FEW_RUNS = 6,        /* as many as those usually have */
    LONGEST_CHAIN = 256, /* terms, after which a mean's sum joins a separate total */
};
_Static_assert(CHAINS * VECTOR_BYTES <= OVERRUN_BYTES, "the last vectors must fit the slack");

#define EACH_CHAIN(j) UNROLLED for (int j = 0; j < CHAINS; j++)
#define EACH_INDEX(i, images, axis) for (int64_t i = 0; i < (images).dims[axis]; i++)
#define EACH_PLANE(n, c, images)                                                                   \
    EACH_INDEX(n, images, IMAGE_AXIS) EACH_INDEX(c, images, CHANNEL_AXIS)

INLINE int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

INLINE tile_t plane_of(const images_t *images, int64_t image, int64_t channel) {
    const int64_t *strides = images->strides;
    return (tile_t){images->data + image * strides[IMAGE_AXIS] + channel * strides[CHANNEL_AXIS],
                    strides[ROW_AXIS], strides[COLUMN_AXIS]};
}

/* Every other element, from two vectors that overlap by one so as to read nothing past the last. */
#if VECTOR_BYTES == 64
#define EVEN_f32 0, 2, 4, 6, 8, 10, 12, 14, 17, 19, 21, 23, 25, 27, 29, 31
#define EVEN_f64 0, 2, 4, 6, 9, 11, 13, 15
#elif VECTOR_BYTES == 32
#define EVEN_f32 0, 2, 4, 6, 9, 11, 13, 15
#define EVEN_f64 0, 2, 5, 7
#else
#define EVEN_f32 0, 2, 5, 7
#define EVEN_f64 0, 3
#endif

/* A row's last vector overlaps the one before, since a masked store is slow on some CPUs. */
#define COPY(T)                                                                                    \
    INLINE v##T load_by_##T(const T *in, int step) {                                               \
        if (step == 1) return load_##T(in);                                                        \
        return __builtin_shufflevector(load_##T(in), load_##T(in + LANES(T) - 1), EVEN_##T);       \
    }                                                                                              \
    INLINE void copy_row_##T(T *out, const T *in, int64_t count, int step) {                       \
        const int64_t last = count - LANES(T);                                                     \
        if (last < 0) {                                                                            \
            UNROLLED for (int i = 0; i < LANES(T) - 1; i++)                                        \
                if (i < count) memcpy(out + i, in + i * step, sizeof(T));                          \
            return;                                                                                \
        }                                                                                          \
        for (int64_t i = 0; i < last; i += LANES(T))                                               \
            store_##T(out + i, load_by_##T(in + i * step, step));                                  \
        store_##T(out + last, load_by_##T(in + last * step, step));                                \
    }                                                                                              \
    INLINE void copy_by_##T(const images_t to, const images_t from, int step) {                    \
        EACH_PLANE(n, c, from) {                                                                   \
            tile_t out = plane_of(&to, n, c), in = plane_of(&from, n, c);                          \
            EACH_INDEX(r, from, ROW_AXIS)                                                          \
                copy_row_##T(ROW(T, out, r), ROW(T, in, r), from.dims[COLUMN_AXIS], step);         \
        }                                                                                          \
    }                                                                                              \
    static void copy_##T(const images_t *to, const images_t *from) {                               \
        if (from->strides[COLUMN_AXIS] == sizeof(T)) copy_by_##T(*to, *from, 1);                   \
        else copy_by_##T(*to, *from, 2);                                                           \
    }

/* Cuts the walk's next windows into runs of at most a vector, and gives how many. */
INLINE int list_runs(walk_t *walk, int64_t count, int lanes, int64_t *sources, int64_t *targets) {
    int runs = 0;
    for (int64_t done = 0; done < count;) {
        int64_t length = lesser(count - done, walk->columns - walk->column);
        int64_t row_start = walk->image * walk->image_pitch + walk->row * walk->row_pitch;
        for (int64_t i = 0; i < length; i += lanes, runs++)
            sources[runs] = row_start + walk->column + i, targets[runs] = done + i;
        done += length, walk->column += length;
        if (walk->column < walk->columns) break;
        walk->column = 0;
        if (++walk->row == walk->rows) walk->row = 0, walk->image++;
    }
    return runs;
}

/* Every run is moved as a whole vector, whose excess the next one overwrites. A constant number of
 * runs keeps their places in registers. */
#define PACK(T)                                                                                    \
    INLINE void pack_runs_##T(tile_t to, const taps_t taps, int runs,                              \
                              const int64_t *restrict sources, const int64_t *restrict targets) {  \
        for (int64_t t = 0; t < taps.count; t++) {                                                 \
            const T *in = (const T *)taps.source + taps.offsets[t];                                \
            for (int i = 0; i < runs; i++)                                                         \
                store_##T(ROW(T, to, t) + targets[i], load_##T(in + sources[i]));                  \
        }                                                                                          \
    }                                                                                              \
    static void pack_##T(tile_t to, const taps_t *taps, walk_t *walk, int64_t count) {             \
        enum { WIDTH = PACKED_VECTORS * LANES(T) };                                                \
        int64_t sources[WIDTH], targets[WIDTH];                                                    \
        for (; count > 0; count -= WIDTH, to.data += WIDTH * sizeof(T)) {                          \
            int runs = list_runs(walk, lesser(count, WIDTH), LANES(T), sources, targets);          \
            if (runs > FEW_RUNS) pack_runs_##T(to, *taps, runs, sources, targets);                 \
            UNROLLED for (int few = 1; few <= FEW_RUNS; few++)                                     \
                if (runs == few) pack_runs_##T(to, *taps, few, sources, targets);                  \
        }                                                                                          \
    }

#define CORRELATE(T)                                                                               \
    static void correlate_##T(void *out, const taps_t *given, const void *weights,                 \
                              const void *bias, int64_t count) {                                   \
        const taps_t taps = *given;                                                                \
        const v##T start = splat_##T(bias ? *(const T *)bias : 0);                                 \
        for (int64_t i = 0; i < count; i += CHAINS * LANES(T)) {                                   \
            v##T sums[CHAINS];                                                                     \
            EACH_CHAIN(j) sums[j] = start;                                                         \
            for (int64_t t = 0; t < taps.count; t++) {                                             \
                const T *in = (const T *)taps.source + taps.offsets[t] + i;                        \
                v##T weight = splat_##T(((const T *)weights)[t]);                                  \
                EACH_CHAIN(j) sums[j] = fma_##T(weight, load_##T(in + j * LANES(T)), sums[j]);     \
            }                                                                                      \
            EACH_CHAIN(j) store_##T((T *)out + i + j * LANES(T), sums[j]);                         \
        }                                                                                          \
    }

#define MAXIMUM(T, Index, lowest)                                                                  \
    INLINE void greatest_##T(T *out, const taps_t taps, int64_t count, bool finds_taps) {          \
        for (int64_t i = 0; i < count; i += CHAINS * LANES(T)) {                                   \
            v##T best[CHAINS];                                                                     \
            v##Index found[CHAINS];                                                                \
            EACH_CHAIN(j) best[j] = splat_##T(lowest), found[j] = splat_##Index(-1);               \
            for (int64_t t = 0; t < taps.count; t++) {                                             \
                EACH_CHAIN(j) {                                                                    \
                    v##T x = load_##T((const T *)taps.source + taps.offsets[t] + i + j * LANES(T));\
                    v##Index wins = (x > best[j]) | (x != x);                                      \
                    best[j] = select_##T(wins, x, best[j]);                                        \
                    found[j] = select_##Index(wins, splat_##Index((Index)t), found[j]);            \
                }                                                                                  \
            }                                                                                      \
            EACH_CHAIN(j) store_##T(out + i + j * LANES(T), finds_taps ? (v##T)found[j] : best[j]);\
        }                                                                                          \
    }                                                                                              \
    static void maximum_##T(void *out, const taps_t *taps, int64_t count, int finds_taps) {        \
        if (finds_taps) greatest_##T(out, *taps, count, true);                                     \
        else greatest_##T(out, *taps, count, false);                                               \
    }

#define DOTS(T)                                                                                    \
    INLINE void dots_##T(T *out, const T *vector, tile_t matrix, int rows, int64_t length) {       \
        const v##T zero = {0};                                                                     \
        v##T sums[CHAINS] = {0};                                                                   \
        int64_t i = 0;                                                                             \
        for (; length - i > LANES(T); i += LANES(T))                                               \
            UNROLLED for (int r = 0; r < rows; r++)                                                \
                sums[r] = fma_##T(load_##T(vector + i), load_##T(ROW(T, matrix, r) + i), sums[r]); \
        v##T last = load_first_##T(vector + i, length - i, zero);                                  \
        UNROLLED for (int r = 0; r < rows; r++) {                                                  \
            v##T theirs = load_first_##T(ROW(T, matrix, r) + i, length - i, zero);                 \
            out[r] += fold_##T(fma_##T(last, theirs, sums[r]), 1)[0];                              \
        }                                                                                          \
    }                                                                                              \
    static void add_dots_##T(void *sums, const void *vector, tile_t matrix, int64_t rows,          \
                             int64_t length) {                                                     \
        for (int64_t r = 0, step; r < rows; r += step, matrix.data += step * matrix.row_stride) {  \
            step = rows - r >= CHAINS ? CHAINS : 1;                                                \
            if (step == CHAINS) dots_##T((T *)sums + r, vector, matrix, CHAINS, length);           \
            else dots_##T((T *)sums + r, vector, matrix, 1, length);                               \
        }                                                                                          \
    }

/* Sets `number` results from a span, where `term` reads input t of result j. A first term is not
 * added to zero, so that a span of one passes -0.0 on. */
#define MIX(T, Result, results, number, span, term)                                                \
    UNROLLED for (int j = 0; j < number; j++) results[j] = (Result){0};                            \
    if (!span.weights) {                                                                           \
        for (int64_t t = 0; t < span.count;) {                                                     \
            Result sums[number] = {0};                                                             \
            for (int64_t end = lesser(t + LONGEST_CHAIN, span.count); t < end; t++)                \
                UNROLLED for (int j = 0; j < number; j++) sums[j] += term;                         \
            UNROLLED for (int j = 0; j < number; j++) results[j] += sums[j];                       \
        }                                                                                          \
        UNROLLED for (int j = 0; j < number; j++) results[j] /= (T)span.divisor;                   \
    } else if (span.count) {                                                                       \
        int64_t t = 0;                                                                             \
        UNROLLED for (int j = 0; j < number; j++) results[j] = (T)span.weights[0] * term;          \
        while (++t < span.count)                                                                   \
            UNROLLED for (int j = 0; j < number; j++) results[j] += (T)span.weights[t] * term;     \
    }

/* A mean that is not finite may only have overflowed on the way, so it is summed again, smaller. */
#define MEND(T)                                                                                    \
    __attribute__((cold)) static void mend_##T(T *mean, const char *first, int64_t stride,         \
                                               const span_t *span) {                               \
        if (span->weights || __builtin_isfinite(*mean)) return;                                    \
        f64 sum = 0;                                                                               \
        for (int64_t t = 0; t < span->count; t++)                                                  \
            sum += *(const T *)(first + t * stride) * 0x1p-64;                                     \
        *mean = (T)(sum / span->divisor * 0x1p64);                                                 \
    }

#define MIX_ROWS(T)                                                                                \
    /* Gives the sum of the results, which is not finite if one of them is not. */                 \
    INLINE v##T mix_row_##T(T *out, tile_t in, const span_t span, int64_t count) {                 \
        v##T mixed[CHAINS], total = {0};                                                           \
        int64_t i = 0;                                                                             \
        for (; count - i >= CHAINS * LANES(T); i += CHAINS * LANES(T)) {                           \
            MIX(T, v##T, mixed, CHAINS, span, load_##T(ROW(T, in, t) + i + j * LANES(T)))          \
            EACH_CHAIN(j) store_##T(out + i + j * LANES(T), mixed[j]);                             \
            if (!span.weights) total += (mixed[0] + mixed[1]) + (mixed[2] + mixed[3]);             \
        }                                                                                          \
        if (count < LANES(T)) {                                                                    \
            MIX(T, v##T, mixed, 1, span, load_first_##T(ROW(T, in, t), count, (v##T){0}))          \
            store_first_##T(out, count, mixed[0]);                                                 \
            return mixed[0];                                                                       \
        }                                                                                          \
        for (; i < count; i += LANES(T)) {                                                         \
            i = lesser(i, count - LANES(T));                                                       \
            MIX(T, v##T, mixed, 1, span, load_##T(ROW(T, in, t) + i))                              \
            store_##T(out + i, mixed[0]);                                                          \
            total += mixed[0];                                                                     \
        }                                                                                          \
        return total;                                                                              \
    }                                                                                              \
    static void mix_rows_##T(const images_t *to, const images_t *from, const span_t *spans) {      \
        const images_t target = *to, source = *from;                                               \
        EACH_PLANE(n, c, target) {                                                                 \
            tile_t out = plane_of(&target, n, c), in = plane_of(&source, n, c);                    \
            EACH_INDEX(r, target, ROW_AXIS) {                                                      \
                tile_t rows = {ROW(char, in, spans[r].first - spans->first), in.row_stride, 0};    \
                const int64_t count = target.dims[COLUMN_AXIS];                                    \
                const v##T total = mix_row_##T(ROW(T, out, r), rows, spans[r], count);             \
                if (!any_lane(total - total != 0)) continue;                                       \
                for (int64_t i = 0; i < count; i++)                                                \
                    mend_##T(ROW(T, out, r) + i, rows.data + i * sizeof(T), in.row_stride,         \
                             spans + r);                                                           \
            }                                                                                      \
        }                                                                                          \
    }

/* Four rows at once, of whatever planes, are the lanes of a short vector. */
#define ACROSS(in, i) {in[0][i], in[1][i], in[2][i], in[3][i]}
#define MIX_COLUMNS(T)                                                                             \
    typedef T four_##T __attribute__((vector_size(4 * sizeof(T))));                                \
    static void mix_four_##T(T *const *targets, const T *const *sources, const span_t *spans,      \
                             int64_t count) {                                                      \
        T *const out[4] = {targets[0], targets[1], targets[2], targets[3]};                        \
        const T *const in[4] = {sources[0], sources[1], sources[2], sources[3]};                   \
        four_##T total = {0};                                                                      \
        for (int64_t i = 0, origin = spans->first; i < count; i++) {                               \
            const span_t span = spans[i];                                                          \
            four_##T mixed[1];                                                                     \
            MIX(T, four_##T, mixed, 1, span, (four_##T)ACROSS(in, span.first - origin + t))        \
            UNROLLED for (int r = 0; r < 4; r++) out[r][i] = mixed[0][r];                          \
            total += mixed[0];                                                                     \
        }                                                                                          \
        if (__builtin_isfinite((total[0] + total[1]) + (total[2] + total[3]))) return;             \
        for (int r = 0; r < 4; r++)                                                                \
            for (int64_t i = 0; i < count; i++)                                                    \
                mend_##T(out[r] + i, (const char *)(in[r] + spans[i].first - spans->first),        \
                         sizeof(T), spans + i);                                                    \
    }                                                                                              \
    static void mix_columns_##T(const images_t *to, const images_t *from, const span_t *spans) {   \
        T *out[4];                                                                                 \
        const T *in[4];                                                                            \
        int held = 0;                                                                              \
        EACH_PLANE(n, c, *to) EACH_INDEX(r, *to, ROW_AXIS) {                                       \
            out[held] = ROW(T, plane_of(to, n, c), r), in[held] = ROW(T, plane_of(from, n, c), r); \
            held = (held + 1) % 4;                                                                 \
            if (held == 0) mix_four_##T(out, in, spans, to->dims[COLUMN_AXIS]);                    \
        }                                                                                          \
        if (held == 0) return;                                                                     \
        for (; held < 4; held++) out[held] = out[0], in[held] = in[0];                             \
        mix_four_##T(out, in, spans, to->dims[COLUMN_AXIS]);                                       \
    }

#define FLOAT_KERNELS(T, Index)                                                                    \
    COPY(T)                                                                                        \
    PACK(T)                                                                                        \
    CORRELATE(T)                                                                                   \
    MAXIMUM(T, Index, -__builtin_inff())                                                           \
    DOTS(T)                                                                                        \
    MEND(T)                                                                                        \
    MIX_ROWS(T)                                                                                    \
    MIX_COLUMNS(T)
#define FLOAT_SLIDER(T)                                                                            \
    {copy_##T, pack_##T, correlate_##T, maximum_##T, add_dots_##T, mix_rows_##T, mix_columns_##T}

FLOAT_KERNELS(f32, i32)
FLOAT_KERNELS(f64, i64)
MAXIMUM(i64, i64, INT64_MIN)
MAXIMUM(u64, i64, 0)

const window_kernels_t KERNEL(window_kernels) = {{
    [LMMC_FLOAT32] = FLOAT_SLIDER(f32),
    [LMMC_FLOAT64] = FLOAT_SLIDER(f64),
    [LMMC_UINT32] = {.copy = copy_f32, .pack = pack_f32},
    [LMMC_UINT64] = {.copy = copy_f64, .pack = pack_f64, .maximum = maximum_u64},
    [LMMC_INT64] = {.copy = copy_f64, .maximum = maximum_i64},
}};
