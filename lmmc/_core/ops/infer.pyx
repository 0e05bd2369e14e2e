"""A call's result shape and dtypes. It reads no tensor's elements, only bare numbers."""
from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport *
from lmmc._core.ops.gather_scatter cimport infer_gather
from lmmc._core.ops.nn cimport infer_layer
from lmmc._cpu.matmul.matmul cimport infer_product
from lmmc._cpu.kernels cimport *
from lmmc._core.ops.sort cimport infer_order
from lmmc._core.ops.quantized cimport infer_quantized
from lmmc._cpu.reduce.reduction cimport infer_reduction
from lmmc._cpu.scan.scan cimport infer_scan
from lmmc._core.tensor.shape cimport *
from lmmc._core.types cimport *
from lmmc._core.ops.conv cimport infer_window


cdef lmmc_dtype_t common_dtype(const Call *call, int first, int count) noexcept nogil:
    cdef lmmc_dtype_t common = LMMC_DTYPE_NONE
    cdef int i
    for i in range(first, count):
        if not call.numbers >> i & 1 and call.inputs[i].dtype != common:
            common = promote(common, call.inputs[i].dtype) if common else call.inputs[i].dtype
    for i in range(first, count):
        if call.numbers >> i & 1:
            common = promote_with_number(common, call.inputs[i].dtype)
    return common


cdef inline bint differ_in_sign_only(lmmc_dtype_t a, lmmc_dtype_t b,
                                     lmmc_dtype_t common) noexcept nogil:
    """Whether two integers were promoted to float64, for want of a wider integer."""
    return common == LMMC_FLOAT64 and kind_of(a) == kind_of(b) == KIND_INTEGER


cdef inline bint needs_whole_integers(const Call *call, int count) noexcept nogil:
    """Whether a tensor may hold integers that float32 cannot, and the op may magnify the loss."""
    cdef int i
    if call.op in (LMMC_OP_MUL, LMMC_OP_DIV, LMMC_OP_LDEXP):
        return False
    for i in range(count):
        if (not call.numbers >> i & 1 and kind_of(call.inputs[i].dtype) == KIND_INTEGER
                and size_of(call.inputs[i].dtype) >= 4):
            return True
    return False


cdef inline bint floats_integers(const op_facts_t *facts) noexcept nogil:
    return facts.rule == RULE_FLOAT or (facts.rule == RULE_REAL and not facts.kinds & KIND_INTEGER)


cdef inline lmmc_dtype_t produced_from(lmmc_dtype_t dtype, int rule) noexcept nogil:
    if rule == RULE_REAL:
        return real_dtype(dtype)
    if rule == RULE_COMPARE or rule == RULE_TEST:
        return LMMC_BOOL
    if rule == RULE_COMPLEX:
        return promote(dtype, LMMC_COMPLEX64)
    if rule == RULE_EXPONENT:
        return LMMC_INT32
    return LMMC_INT64 if rule == RULE_INDEX else dtype


cdef lmmc_status_t infer_parameter(Call *call, int i, lmmc_dtype_t compute) noexcept nogil:
    call.input_dtypes[i] = real_dtype(compute) if kind_of(compute) >= KIND_FLOAT else LMMC_FLOAT64
    if kind_of(call.inputs[i].dtype) == KIND_COMPLEX:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: argument %d must be real, not complex",
                    OPS[<int>call.op].name, i + 1)
    return LMMC_STATUS_OK


cdef inline bint keeps_float_dtype(Call *call, const op_facts_t *facts) noexcept nogil:
    """The commonest case: floats of one dtype, perhaps with real numbers. If so, it is settled."""
    cdef lmmc_dtype_t dtype = call.inputs[call.numbers & 1 and facts.arity > 1].dtype
    cdef int i
    if ((dtype != LMMC_FLOAT32 and dtype != LMMC_FLOAT64) or call.requested
            or call.numbers & 1 and (facts.arity == 1 or call.numbers & 2)
            or facts.rule not in (RULE_SAME, RULE_FLOAT, RULE_WIDEN) or facts.parameters
            or not facts.kinds & KIND_FLOAT):
        return False
    for i in range(facts.arity):
        if call.inputs[i].dtype != dtype and (not call.numbers >> i & 1
                                              or call.inputs[i].dtype == LMMC_COMPLEX128):
            return False
        call.input_dtypes[i] = dtype
    call.kernel_dtype = call.result_dtype = dtype
    return True


cdef lmmc_status_t infer_dtypes(Call *call, const op_facts_t *facts) noexcept nogil:
    return LMMC_STATUS_OK if keeps_float_dtype(call, facts) else promote_dtypes(call, facts)


