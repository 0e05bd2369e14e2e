#ifndef LMMC_KERNELS_LAYER_H
#define LMMC_KERNELS_LAYER_H

typedef struct {
    int unused;
} layer_kernels_t;

#endif
