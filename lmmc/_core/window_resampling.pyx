"""Average pooling, interpolation, and their adjoints.

Each is a banded matrix applied to the rows and another to the columns, a box at a time. Mixing
columns is the slower step, so it is done on whichever side has fewer rows.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.dtypes cimport size_of
from lmmc._core.native cimport OPS, pool_run
from lmmc._core.shape cimport ceil_div
from lmmc._core.storage cimport Storage, storage_new, storage_release
from lmmc._core.tile cimport PARALLEL_WORK, grain_for
from lmmc._core.window_images cimport *
from lmmc._core.window_kernels cimport *
from lmmc._core.window_spans cimport list_spans, spans_bytes


cdef enum:
    BOX_BYTES = 32 << 10
    FEWEST_ROWS = 8
    FEWEST_COLUMNS = 128

cdef enum:
    INPUT, MIDDLE, OUTPUT, BUFFERS


ctypedef struct Job:
    images_t input, output
    lmmc_dtype_t compute
    const span_t *spans[2]
    bint mixes_rows_first, is_signal
    Boxes boxes
    char *scratch  # for each thread, three buffers
    int64_t buffer_bytes


cdef void run_boxes(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const slider_t *slider = &sliders[<int>job.compute]
    cdef char *buffers = job.scratch + slot * BUFFERS * job.buffer_bytes
    cdef const span_t *spans[2]
    cdef const span_t *last
    cdef images_t source, staged, middle, target, part
    cdef Region box, read, between
    cdef int64_t index
    cdef int side
    for index in range(begin, end):
        box = box_at(&job.boxes, index)
        read = box
        for side in range(2):
            spans[side] = job.spans[side] + box.first[ROW_AXIS + side]
            last = spans[side] + box.dims[ROW_AXIS + side] - 1
            read.first[ROW_AXIS + side] = spans[side].first
            read.dims[ROW_AXIS + side] = last.first + last.count - spans[side].first
        source = cropped(&job.input, &read)
        if not is_usable(&source, job.compute):
            staged = dense_images(buffers + INPUT * job.buffer_bytes, job.compute, read.dims)
            if read.dims[ROW_AXIS] and read.dims[COLUMN_AXIS]:
                copy_images(&staged, &source)
            source = staged
        part = cropped(&job.output, &box)
        target = part
        if not is_usable(&part, job.compute):
            target = dense_images(buffers + OUTPUT * job.buffer_bytes, job.compute, box.dims)

        between = box
        side = COLUMN_AXIS if job.mixes_rows_first else ROW_AXIS
        between.dims[side] = read.dims[side]
        middle = dense_images(buffers + MIDDLE * job.buffer_bytes, job.compute, between.dims)
        if not job.mixes_rows_first:
            slider.mix_columns(&middle, &source, spans[1])
            slider.mix_rows(&target, &middle, spans[0])
        elif job.is_signal:
            slider.mix_columns(&target, &source, spans[1])
        else:
            if read.dims[COLUMN_AXIS]:
                slider.mix_rows(&middle, &source, spans[0])
            slider.mix_columns(&target, &middle, spans[1])
        if target.data != part.data:
            copy_images(&part, &target)


cdef int64_t most_read(const span_t *spans, int64_t count, int64_t extent) noexcept nogil:
    """The most inputs that one box reaches along an axis."""
    cdef const span_t *last
    cdef int64_t first = 0, most = 0
    while first < count:
        last = spans + min(first + extent, count) - 1
        most = max(most, last.first + last.count - spans[first].first)
        first += extent
    return most


cdef void plan_boxes(Job *job) noexcept nogil:
    cdef const int64_t *dims = &job.output.dims[0]
    cdef int64_t least[IMAGE_RANK]
    cdef int64_t extents[IMAGE_RANK]
    cdef int64_t shrinkage, budget = BOX_BYTES // size_of(job.compute)
    # Rows that are mixed where they lie take no room.
    cdef bint mixes_in_place = job.mixes_rows_first and is_usable(&job.input, job.compute)
    cdef int axis, first_buffered = COLUMN_AXIS if mixes_in_place else ROW_AXIS
    least[IMAGE_AXIS], least[CHANNEL_AXIS] = 1, fewest_channels(&job.input)
    least[ROW_AXIS], least[COLUMN_AXIS] = FEWEST_ROWS, FEWEST_COLUMNS
    for axis in range(first_buffered, IMAGE_RANK):
        shrinkage = ceil_div(job.input.dims[axis], dims[axis])
        budget, least[axis] = budget // shrinkage, ceil_div(least[axis], shrinkage)
    job.boxes = cut_into_boxes(dims, least, budget)
    extents = job.boxes.extents
    for axis in range(first_buffered, IMAGE_RANK):
        extents[axis] = max(extents[axis],
                            most_read(job.spans[axis - ROW_AXIS], dims[axis], extents[axis]))
    cdef images_t largest = dense_images(NULL, job.compute, extents)
    job.buffer_bytes = images_bytes(&largest)


cdef lmmc_status_t run_resampling(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = OPS[<int>call.op].name
    cdef Job job
    job.input, job.output = images_of(call.inputs[0], call.axis), images_of(out, call.axis)
    cdef const int64_t *inputs = job.input.dims + ROW_AXIS
    cdef const int64_t *outputs = job.output.dims + ROW_AXIS
    if inputs[0] == 0 or inputs[1] == 0:  # the adjoint of an empty result
        return lmmc_tensor_fill(out, 0)
    cdef int64_t rows_bytes = spans_bytes(call, inputs[0], outputs[0])
    cdef Storage *tables = storage_new(op, rows_bytes + spans_bytes(call, inputs[1], outputs[1]),
                                       False)
    if tables == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.spans[0] = list_spans(call, 0, inputs[0], outputs[0], tables.begin)
    job.spans[1] = list_spans(call, 1, inputs[1], outputs[1], tables.begin + rows_bytes)
    job.compute, job.mixes_rows_first = call.kernel_dtype, outputs[0] <= inputs[0]
    job.is_signal = out.ndim == call.axis + 2
    plan_boxes(&job)

    cdef int64_t count = job.boxes.count
    cdef int threads = min(lmmc_get_num_threads(), count) if call.work >= PARALLEL_WORK else 1
    cdef Storage *scratch = storage_new(op, threads * BUFFERS * job.buffer_bytes, False)
    if scratch != NULL:
        job.scratch = scratch.begin
        pool_run(run_boxes, &job, count, grain_for(count, call.work), threads)
        storage_release(scratch)
    storage_release(tables)
    return LMMC_STATUS_ALLOCATION_FAILED if scratch == NULL else LMMC_STATUS_OK
