"""The C functions for quantized weights."""
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from lmmc._core.api cimport *
from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._core.ops.attributes cimport quantized_attributes_t
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.shape cimport (
    check_arguments, check_shape, product, set_header, set_row_major_strides,
)
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t describe_use(Call *call, lmmc_op_t op, const lmmc_tensor_t *input,
                                const lmmc_quantized_t *weights) noexcept nogil:
    cdef const char *name = OPS[<int>op].name
    cdef bint encodes = op in (LMMC_OP_CHOOSE_SCALES, LMMC_OP_ENCODE_WEIGHTS)
    cdef int64_t count
    if weights == NULL:
        return refuse_null(name)
    cdef size_t i
    for i in range(sizeof(weights.reserved) // sizeof(weights.reserved[0])):
        if weights.reserved[i]:  # so that a later release can give them a meaning
            return fail(LMMC_STATUS_INVALID_ARGUMENT,
                        "%s: the weights' reserved fields must be zero", name)
    cdef int last = weights.ndim - 1
    cdef bint takes_any_rank = (encodes or op == LMMC_OP_DEQUANTIZE) and not weights.transposed
    if not (0 <= last < LMMC_MAX_RANK if takes_any_rank else last == 1):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: the weights cannot have rank %d", name,
                    weights.ndim)
    if op == LMMC_OP_DEQUANTIZE:
        describe(call, op, &weights.codes, &weights.scales, NULL)
    elif encodes:
        describe(call, op, input, &weights.scales, NULL)
    else:
        describe(call, op, input, &weights.codes, &weights.scales)
    call.attrs.quantized = quantized_attributes_t(weights.format, product(last, weights.dims),
                                                  weights.dims[last], weights.group_size)
    return check_shape(name, LMMC_FLOAT32, lmmc_dims(weights.dims, weights.ndim), &count)


cdef extern lmmc_status_t lmmc_quantize(const lmmc_tensor_t *weights,
                                        lmmc_quantized_format_t format, int64_t group_size,
                                        lmmc_quantized_t *out) noexcept nogil:
    cdef lmmc_quantized_t result
    cdef Call call
    cdef lmmc_status_t status = check_arguments("quantize", weights, out)
    if status:
        return status
    memset(&result, 0, sizeof(result))
    memcpy(result.dims, weights.dims, weights.ndim * sizeof(int64_t))
    result.format, result.ndim, result.group_size = format, weights.ndim, group_size
    status = (describe_use(&call, LMMC_OP_CHOOSE_SCALES, weights, &result)
              or produce(&call, &result.scales)
              or describe_use(&call, LMMC_OP_ENCODE_WEIGHTS, weights, &result)
              or produce(&call, &result.codes))
    if status:
        lmmc_quantized_destroy(&result)
    else:
        out[0] = result
    return status


cdef extern void lmmc_quantized_destroy(lmmc_quantized_t *weights) noexcept nogil:
    if weights != NULL:
        lmmc_tensor_destroy(&weights.codes)
        lmmc_tensor_destroy(&weights.scales)


cdef extern lmmc_status_t lmmc_dequantize(const lmmc_quantized_t *weights,
                                          lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef lmmc_status_t status = (describe_use(&call, LMMC_OP_DEQUANTIZE, NULL, weights)
                                 or produce(&call, out))
    if status:
        return status
    out.ndim = weights.ndim
    memcpy(out.dims, weights.dims, out.ndim * sizeof(int64_t))
    set_row_major_strides(out)
    if weights.transposed:
        out.dims[0], out.dims[1] = out.dims[1], out.dims[0]
        out.strides[0], out.strides[1] = out.strides[1], out.strides[0]
    return status


# A call, and the number that stands in for an absent bias.
ctypedef struct ProductCall:
    Call call
    lmmc_tensor_t no_bias
    double zero


cdef lmmc_status_t describe_product(ProductCall *made, bint is_linear, const lmmc_tensor_t *input,
                                    const lmmc_quantized_t *weights,
                                    const lmmc_tensor_t *bias) noexcept nogil:
    if weights != NULL and weights.transposed:
        is_linear = not is_linear
    cdef lmmc_op_t op = LMMC_OP_QUANTIZED_LINEAR if is_linear else LMMC_OP_QUANTIZED_MATMUL
    cdef lmmc_status_t status = describe_use(&made.call, op, input, weights)
    made.call.inputs[3] = bias
    if bias == NULL:
        made.zero = 0
        set_header(&made.no_bias, &made.zero, NULL, LMMC_FLOAT64, 0, LMMC_READONLY)
        made.call.inputs[3], made.call.numbers = &made.no_bias, 1 << 3
    return status


cdef extern lmmc_status_t lmmc_quantized_linear(
        const lmmc_tensor_t *input, const lmmc_quantized_t *weights, const lmmc_tensor_t *bias,
        lmmc_tensor_t *out) noexcept nogil:
    cdef ProductCall made
    return describe_product(&made, True, input, weights, bias) or produce(&made.call, out)


cdef extern lmmc_status_t lmmc_quantized_linear_into(
        const lmmc_tensor_t *input, const lmmc_quantized_t *weights, const lmmc_tensor_t *bias,
        const lmmc_tensor_t *out) noexcept nogil:
    cdef ProductCall made
    return describe_product(&made, True, input, weights, bias) or store(&made.call, out)


cdef extern lmmc_status_t lmmc_quantized_matmul(
        const lmmc_tensor_t *input, const lmmc_quantized_t *weights,
        lmmc_tensor_t *out) noexcept nogil:
    cdef ProductCall made
    return describe_product(&made, False, input, weights, NULL) or produce(&made.call, out)


cdef extern lmmc_status_t lmmc_quantized_matmul_into(
        const lmmc_tensor_t *input, const lmmc_quantized_t *weights,
        const lmmc_tensor_t *out) noexcept nogil:
    cdef ProductCall made
    return describe_product(&made, False, input, weights, NULL) or store(&made.call, out)


cdef lmmc_status_t describe_embedding(Call *call, const lmmc_tensor_t *indices,
                                      const lmmc_quantized_t *weights) noexcept nogil:
    if weights != NULL and weights.transposed:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "embedding: the weights cannot be transposed")
    return describe_use(call, LMMC_OP_QUANTIZED_EMBEDDING, indices, weights)


cdef extern lmmc_status_t lmmc_quantized_embedding(
        const lmmc_tensor_t *indices, const lmmc_quantized_t *weights,
        lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe_embedding(&call, indices, weights) or produce(&call, out)


cdef extern lmmc_status_t lmmc_quantized_embedding_into(
        const lmmc_tensor_t *indices, const lmmc_quantized_t *weights,
        const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe_embedding(&call, indices, weights) or store(&call, out)
