/* Running totals and softmax along one axis. */
#ifndef LMMC_SCAN_H
#define LMMC_SCAN_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

/* `op` is a scan, such as LMMC_OP_CUMSUM or LMMC_OP_SOFTMAX. The result has the input's shape. A
 * negative axis counts from the end, and a 0-d tensor answers to 0 and -1. The rules in ops.h hold
 * here too. */
LMMC_API lmmc_status_t lmmc_scan(lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
                                 lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_scan_into(lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
                                      const lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
