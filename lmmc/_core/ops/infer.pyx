"""A call's result shape and dtypes. It reads no tensor's elements, only bare numbers."""
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.conv cimport infer_conv
from lmmc._core.ops.elementwise cimport infer_broadcast
from lmmc._core.ops.facts cimport (
    FAMILY_CONV, FAMILY_COPY, FAMILY_ELEMENTWISE, FAMILY_GATHER, FAMILY_KERNEL, FAMILY_NN,
    FAMILY_PRODUCT, FAMILY_QUANTIZED, FAMILY_REDUCTION, FAMILY_SCAN, FAMILY_SORT, FAMILY_SPARSE,
    OPS, op_facts_t,
)
from lmmc._core.ops.gather_scatter cimport infer_gather
from lmmc._core.ops.kernel cimport infer_kernel
from lmmc._core.ops.matmul cimport infer_product
from lmmc._core.ops.nn cimport channel_table_shape, infer_nn, is_channel_norm
from lmmc._core.ops.promotion cimport infer_dtypes
from lmmc._core.ops.quantized cimport infer_quantized
from lmmc._core.ops.reduce cimport infer_reduction, infer_scan
from lmmc._core.ops.sort cimport infer_sort
from lmmc._core.ops.sparse cimport infer_sparse
from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.dtypes cimport is_float8, name_of
from lmmc._core.tensor.shape cimport is_valid, refuse_tensor
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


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
        return infer_nn(call, facts)
    if facts.family == FAMILY_CONV:
        return infer_conv(call, facts)
    if facts.family == FAMILY_QUANTIZED:
        return infer_quantized(call, facts)
    if facts.family == FAMILY_KERNEL:
        return infer_kernel(call, facts)
    if facts.family == FAMILY_SPARSE:
        return infer_sparse(call, facts)
    return infer_sort(call, facts)


cdef inline lmmc_status_t check_float8(const Call *call, const op_facts_t *facts) noexcept nogil:
    """float8 may be moved, and read as a wider dtype. Nothing is computed or ranked in it."""
    cdef lmmc_dtype_t dtype = (call.input_dtypes[0] if facts.family == FAMILY_SORT
                               else call.result_dtype)
    if not is_float8(dtype) or call.op in (LMMC_OP_COPY, LMMC_OP_WHERE, LMMC_OP_GATHER,
                                           LMMC_OP_SCATTER):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: %s is for storage only; convert with .float()",
                facts.name, name_of(dtype))


cdef lmmc_status_t infer_device(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef int i
    for i in range(facts.arity):
        call.device = call.device or call.inputs[i].device
    for i in range(facts.arity):
        if not goes_to(call.inputs[i], call.device):
            return refuse_devices(facts.name, call.device, call.inputs[i].device)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer(Call *call) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef int i, elsewhere = 0
    for i in range(facts.arity):
        if not is_valid(call.inputs[i]):
            return refuse_tensor(facts.name, call.inputs[i])
        elsewhere |= call.inputs[i].device
    call.device = LMMC_DEVICE_CPU
    return ((infer_device(call, facts) if elsewhere else LMMC_STATUS_OK)
            or infer_by_family(call, facts) or check_float8(call, facts))


cdef lmmc_dtype_t shape_of_extra(const Call *call, int64_t *dims) noexcept nogil:
    cdef int axis, dropped = 0
    if is_channel_norm(call.op):
        channel_table_shape(call, call.op == LMMC_OP_CHANNEL_NORM, dims)
        return LMMC_FLOAT64
    if call.op == LMMC_OP_ATTENTION:
        dropped = 1
    elif OPS[<int>call.op].family == FAMILY_NN:
        dropped = call.attrs.nn.normalized_axes
    for axis in range(call.ndim):
        dims[axis] = call.dims[axis] if axis < call.ndim - dropped else 1
    return call.kernel_dtype if dropped else call.inputs[0].dtype
