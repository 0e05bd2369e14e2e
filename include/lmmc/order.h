/* Ranking, searching and counting. */
#ifndef LMMC_ORDER_H
#define LMMC_ORDER_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
