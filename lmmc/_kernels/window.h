#ifndef LMMC_KERNELS_WINDOW_H
#define LMMC_KERNELS_WINDOW_H

typedef struct {
    int unused;
} window_kernels_t;

#endif
