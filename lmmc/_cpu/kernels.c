/* Gathers one instruction set's kernels. */
#include "_cpu/fft/fft_table.h"
#include "_cpu/linalg/kernels.h"
#include "_cpu/simd/naming.h"
#include "kernels.h"

#define ELEMENTWISE(op, dtype, name) LOOP(name);
#define MIXED_SIGN(op, signed_first, name) LOOP(name);
#define REDUCER(op, dtype, name) extern const reducer_t KERNEL(name);
#include "op_kernels.h"
#undef ELEMENTWISE
#undef MIXED_SIGN
#undef REDUCER

extern const multiplier_t KERNEL(multiplier_f32), KERNEL(multiplier_f64), KERNEL(multiplier_u32),
    KERNEL(multiplier_u64);
extern const factorer_t KERNEL(factorer_f32), KERNEL(factorer_f64), KERNEL(factorer_c64),
    KERNEL(factorer_c128);
extern const fft_table_t KERNEL(fft_table_f32), KERNEL(fft_table_f64);
extern const picker_t KERNEL(picker);
extern const scanner_t KERNEL(scanner);
extern const gatherer_t KERNEL(gatherer);
extern const orderer_t KERNEL(orderer);
extern const layer_kernels_t KERNEL(layer_kernels);
extern const window_kernels_t KERNEL(window_kernels);
extern const quantized_kernels_t KERNEL(quantized_kernels);
extern const sparse_kernels_t KERNEL(sparse_kernels_f32), KERNEL(sparse_kernels_f64),
    KERNEL(sparse_kernels_i64), KERNEL(sparse_kernels_c64), KERNEL(sparse_kernels_c128);
loop_t KERNEL(variant_loop)(lmmc_op_t, lmmc_dtype_t, int);
void KERNEL(multiply_few_rows)(const few_rows_t *);
loop_t KERNEL(half_loop)(lmmc_op_t, lmmc_dtype_t, int);
void KERNEL(formula_f32)(void *, const term_t *, int, char *const *, int64_t);
void KERNEL(formula_f64)(void *, const term_t *, int, char *const *, int64_t);
void KERNEL(cast)(void *, lmmc_dtype_t, const void *, lmmc_dtype_t, int64_t);
void KERNEL(copy_tile)(tile_t, tile_t, int64_t, int64_t, int64_t);

const kernels_t KERNEL(kernels) = {
    .picker = &KERNEL(picker),
    .scanner = &KERNEL(scanner),
    .gatherer = &KERNEL(gatherer),
    .orderer = &KERNEL(orderer),
    .layer = &KERNEL(layer_kernels),
    .window = &KERNEL(window_kernels),
    .quantized = &KERNEL(quantized_kernels),
    .variant_loop = KERNEL(variant_loop),
    .multiply_few_rows = KERNEL(multiply_few_rows),
    .half_loop = KERNEL(half_loop),
    .cast = KERNEL(cast),
    .copy_tile = KERNEL(copy_tile),
    .formulas[LMMC_FLOAT32] = KERNEL(formula_f32),
    .formulas[LMMC_FLOAT64] = KERNEL(formula_f64),
    .multipliers[LMMC_FLOAT32] = &KERNEL(multiplier_f32),
    .multipliers[LMMC_FLOAT64] = &KERNEL(multiplier_f64),
    .multipliers[LMMC_UINT32] = &KERNEL(multiplier_u32),
    .multipliers[LMMC_UINT64] = &KERNEL(multiplier_u64),
    .factorers[LMMC_FLOAT32] = &KERNEL(factorer_f32),
    .factorers[LMMC_FLOAT64] = &KERNEL(factorer_f64),
    .factorers[LMMC_COMPLEX64] = &KERNEL(factorer_c64),
    .factorers[LMMC_COMPLEX128] = &KERNEL(factorer_c128),
    .sparse[LMMC_FLOAT32] = &KERNEL(sparse_kernels_f32),
    .sparse[LMMC_FLOAT64] = &KERNEL(sparse_kernels_f64),
    .sparse[LMMC_INT64] = &KERNEL(sparse_kernels_i64),
    .sparse[LMMC_COMPLEX64] = &KERNEL(sparse_kernels_c64),
    .sparse[LMMC_COMPLEX128] = &KERNEL(sparse_kernels_c128),
    .fft_tables[LMMC_FLOAT32] = &KERNEL(fft_table_f32),
    .fft_tables[LMMC_FLOAT64] = &KERNEL(fft_table_f64),
#define ELEMENTWISE(op, dtype, name) .loops[op][dtype] = KERNEL(name),
#define MIXED_SIGN(op, signed_first, name) .mixed_sign_loops[op][signed_first] = KERNEL(name),
#define REDUCER(op, dtype, name) .reducers[op][dtype] = &KERNEL(name),
#include "op_kernels.h"
};
