/* The kernels that rank, search and count. */
#ifndef LMMC_KERNELS_ORDERER_H
#define LMMC_KERNELS_ORDERER_H

#include "op_facts.h"
#include "tile.h"

typedef struct {
    int unused;
} orderer_t;

#endif
