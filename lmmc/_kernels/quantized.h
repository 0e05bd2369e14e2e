#ifndef LMMC_KERNELS_QUANTIZED_H
#define LMMC_KERNELS_QUANTIZED_H

typedef struct {
    int unused;
} quantized_kernels_t;

#endif
