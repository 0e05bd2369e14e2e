"""Runs a user's loop on each core of its operands, which are staged where they are not dense."""
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.call cimport MAX_INPUTS
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.kernel cimport Signature, bind_signature, kernel_of, move_axis_last
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_seek, iter_broadcast, iter_follow_memory, iter_merge,
)
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport ceil_div, itemsize, move_descriptor, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.elementwise.chain cimport Chain, Instruction
from lmmc._cpu.elementwise.elementwise cimport walk_chain
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport TILE_BYTES, convert_tile, dense_tile
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run
from lmmc._runtime.tasks cimport failure_t, raise_failure, run_loop


cdef enum:
    OPERANDS = MAX_INPUTS + 1
    FEWEST_STAGED = 32  # cores at a time, so that a transposed one uses whole cache lines


ctypedef struct Operand:
    lmmc_dtype_t dtype
    int64_t length, step  # of a core of at most one axis; the step is in bytes
    int64_t room  # the offset of its buffer in a thread's scratch, or -1 if it needs none


ctypedef struct Job:
    const Call *call
    Signature signature
    Operand operands[OPERANDS]
    Iter iter  # over the axes outside the cores
    int64_t block, scratch_bytes  # how many cores are staged at once, and the room for that
    char *scratch
    failure_t failure


cdef void run_block(Job *job, const Cursor *cursor, int64_t count, char *scratch) noexcept nogil:
    cdef lmmc_dtype_t dtype = job.call.kernel_dtype
    cdef tile_t stored[OPERANDS]
    cdef tile_t tiles[OPERANDS]
    cdef void *cores[OPERANDS]
    cdef const Operand *operand
    cdef int i, result = job.signature.inputs
    cdef int64_t row
    for i in range(result + 1):
        operand = &job.operands[i]
        tiles[i] = stored[i] = tile_t(cursor.data[i], job.iter.strides[0][i], operand.step)
        if operand.room >= 0:
            tiles[i] = dense_tile(scratch + operand.room, operand.length, size_of(dtype))
            tiles[i].row_stride *= stored[i].row_stride != 0
            if i < result:
                convert_tile(tiles[i], dtype, stored[i], operand.dtype,
                             count if stored[i].row_stride else 1, operand.length)
    for row in range(count):
        for i in range(result + 1):
            cores[i] = tiles[i].data + row * tiles[i].row_stride
        run_loop(kernel_of(job.call), dtype, cores, job.signature.sizes, &job.failure)
    operand = &job.operands[result]
    if operand.room >= 0:
        convert_tile(stored[result], operand.dtype, tiles[result], dtype, count, operand.length)


