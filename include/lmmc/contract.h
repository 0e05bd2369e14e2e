/* Contraction over any axes. */
#ifndef LMMC_CONTRACT_H
#define LMMC_CONTRACT_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
