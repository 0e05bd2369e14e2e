/* Gathering and scattering along one axis. */
#ifndef LMMC_GATHER_H
#define LMMC_GATHER_H

#include "op_ids.h"
#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_END_DECLS

#endif
