"""The shapes of reductions and scans."""
from libc.math cimport INFINITY

from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.ops.facts cimport RULE_REAL
from lmmc._core.ops.promotion cimport infer_dtypes
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, kind_of, name_of
from lmmc._core.tensor.shape cimport numel, shape_text, wrap_axis
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    cdef int axis
    cdef bint reduced, nonempty = facts.nonempty
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    if facts.rule == RULE_REAL and kind_of(tensor.dtype) < KIND_FLOAT:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s",
                    facts.name, name_of(tensor.dtype))
    if call.attrs.reduction.axes >> max(tensor.ndim, 1):
        return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "%s: an axis is out of range for rank %d",
                    facts.name, tensor.ndim)
    if tests_truth(call.op):
        call.result_dtype = LMMC_INT64 if call.op == LMMC_OP_COUNT_NONZERO else LMMC_BOOL
    elif call.op == LMMC_OP_VECTOR_NORM:
        nonempty = call.attrs.reduction.order < 0 or call.attrs.reduction.order == INFINITY
    call.ndim, call.work = 0, 1
    for axis in range(tensor.ndim):
        reduced = call.attrs.reduction.axes >> axis & 1
        if reduced and nonempty and tensor.dims[axis] == 0:
            return fail(LMMC_STATUS_EMPTY_INPUT, "%s: axis %d of shape %s has no elements",
                        facts.name, axis, shape_text(tensor))
        if call.attrs.reduction.keepdim or not reduced:
            call.dims[call.ndim] = 1 if reduced else tensor.dims[axis]
            call.ndim += 1
        call.work *= max(tensor.dims[axis], 1)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_scan(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = call.inputs[0]
    set_shape(call, tensor.ndim, tensor.dims)
    call.work = saturating_product(numel(tensor), facts.cost)
    return (wrap_axis(facts.name, &call.attrs.scan.axis, tensor.ndim, max(tensor.ndim, 1))
            or infer_dtypes(call, facts))
