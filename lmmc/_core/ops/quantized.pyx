"""Ops on quantized weights: what they accept and give, and their C functions."""
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport compute_dtype, kind_of, name_of, promote
from lmmc._core.execution cimport execute_and_copy
from lmmc._cpu.kernels cimport *
from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._cpu.quantized.coding cimport look_up_quantized, run_coding
from lmmc._cpu.quantized.matmul cimport multiply_quantized
from lmmc._core.tensor.shape cimport *
from lmmc._cpu.quantized.strips cimport STRIP_ROWS, WORD_BYTES, Matrix, matrix_of


cdef enum:
    SIZE_BITS = 59  # below which no count of bytes overflows
    CODING_COST = 4


cdef lmmc_status_t check_layout(const char *op, const int64_t *options) noexcept nogil:
    cdef int64_t rows = options[<int>ROWS], columns = options[<int>COLUMNS]
    if not LMMC_QUANTIZED_INT8 <= options[<int>FORMAT] <= LMMC_QUANTIZED_FP4:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %ld is not a quantized format", op,
                    options[<int>FORMAT])
    if options[<int>GROUP_SIZE] < 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: group_size must be at least 1, not %ld", op,
                    options[<int>GROUP_SIZE])
    if rows < 0 or columns < 0 or saturating_product(max(rows, 1), max(columns, 1)) >> SIZE_BITS:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: cannot hold %ld rows of %ld weights", op,
                    rows, columns)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_part(const char *op, const char *name, const lmmc_tensor_t *part,
                              lmmc_dtype_t dtype, int64_t count) noexcept nogil:
    if part.dtype == dtype and has_shape(part, 1, &count) and is_contiguous(part):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "%s: the %s must be %ld contiguous %s, not %s of shape %s",
                op, name, count, name_of(dtype), name_of(part.dtype), shape_text(part))


cdef inline int64_t code_bytes(const Matrix *matrix) noexcept nogil:
    return matrix.rows * matrix.words * WORD_BYTES


cdef lmmc_status_t check_scales(const char *op, const Matrix *matrix,
                                const lmmc_tensor_t *scales) noexcept nogil:
    return check_part(op, "scales", scales, LMMC_UINT16, matrix.rows * matrix.groups)


cdef lmmc_status_t check_real(const char *op, const lmmc_tensor_t *tensor) noexcept nogil:
    if tensor.dtype in (LMMC_FLOAT16, LMMC_BFLOAT16, LMMC_FLOAT32, LMMC_FLOAT64):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s", op, name_of(tensor.dtype))


cdef lmmc_status_t infer_encoding(Call *call, const Matrix *matrix) noexcept nogil:
    cdef const lmmc_tensor_t *weights = call.inputs[0]
    if (weights.ndim == 0 or weights.dims[weights.ndim - 1] != matrix.columns
            or product(weights.ndim - 1, weights.dims) != matrix.rows):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "quantize: shape %s is not %ld rows of %ld",
                    shape_text(weights), matrix.rows, matrix.columns)
    call.ndim = 1
    if call.op == LMMC_OP_CHOOSE_SCALES:
        call.result_dtype, call.dims[0] = LMMC_UINT16, matrix.rows * matrix.groups
        return check_real("quantize", weights)
    call.result_dtype, call.dims[0] = LMMC_UINT8, code_bytes(matrix)
    return check_real("quantize", weights) or check_scales("quantize", matrix, call.inputs[1])


cdef lmmc_status_t infer_product(const char *op, Call *call, const Matrix *matrix) noexcept nogil:
    cdef const lmmc_tensor_t *input = call.inputs[0]
    cdef const lmmc_tensor_t *bias = call.inputs[3]
    cdef int64_t depth = matrix.rows, columns = matrix.columns
    if call.op == LMMC_OP_QUANTIZED_LINEAR:
        depth, columns = columns, depth
    if input.ndim == 0 or input.dims[input.ndim - 1] != depth:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: cannot multiply shape %s by quantized weights that take %ld values to %ld",
                    op, shape_text(input), depth, columns)
    if bias.ndim > 1 or axis_length(bias, 0) not in (1, columns):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: a bias of shape %s does not fit %ld outputs",
                    op, shape_text(bias), columns)
    cdef lmmc_status_t status = check_real(op, input) or check_real(op, bias)
    if status:
        return status
    set_shape(call, input.ndim, input.dims)
    call.dims[call.ndim - 1] = columns
    call.result_dtype = input.dtype if call.numbers >> 3 & 1 else promote(input.dtype, bias.dtype)
    call.kernel_dtype = compute_dtype(call.result_dtype)
    call.work = saturating_product(numel(input), columns)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_embedding(Call *call, const Matrix *matrix) noexcept nogil:
    cdef const lmmc_tensor_t *indices = call.inputs[0]
    if kind_of(indices.dtype) != KIND_INTEGER:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "embedding: indices must be integers, not %s",
                    name_of(indices.dtype))
    if indices.ndim == LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "embedding: the result would exceed rank %d",
                    LMMC_MAX_RANK)
    set_shape(call, indices.ndim, indices.dims)
    call.dims[call.ndim] = matrix.columns
    call.ndim += 1
    call.work = saturating_product(numel(indices), matrix.columns * STRIP_ROWS)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_quantized(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef bint encodes = call.op in (LMMC_OP_CHOOSE_SCALES, LMMC_OP_ENCODE_WEIGHTS)
    cdef const char *op = <const char *>"quantize" if encodes else facts.name
    cdef lmmc_status_t status = check_layout(op, call.options)
    if status:
        return status
    cdef Matrix matrix = matrix_of(call, NULL, NULL)
    cdef int i, first = call.op != LMMC_OP_DEQUANTIZE
    for i in range(facts.arity):
        call.input_dtypes[i] = call.inputs[i].dtype
    call.result_dtype = call.kernel_dtype = LMMC_FLOAT32
    call.is_flat, call.work = False, matrix.rows * matrix.columns * CODING_COST
    if encodes:
        return infer_encoding(call, &matrix)
    status = (check_part(op, "codes", call.inputs[first], LMMC_UINT8, code_bytes(&matrix))
              or check_scales(op, &matrix, call.inputs[first + 1]))
    if call.op == LMMC_OP_DEQUANTIZE:
        set_shape(call, 2, &call.options[<int>ROWS])
        return status
    if call.op == LMMC_OP_QUANTIZED_EMBEDDING:
        return status or infer_embedding(call, &matrix)
    return status or infer_product(op, call, &matrix)


cdef lmmc_status_t run_quantized(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.op in (LMMC_OP_QUANTIZED_LINEAR, LMMC_OP_QUANTIZED_MATMUL):
        return multiply_quantized(call, out)
    if call.op == LMMC_OP_QUANTIZED_EMBEDDING:
        return look_up_quantized(call, out)
    if not is_contiguous(out):
        return execute_and_copy(call, out)
    run_coding(call, out)
    return LMMC_STATUS_OK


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
    set_layout(call, weights.format, product(last, weights.dims), weights.dims[last],
               weights.group_size)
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
