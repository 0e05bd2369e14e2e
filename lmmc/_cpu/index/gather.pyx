"""Runs a gather or a scatter along one axis: checks the index, and chooses the kernel."""
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, kind_of
from lmmc._core.tensor.overlap cimport coincides
from lmmc._core.tensor.shape cimport numel
from lmmc._core.types cimport *
from lmmc._cpu.index.bounds cimport check_indices, refuse_changed_index
from lmmc._cpu.index.gather_scatter cimport Along, move_along
from lmmc._cpu.index.picker cimport gatherer, mover_t, picker
from lmmc._cpu.index.scatter_add cimport accumulate_along


cdef mover_t find_mover(const Call *call) noexcept nogil:
    if call.op == LMMC_OP_SCATTER_ADD:
        return gatherer.add[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MUL:
        return gatherer.mul[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MIN:
        return gatherer.min[<int>call.kernel_dtype]
    if call.op == LMMC_OP_SCATTER_MAX:
        return gatherer.max[<int>call.kernel_dtype]
    return picker.gather if call.op == LMMC_OP_GATHER else picker.scatter


cdef lmmc_status_t check_all_indices(const Call *call) noexcept nogil:
    return check_indices(OPS[<int>call.op].name, call.inputs[1], call.inputs[0],
                         call.attrs.gather.axis, call.attrs.gather.wraps)


cdef bint needs_wider_totals(const Call *call) noexcept nogil:
    if call.op == LMMC_OP_SCATTER_ADD or call.op == LMMC_OP_SCATTER_MUL:
        return kind_of(call.kernel_dtype) >= KIND_FLOAT
    return call.op != LMMC_OP_GATHER and call.kernel_dtype != call.result_dtype


cdef lmmc_status_t move(const Call *call, const lmmc_tensor_t *even, const lmmc_tensor_t *picked,
                        const lmmc_tensor_t *initial) noexcept nogil:
    """`initial` is null, or is first copied to `picked`."""
    cdef const char *name = OPS[<int>call.op].name
    cdef Along along = Along(even, call.inputs[1], picked, call.attrs.gather.axis,
                             call.attrs.gather.wraps, call.op == LMMC_OP_GATHER, find_mover(call))
    cdef lmmc_status_t status
    if numel(along.index) and needs_wider_totals(call):
        status = accumulate_along(name, call.op, &along, initial, False)
        if status != LMMC_STATUS_INDEX_OUT_OF_BOUNDS:
            return status
    else:
        if initial != NULL:
            copy_into(initial, picked)
        if numel(along.index) == 0 or move_along(&along):
            return LMMC_STATUS_OK
    return check_all_indices(call) or refuse_changed_index(name)


cdef lmmc_status_t run_gather(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if numel(call.inputs[1]) and not call.attrs.gather.checks_late:
        status = check_all_indices(call)
    if status or call.op == LMMC_OP_GATHER:
        return status or move(call, out, call.inputs[0], NULL)
    if coincides(call.inputs[0], out):
        return move(call, call.inputs[2], out, NULL)
    return move(call, call.inputs[2], out, call.inputs[0])
