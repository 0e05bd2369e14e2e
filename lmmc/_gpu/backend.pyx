"""The GPUs' entry in the table of backends. Each function takes the GIL, and calls Python."""
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.backend cimport Backend, backend_of
from lmmc._core.ops.call cimport WORK_BITS, Call, is_elementwise, refuse_endless
from lmmc._core.ops.concat cimport Join
from lmmc._core.ops.facts cimport (
    FAMILY_GATHER, FAMILY_NN, FAMILY_QUANTIZED, FAMILY_SPARSE, OPS, op_facts_t,
)
from lmmc._core.ops.fusion cimport Fusion
from lmmc._core.ops.selection cimport Pick, Selection
from lmmc._core.tensor.device cimport DEVICE_META, refuse_to_read
from lmmc._core.tensor.shape cimport numel
from lmmc._core.tensor.storage cimport Storage
from lmmc._gpu.maps cimport Chain, chain_of, run_elementwise
from lmmc._gpu.pool cimport Block, Pool
from lmmc._gpu.storage cimport private_tensor, storage_over
from lmmc._tensor.arguments cimport to_tuple
from lmmc._tensor.dispatch.attributes cimport attributes_of
from lmmc._tensor.dispatch.modes cimport AUTOCAST, set_thread_devices, suspend
from lmmc._tensor.dispatch.watching cimport Watcher, set_thread_tracer, thread_tracer
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.status cimport check, defer
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import Error, invalid
from lmmc._gpu.gpu import gpu_at
from lmmc._gpu.kernels import index
from lmmc._gpu.runners import concatenate, run_by_name
from lmmc._gpu.transfers import transfer


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil


ctypedef int (*Task)(const void *first, const void *second) except -1


cdef object as_ours(failure):
    """A driver's library has exceptions of its own."""
    if isinstance(failure, (Error, MemoryError)) or not isinstance(failure, Exception):
        return failure
    ours = invalid(f"the GPU failed: {type(failure).__name__}: {failure}")
    ours.__cause__ = failure
    return ours


cdef lmmc_status_t attempt(Task task, const void *first, const void *second) noexcept with gil:
    """The ops that a runner calls are no part of a trace, and are not autocast."""
    cdef Watcher tracer = thread_tracer()
    cdef int settings
    try:
        settings = suspend(AUTOCAST)
        if tracer is not None:
            set_thread_tracer(None)
        try:
            task(first, second)
        finally:
            set_thread_devices(settings)
            if tracer is not None:
                set_thread_tracer(tracer)
    except BaseException as failure:
        return defer(as_ours(failure))
    return LMMC_STATUS_OK


cdef lmmc_status_t allocate(const char *_op, lmmc_device_t device, int64_t size, bint zeroed,
                            Storage **out) noexcept with gil:
    cdef Block block
    try:
        block = (<Pool>gpu_at(<int>device).pool).take(size, zeroed)
        out[0] = storage_over(block, device, <char *>block.address, size)
    except BaseException as failure:
        return defer(as_ours(failure))
    return LMMC_STATUS_OK


cdef int do_call(const Call *call, const lmmc_tensor_t *out) except -1:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef const lmmc_tensor_t *first = call.inputs[0]
    cdef int i
    if call.op == LMMC_OP_COPY and first.device != out.device and (first.device or first.ndim):
        transfer(private_tensor(first), private_tensor(out))
    elif is_elementwise(call.op):
        run_elementwise(call, out)
    else:
        inputs = [None if call.numbers >> i & 1 and facts.family != FAMILY_GATHER
                  else private_tensor(call.inputs[i]) for i in range(facts.arity)]
        reads_as_given = facts.family in (FAMILY_GATHER, FAMILY_NN, FAMILY_QUANTIZED, FAMILY_SPARSE)
        run_by_name(facts.name.decode(),
                    dtype_object(call.kernel_dtype if reads_as_given else call.input_dtypes[0]),
                    [private_tensor(&out[i]) for i in range(call.result_count)], inputs,
                    attributes_of(call))
    return 0


cdef lmmc_status_t run(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.device == DEVICE_META:
        return refuse_to_read(OPS[<int>call.op].name, call.device)
    if numel(out) == 0 and call.op != LMMC_OP_EMBEDDING:  # whose index is checked even so
        return LMMC_STATUS_OK
    if call.work >> WORK_BITS and numel(call.inputs[0]):
        return refuse_endless(OPS[<int>call.op].name)
    return attempt(<Task>do_call, call, out)


cdef int do_concat(const Join *join, const lmmc_tensor_t *out) except -1:
    cdef int64_t i
    concatenate([private_tensor(join.inputs[i]) for i in range(join.count)], join.axis, join.stacks,
                private_tensor(out))
    return 0


cdef lmmc_status_t concat(const Join *join, const lmmc_tensor_t *out) noexcept nogil:
    return attempt(<Task>do_concat, join, out)


cdef int do_count_mask(const Selection *_selection, Pick *pick) except -1:
    pick.trues = private_tensor(pick.by).count_nonzero().item()
    return 0


cdef lmmc_status_t count_mask(Selection *selection, Pick *pick) noexcept nogil:
    return attempt(<Task>do_count_mask, selection, pick)


cdef object described(const Selection *selection):
    cdef int i
    picks = [(private_tensor(selection.picks[i].by), selection.picks[i].axis,
              selection.picks[i].trues) for i in range(selection.count)]
    return index.Selection(selection.op.decode(), private_tensor(selection.tensor), picks,
                           to_tuple(selection.dims, selection.ndim), selection.pick_axis,
                           selection.pick_axis + selection.pick_ndim)


cdef int do_gather(const Selection *selection, const lmmc_tensor_t *out) except -1:
    described(selection).read(private_tensor(out))
    return 0


cdef lmmc_status_t gather(const Selection *selection, const lmmc_tensor_t *out) noexcept nogil:
    return attempt(<Task>do_gather, selection, out)


cdef int do_scatter(const Selection *selection, const lmmc_tensor_t *values) except -1:
    described(selection).write(private_tensor(values), selection.accumulates)
    return 0


cdef lmmc_status_t scatter(const Selection *selection, const lmmc_tensor_t *values) noexcept nogil:
    return attempt(<Task>do_scatter, selection, values)


cdef int do_nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) except -1:
    cdef Tensor result = index.nonzero(private_tensor(tensor))
    return check(lmmc_tensor_alias(&result.descriptor, out) or lmmc_tensor_retain(out))


cdef lmmc_status_t nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil:
    return attempt(<Task>do_nonzero, tensor, out)


cdef void *bind_chain(const Fusion *fusion) noexcept with gil:
    chain = chain_of(fusion)
    Py_INCREF(chain)
    return <PyObject *>chain


cdef void release_chain(void *chain) noexcept nogil:
    if Py_IsInitialized():
        with gil:
            Py_DECREF(<object>chain)


cdef int do_chain(const void *chain, const lmmc_tensor_t **operands) except -1:
    return (<Chain>chain).run(operands)


cdef lmmc_status_t run_chain(const void *chain, const lmmc_tensor_t **operands, Call *_call,
                             const lmmc_tensor_t *_out) noexcept nogil:
    """Here a chain has no product before it, and no reduction after it."""
    return attempt(<Task>do_chain, chain, operands)


def install(int number):
    backend_of(<lmmc_device_t>number)[0] = Backend(
        allocate=allocate, run=run, concat=concat, count_mask=count_mask, gather=gather,
        scatter=scatter, nonzero=nonzero, bind_chain=bind_chain, release_chain=release_chain,
        run_chain=run_chain)
