"""Windows that see one channel: depthwise convolution and max pooling.

A box of planes is staged as staging. The kernel runs over a plane as one long row, halos included,
so short rows fill whole vectors too. What it makes of the halos is left behind by the copy out.
"""
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from lmmc._core.api cimport *
from lmmc._core.ops.conv_options cimport Slide, slide_of
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, convert, kind_of, size_of
from lmmc._core.tensor.shape cimport ceil_div
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.conv.images cimport (
    Boxes, Region, box_at, buffer_bytes, copy_images, cropped, cut_into_boxes, fewest_channels,
    has_even_planes, images_bytes, images_of,
)
from lmmc._cpu.conv.kernels cimport (
    CHANNEL_AXIS, COLUMN_AXIS, IMAGE_AXIS, IMAGE_RANK, OVERRUN_BYTES, ROW_AXIS, images_t, sliders,
    taps_t,
)
from lmmc._cpu.conv.staging cimport Staging, list_taps, phases_of, plan_staging, stage_input
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    STAGING_BYTES = 16 << 10  # with the results, these stay in the first-level cache
    FEWEST_ROWS = 8  # in a box, to repay its halo
    FEWEST_COLUMNS = 128
    TAPS_PER_WORK = 4  # that take as long as one element of an addition


ctypedef struct Job:
    const Convolution *convolution  # a pool has no weight, and a group for each channel
    void (*compute)(const Job *job, const Region *box, taps_t taps, images_t results) noexcept nogil
    Boxes boxes
    Staging staging
    int64_t *offsets
    char *scratch  # for each thread: subimages, and results laid out as one of them
    int64_t scratch_bytes


cdef inline int64_t offset_of(const images_t *images, int64_t plane) noexcept nogil:
    return (plane // images.dims[CHANNEL_AXIS] * images.strides[IMAGE_AXIS]
            + plane % images.dims[CHANNEL_AXIS] * images.strides[CHANNEL_AXIS])


cdef inline int64_t count_planes(const images_t *images) noexcept nogil:
    return images.dims[IMAGE_AXIS] * images.dims[CHANNEL_AXIS]


cdef inline int64_t plane_length(const images_t *images) noexcept nogil:
    """From a plane's first element to its last."""
    return ((images.dims[ROW_AXIS] - 1) * images.strides[ROW_AXIS] // images.strides[COLUMN_AXIS]
            + images.dims[COLUMN_AXIS])


cdef void apply_epilogue(const Convolution *convolution, const images_t *part) noexcept nogil:
    cdef int64_t i, rows = part.dims[ROW_AXIS], columns = part.dims[COLUMN_AXIS]
    if has_even_planes(part):
        for i in range(part.dims[IMAGE_AXIS]):
            convolution.epilogue.apply(
                convolution.epilogue, part.data + i * part.strides[IMAGE_AXIS],
                part.dims[CHANNEL_AXIS], part.strides[CHANNEL_AXIS], rows * columns)
    else:
        for i in range(count_planes(part)):
            convolution.epilogue.apply(convolution.epilogue, part.data + offset_of(part, i), rows,
                                       part.strides[ROW_AXIS], columns)


cdef void correlate_box(const Job *job, const Region *box, taps_t taps,
                        images_t results) noexcept nogil:
    cdef const Convolution *convolution = job.convolution
    cdef const char *staging = taps.source
    cdef int64_t filters = convolution.output.dims[CHANNEL_AXIS] // convolution.groups
    cdef int64_t i, plane, offset, filter, size = size_of(results.dtype)
    cdef int64_t length = plane_length(&results)
    cdef images_t part, output = convolution.output
    output.strides[CHANNEL_AXIS] *= filters
    for i in range(filters):
        for plane in range(count_planes(&results)):
            offset = offset_of(&results, plane)
            filter = (box.first[CHANNEL_AXIS] + plane % box.dims[CHANNEL_AXIS]) * filters + i
            taps.source = staging + offset
            sliders[<int>results.dtype].correlate(
                results.data + offset, &taps, convolution.weight + filter * taps.count * size,
                NULL if convolution.bias == NULL else <char *>convolution.bias + filter * size,
                length)
        part = cropped(&output, box)
        part.data += i * convolution.output.strides[CHANNEL_AXIS]
        copy_images(&part, &results)
        if convolution.epilogue != NULL:
            apply_epilogue(convolution, &part)


