"""Moves elements between the places that an index picks and an evenly strided tensor.

The places are worked out a block at a time, as byte offsets, and each block is used for every
position on the axes that are not picked.
"""
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.dtypes cimport is_signed, same_bits, size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_append, iter_merge,
)
from lmmc._core.tensor.shape cimport ceil_div, itemsize, numel, product
from lmmc._core.tensor.storage cimport ALIGNMENT, aligned
from lmmc._cpu.index.bounds cimport read_indices
from lmmc._cpu.index.masks cimport axes_of, list_masked, walk_mask
from lmmc._cpu.index.picker cimport gatherer, mover_t, picker, pieces_t
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport SHORT_RUN, TILE_BYTES, convert_tile, dense_tile, tile_from
from lmmc._runtime.builtins cimport counter_read, counter_write
from lmmc._runtime.pool cimport PARALLEL_WORK, pool_run, share_out


cdef enum:
    BLOCK = 1024  # offsets
    FEW_PLACES = 16
    LONG_RUN = 256  # elements; enough for a thread to take as its part of each run
    PICK_COST = 2

cdef enum:
    EVEN, PICKED  # the operands of the iterator over the other axes


ctypedef struct Job:
    const Selection *selection
    const Index *indices
    bint gathers
    mover_t move
    lmmc_dtype_t dtypes[2]
    lmmc_tensor_t places  # the even tensor's picks' axes
    int64_t run  # elements that move together from each place
    int64_t run_strides[2]
    Iter others  # the remaining axes
    int64_t other_count
    int64_t units  # places, or a lone mask's chunks
    int64_t failed


cdef void move_pieces(const Job *job, pieces_t pieces, int64_t even_stride) noexcept nogil:
    """The two sides have one dtype."""
    cdef int64_t _, calls = job.run
    pieces.bytes = size_of(job.dtypes[PICKED])
    if even_stride == job.run_strides[PICKED] == pieces.bytes:
        pieces.bytes, calls = job.run * pieces.bytes, 1
    for _ in range(calls):
        job.move(&pieces)
        pieces.even += even_stride
        pieces.base += job.run_strides[PICKED]


