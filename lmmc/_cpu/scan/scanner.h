/* The kernels that run along one axis. A line is the elements that differ only on that axis. */
#ifndef LMMC_CPU_SCAN_SCANNER_H
#define LMMC_CPU_SCAN_SCANNER_H

#include <stdbool.h>

#include "_core/ops/facts.h"
#include "_cpu/loop/tile.h"

/* A stretch of 16-byte elements has at most half as many lines. */
enum { MOST_LINES = 1024, SCAN_STATE_BYTES = 32 * MOST_LINES, MOST_PASSES = 3 };

/* Positions `first` to `first` + `length` - 1 of some lines. Each row of a tile has adjacent
 * elements, and is a line or a position, as the pass says. `out` may be exactly `in`. */
typedef struct {
    tile_t in, out;
    int64_t lines, first, length;
    void *state; /* the kernel's own, kept from stretch to stretch and from pass to pass */
    bool keeps;  /* what a pass leaves in `out` is still there in the next */
} stretch_t;

/* A pass is given each stretch of its lines in order. A line's result does not depend on the
 * others. Only the last pass writes results. */
typedef void (*pass_t)(const stretch_t *stretch);

typedef struct {
    int passes;
    int64_t shortest_row;           /* shorter lines are better transposed */
    pass_t by_rows[MOST_PASSES];    /* a row is a line */
    pass_t by_columns[MOST_PASSES]; /* a row is a position */
} scan_t;

typedef struct {
    const scan_t *scans[OP_COUNT][DTYPE_COUNT];
} scanner_t;

/* Gives a pass its `state`, a struct of these members. */
#define SCAN_STATE(...)                                                                            \
    struct {                                                                                       \
        __VA_ARGS__                                                                                \
    } *state = stretch->state;                                                                     \
    _Static_assert(sizeof *state <= SCAN_STATE_BYTES, "the state must fit its buffer")

#endif
