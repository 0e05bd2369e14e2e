"""The walk of a gather or scatter along one axis.

It goes line by line: a line's indices become byte offsets, and a kernel moves a piece to or from
each. A piece is one element, or a whole run of them where the index repeats along the innermost
axis. Only positions that differ on the indexed axis alone can name one place, so a scatter's result
is fixed as long as one thread walks that axis forwards.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport is_signed
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_append, iter_follow_memory, iter_longest_axis,
    iter_merge, iter_step_by,
)
from lmmc._core.tensor.shape cimport axis_length, ceil_div, itemsize, magnitude, numel, product
from lmmc._core.tensor.storage cimport ALIGNMENT, aligned
from lmmc._cpu.index.bounds cimport read_indices
from lmmc._cpu.index.picker cimport picker, pieces_t
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport TILE_BYTES, convert_tile, dense_tile, tile_from
from lmmc._runtime.builtins cimport counter_read, counter_write
from lmmc._runtime.pool cimport MOST_PIECES, PARALLEL_WORK, pool_run, share_out


cdef enum:
    BLOCK = 1024  # pieces in a line, and elements in a staged run
    SHORT_LINE = 16
    NARROWEST_STRIP = 256  # bytes of each row that repay a thread
    ELEMENT_COST = 4

cdef enum:
    EVEN, INDEX, PICKED  # the iterator's operands
    SPREAD  # only orders the axes: how far a step along one moves in all the operands


ctypedef struct Job:
    const Along *along
    Iter iter
    int64_t size, wrap, stride  # of the indexed axis
    bint has_runs  # along axis 0
    bint is_staged  # the values pass through a buffer
    int shared_axis
    int64_t failed


# The offsets of the last line, which serve again if the next has the same indices.
ctypedef struct Line:
    int axis
    char *indices
    int64_t starts[BLOCK]  # before the indices are counted in
    int64_t offsets[BLOCK]


cdef bint locate(const Job *job, Line *line, char *indices, int64_t count) noexcept nogil:
    cdef int64_t buffer[BLOCK]
    line.indices = indices
    cdef const int64_t *values = read_indices(indices, job.iter.strides[line.axis][INDEX],
                                              job.along.index.dtype, count, buffer)
    return picker.add_offsets(line.offsets, line.starts, values, count, job.size, job.wrap,
                              job.stride)


cdef void move_staged(const Job *job, pieces_t pieces, int64_t run) noexcept nogil:
    cdef char buffer[TILE_BYTES + ALIGNMENT]
    cdef const lmmc_tensor_t *picked = job.along.picked
    cdef tile_t values = tile_t(pieces.even, pieces.step, job.iter.strides[0][EVEN])
    cdef tile_t staging = dense_tile(aligned(buffer), run, itemsize(picked))
    cdef int64_t left = pieces.count, most = TILE_BYTES // pieces.bytes if pieces.step else left
    pieces.even, pieces.step = staging.data, pieces.bytes if pieces.step else 0
    while left:
        pieces.count = min(left, most)
        convert_tile(staging, picked.dtype, values, job.along.even.dtype,
                     pieces.count if pieces.step else 1, run)
        job.along.move(&pieces)
        values = tile_from(values, pieces.count, 0)
        pieces.offsets += pieces.count
        left -= pieces.count


cdef bint walk(const Job *job, Iter *grid) noexcept nogil:
    cdef Line line
    cdef Cursor cursor
    cdef pieces_t pieces
    line.axis, line.indices = job.has_runs, NULL
    if grid.dims[line.axis] < SHORT_LINE:
        line.axis = iter_longest_axis(grid, line.axis)
    cdef int64_t _, i, run, located = 0, length = grid.dims[line.axis]
    cdef int64_t width = grid.dims[0] if job.has_runs else 1
    cdef int64_t longest_run = min(width, BLOCK) if job.is_staged else width
    for i in range(min(length, BLOCK)):
        line.starts[i] = i * grid.strides[line.axis][PICKED]
    pieces.step, pieces.offsets = grid.strides[line.axis][EVEN], line.offsets
    iter_step_by(grid, line.axis, BLOCK)
    if job.has_runs:
        iter_step_by(grid, 0, longest_run)

    cursor_seek(&cursor, grid, 0)
    for _ in range(product(grid.ndim, grid.dims)):
        pieces.count = min(BLOCK, length - cursor.index[line.axis] * BLOCK)
        if line.indices != cursor.data[INDEX] or located < pieces.count:
            located = pieces.count
            if not locate(job, &line, cursor.data[INDEX], located):
                return False
        run = min(longest_run, width - cursor.index[0] * longest_run) if job.has_runs else 1
        pieces.even, pieces.base = cursor.data[EVEN], cursor.data[PICKED]
        pieces.bytes = run * itemsize(job.along.picked)
        if job.is_staged:
            move_staged(job, pieces, run)
        else:
            job.along.move(&pieces)
        cursor_advance(&cursor, grid, 0)
    return True


cdef void walk_part(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef Iter part = job.iter
    cdef int i
    part.dims[job.shared_axis] = end - begin
    for i in range(part.operands):
        part.data[i] += begin * part.strides[job.shared_axis][i]
    if not walk(job, &part):
        counter_write(&job.failed, True)


cdef inline int64_t byte_stride(const lmmc_tensor_t *tensor, int axis) noexcept nogil:
    return tensor.strides[axis] * itemsize(tensor) if tensor.ndim else 0


cdef void plan_job(Job *job, const Along *along) noexcept nogil:
    cdef Iter *iter = &job.iter
    cdef int64_t *strides
    cdef int axis
    iter.ndim, iter.operands = 0, SPREAD + 1
    iter.data[EVEN], iter.data[INDEX] = <char *>along.even.data, <char *>along.index.data
    iter.data[PICKED], iter.data[SPREAD] = <char *>along.picked.data, NULL
    for axis in range(along.index.ndim - 1, -1, -1):
        strides = iter_append(iter, along.index.dims[axis])
        strides[EVEN] = byte_stride(along.even, axis)
        strides[INDEX] = byte_stride(along.index, axis)
        strides[PICKED] = byte_stride(along.picked, axis)
        strides[SPREAD] = (magnitude(strides[EVEN]) + magnitude(strides[INDEX])
                           + magnitude(strides[PICKED]))
        if axis == along.axis:
            strides[PICKED] = 0
    iter_follow_memory(iter, SPREAD)  # which is never negative, so no axis is reversed
    iter.operands = SPREAD
    iter_merge(iter)

    job.along, job.failed = along, False
    job.size = axis_length(along.picked, along.axis)
    job.wrap = job.size if along.wraps and is_signed(along.index.dtype) else 0
    job.stride = byte_stride(along.picked, along.axis)
    cdef int64_t size = itemsize(along.picked)
    cdef bint is_adjacent = iter.strides[0][EVEN] == size
    job.has_runs = (iter.strides[0][INDEX] == 0 and iter.strides[0][PICKED] == size
                    and (is_adjacent or not along.gathers))
    job.is_staged = along.even.dtype != along.picked.dtype or (job.has_runs and not is_adjacent)


cdef int axis_to_share(const Job *job) noexcept nogil:
    """The outermost long axis, or else the longest. Negative if threads may divide none."""
    cdef int axis, best = -1
    for axis in range(job.iter.ndim - 1, -1, -1):
        if job.along.gathers or job.iter.strides[axis][PICKED]:
            if job.iter.dims[axis] >= MOST_PIECES:
                return axis
            if best < 0 or job.iter.dims[axis] > job.iter.dims[best]:
                best = axis
    return best


cdef bint move_along(const Along *along) noexcept nogil:
    cdef Job job
    cdef int threads
    plan_job(&job, along)
    cdef int64_t work = saturating_product(numel(along.index), 1 if job.has_runs else ELEMENT_COST)
    job.shared_axis = axis_to_share(&job) if work >= PARALLEL_WORK else -1
    if job.shared_axis < 0:
        job.shared_axis = 0
        walk_part(&job, 0, job.iter.dims[0], 0)
        return not job.failed
    cdef int64_t count = job.iter.dims[job.shared_axis]
    if job.shared_axis == 0 and product(job.iter.ndim, job.iter.dims) > count:
        # Each part is a strip of every row, so the fewer the better.
        threads = min(lmmc_get_num_threads(),
                      max(count * itemsize(along.picked) // NARROWEST_STRIP, 1))
        pool_run(walk_part, &job, count, ceil_div(count, threads), threads)
    else:
        share_out(walk_part, &job, count, work)
    return not counter_read(&job.failed)