cdef void find_maxima(taps_t taps, const images_t *results, bint finds_taps) noexcept nogil:
    cdef const char *staging = taps.source
    cdef int64_t plane, offset, planes = count_planes(results), length = plane_length(results)
    cdef int64_t size = size_of(results.dtype)
    if results.strides[CHANNEL_AXIS] <= length * size + OVERRUN_BYTES:  # little lies between them
        planes, length = 1, offset_of(results, planes - 1) // size + length
    for plane in range(planes):
        offset = offset_of(results, plane)
        taps.source = staging + offset
        sliders[<int>results.dtype].maximum(results.data + offset, &taps, length, finds_taps)


cdef void pool_box(const Job *job, const Region *box, taps_t taps, images_t results) noexcept nogil:
    cdef images_t part = cropped(&job.convolution.output, box)
    find_maxima(taps, &results, False)
    copy_images(&part, &results)


cdef int64_t first_input(Slide slide, int64_t window, int64_t size) noexcept nogil:
    """The first that a window holds, or -1 if it holds only padding."""
    cdef int64_t start = window * slide.stride - slide.padding
    cdef int64_t tap = ceil_div(max(-start, 0), slide.dilation)
    return start + tap * slide.dilation if start + tap * slide.dilation < size else -1


cdef int64_t first_place(const Convolution *pool, int64_t row, int64_t column) noexcept nogil:
    row = first_input(pool.slides[0], row, pool.input.dims[ROW_AXIS])
    column = first_input(pool.slides[1], column, pool.input.dims[COLUMN_AXIS])
    return -1 if row < 0 or column < 0 else row * pool.input.dims[COLUMN_AXIS] + column


cdef void locate_box(const Job *job, const Region *box, taps_t taps,
                     images_t results) noexcept nogil:
    """Turns each window's best tap into its row-major place in the input's plane."""
    cdef const Convolution *pool = job.convolution
    cdef const int64_t *places = job.offsets + taps.count
    cdef images_t part = cropped(&pool.output, box)
    cdef Slide down = pool.slides[0], across = pool.slides[1]
    cdef int64_t plane, i, j, tap, corner, row, column = box.first[COLUMN_AXIS]
    cdef bint is_narrow = size_of(results.dtype) == 4
    cdef char *found
    cdef char *out
    find_maxima(taps, &results, True)
    for plane in range(count_planes(&results)):
        found, out = results.data + offset_of(&results, plane), part.data + offset_of(&part, plane)
        for i in range(part.dims[ROW_AXIS]):
            row = box.first[ROW_AXIS] + i
            corner = ((row * down.stride - down.padding) * pool.input.dims[COLUMN_AXIS]
                      + column * across.stride - across.padding)
            for j in range(part.dims[COLUMN_AXIS]):
                tap = (<int32_t *>found)[j] if is_narrow else (<int64_t *>found)[j]
                (<int64_t *>(out + j * part.strides[COLUMN_AXIS]))[0] = (
                    corner + j * across.stride + places[tap] if tap >= 0
                    else first_place(pool, row, column + j))
            found, out = found + results.strides[ROW_AXIS], out + part.strides[ROW_AXIS]


cdef void list_places(const Convolution *pool, int64_t *places) noexcept nogil:
    """How far each tap is from the first, in a row-major plane."""
    cdef Slide down = pool.slides[0], across = pool.slides[1]
    cdef int64_t i, j
    for i in range(down.taps):
        for j in range(across.taps):
            places[i * across.taps + j] = (i * down.dilation * pool.input.dims[COLUMN_AXIS]
                                           + j * across.dilation)


