/* What the engine sees of the kernels: one table per instruction set. */
#ifndef LMMC_KERNELS_H
#define LMMC_KERNELS_H

#include <lmmc/dtype.h>

#include "op_facts.h"

/* `rows` by `columns` elements somewhere in memory. Strides are in bytes. */
typedef struct {
    char *data;
    int64_t row_stride, column_stride;
} tile_t;

#define ROW(T, tile, r) ((T *)((tile).data + (r) * (tile).row_stride))

/* `count` adjacent elements of each operand. `out` may be exactly one of the inputs. */
typedef void (*loop_t)(void *out, const void *const *in, int64_t count);

/* Running results for several outputs. `extra` holds rounding errors, or the best values so far. */
typedef struct {
    char *value, *extra;
} totals_t;

/* `length` further elements for each of `outputs` totals. */
typedef struct {
    const char *data;
    int64_t stride;      /* bytes along whichever of the two directions is not adjacent */
    int64_t outputs, length;
    int64_t first_index; /* of the first element, among all that an output reduces */
    const void *weights; /* `length` factors, for a sum of products */
} batch_t;

typedef struct {
    lmmc_dtype_t value_dtype;
    void (*start)(totals_t totals, int64_t outputs);
    void (*add_rows)(totals_t totals, const batch_t *batch);    /* an output's elements adjacent */
    void (*add_columns)(totals_t totals, const batch_t *batch); /* the outputs adjacent */
    void (*merge)(totals_t totals, totals_t later, int64_t outputs);
    void (*finish)(totals_t totals, int64_t outputs); /* leaves the results in `value` */
} reducer_t;

static inline void finish_nothing(totals_t totals, int64_t count) { (void)totals, (void)count; }

/* `count` pieces of `bytes` each. On one side they are `step` apart, and on the other at `offsets`
 * from `base`. They move in order. */
typedef struct {
    char *even;
    int64_t step;
    char *base;
    const int64_t *offsets;
    int64_t count, bytes;
} pieces_t;

typedef struct {
    void (*gather)(const pieces_t *pieces);
    void (*scatter)(const pieces_t *pieces);
    /* Adds `stride` times each index to its offset. Returns false, with the offsets spoilt, if one
     * is not below `size` after `wrap` has been added to the negative ones. */
    int (*add_offsets)(int64_t *offsets, const int64_t *indices, int64_t count, int64_t size,
                       int64_t wrap, int64_t stride);
    int64_t (*count_true)(const char *mask, int64_t mask_stride, int64_t count);
    /* Lists `first` + i * `stride` for each true i, and gives their number. It may write to all
     * `count` entries. */
    int64_t (*list_true)(int64_t *offsets, const char *mask, int64_t mask_stride, int64_t count,
                         int64_t first, int64_t stride);
} picker_t;

enum { PANEL_ROWS = 6, SMALL_MATRIX = 8 };

/* c = a @ b, or c += a @ b, for up to PANEL_ROWS rows. Rows are adjacent elements throughout. */
typedef struct {
    tile_t c, a;
    void *b; /* a series of zero-padded panels, each `depth` by the multiplier's `panel_columns` */
    /* If it has data, the whole panels are not in `b` yet. They are copied from here as they are
     * used, which hides the wait for them. It needs all PANEL_ROWS rows. */
    tile_t unpacked;
    int64_t rows, columns, depth;
    int accumulates;
} panels_t;

typedef struct {
    int64_t panel_columns;
    void (*multiply_panels)(const panels_t *panels);
    /* `count` products of up to SMALL_MATRIX columns, `steps` bytes apart in c, a and b. The rows
     * of `b` and `c` are adjacent elements. */
    void (*multiply_small)(tile_t c, tile_t a, tile_t b, int64_t rows, int64_t columns,
                           int64_t depth, int64_t count, const int64_t *steps);
} multiplier_t;

typedef struct {
    const char *name;
    loop_t loops[OP_COUNT][DTYPE_COUNT];
    loop_t mixed_sign_loops[OP_COUNT][2]; /* uint64 with int64, then int64 with uint64 */
    const reducer_t *reducers[OP_COUNT][DTYPE_COUNT];
    const multiplier_t *multipliers[DTYPE_COUNT];
    const picker_t *picker;
    /* Adjacent elements. The two sides do not overlap. */
    void (*cast)(void *to, lmmc_dtype_t to_dtype, const void *from, lmmc_dtype_t from_dtype,
                 int64_t count);
    void (*copy_tile)(tile_t to, tile_t from, int64_t rows, int64_t columns, int64_t size);
} kernels_t;

/* The table in use, chosen when the library loads. */
extern const kernels_t *active_kernels;

/* Switches to the named table. No op may be running. */
lmmc_status_t lmmc_private_set_isa(const char *name);

/* Whether LMMC_ISA, if it is set, names a table that this CPU can run. */
lmmc_status_t check_forced_isa(void);

#endif
