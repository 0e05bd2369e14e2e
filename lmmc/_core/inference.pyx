"""A call's result shape and dtypes. It reads no tensor's elements, only bare numbers."""
from libc.stdint cimport INT64_MAX, int64_t

from lmmc._core.call cimport Call
from lmmc._core.dtypes cimport *
from lmmc._core.native cimport *
from lmmc._core.shape cimport *
from lmmc._core.types cimport *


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


cdef lmmc_status_t infer_dtypes(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef int i, first = facts.rule == RULE_SELECT
    cdef lmmc_dtype_t common = call.requested or common_dtype(call, first, facts.arity)
    cdef lmmc_status_t status
    if facts.rule == RULE_FLOAT and kind_of(common) < KIND_FLOAT:
        common = LMMC_FLOAT32
    if not kind_of(common) & facts.kinds:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(common))

    cdef lmmc_dtype_t compute = compute_dtype(common), result = common
    if facts.rule == RULE_SELECT or facts.family == FAMILY_COPY:
        compute = common
    elif facts.rule == RULE_WIDEN and kind_of(common) < KIND_FLOAT:
        compute = LMMC_UINT64 if common == LMMC_UINT64 else LMMC_INT64
        result = call.requested or compute
    elif facts.family == FAMILY_REDUCTION and common == LMMC_BOOL:
        compute = LMMC_UINT8
    call.kernel_dtype, call.result_dtype = compute, result
    if facts.rule == RULE_REAL:
        call.kernel_dtype, call.result_dtype = real_dtype(compute), real_dtype(result)
    elif facts.rule == RULE_COMPARE:
        call.kernel_dtype = call.result_dtype = LMMC_BOOL
    elif facts.rule == RULE_INDEX:
        call.kernel_dtype = call.result_dtype = LMMC_INT64

    for i in range(first, facts.arity):
        call.input_dtypes[i] = compute
        if call.numbers >> i & 1:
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


cdef inline int64_t saturating_product(int64_t a, int64_t b) noexcept nogil:
    return INT64_MAX if multiply_overflows(a, b, &a) else a


cdef inline void set_shape(Call *call, int ndim, const int64_t *dims) noexcept nogil:
    cdef int axis
    call.ndim = ndim
    for axis in range(ndim):
        call.dims[axis] = dims[axis]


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


cdef lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int axis
    cdef bint reduced
    call.ndim, call.work = 0, 1
    for axis in range(tensor.ndim):
        reduced = call.axes >> axis & 1
        if reduced and facts.nonempty and tensor.dims[axis] == 0:
            return fail(LMMC_STATUS_EMPTY_INPUT, "%s: axis %d of shape %s has no elements",
                        facts.name, axis, shape_text(tensor))
        if call.keepdim or not reduced:
            call.dims[call.ndim] = 1 if reduced else tensor.dims[axis]
            call.ndim += 1
        call.work *= max(tensor.dims[axis], 1)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_product(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[0]
    cdef const lmmc_tensor_t *b = call.inputs[1]
    cdef const char *fault = NULL
    cdef int axis
    set_shape(call, max(a.ndim - 2, 0), a.dims)
    if call.op == LMMC_OP_DOT and (a.ndim != 1 or b.ndim != 1):
        fault = "both must be vectors"
    elif a.ndim == 0 or b.ndim == 0:
        fault = "both need at least one axis"
    elif a.dims[a.ndim - 1] != b.dims[max(b.ndim - 2, 0)]:
        fault = "their inner sizes differ"
    elif not broadcast_with(&call.ndim, call.dims, max(b.ndim - 2, 0), b.dims):
        fault = "their batch axes do not broadcast"
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot multiply shapes %s and %s: %s",
                    facts.name, shape_text(a), shape_text(b), fault)
    if a.ndim > 1:
        call.dims[call.ndim] = a.dims[a.ndim - 2]
        call.ndim += 1
    if b.ndim > 1:
        call.dims[call.ndim] = b.dims[b.ndim - 1]
        call.ndim += 1
    call.work = max(a.dims[a.ndim - 1], 1)
    for axis in range(call.ndim):
        call.work = saturating_product(call.work, call.dims[axis])
    return LMMC_STATUS_OK


cdef lmmc_status_t infer(Call *call) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef int i
    for i in range(facts.arity):
        if not is_valid(call.inputs[i]):
            return refuse_tensor(facts.name, call.inputs[i])
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    if facts.family == FAMILY_REDUCTION:
        return infer_reduction(call, facts)
    if facts.family == FAMILY_PRODUCT:
        return infer_product(call, facts)
    return infer_broadcast(call, facts)