cdef void run_boxes(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef char *staging = job.scratch + slot * job.scratch_bytes
    cdef taps_t taps = taps_t(staging, job.offsets,
                              job.staging.slides[0].taps * job.staging.slides[1].taps)
    cdef images_t results = job.staging.layout
    cdef Region box
    cdef int64_t index
    results.data = staging + job.staging.bytes
    for index in range(begin, end):
        box = box_at(&job.boxes, index)
        results.dims = box.dims
        stage_input(&job.staging, staging, &job.convolution.input, &box)
        job.compute(job, &box, taps, results)


cdef void plan_boxes(Job *job, const Convolution *convolution) noexcept nogil:
    cdef int64_t dims[IMAGE_RANK]
    cdef int64_t least[IMAGE_RANK]
    cdef int64_t staging = (phases_of(convolution.slides[0]).period
                            * phases_of(convolution.slides[1]).period)
    memcpy(dims, &convolution.output.dims[0], sizeof(dims))
    dims[CHANNEL_AXIS] = convolution.groups
    least[IMAGE_AXIS], least[CHANNEL_AXIS] = 1, fewest_channels(&convolution.input)
    least[ROW_AXIS], least[COLUMN_AXIS] = FEWEST_ROWS, FEWEST_COLUMNS
    job.convolution = convolution
    job.boxes = cut_into_boxes(dims, least,
                               STAGING_BYTES // size_of(convolution.compute) // staging)
    job.staging = plan_staging(convolution.slides, convolution.compute, job.boxes.extents)


cdef lmmc_status_t run_planes(const char *op, Job *job) noexcept nogil:
    cdef int64_t taps = job.staging.slides[0].taps * job.staging.slides[1].taps
    cdef int64_t count = job.boxes.count, work = job.convolution.work // TAPS_PER_WORK
    cdef int64_t lists_bytes = buffer_bytes(taps, 2 * sizeof(int64_t))  # offsets, and places
    cdef int threads = min(lmmc_get_num_threads(), count) if work >= PARALLEL_WORK else 1
    job.scratch_bytes = job.staging.bytes + images_bytes(&job.staging.layout)
    cdef Storage *scratch = storage_new(op, lists_bytes + threads * job.scratch_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.offsets, job.scratch = <int64_t *>scratch.begin, scratch.begin + lists_bytes
    list_taps(&job.staging, 1, job.offsets)
    if job.compute == locate_box:
        list_places(job.convolution, job.offsets + taps)
    pool_run(run_boxes, job, count, grain_for(count, work), threads)
    storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t convolve_planes(const Convolution *convolution) noexcept nogil:
    cdef Job job
    plan_boxes(&job, convolution)
    job.compute = correlate_box
    return run_planes("conv", &job)


cdef lmmc_status_t run_max_pool(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef double lowest = -INFINITY
    cdef Convolution pool
    cdef Job job
    cdef int side
    pool.input = images_of(call.inputs[0], call.attrs.conv.channel_axis)
    pool.output = images_of(out, call.attrs.conv.channel_axis)
    for side in range(2):
        pool.slides[side] = slide_of(call, side, call.attrs.conv.kernel[side])
    pool.groups, pool.work = pool.input.dims[CHANNEL_AXIS], call.work
    pool.compute = call.input_dtypes[0]
    if kind_of(pool.compute) == KIND_INTEGER and size_of(pool.compute) < 8:  # floats hold them all
        pool.compute = LMMC_FLOAT32 if size_of(pool.compute) < 4 else LMMC_FLOAT64
    plan_boxes(&job, &pool)
    convert(&job.staging.padding, pool.compute, &lowest, LMMC_FLOAT64, 1)
    job.compute = pool_box
    if call.op == LMMC_OP_ARGMAX_POOL:
        job.compute = locate_box
    return run_planes(OPS[<int>call.op].name, &job)
