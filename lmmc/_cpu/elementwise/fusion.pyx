"""Runs a chain: on its own, as the epilogue of a product, or as the source of a reduction.

In the last two, another op decides which part is wanted next. It names that by its place in the
chain's dense output.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport execute_into, move_into
from lmmc._core.ops.call cimport WORK_BITS, Epilogue, refuse_endless
from lmmc._core.ops.facts cimport FAMILY_REDUCTION, OPS
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_seek, iter_broadcast, iter_follow_memory, iter_merge,
)
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.overlap cimport coincides, may_overlap
from lmmc._core.tensor.shape cimport itemsize, move_descriptor, numel
from lmmc._core.tensor.storage cimport (
    ALIGNMENT, Storage, aligned, mark_written, storage_new, storage_release,
)
from lmmc._cpu.elementwise.chain cimport Chain, run_chain
from lmmc._cpu.elementwise.elementwise cimport crossing_axis, walk_chain
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport dense_tile, is_dense
from lmmc._cpu.reduce.reduction cimport reduce_from
from lmmc._cpu.reduce.tiles cimport Source
from lmmc._runtime.tasks cimport failure_t, raise_failure


cdef enum:
    STAGING_BYTES = 16384  # for all the inputs' buffers
    LARGEST_BUFFER = 4096


ctypedef union Role:
    Epilogue epilogue
    Source source


ctypedef struct Fused:
    Role role  # first, so that its callback finds the rest
    const Chain *chain
    Iter iter  # over the output in address order
    int64_t buffer_bytes
    int64_t capacity  # the elements that every staging buffer can hold


cdef bint plan_in_parts(Fused *fused, const Chain *chain,
                        const lmmc_tensor_t **operands) noexcept nogil:
    """False if an input lies across the output. Runs of that would waste most of each line."""
    cdef int i
    cdef int64_t share = STAGING_BYTES // max(chain.operands - 1, 1) & -ALIGNMENT
    fused.buffer_bytes = min(LARGEST_BUFFER, share)
    fused.chain, fused.capacity = chain, fused.buffer_bytes
    for i in range(chain.operands):
        fused.capacity = min(fused.capacity, fused.buffer_bytes // chain.sizes[i])
    iter_broadcast(&fused.iter, operands[0].ndim, operands[0].dims, operands, chain.operands)
    iter_follow_memory(&fused.iter, 0)
    iter_merge(&fused.iter)
    return not crossing_axis(&fused.iter)


cdef void compute_part(const Source *source, char *to, const char *place,
                       int64_t count) noexcept nogil:
    cdef const Fused *fused = <const Fused *>source
    cdef const Iter *iter = &fused.iter
    cdef const int64_t *sizes = &fused.chain.sizes[0]
    cdef char buffers[STAGING_BYTES + ALIGNMENT]
    cdef char *runs[LMMC_MAX_OPERANDS]
    cdef Cursor cursor
    cdef tile_t tile
    cdef int64_t rows, columns, first = (place - iter.data[0]) // sizes[0], end = first + count
    cdef int i
    runs[0] = to
    while first < end:
        cursor_seek(&cursor, iter, first)
        rows, columns = 1, min(end - first, iter.dims[0] - cursor.index[0], fused.capacity)
        if columns == iter.dims[0]:
            rows = min(min(end - first, fused.capacity) // columns, iter.dims[1] - cursor.index[1])
        for i in range(1, iter.operands):
            runs[i] = cursor.data[i]
            tile = tile_t(runs[i], iter.strides[1][i], iter.strides[0][i])
            if not is_dense(tile, rows, columns, sizes[i]):
                runs[i] = aligned(buffers) + (i - 1) * fused.buffer_bytes
                kernels.copy_tile(dense_tile(runs[i], columns, sizes[i]), tile, rows, columns,
                                  sizes[i])
        run_chain(fused.chain, runs, rows * columns)
        runs[0] += rows * columns * sizes[0]
        first += rows * columns


cdef void finish_block(const Epilogue *epilogue, char *data, int64_t rows, int64_t row_stride,
                       int64_t count) noexcept nogil:
    cdef const Fused *fused = <const Fused *>epilogue
    cdef int64_t row
    if row_stride == count * fused.chain.sizes[0]:
        rows, count = 1, rows * count
    for row in range(rows):
        compute_part(&fused.role.source, data + row * row_stride, data + row * row_stride, count)


cdef bint can_write_directly(const lmmc_tensor_t **operands, int count) noexcept nogil:
    cdef int i
    for i in range(1, count):
        if may_overlap(operands[i], operands[0]) and not (
                operands[i].dtype == operands[0].dtype and coincides(operands[i], operands[0])):
            return False
    return True


cdef lmmc_status_t execute_chain(const Chain *chain, const lmmc_tensor_t **operands) noexcept nogil:
    cdef const lmmc_tensor_t *out = operands[0]
    cdef lmmc_tensor_t result
    cdef lmmc_status_t status
    if can_write_directly(operands, chain.operands):
        walk_chain(chain, operands)
    else:
        status = allocate("graph", out.dtype, lmmc_tensor_shape(out), False, &result)
        if status:
            return status
        operands[0] = &result
        walk_chain(chain, operands)
        move_into(&result, out)
    mark_written(out)
    return LMMC_STATUS_OK


cdef lmmc_status_t execute_then_chain(Call *call, const lmmc_tensor_t *result, const Chain *chain,
                                      const lmmc_tensor_t **operands) noexcept nogil:
    cdef Fused fused
    fused.role.epilogue = Epilogue(finish_block, False)
    if plan_in_parts(&fused, chain, operands):
        call.epilogue = &fused.role.epilogue
    cdef lmmc_status_t status = execute_into(call, result)
    if not status and not fused.role.epilogue.is_applied:
        walk_chain(chain, operands)
    return status


cdef lmmc_status_t reduce_stored(const Chain *chain, const lmmc_tensor_t **operands, Call *call,
                                 const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t terms, view
    move_descriptor(&terms, operands[0])
    move_descriptor(&view, call.inputs[0])
    cdef Storage *memory = storage_new(OPS[<int>call.op].name, numel(&terms) * itemsize(&terms),
                                       False)
    if memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    terms.data = view.data = memory.begin
    operands[0], call.inputs[0] = &terms, &view
    walk_chain(chain, operands)
    cdef lmmc_status_t status = execute_into(call, out)
    storage_release(memory)
    return status


cdef lmmc_status_t execute_chain_then_reduce(const Chain *chain, const lmmc_tensor_t **operands,
                                             Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Fused fused
    cdef lmmc_status_t status = LMMC_STATUS_NEEDS_COPY
    if call.work >> WORK_BITS and numel(out) and numel(call.inputs[0]):
        return refuse_endless(OPS[<int>call.op].name)
    fused.role.source = Source(compute_part, chain.cost)
    if plan_in_parts(&fused, chain, operands):
        status = reduce_from(call, &fused.role.source, out)
    return reduce_stored(chain, operands, call, out) if status == LMMC_STATUS_NEEDS_COPY else status


cdef lmmc_status_t run_fused(const void *bound, const lmmc_tensor_t **operands, Call *call,
                             const lmmc_tensor_t *out) noexcept nogil:
    cdef Chain chain = (<const Chain *>bound)[0]
    cdef failure_t failure
    cdef lmmc_status_t status
    chain.failure, failure.status = &failure, LMMC_STATUS_OK
    if call == NULL:
        status = execute_chain(&chain, operands)
    elif OPS[<int>call.op].family == FAMILY_REDUCTION:
        status = execute_chain_then_reduce(&chain, operands, call, out)
    else:
        status = execute_then_chain(call, out, &chain, operands)
    return status or raise_failure(&failure)
