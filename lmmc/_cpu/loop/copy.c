/* Moves a tile of elements between any two layouts: gathers, fills, reversals and transposes. */
#include "_cpu/elementwise/elementwise.h"
#include "_cpu/kernels.h"

enum { SHORT_ROW = 8, SHORTEST_WORD = 4 };
enum { CROWDING_STRIDE = 1024, BLOCK_ROWS = 128, BLOCK_ROW_BYTES = 128 };

INLINE tile_t moved(tile_t tile, int64_t row, int64_t column) {
    tile.data += row * tile.row_stride + column * tile.column_stride;
    return tile;
}

/* Interleaves the low or high halves of each 16 bytes, by elements of `size`. */
#if defined(__aarch64__)
#define ZIP(bits, a, b, high)                                                                      \
    (vu8)(high ? vzip2q_u##bits((vu##bits)a, (vu##bits)b)                                          \
               : vzip1q_u##bits((vu##bits)a, (vu##bits)b))
#else
#define ZIP(bits, a, b, high)                                                                      \
    (vu8)(high ? X86(unpackhi_epi##bits)((x86_bits_t)a, (x86_bits_t)b)                             \
               : X86(unpacklo_epi##bits)((x86_bits_t)a, (x86_bits_t)b))
#endif

INLINE vu8 zip(vu8 a, vu8 b, int size, bool high) {
    switch (size) {
    case 1: return ZIP(8, a, b, high);
    case 2: return ZIP(16, a, b, high);
    case 4: return ZIP(32, a, b, high);
    default: return ZIP(64, a, b, high);
    }
}

/* The rest of the vector is undefined. Filling it, as load_parts would, slows AVX-512. */
INLINE vu8 load_first_part(const char *from) {
#if VECTOR_BYTES == 16
    return load_u8((const u8 *)from);
#elif VECTOR_BYTES == 32
    return (vu8)_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)from));
#else
    return (vu8)_mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)from));
#endif
}

/* A vector whose 16-byte parts come from addresses `step` apart. */
INLINE vu8 load_parts(const char *from, int64_t step) {
#if VECTOR_BYTES == 16
    (void)step;
    return load_u8((const u8 *)from);
#else
    __m256i low = _mm256_loadu2_m128i((const __m128i *)(from + step), (const __m128i *)from);
#if VECTOR_BYTES == 32
    return (vu8)low;
#else
    __m256i high = _mm256_loadu2_m128i((const __m128i *)(from + 3 * step),
                                       (const __m128i *)(from + 2 * step));
    return (vu8)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#endif
#endif
}

/* Writes 16 / size rows of `bytes` each, which is 16 or a vector, from 16 bytes of each source
 * column. Loading by parts keeps every shuffle within 16 bytes, where all instruction sets have it
 * and it is cheapest. */
INLINE void transpose_vectors(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                              int size, int bytes) {
    const int count = 16 / size;
    vu8 rows[16], zipped[16];
    UNROLLED for (int i = 0; i < count; i++)
        rows[i] = bytes == VECTOR_BYTES ? load_parts(from + i * from_stride, count * from_stride)
                                        : load_first_part(from + i * from_stride);
    UNROLLED for (int round = 1; round < count; round *= 2) {
        UNROLLED for (int i = 0; i < count; i++)
            zipped[i] = zip(rows[i / 2], rows[(i + count) / 2], size, i % 2);
        UNROLLED for (int i = 0; i < count; i++) rows[i] = zipped[i];
    }
    UNROLLED for (int i = 0; i < count; i++) memcpy(to + i * to_stride, &rows[i], bytes);
}

/* Needs 16 / size rows and `bytes` of columns. The last steps overlap the ones before. */
INLINE void transpose_directly(tile_t to, tile_t from, int64_t rows, int64_t columns, int size,
                               int bytes) {
    const int64_t height = 16 / size, width = bytes / size;
    for (int64_t r = 0; r < rows; r += height) {
        if (r > rows - height) r = rows - height;
        for (int64_t c = 0; c < columns; c += width) {
            if (c > columns - width) c = columns - width;
            transpose_vectors(to.data + r * to.row_stride + c * size, to.row_stride,
                              from.data + c * from.column_stride + r * size, from.column_stride,
                              size, bytes);
        }
    }
}

