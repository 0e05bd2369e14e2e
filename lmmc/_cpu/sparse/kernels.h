/* The kernels of the sparse products. */
#ifndef LMMC_CPU_SPARSE_KERNELS_H
#define LMMC_CPU_SPARSE_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

/* Every array is contiguous. Another thread may be writing the offsets and the indices, so each
 * read of one is checked before it is used. A kernel gives false if one is out of range. */
typedef struct {
    const void *offsets, *indices;
    const void *values; /* or for a sampled product, its left factor */
    const void *dense;
    void *out;
    int64_t rows, columns, count; /* of the sparse matrix; `count` is of its stored elements */
    int64_t width;                /* of the dense matrices */
    bool is_wide;                 /* the offsets and indices are int64, not int32 */
} sparse_product_t;

/* A place in the walk over the rows and their elements. */
typedef struct {
    int64_t row, element;
} sparse_cursor_t;

/* Goes from piece[0] to piece[1]. What it has of the row in which it stops goes to `carry`. */
typedef bool (*sparse_piece_t)(const sparse_product_t *product, const sparse_cursor_t *piece,
                               void *carry);

typedef struct sparse_kernels {
    sparse_piece_t multiply, sample;
    /* Adds the transpose times a vector to `out`, whose elements have 64-bit parts. */
    bool (*scatter)(const sparse_product_t *product);
    /* Writes the transpose's compressed rows. `offsets` starts as `columns` + 2 zeros. */
    bool (*transpose)(const sparse_product_t *product, int64_t *offsets, int64_t *indices,
                      void *values);
} sparse_kernels_t;

static inline int64_t read_position(const void *positions, int64_t at, bool is_wide) {
    if (is_wide) return __atomic_load_n((const int64_t *)positions + at, __ATOMIC_RELAXED);
    return __atomic_load_n((const int32_t *)positions + at, __ATOMIC_RELAXED);
}

#endif
