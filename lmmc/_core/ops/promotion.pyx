"""The dtypes in which a call reads, computes and gives its result."""
from lmmc._core.ops.facts cimport (
    FAMILY_COPY, FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_SCAN, OPS, RULE_COMPARE, RULE_COMPLEX,
    RULE_EXPONENT, RULE_FLOAT, RULE_INDEX, RULE_LOGICAL, RULE_REAL, RULE_SAME, RULE_SELECT,
    RULE_TEST, RULE_WIDEN,
)
from lmmc._core.tensor.dtypes cimport (
    KIND_COMPLEX, KIND_FLOAT, KIND_INTEGER, Scalar, check_fits, compute_dtype, is_signed, kind_of,
    name_of, promote, promote_with_number, real_dtype, size_of,
)
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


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
