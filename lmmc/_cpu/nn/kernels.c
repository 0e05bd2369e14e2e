/* Gathers the kernels of normalisation and attention. */
#include "_cpu/kernels.h"
#include "_cpu/simd/naming.h"

void KERNEL(normalize_f32)(const norm_rows_t *), KERNEL(normalize_f64)(const norm_rows_t *);
void KERNEL(sum_channels)(const channel_block_t *), KERNEL(map_channels)(const channel_block_t *);
extern const attender_t KERNEL(attender_f32), KERNEL(attender_f64);

const layer_kernels_t KERNEL(layer_kernels) = {
    .normalize[LMMC_FLOAT32] = KERNEL(normalize_f32),
    .normalize[LMMC_FLOAT64] = KERNEL(normalize_f64),
    .sum_channels = KERNEL(sum_channels),
    .map_channels = KERNEL(map_channels),
    .attenders[LMMC_FLOAT32] = &KERNEL(attender_f32),
    .attenders[LMMC_FLOAT64] = &KERNEL(attender_f64),
};