cdef void run_cores(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef Cursor cursor
    cdef int64_t count
    while begin < end:
        cursor_seek(&cursor, &job.iter, begin)
        count = min(end - begin, job.iter.dims[0] - cursor.index[0], job.block)
        run_block(job, &cursor, count, job.scratch + slot * job.scratch_bytes)
        begin += count


cdef bint has_dense_core(const lmmc_tensor_t *view, int rank, lmmc_dtype_t dtype) noexcept nogil:
    cdef int axis
    cdef int64_t stride = 1
    for axis in range(view.ndim - 1, view.ndim - 1 - rank, -1):
        if view.dims[axis] > 1 and view.strides[axis] != stride:
            return False
        stride *= view.dims[axis]
    return view.dtype == dtype or stride == 0


cdef void plan_staging(Job *job, const lmmc_tensor_t *views, int threads) noexcept nogil:
    cdef lmmc_dtype_t dtype = job.call.kernel_dtype
    cdef Operand *operand
    cdef int i, rank
    cdef int64_t longest = 1
    for i in range(job.signature.inputs + 1):
        operand, rank = &job.operands[i], job.signature.ranks[i]
        operand.dtype, operand.room = views[i].dtype, -has_dense_core(&views[i], rank, dtype)
        operand.length = views[i].dims[views[i].ndim - 1] if rank else 1
        operand.step = views[i].strides[views[i].ndim - 1] * itemsize(&views[i]) if rank else 0
        longest = max(longest, operand.length * (operand.room + 1))
    job.block = min(max(TILE_BYTES // size_of(dtype) // longest, FEWEST_STAGED), job.iter.dims[0],
                    ceil_div(product(job.iter.ndim, job.iter.dims), threads))
    job.scratch_bytes = 0
    for i in range(job.signature.inputs + 1):
        operand = &job.operands[i]
        if operand.room == 0:
            operand.room = job.scratch_bytes
            job.scratch_bytes += round_up(job.block * operand.length * size_of(dtype), ALIGNMENT)


cdef lmmc_status_t walk_cores(Job *job, const lmmc_tensor_t *views) noexcept nogil:
    cdef lmmc_tensor_t outsides[OPERANDS]
    cdef const lmmc_tensor_t *operands[OPERANDS]
    cdef int i, result = job.signature.inputs
    for i in range(result + 1):
        move_descriptor(&outsides[i], &views[i])
        outsides[i].ndim -= job.signature.ranks[i]
        operands[i] = &outsides[i]
    iter_broadcast(&job.iter, outsides[result].ndim, outsides[result].dims, operands, result + 1)
    iter_follow_memory(&job.iter, result)
    iter_merge(&job.iter)
    cdef int64_t count = product(job.iter.ndim, job.iter.dims)
    cdef int threads = 1 if job.call.work < PARALLEL_WORK else min(lmmc_get_num_threads(), count)
    plan_staging(job, views, threads)
    cdef Storage *scratch = storage_new(kernel_of(job.call).name, threads * job.scratch_bytes,
                                        False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch, job.failure.status = scratch.begin, LMMC_STATUS_OK
    pool_run(run_cores, job, count, round_up(grain_for(count, job.call.work),
                                             job.block if job.scratch_bytes else 1), threads)
    storage_release(scratch)
    return raise_failure(&job.failure)


cdef lmmc_status_t run_elementwise_kernel(const Call *call,
                                          const lmmc_tensor_t *out) noexcept nogil:
    """As a chain of one link."""
    cdef const lmmc_tensor_t *operands[OPERANDS]
    cdef Instruction instruction
    cdef Chain chain
    cdef failure_t failure
    cdef int i
    memset(&instruction, 0, sizeof(instruction))
    memset(&chain, 0, sizeof(chain))
    instruction.kernel, instruction.to_dtype = kernel_of(call), call.kernel_dtype
    instruction.source_count, operands[0] = call.attrs.kernel.inputs, out
    for i in range(instruction.source_count):
        instruction.sources[i], operands[1 + i] = 1 + i, call.inputs[i]
    chain.instructions, chain.length, chain.operands = &instruction, 1, 1 + instruction.source_count
    chain.dtype, chain.stretch, chain.cost = call.kernel_dtype, INT64_MAX, OPS[<int>call.op].cost
    chain.failure, failure.status = &failure, LMMC_STATUS_OK
    walk_chain(&chain, operands)
    return raise_failure(&failure)


cdef lmmc_status_t run_kernel(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """A core of several axes is not staged. If need be, its whole operand is copied."""
    if call.attrs.kernel.is_elementwise:
        return run_elementwise_kernel(call, out)
    cdef Job job
    cdef lmmc_tensor_t views[OPERANDS]
    cdef lmmc_status_t status = bind_signature(call, &job.signature, views)
    cdef int i, copies = 0, result = job.signature.inputs
    job.call = call
    move_descriptor(&views[result], out)
    if job.signature.ranks[result] == 1:
        move_axis_last(&views[result], call.attrs.kernel.axis)
    for i in range(result + 1):
        if not (status or job.signature.ranks[i] < 2
                or has_dense_core(&views[i], job.signature.ranks[i], call.kernel_dtype)):
            status = allocate(kernel_of(call).name, call.kernel_dtype,
                              lmmc_tensor_shape(out if i == result else call.inputs[i]), False,
                              &views[i])
            copies |= (not status) << i
            if i < result:
                status = status or copy_into(call.inputs[i], &views[i])
    status = status or walk_cores(&job, views)
    if copies >> result:
        status = status or copy_into(&views[result], out)
    for i in range(result + 1):
        if copies >> i & 1:
            lmmc_tensor_destroy(&views[i])
    return status