/* Rows of at least one vector. Inline moves beat a call to memcpy up to a few kilobytes. */
static void copy_rows(tile_t to, tile_t from, int64_t rows, int64_t bytes) {
    for (int64_t r = 0; r < rows; r++) {
        u8 *out = (u8 *)to.data + r * to.row_stride;
        const u8 *in = (const u8 *)from.data + r * from.row_stride;
        for (int64_t i = 0; i < bytes - VECTOR_BYTES; i += VECTOR_BYTES)
            store_u8(out + i, load_u8(in + i));
        store_u8(out + bytes - VECTOR_BYTES, load_u8(in + bytes - VECTOR_BYTES));
    }
}

/* Rows of SHORTEST_WORD bytes or more, but less than a vector: two words that may overlap. */
static void copy_short_rows(tile_t to, tile_t from, int64_t rows, int64_t bytes) {
    UNROLLED for (int word = SHORTEST_WORD; word < VECTOR_BYTES; word *= 2) {
        for (int64_t r = 0; bytes / word == 1 && r < rows; r++) {
            memcpy(ROW(char, to, r), ROW(char, from, r), word);
            memcpy(ROW(char, to, r) + bytes - word, ROW(char, from, r) + bytes - word, word);
        }
    }
}

/* Lines a large power of two apart share a few cache sets, and evict each other half used. So this
 * finishes each source line at once, into a buffer from which whole target lines are written. */
INLINE void transpose_by_blocks(tile_t to, tile_t from, int64_t rows, int64_t columns, int size) {
    _Alignas(64) char block[BLOCK_ROWS * BLOCK_ROW_BYTES];
    const int64_t width = VECTOR_BYTES / size;
    int64_t block_rows = rows < BLOCK_ROWS ? rows : BLOCK_ROWS;
    int64_t block_columns = columns * size < BLOCK_ROW_BYTES ? width : BLOCK_ROW_BYTES / size;
    for (int64_t r = 0; r < rows; r += block_rows) {
        if (r > rows - block_rows) r = rows - block_rows;
        for (int64_t c = 0; c < columns; c += block_columns) {
            if (c > columns - block_columns) c = columns - block_columns;
            for (int64_t k = 0; k < block_columns; k += width)
                transpose_directly((tile_t){block + k * size, BLOCK_ROW_BYTES, size},
                                   moved(from, r, c + k), block_rows, width, size, VECTOR_BYTES);
            copy_rows(moved(to, r, c), (tile_t){block, BLOCK_ROW_BYTES, size}, block_rows,
                      block_columns * size);
        }
    }
}

INLINE void transpose(tile_t to, tile_t from, int64_t rows, int64_t columns, int size) {
    if (columns * size < VECTOR_BYTES) transpose_directly(to, from, rows, columns, size, 16);
    else if (from.column_stride % CROWDING_STRIDE == 0 && rows * size >= VECTOR_BYTES)
        transpose_by_blocks(to, from, rows, columns, size);
    else transpose_directly(to, from, rows, columns, size, VECTOR_BYTES);
}

static tile_t flipped(tile_t tile) {
    return (tile_t){tile.data, tile.column_stride, tile.row_stride};
}

typedef u32 bytes4 __attribute__((aligned(1))); /* a word of quantized codes may lie anywhere */
/* Complex numbers are aligned only as their parts are. */
typedef u64 bytes8 __attribute__((aligned(4)));
typedef struct {
    u64 low, high;
} bytes16;

#define COLUMN(T, tile, c) ((T *)((tile).data + (c) * (tile).column_stride))

