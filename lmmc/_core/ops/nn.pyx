"""The layers of neural networks: which file serves each, and their C functions."""
from lmmc._core.api cimport *
from lmmc._core.ops.call cimport start_call
from lmmc._core.tensor.dtypes cimport compute_dtype, kind_of, name_of
from lmmc._cpu.nn.kernels cimport *
from lmmc._cpu.kernels cimport fail
from lmmc._core.c_api.ops cimport produce, store


cdef lmmc_status_t infer_layer(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef lmmc_status_t status
    cdef int i
    if not kind_of(call.inputs[0].dtype) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(call.inputs[0].dtype))
    call.result_dtype, call.is_flat = call.inputs[0].dtype, False
    if call.op == LMMC_OP_LAYER_NORM or call.op == LMMC_OP_RMS_NORM:
        status = infer_norm(call)
    elif call.op == LMMC_OP_ATTENTION:
        status = infer_attention(call)
    else:
        status = infer_embedding(call) if call.op == LMMC_OP_EMBEDDING else infer_nll(call)
    call.kernel_dtype = compute_dtype(call.result_dtype)
    for i in range(facts.arity):
        call.input_dtypes[i] = call.inputs[i].dtype
    return status


cdef lmmc_status_t run_layer(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.op == LMMC_OP_LAYER_NORM or call.op == LMMC_OP_RMS_NORM:
        return run_norm(call, out)
    if call.op == LMMC_OP_ATTENTION:
        return run_attention(call, out)
    return run_embedding(call, out) if call.op == LMMC_OP_EMBEDDING else run_nll(call, out)


cdef Call *norm(Call *call, Absent *absent, lmmc_op_t op, const lmmc_tensor_t *x, int64_t axes,
                const lmmc_tensor_t *weight, const lmmc_tensor_t *bias, double eps) noexcept nogil:
    start_call(call, op)
    call.inputs[0], call.count, call.parameter = x, axes, eps
    set_optional(call, 1, weight, absent)
    if op == LMMC_OP_LAYER_NORM:
        set_optional(call, 2, bias, absent)
    return call


cdef Call *attention(Call *call, Absent *absent, const lmmc_tensor_t *query,
                     const lmmc_tensor_t *key, const lmmc_tensor_t *value,
                     const lmmc_tensor_t *mask, double scale, bint is_causal) noexcept nogil:
    start_call(call, LMMC_OP_ATTENTION)
    call.inputs[0], call.inputs[1], call.inputs[2], call.parameter = query, key, value, scale
    set_optional(call, 3, mask, absent)
    set_options(call, is_causal != 0, True, 0)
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
