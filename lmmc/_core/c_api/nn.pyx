"""The C functions for embeddings, norms and attention."""
from libc.stdint cimport int64_t

from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._core.ops.call cimport Absent, Call, set_optional, start_call
from lmmc._core.types cimport *


cdef Call *norm(Call *call, Absent *absent, lmmc_op_t op, const lmmc_tensor_t *x, int64_t axes,
                const lmmc_tensor_t *weight, const lmmc_tensor_t *bias, double eps) noexcept nogil:
    start_call(call, op)
    call.inputs[0], call.attrs.nn.normalized_axes, call.attrs.nn.eps = x, axes, eps
    set_optional(call, 1, weight, absent)
    if op == LMMC_OP_LAYER_NORM:
        set_optional(call, 2, bias, absent)
    return call


cdef Call *attention(Call *call, Absent *absent, const lmmc_tensor_t *query,
                     const lmmc_tensor_t *key, const lmmc_tensor_t *value,
                     const lmmc_tensor_t *mask, double scale, bint is_causal) noexcept nogil:
    start_call(call, LMMC_OP_ATTENTION)
    call.inputs[0], call.inputs[1], call.inputs[2], call.attrs.nn.scale = query, key, value, scale
    set_optional(call, 3, mask, absent)
    call.attrs.nn.is_causal, call.attrs.nn.groups_heads = is_causal != 0, True
    return call


cdef extern lmmc_status_t lmmc_layer_norm(const lmmc_tensor_t *x, int64_t axes,
                                          const lmmc_tensor_t *weight, const lmmc_tensor_t *bias,
                                          double eps, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return produce(norm(&call, &absent, LMMC_OP_LAYER_NORM, x, axes, weight, bias, eps), out)


cdef extern lmmc_status_t lmmc_layer_norm_into(const lmmc_tensor_t *x, int64_t axes,
                                               const lmmc_tensor_t *weight,
                                               const lmmc_tensor_t *bias, double eps,
                                               const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return store(norm(&call, &absent, LMMC_OP_LAYER_NORM, x, axes, weight, bias, eps), out)


cdef extern lmmc_status_t lmmc_rms_norm(const lmmc_tensor_t *x, int64_t axes,
                                        const lmmc_tensor_t *weight, double eps,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return produce(norm(&call, &absent, LMMC_OP_RMS_NORM, x, axes, weight, NULL, eps), out)


cdef extern lmmc_status_t lmmc_rms_norm_into(const lmmc_tensor_t *x, int64_t axes,
                                             const lmmc_tensor_t *weight, double eps,
                                             const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return store(norm(&call, &absent, LMMC_OP_RMS_NORM, x, axes, weight, NULL, eps), out)


cdef extern lmmc_status_t lmmc_attention(const lmmc_tensor_t *query, const lmmc_tensor_t *key,
                                         const lmmc_tensor_t *value, const lmmc_tensor_t *mask,
                                         double scale, int is_causal,
                                         lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return produce(attention(&call, &absent, query, key, value, mask, scale, is_causal), out)


cdef extern lmmc_status_t lmmc_attention_into(const lmmc_tensor_t *query, const lmmc_tensor_t *key,
                                              const lmmc_tensor_t *value, const lmmc_tensor_t *mask,
                                              double scale, int is_causal,
                                              const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return store(attention(&call, &absent, query, key, value, mask, scale, is_causal), out)


cdef extern lmmc_status_t lmmc_embedding(const lmmc_tensor_t *indices, const lmmc_tensor_t *weight,
                                         lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_EMBEDDING, weight, indices, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_embedding_into(const lmmc_tensor_t *indices,
                                              const lmmc_tensor_t *weight,
                                              const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_EMBEDDING, weight, indices, NULL) or store(&call, out)