/* A constant `step` or `width` lets the compiler use whole vectors and shuffles. */
#define COPY_TILE(T)                                                                               \
    INLINE void gather_##T(tile_t to, tile_t from, int64_t rows, int64_t columns, int step) {      \
        for (int64_t r = 0; r < rows; r++) {                                                       \
            T *restrict out = ROW(T, to, r);                                                       \
            const T *restrict in = ROW(T, from, r);                                                \
            for (int64_t c = 0; c < columns; c++) out[c] = in[c * step];                           \
        }                                                                                          \
    }                                                                                              \
    /* Rows of at least one vector. The last one overlaps the one before. */                       \
    INLINE void fill_##T(tile_t to, tile_t from, int64_t rows, int64_t columns) {                  \
        for (int64_t r = 0; r < rows; r++) {                                                       \
            T *out = ROW(T, to, r), value = *ROW(T, from, r);                                      \
            for (int64_t c = 0; c < columns - LANES(T); c += LANES(T))                             \
                EACH(i, LANES(T)) out[c + i] = value;                                              \
            EACH(i, LANES(T)) out[columns - LANES(T) + i] = value;                                 \
        }                                                                                          \
    }                                                                                              \
    INLINE void deinterleave_##T(tile_t to, const T *in, int64_t columns, int width) {             \
        EACH(c, columns) {                                                                         \
            for (int r = 0; r < width; r++) ROW(T, to, r)[c] = in[c * width + r];                  \
        }                                                                                          \
    }                                                                                              \
    INLINE void interleave_##T(T *out, tile_t from, int64_t rows, int width) {                     \
        EACH(r, rows) {                                                                            \
            for (int c = 0; c < width; c++) out[r * width + c] = COLUMN(T, from, c)[r];            \
        }                                                                                          \
    }                                                                                              \
    static void scatter_##T(tile_t to, tile_t from, int64_t rows, int64_t columns) {               \
        for (int64_t r = 0; r < rows; r++) {                                                       \
            char *out = ROW(char, to, r), *in = ROW(char, from, r);                                \
            _Pragma("GCC unroll 4") for (int64_t c = 0; c < columns; c++) {                        \
                *(T *)out = *(const T *)in;                                                        \
                out += to.column_stride;                                                           \
                in += from.column_stride;                                                          \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    /* Returns false if the layouts have no vector form. */                                        \
    static bool shuffle_##T(tile_t to, tile_t from, int64_t rows, int64_t columns) {               \
        const int64_t size = sizeof(T), step = from.column_stride;                                 \
        bool crossed = from.row_stride == size && rows > 1;                                        \
        bool packs = crossed && to.row_stride == columns * size;                                   \
        bool unpacks = crossed && step == rows * size;                                             \
        if (packs && columns == 2) interleave_##T((T *)to.data, from, rows, 2);                    \
        else if (packs && columns == 3) interleave_##T((T *)to.data, from, rows, 3);               \
        else if (packs && columns == 4) interleave_##T((T *)to.data, from, rows, 4);               \
        else if (columns < SHORT_ROW) return false;                                                \
        else if (unpacks && rows == 2) deinterleave_##T(to, (T *)from.data, columns, 2);           \
        else if (unpacks && rows == 3) deinterleave_##T(to, (T *)from.data, columns, 3);           \
        else if (unpacks && rows == 4) deinterleave_##T(to, (T *)from.data, columns, 4);           \
        else if (step == 0 && columns * size >= VECTOR_BYTES) fill_##T(to, from, rows, columns);   \
        else if (step == 0) gather_##T(to, from, rows, columns, 0);                                \
        else if (step == -size) gather_##T(to, from, rows, columns, -1);                           \
        else if (crossed && rows * size >= 16 && columns * size >= 16)                             \
            transpose(to, from, rows, columns, size);                                              \
        else if (step == 2 * size) gather_##T(to, from, rows, columns, 2);                         \
        else return false;                                                                         \
        return true;                                                                               \
    }                                                                                              \
    static void copy_##T(tile_t to, tile_t from, int64_t rows, int64_t columns) {                  \
        if (to.column_stride == sizeof(T) && shuffle_##T(to, from, rows, columns)) return;         \
        if (columns < SHORT_ROW && columns < rows)                                                 \
            scatter_##T(flipped(to), flipped(from), columns, rows);                                \
        else scatter_##T(to, from, rows, columns);                                                 \
    }

COPY_TILE(u8)
COPY_TILE(u16)
COPY_TILE(bytes4)
COPY_TILE(bytes8)
COPY_TILE(bytes16)

void KERNEL(copy_tile)(tile_t to, tile_t from, int64_t rows, int64_t columns, int64_t size) {
    if (columns == 1 || (to.column_stride != size && to.row_stride == size && rows > 1)) {
        int64_t new_columns = rows;
        rows = columns, columns = new_columns;
        to = flipped(to), from = flipped(from);
    }
    const int64_t run = to.column_stride == size && from.column_stride == size ? columns * size : 0;
    if (run >= VECTOR_BYTES) copy_rows(to, from, rows, run);
    else if (run >= SHORTEST_WORD) copy_short_rows(to, from, rows, run);
    else if (size == 1) copy_u8(to, from, rows, columns);
    else if (size == 2) copy_u16(to, from, rows, columns);
    else if (size == 4) copy_bytes4(to, from, rows, columns);
    else if (size == 8) copy_bytes8(to, from, rows, columns);
    else copy_bytes16(to, from, rows, columns);
}
