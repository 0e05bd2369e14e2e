/* Running totals and softmax along one axis. */
#ifndef LMMC_SCAN_H
#define LMMC_SCAN_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
