/* The kernels for quantized weights.
 *
 * They see a matrix as strips of STRIP_ROWS rows, with a lane for each row, so that nothing is ever
 * summed across a vector. A line holds one 32-bit word of codes from each row of a strip. Weights
 * as floats, and scales, likewise lie column by column. */
#ifndef LMMC_CPU_QUANTIZED_KERNELS_H
#define LMMC_CPU_QUANTIZED_KERNELS_H

#include <lmmc/quantized.h>

#include "_core/ops/quantized.h"

enum {
    STRIP_LINE = STRIP_ROWS * WORD_BYTES,
    INPUT_BLOCK = 32, /* the most inputs that are rounded to one step */
    SCALE_TRIALS = 16,    /* the most scales that are tried for one group */
    FORMAT_COUNT = LMMC_QUANTIZED_FP4 + 1
};

/* Some columns of a strip, beginning at a line. */
typedef struct {
    char *codes;
    uint16_t *scales;
    int64_t columns, group_size;
    int64_t first_group; /* how many columns are left of the first one's group */
} strip_t;

/* The search for the scales of one group of each row. */
typedef struct {
    float lowest[STRIP_ROWS], highest[STRIP_ROWS];
    float poison[STRIP_ROWS]; /* NaN if a weight is not finite, or else 0 */
    float candidates[SCALE_TRIALS][STRIP_ROWS], errors[SCALE_TRIALS][STRIP_ROWS];
} scale_search_t;

/* A block of inputs is integers times `step`. `start` cancels the offset of the codes. */
typedef struct {
    float step;
    int32_t start;
} input_block_t;

/* Rows of inputs, as `prepare` leaves them. No block spans two groups. */
typedef struct {
    char *values;
    input_block_t *blocks;
    int64_t rows, row_stride; /* of both, in bytes */
    int64_t block_columns;    /* a power of two, from a word's codes to INPUT_BLOCK */
} inputs_t;

typedef struct {
    /* In this order. The first and third may see a group in several parts. The search starts with
     * zeros in its first three fields. `measure` is null if there is only one candidate. */
    void (*observe)(scale_search_t *search, const float *weights, int64_t columns);
    void (*propose)(scale_search_t *search);
    void (*measure)(scale_search_t *search, const float *weights, int64_t columns);
    void (*pick)(const scale_search_t *search, uint16_t *scales);
    void (*encode)(const strip_t *strip, const float *weights);
    void (*decode)(const strip_t *strip, float *weights);
} coder_t;

typedef struct {
    int64_t value_bytes; /* of a prepared input */
    /* One row, whose length is a multiple of INPUT_BLOCK. It fails if the inputs are not finite,
     * or so extreme that a product could leave float32's range on the way. */
    int (*prepare)(const inputs_t *to, const float *row, int64_t columns);
    /* Adds the products to STRIP_ROWS sums for each row of inputs. */
    void (*multiply)(const strip_t *strip, const inputs_t *inputs, float *sums);
} strip_multiplier_t;

typedef struct {
    const coder_t *coders; /* both by format */
    const strip_multiplier_t *multipliers;
} quantized_kernels_t;

#endif
