# The shape of an elementwise op or a copy. It is inline, since small ops would notice a call.
from lmmc._core.ops.call cimport Call, saturating_product, set_shape
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.tensor.shape cimport broadcast_with, has_shape, is_contiguous, shape_text
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


cdef inline lmmc_status_t infer_broadcast(Call *call, const op_facts_t *facts) noexcept nogil:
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
