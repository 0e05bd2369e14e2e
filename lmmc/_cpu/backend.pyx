"""The CPU's entry in the table of backends, and which runner takes each op."""
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memset

from lmmc._core.backend cimport Backend
from lmmc._core.execution.calls cimport execute_and_copy
from lmmc._core.ops.call cimport WORK_BITS, Call, refuse_endless, start_call
from lmmc._core.ops.facts cimport (
    FAMILY_COPY, FAMILY_ELEMENTWISE, FAMILY_GATHER, FAMILY_PRODUCT, FAMILY_REDUCTION, FAMILY_SCAN,
    FAMILY_SORT, FAMILY_SPARSE, OPS, op_facts_t,
)
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
from lmmc._core.tensor.shape cimport is_contiguous, itemsize, numel, set_header
from lmmc._core.tensor.storage cimport Storage, storage_new
from lmmc._core.types cimport *
from lmmc._cpu.conv.conv cimport run_convolution
from lmmc._cpu.conv.conv_backward cimport run_transposed_convolution, run_weight_convolution
from lmmc._cpu.conv.depthwise_pool cimport run_max_pool
from lmmc._cpu.conv.resample cimport run_resampling
from lmmc._cpu.elementwise.chain_compiler cimport bind_chain
from lmmc._cpu.elementwise.elementwise cimport run_elementwise
from lmmc._cpu.elementwise.fusion cimport run_fused
from lmmc._cpu.index.advanced_index cimport gather_picked, scatter_picked
from lmmc._cpu.index.bounds cimport check_indices
from lmmc._cpu.index.concat cimport run_concat
from lmmc._cpu.index.gather cimport run_gather
from lmmc._cpu.index.masks cimport count_mask
from lmmc._cpu.index.nonzero cimport run_nonzero
from lmmc._cpu.kernels cimport kernels
from lmmc._cpu.loop.user_kernel cimport run_kernel
from lmmc._cpu.matmul.matmul cimport run_product
from lmmc._cpu.nn.attention cimport run_attention
from lmmc._cpu.nn.channel_norm cimport run_channel_norm
from lmmc._cpu.nn.lookup cimport run_embedding, run_nll
from lmmc._cpu.nn.norm cimport run_norm
from lmmc._cpu.quantized.coding cimport look_up_quantized, run_coding
from lmmc._cpu.quantized.matmul cimport multiply_quantized
from lmmc._cpu.reduce.reduction cimport run_extremes, run_reduction
from lmmc._cpu.scan.scan cimport run_scan
from lmmc._cpu.sort.bincount cimport run_bincount
from lmmc._cpu.sort.rank cimport run_ranking
from lmmc._cpu.sort.searchsorted cimport run_search
from lmmc._cpu.sparse.matmul cimport run_sparse
from lmmc._runtime.error cimport fail


cdef lmmc_status_t check_divisor(const char *op, const lmmc_tensor_t *divisor) noexcept nogil:
    """A pass of its own, so that a refused division has written nothing."""
    cdef Call test
    cdef lmmc_tensor_t answer
    cdef char has_no_zero = True
    start_call(&test, LMMC_OP_ALL)
    test.inputs[0], test.attrs.reduction.axes = divisor, (1u << divisor.ndim) - 1
    set_header(&answer, &has_no_zero, NULL, LMMC_BOOL, 0, 0)
    cdef lmmc_status_t status = infer(&test) or run_reduction(&test, &answer)
    if status or has_no_zero:
        return status
    return fail(LMMC_STATUS_DIVISION_BY_ZERO, "%s: integer division by zero", op)