cdef lmmc_status_t promote_dtypes(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef int i, first = facts.rule == RULE_SELECT, end = facts.arity - facts.parameters
    cdef lmmc_dtype_t common = call.requested or common_dtype(call, first, end)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if facts.rule == RULE_LOGICAL:
        common = LMMC_BOOL
    elif floats_integers(facts) and kind_of(common) < KIND_FLOAT:
        common = LMMC_FLOAT32
    if not kind_of(common) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(common))

    cdef lmmc_dtype_t compute = compute_dtype(common), result = common
    if facts.rule == RULE_SELECT or facts.family == FAMILY_COPY or facts.halves:
        compute = common
    elif facts.rule == RULE_WIDEN and kind_of(common) < KIND_FLOAT:
        compute = LMMC_UINT64 if common == LMMC_UINT64 else LMMC_INT64
        result = call.requested or compute
    elif facts.family in (FAMILY_REDUCTION, FAMILY_SCAN) and common == LMMC_BOOL:
        compute = LMMC_UINT8
    elif (facts.family == FAMILY_ELEMENTWISE and kind_of(compute) >= KIND_FLOAT
          and needs_whole_integers(call, end)):
        compute = promote(compute, LMMC_FLOAT64)
    call.kernel_dtype = produced_from(compute, facts.rule)
    call.result_dtype = produced_from(result, facts.rule)

    for i in range(first, facts.arity):
        call.input_dtypes[i] = compute
        if i >= end:
            status = infer_parameter(call, i, compute)
        elif call.numbers >> i & 1:
            status = check_fits(facts.name, <const Scalar *>call.inputs[i].data,
                                call.inputs[i].dtype, common)
        if status:
            return status
    if facts.rule == RULE_SELECT:
        call.input_dtypes[0] = LMMC_BOOL
        if call.inputs[0].dtype != LMMC_BOOL:
            return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the condition must be bool, not %s",
                        facts.name, name_of(call.inputs[0].dtype))
    elif facts.rule == RULE_COMPARE and differ_in_sign_only(call.inputs[0].dtype,
                                                            call.inputs[1].dtype, common):
        for i in range(2):
            call.input_dtypes[i] = LMMC_INT64 if is_signed(call.inputs[i].dtype) else LMMC_UINT64
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_broadcast(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int i
    set_shape(call, tensor.ndim, tensor.dims)
    call.is_flat = is_contiguous(tensor)
    for i in range(1, facts.arity):
        tensor = call.inputs[i]
        if has_shape(tensor, call.ndim, call.dims):
            call.is_flat = call.is_flat and is_contiguous(tensor)
        elif broadcast_with(&call.ndim, call.dims, tensor.ndim, tensor.dims):
            call.is_flat = False
        else:
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: shapes %s and %s do not broadcast",
                        facts.name, dims_text(call.dims, call.ndim), shape_text(tensor))
    call.work = facts.cost
    for i in range(call.ndim):
        call.work = saturating_product(call.work, call.dims[i])
    return LMMC_STATUS_OK


cdef inline lmmc_status_t infer_by_family(Call *call, const op_facts_t *facts) noexcept nogil:
    if facts.family == FAMILY_ELEMENTWISE or facts.family == FAMILY_COPY:
        return infer_dtypes(call, facts) or infer_broadcast(call, facts)
    if facts.family == FAMILY_REDUCTION:
        return infer_reduction(call, facts)
    if facts.family == FAMILY_PRODUCT:
        return infer_product(call, facts)
    if facts.family == FAMILY_SCAN:
        return infer_scan(call, facts)
    if facts.family == FAMILY_GATHER:
        return infer_gather(call, facts)
    if facts.family == FAMILY_NN:
        return infer_layer(call, facts)
    if facts.family == FAMILY_CONV:
        return infer_window(call, facts)
    if facts.family == FAMILY_QUANTIZED:
        return infer_quantized(call, facts)
    return infer_order(call, facts)


cdef inline lmmc_status_t check_float8(const Call *call, const op_facts_t *facts) noexcept nogil:
    """float8 may be moved, and read as a wider dtype. Nothing is computed or ranked in it."""
    cdef lmmc_dtype_t dtype = (call.input_dtypes[0] if facts.family == FAMILY_SORT
                               else call.result_dtype)
    if not is_float8(dtype) or call.op in (LMMC_OP_COPY, LMMC_OP_WHERE, LMMC_OP_GATHER,
                                           LMMC_OP_SCATTER):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: %s is for storage only; convert with .float()",
                facts.name, name_of(dtype))


cdef lmmc_status_t infer(Call *call) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef int i
    for i in range(facts.arity):
        if not is_valid(call.inputs[i]):
            return refuse_tensor(facts.name, call.inputs[i])
    return infer_by_family(call, facts) or check_float8(call, facts)
