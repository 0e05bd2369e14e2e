"""The C functions that compute. Each describes a call, infers it and executes it."""
from libc.math cimport floor
from libc.stdint cimport int64_t

from lmmc._core.execution.calls cimport execute, execute_into
from lmmc._core.ops.call cimport Call, Number, start_call
from lmmc._core.ops.facts cimport FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_SCAN, OPS, RULE_FLOAT
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, Scalar, check_fits, convert, is_dtype, kind_of
from lmmc._core.tensor.shape cimport (
    axes_to_mask, check_arguments, check_not_owning_input, check_writable, move_descriptor,
    set_header,
)
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, refuse_null


cdef extern const char *lmmc_op_name(lmmc_op_t op) noexcept nogil:
    if is_op(op):
        return OPS[<int>op].name
    return "unknown"


cdef lmmc_status_t describe(Call *call, lmmc_op_t op, const lmmc_tensor_t *a,
                            const lmmc_tensor_t *b, const lmmc_tensor_t *c) noexcept nogil:
    start_call(call, op)
    call.inputs[0], call.inputs[1], call.inputs[2] = a, b, c
    return LMMC_STATUS_OK


cdef lmmc_status_t elementwise(Call *call, lmmc_op_t op, int arity, const lmmc_tensor_t *a,
                               const lmmc_tensor_t *b, const lmmc_tensor_t *c) noexcept nogil:
    if not is_op(op) or OPS[<int>op].family != FAMILY_ELEMENTWISE or OPS[<int>op].arity != arity:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "op %d (%s) is not an elementwise op of %d inputs", op, lmmc_op_name(op), arity)
    return describe(call, op, a, b, c)


cdef lmmc_status_t with_number(Call *call, Number *held, lmmc_op_t op, const lmmc_tensor_t *x,
                               double number, int position) noexcept nogil:
    cdef lmmc_status_t status = (elementwise(call, op, 2, x, x, NULL)
                                 or check_arguments(OPS[<int>op].name, x, x))
    if status:
        return status
    cdef lmmc_dtype_t dtype = LMMC_FLOAT64
    if (kind_of(x.dtype) < KIND_FLOAT and OPS[<int>op].rule != RULE_FLOAT
            and number == floor(number) and -2.0 ** 63 <= number < 2.0 ** 64):
        dtype = LMMC_INT64 if number < 2.0 ** 63 else LMMC_UINT64
    convert(&held.value, dtype, &number, LMMC_FLOAT64, 1)
    set_header(&held.descriptor, &held.value, NULL, dtype, 0, LMMC_READONLY)
    call.inputs[position], call.numbers = &held.descriptor, 1u << position
    return LMMC_STATUS_OK


cdef lmmc_status_t listed(Call *call, lmmc_op_t op, const lmmc_tensor_t *const *inputs,
                          int count) noexcept nogil:
    cdef int i
    cdef lmmc_status_t status = elementwise(call, op, count, NULL, NULL, NULL)
    if status:
        return status
    if inputs == NULL:
        return refuse_null(OPS[<int>op].name)
    for i in range(count):
        call.inputs[i] = inputs[i]
    return LMMC_STATUS_OK


cdef lmmc_status_t scan(Call *call, lmmc_op_t op, const lmmc_tensor_t *x,
                        int64_t axis) noexcept nogil:
    if not is_op(op) or OPS[<int>op].family != FAMILY_SCAN:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "op %d (%s) is not a scan", op, lmmc_op_name(op))
    describe(call, op, x, NULL, NULL)
    call.attrs.scan.axis = axis
    return LMMC_STATUS_OK


cdef lmmc_status_t reduction(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes,
                             bint keepdim) noexcept nogil:
    if not is_op(op) or OPS[<int>op].family != FAMILY_REDUCTION:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "op %d (%s) is not a reduction",
                    op, lmmc_op_name(op))
    describe(call, op, x, NULL, NULL)
    call.attrs.reduction.keepdim = keepdim != 0
    call.attrs.reduction.correction, call.attrs.reduction.order = 1, 2  # the usual ones
    return (check_arguments(OPS[<int>op].name, x, x)
            or axes_to_mask(OPS[<int>op].name, axes, x.ndim, &call.attrs.reduction.axes))


