"""Average pooling, interpolation, and their adjoints.

Each is a banded matrix applied to the rows and another to the columns, a box at a time. Mixing
columns is the slower step, so it is done on whichever side has fewer rows.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.shape cimport ceil_div
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.conv.images cimport (
    Boxes, Region, box_at, copy_images, cropped, cut_into_boxes, dense_images, fewest_channels,
    images_bytes, images_of, is_usable,
)
from lmmc._cpu.conv.kernels cimport (
    CHANNEL_AXIS, COLUMN_AXIS, IMAGE_AXIS, IMAGE_RANK, ROW_AXIS, images_t, slider_t, sliders,
    span_t,
)
from lmmc._cpu.conv.resample_spans cimport list_spans, spans_bytes
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    BOX_BYTES = 32 << 10
    FEWEST_ROWS = 8
    FEWEST_COLUMNS = 128
    SHORTEST_PIXEL = 16  # in channels, to repay mixing them a vector at a time
    PIXEL_CHANNELS = 64  # in a box of those

cdef enum:
    INPUT, MIDDLE, OUTPUT, BUFFERS


ctypedef struct Job:
    images_t input, output
    lmmc_dtype_t compute
    const span_t *spans[2]
    bint mixes_rows_first, mixes_pixels, is_signal
    Boxes boxes
    char *scratch  # for each thread, three buffers
    int64_t buffer_bytes


cdef void mix_planes(const Job *job, images_t part, images_t source, const span_t **spans,
                     char *buffers) noexcept nogil:
    cdef const slider_t *slider = &sliders[<int>job.compute]
    cdef images_t staged, middle, between = part, target = part
    cdef int unmixed = COLUMN_AXIS if job.mixes_rows_first else ROW_AXIS
    if not is_usable(&source, job.compute):
        staged = dense_images(buffers + INPUT * job.buffer_bytes, job.compute, source.dims)
        if source.dims[ROW_AXIS] and source.dims[COLUMN_AXIS]:
            copy_images(&staged, &source)
        source = staged
    if not is_usable(&part, job.compute):
        target = dense_images(buffers + OUTPUT * job.buffer_bytes, job.compute, part.dims)
    between.dims[unmixed] = source.dims[unmixed]
    middle = dense_images(buffers + MIDDLE * job.buffer_bytes, job.compute, between.dims)
    if job.is_signal:
        slider.mix_columns(&target, &source, spans[1])
    elif job.mixes_rows_first:
        if source.dims[COLUMN_AXIS]:
            slider.mix_rows(&middle, &source, spans[0])
        slider.mix_columns(&target, &middle, spans[1])
    else:
        slider.mix_columns(&middle, &source, spans[1])
        slider.mix_rows(&target, &middle, spans[0])
    if target.data != part.data:
        copy_images(&part, &target)


cdef inline void swap_with_channels(images_t *images, int axis) noexcept nogil:
    images.dims[CHANNEL_AXIS], images.dims[axis] = images.dims[axis], images.dims[CHANNEL_AXIS]
    images.strides[CHANNEL_AXIS], images.strides[axis] = (images.strides[axis],
                                                          images.strides[CHANNEL_AXIS])


cdef void mix_pixels(const Job *job, images_t part, images_t source, const span_t **spans,
                     char *buffers) noexcept nogil:
    """For adjacent channels. Both steps then mix whole vectors, and only the result is turned."""
    cdef const slider_t *slider = &sliders[<int>job.compute]
    swap_with_channels(&source, COLUMN_AXIS)
    swap_with_channels(&part, COLUMN_AXIS)
    source.dims[ROW_AXIS] = part.dims[ROW_AXIS]
    cdef images_t middle = dense_images(buffers + MIDDLE * job.buffer_bytes, job.compute,
                                        source.dims)
    slider.mix_rows(&middle, &source, spans[0])
    swap_with_channels(&middle, ROW_AXIS)
    swap_with_channels(&part, ROW_AXIS)
    cdef images_t target = dense_images(buffers + OUTPUT * job.buffer_bytes, job.compute, part.dims)
    slider.mix_rows(&target, &middle, spans[1])
    copy_images(&part, &target)


cdef void run_boxes(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef char *buffers = job.scratch + slot * BUFFERS * job.buffer_bytes
    cdef const span_t *spans[2]
    cdef const span_t *last
    cdef Region box, read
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
        if job.mixes_pixels:
            mix_pixels(job, cropped(&job.output, &box), cropped(&job.input, &read), spans, buffers)
        else:
            mix_planes(job, cropped(&job.output, &box), cropped(&job.input, &read), spans, buffers)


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
    cdef bint mixes_in_place = job.mixes_pixels or (job.mixes_rows_first
                                                    and is_usable(&job.input, job.compute))
    cdef int axis, first_buffered = COLUMN_AXIS if mixes_in_place else ROW_AXIS
    least[IMAGE_AXIS], least[CHANNEL_AXIS] = 1, fewest_channels(&job.input)
    least[ROW_AXIS], least[COLUMN_AXIS] = FEWEST_ROWS, FEWEST_COLUMNS
    if job.mixes_pixels:
        least[CHANNEL_AXIS], least[ROW_AXIS] = PIXEL_CHANNELS, 1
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
    job.input = images_of(call.inputs[0], call.attrs.conv.channel_axis)
    job.output = images_of(out, call.attrs.conv.channel_axis)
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
    job.is_signal = out.ndim == call.attrs.conv.channel_axis + 2
    job.mixes_pixels = (job.mixes_rows_first and job.input.dtype == job.compute
                        and job.input.strides[CHANNEL_AXIS] == size_of(job.compute)
                        and job.input.dims[CHANNEL_AXIS] >= SHORTEST_PIXEL)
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
