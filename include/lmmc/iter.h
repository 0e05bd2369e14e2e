/* Walks tensors of any rank and strides together, as one-dimensional runs.
 *
 *     lmmc_iter_t it;
 *     lmmc_iter_init(operands, 1, LMMC_ORDER_MEMORY, &it);
 *     while (lmmc_iter_next(&it))
 *         for (int64_t i = 0; i < it.count; i++)
 *             total += *(float *)(it.data[0] + i * it.strides[0]);
 *
 * It allocates nothing and converts nothing. Dtypes, read-only flags and overlap are the caller's
 * to check. */
#ifndef LMMC_ITER_H
#define LMMC_ITER_H

#include "tensor.h"

LMMC_BEGIN_DECLS

#define LMMC_MAX_OPERANDS 8

typedef enum lmmc_order_t LMMC_OPEN_ENUM {
    LMMC_ORDER_ROW_MAJOR = 0, /* the last index changes fastest */
    LMMC_ORDER_MEMORY = 1     /* whichever order is fastest for the first operand */
} lmmc_order_t;

typedef struct lmmc_iter_t {
    char *data[LMMC_MAX_OPERANDS];      /* where this run starts in each operand */
    int64_t strides[LMMC_MAX_OPERANDS]; /* in bytes, and the same for every run */
    int64_t count;                      /* elements in this run */
    int64_t size;                       /* elements in the broadcast shape */
    int64_t opaque[238];
} lmmc_iter_t;

/* Broadcasts 1 to LMMC_MAX_OPERANDS tensors against each other. Only their memory need outlive
 * the iterator, and the struct may be copied. */
LMMC_API lmmc_status_t lmmc_iter_init(const lmmc_tensor_t *const *operands, int count,
                                      lmmc_order_t order, lmmc_iter_t *out);

/* Moves to the next run, or returns 0 when there is none. */
LMMC_API int lmmc_iter_next(lmmc_iter_t *iter);

/* Starts again, over elements `begin` to `end` - 1 of the walk: one thread's share. */
LMMC_API lmmc_status_t lmmc_iter_range(lmmc_iter_t *iter, int64_t begin, int64_t end);

LMMC_END_DECLS

#endif