cdef void scatter_converted(const Job *job, pieces_t pieces) noexcept nogil:
    cdef char buffer[TILE_BYTES + ALIGNMENT]
    cdef int64_t size = size_of(job.dtypes[PICKED]), left = pieces.count
    cdef tile_t values = tile_t(pieces.even, pieces.step, job.run_strides[EVEN])
    cdef tile_t staging = dense_tile(aligned(buffer), job.run, size)
    pieces.even, pieces.step = staging.data, staging.row_stride
    while left:
        pieces.count = min(left, TILE_BYTES // staging.row_stride)
        convert_tile(staging, job.dtypes[PICKED], values, job.dtypes[EVEN], pieces.count, job.run)
        move_pieces(job, pieces, size)
        values = tile_from(values, pieces.count, 0)
        pieces.offsets += pieces.count
        left -= pieces.count


cdef void move_runs(const Job *job, pieces_t pieces) noexcept nogil:
    cdef bint converts = not same_bits(job.dtypes[EVEN], job.dtypes[PICKED])
    cdef int to = EVEN if job.gathers else PICKED, source = PICKED if job.gathers else EVEN
    cdef tile_t sides[2]
    cdef int64_t i
    if job.run >= SHORT_RUN and not job.selection.accumulates and (converts or not (
            job.run_strides[EVEN] == job.run_strides[PICKED] == size_of(job.dtypes[EVEN]))):
        for i in range(pieces.count):
            sides[EVEN] = tile_t(pieces.even + i * pieces.step, 0, job.run_strides[EVEN])
            sides[PICKED] = tile_t(pieces.base + pieces.offsets[i], 0, job.run_strides[PICKED])
            convert_tile(sides[to], job.dtypes[to], sides[source], job.dtypes[source], 1, job.run)
    elif converts:
        scatter_converted(job, pieces)
    else:
        move_pieces(job, pieces, job.run_strides[EVEN])


# What one thread is working on.
ctypedef struct Share:
    int64_t first_other, last_other
    lmmc_iter_t places
    int64_t offsets[2 * BLOCK]


cdef void move_block(const Job *job, Share *share, int64_t first, int64_t count) noexcept nogil:
    cdef const int64_t *offsets = share.offsets
    cdef lmmc_iter_t *places = &share.places
    cdef Cursor cursor
    cdef char *even
    cdef int64_t _
    lmmc_iter_range(places, first, first + count)
    while lmmc_iter_next(places):
        cursor_seek(&cursor, &job.others, share.first_other)
        for _ in range(share.first_other, share.last_other):
            even = cursor.data[EVEN] + (places.data[0] - <char *>job.places.data)
            move_runs(job, pieces_t(even, places.strides[0], cursor.data[PICKED], offsets,
                                    places.count, 0))
            cursor_advance(&cursor, &job.others, 0)
        offsets += places.count


cdef bint add_index(const Index *index, int64_t first, int64_t count,
                    int64_t *offsets) noexcept nogil:
    cdef const lmmc_tensor_t *tensor = &index.values
    cdef int64_t buffer[BLOCK]
    cdef const int64_t *values
    cdef lmmc_iter_t walk
    cdef int64_t i
    lmmc_iter_init(&tensor, 1, LMMC_ORDER_ROW_MAJOR, &walk)
    lmmc_iter_range(&walk, first, first + count)
    while lmmc_iter_next(&walk):
        values = read_indices(walk.data[0], walk.strides[0], tensor.dtype, walk.count, buffer)
        if index.holds_offsets:
            for i in range(walk.count):
                offsets[i] += values[i]
        elif not picker.add_offsets(offsets, offsets, values, walk.count, index.size,
                                    index.size * is_signed(tensor.dtype), index.stride):
            return False
        offsets += walk.count
    return True


cdef void move_by_indices(Job *job, Share *share, int64_t first, int64_t end) noexcept nogil:
    cdef int64_t count
    cdef int i
    while first < end:
        count = min(BLOCK, end - first)
        memset(share.offsets, 0, count * sizeof(int64_t))
        for i in range(job.selection.count):
            if not add_index(&job.indices[i], first, count, share.offsets):
                counter_write(&job.failed, True)
                return
        move_block(job, share, first, count)
        first += count


cdef void move_by_mask(const Job *job, Share *share, int64_t first_chunk,
                       int64_t end_chunk) noexcept nogil:
    cdef const Selection *selection = job.selection
    cdef int64_t place = selection.chunk_starts[first_chunk]
    cdef int64_t done, count, found = 0, end = selection.chunk_starts[end_chunk]
    cdef lmmc_iter_t walk
    walk_mask(selection, &selection.picks[0], &walk)
    lmmc_iter_range(&walk, first_chunk * selection.chunk_size,
                    min(end_chunk * selection.chunk_size, walk.size))
    while lmmc_iter_next(&walk):
        done = 0
        while done < walk.count:
            count = min(BLOCK, walk.count - done)
            found += list_masked(selection, &walk, done, count, share.offsets + found)
            found = min(found, end - place)  # a racing writer may have added some since the count
            done += count
            if found >= BLOCK:
                move_block(job, share, place, found)
                place, found = place + found, 0
    move_block(job, share, place, found)


cdef void move_share(Job *job, int64_t first_unit, int64_t last_unit, int64_t first_other,
                     int64_t last_other) noexcept nogil:
    cdef const lmmc_tensor_t *places = &job.places
    cdef Share share
    share.first_other, share.last_other = first_other, last_other
    lmmc_iter_init(&places, 1, LMMC_ORDER_ROW_MAJOR, &share.places)
    if job.selection.is_lone_mask:
        move_by_mask(job, &share, first_unit, last_unit)
    else:
        move_by_indices(job, &share, first_unit, last_unit)


cdef void run_units(void *job, int64_t begin, int64_t end, int _slot) noexcept nogil:
    move_share(<Job *>job, begin, end, 0, (<Job *>job).other_count)


cdef void run_others(void *job, int64_t begin, int64_t end, int _slot) noexcept nogil:
    move_share(<Job *>job, 0, (<Job *>job).units, begin, end)


cdef void run_part_of_runs(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Job job = (<Job *>context)[0]
    cdef int side
    job.run = end - begin
    for side in range(2):
        job.others.data[side] += begin * job.run_strides[side]
    move_share(&job, 0, job.units, 0, job.other_count)
    if job.failed:
        counter_write(&(<Job *>context).failed, True)


cdef void plan_others(Job *job, const lmmc_tensor_t *even) noexcept nogil:
    cdef const Selection *selection = job.selection
    cdef const lmmc_tensor_t *tensor = selection.tensor
    cdef Iter *iter = &job.others
    cdef int64_t *strides
    cdef int axis, even_axis = even.ndim, after_picks = selection.pick_axis + selection.pick_ndim
    iter.ndim, iter.operands = 0, 2
    iter.data[EVEN], iter.data[PICKED] = <char *>even.data, <char *>tensor.data
    for axis in range(tensor.ndim - 1, -1, -1):
        if not selection.picked_axes >> axis & 1:
            even_axis = (selection.pick_axis if even_axis == after_picks else even_axis) - 1
            strides = iter_append(iter, tensor.dims[axis])
            strides[EVEN] = even.strides[even_axis] * itemsize(even)
            strides[PICKED] = tensor.strides[axis] * itemsize(tensor)
    iter_merge(iter)

    # With the picks innermost, single elements keep to the order of memory, unless they are few.
    job.run = 1
    job.run_strides[EVEN] = job.run_strides[PICKED] = 0
    if (product(even.ndim - after_picks, even.dims + after_picks) > 1
            or numel(&job.places) < FEW_PLACES):
        job.run, iter.dims[0] = iter.dims[0], 1
        job.run_strides[EVEN] = iter.strides[0][EVEN]
        job.run_strides[PICKED] = iter.strides[0][PICKED]
    job.other_count = product(iter.ndim, iter.dims)


cdef bint move_picked(const Selection *selection, const Index *indices, const lmmc_tensor_t *even,
                      bint gathers) noexcept nogil:
    cdef Job job
    cdef int threads
    job.selection, job.indices, job.gathers, job.failed = selection, indices, gathers, False
    job.dtypes[EVEN], job.dtypes[PICKED] = even.dtype, selection.tensor.dtype
    job.move = picker.gather if gathers else picker.scatter
    if selection.accumulates:
        job.move = gatherer.add[<int>even.dtype]
    axes_of(even, selection.pick_axis, selection.pick_ndim, &job.places)
    plan_others(&job, even)
    job.units = numel(&job.places)
    if selection.is_lone_mask:
        job.units = ceil_div(numel(selection.picks[0].by), selection.chunk_size)

    cdef int64_t work = min(selection.work, INT64_MAX // PICK_COST) * PICK_COST
    # Integer indices may repeat, so one thread must make all the writes to an element, in order.
    if job.units > job.other_count and (gathers or selection.is_lone_mask):
        share_out(run_units, &job, job.units, work)
    elif job.other_count == 1 and work >= PARALLEL_WORK:
        threads = min(lmmc_get_num_threads(), max(job.run // LONG_RUN, 1))
        pool_run(run_part_of_runs, &job, job.run, ceil_div(job.run, threads), threads)
    else:
        share_out(run_others, &job, job.other_count, work)
    return not counter_read(&job.failed)
