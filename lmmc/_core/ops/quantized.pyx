"""The shapes of the ops on quantized weights."""
from libc.stdint cimport int64_t

from lmmc._core.ops.attributes cimport quantized_attributes_t
from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, compute_dtype, kind_of, name_of, promote
from lmmc._core.tensor.shape cimport (
    axis_length, has_shape, is_contiguous, numel, product, shape_text,
)
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef enum:
    SIZE_BITS = 59  # below which no count of bytes overflows
    CODING_COST = 4


cdef lmmc_status_t check_layout(const char *op,
                                const quantized_attributes_t *layout) noexcept nogil:
    cdef int64_t rows = layout.rows, columns = layout.columns
    # Without the casts, Cython would compare it as the enum, which has no negative values.
    if not <int>LMMC_QUANTIZED_INT8 <= layout.format <= <int>LMMC_QUANTIZED_FP4:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: %ld is not a quantized format", op,
                    layout.format)
    if layout.group_size < 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: group_size must be at least 1, not %ld", op,
                    layout.group_size)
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


cdef lmmc_status_t infer_quantized_product(const char *op, Call *call,
                                           const Matrix *matrix) noexcept nogil:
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


cdef lmmc_status_t infer_quantized_embedding(Call *call, const Matrix *matrix) noexcept nogil:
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
    cdef lmmc_status_t status = check_layout(op, &call.attrs.quantized)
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
        call.ndim, call.dims[0], call.dims[1] = 2, matrix.rows, matrix.columns
        return status
    if call.op == LMMC_OP_QUANTIZED_EMBEDDING:
        return status or infer_quantized_embedding(call, &matrix)
    return status or infer_quantized_product(op, call, &matrix)
