/* Concatenation. */
#ifndef LMMC_JOIN_H
#define LMMC_JOIN_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