cdef lmmc_status_t produce(Call *call, lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = OPS[<int>call.op].name
    cdef lmmc_tensor_t result
    cdef int i
    cdef lmmc_status_t status = LMMC_STATUS_OK if out != NULL else refuse_null(op)
    for i in range(OPS[<int>call.op].arity):
        status = status or check_not_owning_input(op, call.inputs[i], out)
    status = status or infer(call) or execute(call, &result)
    if not status:
        move_descriptor(out, &result)
    return status


cdef lmmc_status_t store(Call *call, const lmmc_tensor_t *out) noexcept nogil:
    return infer(call) or execute_into(call, out)


cdef extern lmmc_status_t lmmc_unary(lmmc_op_t op, const lmmc_tensor_t *x,
                                     lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 1, x, NULL, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_unary_into(lmmc_op_t op, const lmmc_tensor_t *x,
                                          const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 1, x, NULL, NULL) or store(&call, out)


cdef extern lmmc_status_t lmmc_binary(lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                      lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 2, a, b, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_binary_into(lmmc_op_t op, const lmmc_tensor_t *a,
                                           const lmmc_tensor_t *b,
                                           const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 2, a, b, NULL) or store(&call, out)


cdef extern lmmc_status_t lmmc_binary_number(lmmc_op_t op, const lmmc_tensor_t *x, double number,
                                             lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Number held
    return with_number(&call, &held, op, x, number, 1) or produce(&call, out)


cdef extern lmmc_status_t lmmc_binary_number_into(lmmc_op_t op, const lmmc_tensor_t *x,
                                                  double number,
                                                  const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Number held
    return with_number(&call, &held, op, x, number, 1) or store(&call, out)


cdef extern lmmc_status_t lmmc_number_binary(lmmc_op_t op, double number, const lmmc_tensor_t *x,
                                             lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Number held
    return with_number(&call, &held, op, x, number, 0) or produce(&call, out)


cdef extern lmmc_status_t lmmc_number_binary_into(lmmc_op_t op, double number,
                                                  const lmmc_tensor_t *x,
                                                  const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Number held
    return with_number(&call, &held, op, x, number, 0) or store(&call, out)


cdef extern lmmc_status_t lmmc_ternary(lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                       const lmmc_tensor_t *c, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 3, a, b, c) or produce(&call, out)


cdef extern lmmc_status_t lmmc_ternary_into(lmmc_op_t op, const lmmc_tensor_t *a,
                                            const lmmc_tensor_t *b, const lmmc_tensor_t *c,
                                            const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return elementwise(&call, op, 3, a, b, c) or store(&call, out)


cdef extern lmmc_status_t lmmc_elementwise(lmmc_op_t op, const lmmc_tensor_t *const *inputs,
                                           int count, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return listed(&call, op, inputs, count) or produce(&call, out)


cdef extern lmmc_status_t lmmc_elementwise_into(lmmc_op_t op, const lmmc_tensor_t *const *inputs,
                                                int count, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return listed(&call, op, inputs, count) or store(&call, out)


cdef extern lmmc_status_t lmmc_scan(lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
                                    lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return scan(&call, op, x, axis) or produce(&call, out)


cdef extern lmmc_status_t lmmc_scan_into(lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
                                         const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return scan(&call, op, x, axis) or store(&call, out)


cdef extern lmmc_status_t lmmc_reduce(lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes,
                                      int keepdim, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return reduction(&call, op, x, axes, keepdim) or produce(&call, out)


cdef extern lmmc_status_t lmmc_reduce_into(lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes,
                                           int keepdim, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return reduction(&call, op, x, axes, keepdim) or store(&call, out)


cdef extern lmmc_status_t lmmc_matmul(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                      lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_MATMUL, a, b, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_matmul_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                           const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_MATMUL, a, b, NULL) or store(&call, out)


cdef extern lmmc_status_t lmmc_dot(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                   lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_DOT, a, b, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_dot_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                        const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_DOT, a, b, NULL) or store(&call, out)


cdef extern lmmc_status_t lmmc_tensor_clone(const lmmc_tensor_t *tensor,
                                            lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_COPY, tensor, NULL, NULL) or produce(&call, out)


cdef extern lmmc_status_t lmmc_tensor_cast(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                                           lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    if not is_dtype(dtype):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "cast: %d is not a dtype", dtype)
    describe(&call, LMMC_OP_COPY, tensor, NULL, NULL)
    call.requested = dtype
    return produce(&call, out)


cdef extern lmmc_status_t lmmc_tensor_copy(const lmmc_tensor_t *source,
                                           const lmmc_tensor_t *target) noexcept nogil:
    cdef Call call
    return describe(&call, LMMC_OP_COPY, source, NULL, NULL) or store(&call, target)


cdef extern lmmc_status_t lmmc_tensor_fill(const lmmc_tensor_t *tensor,
                                           double value) noexcept nogil:
    cdef lmmc_tensor_t number
    set_header(&number, &value, NULL, LMMC_FLOAT64, 0, 0)
    return (check_arguments("fill", tensor, tensor) or check_writable("fill", tensor)
            or check_fits("fill", <const Scalar *>&value, LMMC_FLOAT64, tensor.dtype)
            or lmmc_tensor_copy(&number, tensor))
