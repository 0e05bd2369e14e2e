/* The kernels of convolution, pooling and resampling. */
#ifndef LMMC_CPU_CONV_KERNELS_H
#define LMMC_CPU_CONV_KERNELS_H

#include <lmmc/dtype.h>

#include "_core/ops/facts.h"
#include "_cpu/loop/tile.h"

enum { IMAGE_AXIS, CHANNEL_AXIS, ROW_AXIS, COLUMN_AXIS, IMAGE_RANK };

/* A kernel that takes taps works in whole vectors. It may read and write this far past the end. */
enum { OVERRUN_BYTES = 256 };

/* A batch of images, or a box cut from one. Strides are in bytes. */
typedef struct {
    char *data;
    lmmc_dtype_t dtype;
    int64_t dims[IMAGE_RANK], strides[IMAGE_RANK];
} images_t;

/* Staged input, in which tap t of the window at place i is the element source[offsets[t] + i]. */
typedef struct {
    const char *source;
    const int64_t *offsets;
    int64_t count;
} taps_t;

/* A row-major walk over the windows of staged images. Pitches are in elements. */
typedef struct {
    int64_t image, row, column;
    int64_t rows, columns, image_pitch, row_pitch;
} walk_t;

/* The run of inputs that makes one resampled element. */
typedef struct {
    int64_t first, count;
    const double *weights; /* if null, their sum is divided by `divisor` */
    double divisor;
} span_t;

/* The spans of `to`'s rows or columns. `from` starts at the first span's first input. */
typedef void (*mix_t)(const images_t *to, const images_t *from, const span_t *spans);

/* One dtype's kernels. The elements of a row are adjacent, unless said otherwise. */
typedef struct {
    /* The columns of `from` may also be every other element. */
    void (*copy)(const images_t *to, const images_t *from);
    /* Writes a row of `to` for each tap, with the walk's next `count` windows. */
    void (*pack)(tile_t to, const taps_t *taps, walk_t *walk, int64_t count);
    void (*correlate)(void *out, const taps_t *taps, const void *weights, const void *bias,
                      int64_t count);
    /* NaN is the greatest value. With `finds_taps` the results are integers as wide as the
     * elements: the first greatest tap or the last NaN, or -1 where all are the lowest value. */
    void (*maximum)(void *out, const taps_t *taps, int64_t count, int finds_taps);
    /* sums[j] += the dot product of `vector` with row j. */
    void (*add_dots)(void *sums, const void *vector, tile_t matrix, int64_t rows, int64_t length);
    mix_t mix_rows, mix_columns;
} slider_t;

/* Unsigned integers can be copied and packed, and those of 64 bits have a maximum. */
typedef struct {
    slider_t sliders[DTYPE_COUNT];
} window_kernels_t;

#endif
