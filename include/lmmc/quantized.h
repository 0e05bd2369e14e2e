/* Quantized weights. */
#ifndef LMMC_QUANTIZED_H
#define LMMC_QUANTIZED_H

#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