cdef lmmc_status_t run_quantized(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.op in (LMMC_OP_QUANTIZED_LINEAR, LMMC_OP_QUANTIZED_MATMUL):
        return multiply_quantized(call, out)
    if call.op == LMMC_OP_QUANTIZED_EMBEDDING:
        return look_up_quantized(call, out)
    if not is_contiguous(out):
        return execute_and_copy(call, out)
    run_coding(call, out)
    return LMMC_STATUS_OK


cdef lmmc_status_t run_by_op(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """For the families whose ops have runners of their own."""
    if call.op == LMMC_OP_SEARCHSORTED:
        return run_search(call, out)
    if call.op in (LMMC_OP_BINCOUNT, LMMC_OP_WEIGHTED_BINCOUNT):
        return run_bincount(call, out)
    if OPS[<int>call.op].family == FAMILY_SORT:
        return run_ranking(call, out)
    if OPS[<int>call.op].family == FAMILY_SPARSE:
        return run_sparse(call, out)
    if call.op in (LMMC_OP_LAYER_NORM, LMMC_OP_RMS_NORM):
        return run_norm(call, out)
    if call.op in (LMMC_OP_CHANNEL_NORM, LMMC_OP_CHANNEL_NORM_BACKWARD):
        return run_channel_norm(call, out)
    if call.op == LMMC_OP_ATTENTION:
        return run_attention(call, out)
    if call.op == LMMC_OP_EMBEDDING:
        return run_embedding(call, out)
    if call.op in (LMMC_OP_NLL_LOSS, LMMC_OP_NLL_SPREAD):
        return run_nll(call, out)
    if call.op == LMMC_OP_CONV:
        return run_convolution(call, out)
    if call.op == LMMC_OP_CONV_TRANSPOSE:
        return run_transposed_convolution(call, out)
    if call.op == LMMC_OP_CONV_WEIGHT:
        return run_weight_convolution(call, out)
    if call.op in (LMMC_OP_MAX_POOL, LMMC_OP_ARGMAX_POOL):
        return run_max_pool(call, out)
    if call.op in (LMMC_OP_RESAMPLE, LMMC_OP_RESAMPLE_TRANSPOSE):
        return run_resampling(call, out)
    return run_kernel(call, out) if call.op == LMMC_OP_KERNEL else run_quantized(call, out)


cdef extern lmmc_status_t run_on_cpu(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """No runner is given an empty output."""
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if numel(out) == 0:
        if call.result_count == 2:  # a statistic of empty rows has elements
            memset(out[1].data, 0, numel(&out[1]) * itemsize(&out[1]))
        if call.op == LMMC_OP_EMBEDDING:  # its rows may be empty where its index is not
            return check_indices(facts.name, call.inputs[1], call.inputs[0], 0, False)
        return status
    if call.work >> WORK_BITS and numel(call.inputs[0]):
        return refuse_endless(facts.name)
    if facts.family == FAMILY_ELEMENTWISE or facts.family == FAMILY_COPY:
        if facts.divides and kind_of(call.kernel_dtype) == KIND_INTEGER:
            status = check_divisor(facts.name, call.inputs[1])
        if not status:
            run_elementwise(call, out)
        return status
    if facts.family == FAMILY_REDUCTION:
        return run_reduction(call, out) if call.result_count == 1 else run_extremes(call, out)
    if facts.family == FAMILY_PRODUCT:
        return run_product(call, out)
    if facts.family == FAMILY_SCAN:
        return run_scan(call, out)
    return run_gather(call, out) if facts.family == FAMILY_GATHER else run_by_op(call, out)


cdef lmmc_status_t allocate(const char *op, lmmc_device_t _device, int64_t size, bint zeroed,
                            Storage **out) noexcept nogil:
    out[0] = storage_new(op, size, zeroed)
    return LMMC_STATUS_OK if out[0] != NULL else LMMC_STATUS_ALLOCATION_FAILED


cdef extern void describe_cpu(Backend *backend) noexcept nogil:
    backend[0] = Backend(allocate=allocate, run=run_on_cpu, concat=run_concat,
                         count_mask=count_mask, gather=gather_picked, scatter=scatter_picked,
                         nonzero=run_nonzero, bind_chain=bind_chain, release_chain=free,
                         run_chain=run_fused)


cdef extern void lmmc_private_convert(void *to, lmmc_dtype_t to_dtype, const void *source,
                                      lmmc_dtype_t source_dtype, int64_t count) noexcept nogil:
    kernels.cast(to, to_dtype, source, source_dtype, count)
