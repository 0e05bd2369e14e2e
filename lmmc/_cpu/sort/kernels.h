/* The kernels that rank, search and count.
 *
 * They compare keys: int64 values that are in the order of the elements they stand for. So one
 * kernel serves every dtype, in both directions. */
#ifndef LMMC_CPU_SORT_KERNELS_H
#define LMMC_CPU_SORT_KERNELS_H

#include "_core/tensor/dtype_facts.h"

enum { SORT_BUCKETS = 4096 };

/* Fewer than 2^32 keys, and their bounds. */
typedef struct {
    const int64_t *data;
    int64_t count, least, greatest;
} keys_t;

/* `spare` is scratch, with room for as many items as are sorted or selected from. */
typedef struct {
    keys_t (*bound_keys)(const int64_t *keys, int64_t count);
    /* The indices that sort the keys, equal ones in the order in which they lie. */
    void (*argsort)(int64_t *order, const int64_t *keys, int64_t count, int64_t *spare);
    /* The same in steps that threads can share. The first adds up how many of keys `begin` to
     * `end` - 1 belong in each bucket, and the second puts each at its bucket's `next` place. */
    void (*count_buckets)(uint32_t *counts, const keys_t *keys, int64_t begin, int64_t end);
    void (*fill_buckets)(int64_t *order, uint32_t *next, const keys_t *keys, int64_t begin,
                         int64_t end);
    void (*sort_bucket)(int64_t *bucket, int64_t count, const keys_t *keys, int64_t *spare);
    /* The key that sorting would put at `rank`, which becomes its rank among the equal keys. */
    int64_t (*select)(const int64_t *keys, int64_t count, int64_t *rank, int64_t *spare);
} sorter_t;

typedef struct {
    /* From adjacent elements. Each key is XORed with `flip`, so -1 reverses the order. */
    void (*make_keys[DTYPE_COUNT])(int64_t *keys, const void *from, int64_t count, int64_t flip);
    int64_t nan_keys[DTYPE_COUNT]; /* shared by all NaNs, and zero for a dtype that has none */
    const sorter_t *sorter;

    int64_t (*count_equal)(const int64_t *keys, int64_t count, int64_t key);
    /* The index of the occurrence that has `earlier` before it. There must be one. */
    int64_t (*find_equal)(const int64_t *keys, int64_t count, int64_t key, int64_t earlier);
    /* Lists the keys below `bound`, with `first` plus their indices, and gives their number. It
     * may write to all `count` entries. */
    int64_t (*list_below)(int64_t *listed, int64_t *indices, const int64_t *keys, int64_t count,
                          int64_t first, int64_t bound);

    /* One step of many binary searches. Each one whose probe is below its key, or equal to it if
     * `passes_equal`, moves on by `step` places of `stride` bytes. */
    void (*advance_searches)(int64_t *positions, int64_t *offsets, const int64_t *probes,
                             const int64_t *keys, int64_t count, int64_t step, int64_t stride,
                             int passes_equal);
    /* Whole searches, in a row whose `length` keys are at hand. Positions start at zero. */
    void (*search_keys)(int64_t *positions, const int64_t *row, int64_t length,
                        const int64_t *keys, int64_t count, int passes_equal);

    /* Adds 1, or its weight, to the total that each number names. Those not below `bins` go to one
     * more total after them. Totals are int64 if `weights` is null, and otherwise doubles, which
     * their rounding errors follow. */
    void (*bincount)(void *totals, int64_t bins, const int64_t *numbers, const double *weights,
                     int64_t count);
} orderer_t;

#endif
