/* The kernels that take Fourier transforms of a batch of signals. */
#ifndef LMMC_CPU_FFT_FFT_TABLE_H
#define LMMC_CPU_FFT_FFT_TABLE_H

#include <stdbool.h>

#include "_cpu/loop/tile.h"

/* A row is a signal or its spectrum. A real signal's length is even, and its spectrum is the first
 * `length` / 2 + 1 frequencies. No prime above 5 divides the length. */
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

typedef struct fft_table {
    int64_t lanes;                                   /* signals in a vector */
    void (*list_roots)(void *roots, int64_t length); /* `length` complex numbers */
    void (*transform)(const transforms_t *transforms);
} fft_table_t;

#endif
