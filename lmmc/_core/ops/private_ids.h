/* Written by tools/generate. Do not edit. */
#ifndef LMMC_PRIVATE_OP_IDS_H
#define LMMC_PRIVATE_OP_IDS_H

#include <lmmc/op_ids.h>

#define LMMC_OP_COPY ((lmmc_op_t)1)
#define LMMC_OP_DOT ((lmmc_op_t)49)
#define LMMC_OP_MATMUL ((lmmc_op_t)50)
#define LMMC_OP_CONTRACT ((lmmc_op_t)147)
#define LMMC_OP_GATHER ((lmmc_op_t)148)
#define LMMC_OP_ARGSORT ((lmmc_op_t)154)
#define LMMC_OP_TOPK ((lmmc_op_t)155)
#define LMMC_OP_SEARCHSORTED ((lmmc_op_t)160)
#define LMMC_OP_BINCOUNT ((lmmc_op_t)161)
#define LMMC_OP_WEIGHTED_BINCOUNT ((lmmc_op_t)162)
#define LMMC_OP_CONV ((lmmc_op_t)165)
#define LMMC_OP_CONV_TRANSPOSE ((lmmc_op_t)166)
#define LMMC_OP_CONV_WEIGHT ((lmmc_op_t)167)
#define LMMC_OP_MAX_POOL ((lmmc_op_t)168)
#define LMMC_OP_ARGMAX_POOL ((lmmc_op_t)169)
#define LMMC_OP_RESAMPLE ((lmmc_op_t)170)
#define LMMC_OP_RESAMPLE_TRANSPOSE ((lmmc_op_t)171)
#define LMMC_OP_LAYER_NORM ((lmmc_op_t)172)
#define LMMC_OP_RMS_NORM ((lmmc_op_t)173)
#define LMMC_OP_ATTENTION ((lmmc_op_t)174)
#define LMMC_OP_EMBEDDING ((lmmc_op_t)175)
#define LMMC_OP_NLL_LOSS ((lmmc_op_t)176)
#define LMMC_OP_NLL_SPREAD ((lmmc_op_t)177)
#define LMMC_OP_CHOOSE_SCALES ((lmmc_op_t)189)
#define LMMC_OP_ENCODE_WEIGHTS ((lmmc_op_t)190)
#define LMMC_OP_DEQUANTIZE ((lmmc_op_t)191)
#define LMMC_OP_QUANTIZED_LINEAR ((lmmc_op_t)192)
#define LMMC_OP_QUANTIZED_MATMUL ((lmmc_op_t)193)
#define LMMC_OP_QUANTIZED_EMBEDDING ((lmmc_op_t)194)
#define LMMC_OP_KERNEL ((lmmc_op_t)197)
#define LMMC_OP_CHANNEL_NORM ((lmmc_op_t)198)
#define LMMC_OP_CHANNEL_NORM_BACKWARD ((lmmc_op_t)199)
#define LMMC_OP_SPARSE_MATMUL ((lmmc_op_t)200)
#define LMMC_OP_SAMPLED_MATMUL ((lmmc_op_t)201)

#endif
