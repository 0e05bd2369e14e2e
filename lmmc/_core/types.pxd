# Written by tools/generate. Do not edit.
from lmmc._core.public_types cimport *


cdef extern from "_core/ops/private_ids.h" nogil:
    const lmmc_op_t LMMC_OP_COPY
    const lmmc_op_t LMMC_OP_DOT
    const lmmc_op_t LMMC_OP_MATMUL
    const lmmc_op_t LMMC_OP_CONTRACT
    const lmmc_op_t LMMC_OP_GATHER
    const lmmc_op_t LMMC_OP_ARGSORT
    const lmmc_op_t LMMC_OP_TOPK
    const lmmc_op_t LMMC_OP_SEARCHSORTED
    const lmmc_op_t LMMC_OP_BINCOUNT
    const lmmc_op_t LMMC_OP_WEIGHTED_BINCOUNT
    const lmmc_op_t LMMC_OP_CONV
    const lmmc_op_t LMMC_OP_CONV_TRANSPOSE
    const lmmc_op_t LMMC_OP_CONV_WEIGHT
    const lmmc_op_t LMMC_OP_MAX_POOL
    const lmmc_op_t LMMC_OP_ARGMAX_POOL
    const lmmc_op_t LMMC_OP_RESAMPLE
    const lmmc_op_t LMMC_OP_RESAMPLE_TRANSPOSE
    const lmmc_op_t LMMC_OP_LAYER_NORM
    const lmmc_op_t LMMC_OP_RMS_NORM
    const lmmc_op_t LMMC_OP_ATTENTION
    const lmmc_op_t LMMC_OP_EMBEDDING
    const lmmc_op_t LMMC_OP_NLL_LOSS
    const lmmc_op_t LMMC_OP_NLL_SPREAD
    const lmmc_op_t LMMC_OP_CHOOSE_SCALES
    const lmmc_op_t LMMC_OP_ENCODE_WEIGHTS
    const lmmc_op_t LMMC_OP_DEQUANTIZE
    const lmmc_op_t LMMC_OP_QUANTIZED_LINEAR
    const lmmc_op_t LMMC_OP_QUANTIZED_MATMUL
    const lmmc_op_t LMMC_OP_QUANTIZED_EMBEDDING
    const lmmc_op_t LMMC_OP_KERNEL
    const lmmc_op_t LMMC_OP_CHANNEL_NORM
    const lmmc_op_t LMMC_OP_CHANNEL_NORM_BACKWARD
    const lmmc_op_t LMMC_OP_SPARSE_MATMUL
    const lmmc_op_t LMMC_OP_SAMPLED_MATMUL
