/* The kernels that take Fourier transforms of a batch of signals. */
#ifndef LMMC_CPU_FFT_FFT_TABLE_H
#define LMMC_CPU_FFT_FFT_TABLE_H

#include <stdbool.h>

#include "_cpu/loop/tile.h"

enum { GREATEST_PRIME = 61 }; /* that the kernels take as a factor of the length */

/* A row is a signal or its spectrum. A real signal's length is even, and its spectrum is the first
 * `length` / 2 + 1 frequencies. */
typedef struct {
    tile_t to, from;
    int64_t count, length;
    int64_t given; /* elements in a row of `from`, which is cut or padded with zeros */
    bool is_real, is_inverse;
    double scale;
    const void *roots; /* from `list_roots` */
    void *scratch;     /* 2 * (`length` + 1) complex numbers a signal, for whole vectors */
    int *is_finite;    /* cleared if a result is not */
} transforms_t;

/* Powers of a root of unity: in row r and column c the power (r + 1) c, or else c^2 in one row. */
typedef struct {
    void *to;
    int64_t order, rows, columns;
    bool squares, is_inverse;
    int shift;     /* about half of the order's bits */
    void *scratch; /* 2^`shift` + `order` / 2^`shift` + 1 of complex128 */
} powers_t;

typedef struct fft_table {
    int64_t lanes;                                   /* signals in a vector */
    void (*list_roots)(void *roots, int64_t length); /* `length` complex numbers */
    void (*transform)(const transforms_t *transforms);
    void (*list_powers)(const powers_t *powers);
    /* Between a real signal's spectrum and that of its pairs, in place. There is room for
     * `half` + 1 frequencies. Going forward, it doubles them. */
    void (*untangle_row)(void *row, int64_t half, const void *roots, bool is_inverse);
} fft_table_t;

#endif
