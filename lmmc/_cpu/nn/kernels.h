/* The kernels of normalisation and attention. */
#ifndef LMMC_CPU_NN_KERNELS_H
#define LMMC_CPU_NN_KERNELS_H

#include <stdbool.h>

#include "_core/tensor/dtype_facts.h"
#include "_cpu/loop/tile.h"

/* Each row has `length` adjacent elements. `out` may be exactly `in`. */
typedef struct {
    tile_t in, out;
    const void *weight, *bias; /* one row each, or null */
    char *deviations;          /* gets what each row was divided by, unless it is null */
    int64_t deviation_stride;  /* in bytes */
    int64_t rows, length;
    double eps;
    bool centres; /* about the mean, not about zero */
} norm_rows_t;

/* Each row has `channels` runs of `length` adjacent float32s, one after another. The arrays have an
 * element for each channel. An offset is an element of x less its channel's centre. */
typedef struct {
    tile_t x, grad, out; /* `grad` may have null data; `out` may be exactly `x` */
    int64_t rows, channels, length;
    const double *centres;
    double *sums, *products; /* of grad, or else of the offsets; of that times the offsets */
    const double *slopes, *shifts, *gains; /* out = offset * slope + shift + grad * gain */
} channel_block_t;

/* A panel of queries meets `count` more keys. A panel is one query, or as many as the multiplier's
 * `panel_columns`. The dense arrays below have a column for each. */
typedef struct {
    const void *queries; /* `depth` rows */
    const void *mask;    /* `count` rows, or null */
    void *scores;        /* scratch of `count` rows, and a vector more */
    /* What the keys so far have come to: the greatest score, the sum of exp(score - peak), and
     * `width` rows of the values so weighted. All start as zeros. */
    void *peaks, *totals, *sums;
    tile_t keys;   /* rows of adjacent elements */
    tile_t values; /* the same, but transposed for a panel of several queries */
    int64_t count, depth, width;
    int64_t horizon; /* query i of several sees the keys up to horizon + i */
    double scale;
    bool mask_selects; /* it holds 1 to keep a key and 0 to hide it; otherwise it is added */
} attention_step_t;

typedef struct {
    void (*attend_one)(const attention_step_t *step);
    void (*attend_several)(const attention_step_t *step);
    /* Divides the sums of `queries` columns by their totals. One that saw no key stays zero.
     * A total is left positive only if its query saw a key and has a finite result. */
    void (*finish)(const attention_step_t *step, int64_t queries);
} attender_t;

typedef struct {
    void (*normalize[DTYPE_COUNT])(const norm_rows_t *rows);
    void (*sum_channels)(const channel_block_t *block); /* adds to the sums and the products */
    void (*map_channels)(const channel_block_t *block); /* writes `out` */
    const attender_t *attenders[DTYPE_COUNT];
} layer_kernels_t;

#endif
