/* The kernels that gather and scatter along one axis. */
#ifndef LMMC_KERNELS_GATHERER_H
#define LMMC_KERNELS_GATHERER_H

#include "op_facts.h"
#include "tile.h"

typedef struct {
    int unused;
} gatherer_t;

#endif
