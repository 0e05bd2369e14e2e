/* The kernels that run along one axis. */
#ifndef LMMC_KERNELS_SCANNER_H
#define LMMC_KERNELS_SCANNER_H

#include "op_facts.h"
#include "tile.h"

typedef struct {
    int unused;
} scanner_t;

#endif
