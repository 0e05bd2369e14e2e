/* Ranking, searching and counting, for every dtype but the complex ones.
 *
 * NaN is greater than every number, and -0.0 equals 0.0. Equal elements keep their order. Results
 * are int64 unless stated, and the `_into` forms follow the rules in ops.h. An axis to be ranked
 * has fewer than 2^32 elements. */
#ifndef LMMC_ORDER_H
#define LMMC_ORDER_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

/* The indices that sort `axis`. */
LMMC_API lmmc_status_t lmmc_argsort(const lmmc_tensor_t *x, int64_t axis, int descending,
                                    lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_argsort_into(const lmmc_tensor_t *x, int64_t axis, int descending,
                                         const lmmc_tensor_t *out);

/* The first `k` of those indices, found without sorting the rest. lmmc_gather gives the values. */
LMMC_API lmmc_status_t lmmc_topk(const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
                                 lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_topk_into(const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
                                      const lmmc_tensor_t *out);

/* The index that LMMC_OP_KTHVALUE, MEDIAN, NANMEDIAN or MODE picks on `axis`, which stays at size
 * 1. Only the first reads `k`, which counts from 1. Of several modes, the least is taken. */
LMMC_API lmmc_status_t lmmc_order_statistic(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                            int64_t axis, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_order_statistic_into(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                                 int64_t axis, const lmmc_tensor_t *out);

/* For each value, how many elements of a sorted row are less, or with `right` not greater. The
 * sequence is one row, or has a row for each row of the values. The dtypes are promoted. */
LMMC_API lmmc_status_t lmmc_searchsorted(const lmmc_tensor_t *sequence, const lmmc_tensor_t *values,
                                         int right, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_searchsorted_into(const lmmc_tensor_t *sequence,
                                              const lmmc_tensor_t *values, int right,
                                              const lmmc_tensor_t *out);

/* How often each of 0 to `bins` - 1 occurs in a vector of integers. Others are not counted. With
 * `weights`, which may be null, it sums those instead: in float32 if they are, else in float64. */
LMMC_API lmmc_status_t lmmc_bincount(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                     int64_t bins, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_bincount_into(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                          int64_t bins, const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
