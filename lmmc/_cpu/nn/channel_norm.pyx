"""The batch, group and instance norms, and their gradients.

Both directions take three steps: sums over each channel, coefficients from the sums of each group,
and a linear map of the elements. The elements are seen as (sets, rows, channels, length), and a
group is some channels of one set. Over the batch there is one set, and otherwise each item is one.
With channels last, each position is a row, and the length is 1.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into, execute_and_copy
from lmmc._core.ops.call cimport Call, optional
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.nn cimport GRAD, MOMENTS, has_same_strides, is_channels_last
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport ceil_div, copy_axes, is_contiguous, itemsize, numel
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, aligned, storage_new, storage_release
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport TILE_BYTES, convert_tile, dense_tile, tile_from
from lmmc._cpu.nn.kernels cimport channel_block_t, map_channels, sum_channels
from lmmc._runtime.pool cimport share_out


cdef enum:
    BLOCK = TILE_BYTES // 4  # elements in one call of a kernel
    PIECE = 16 * BLOCK  # elements that one thread sums: a band of rows, in a strip of channels
    WIDEST_STRIP = 1024  # so that a band has many rows, and its sums take little room
    GROUP_COST = 16  # for each channel, where a vector add is 1


ctypedef struct Job:
    const lmmc_tensor_t *x
    const lmmc_tensor_t *grad  # null in the forward direction
    const lmmc_tensor_t *out  # all three have one layout
    int64_t sets, rows, channels, length, groups
    int64_t band_rows, strip_channels, bands, strips
    bint maps  # the sums are done
    double eps
    tile_t moments  # those given backward
    double *table  # the second result, or null
    double *weight  # these two by channel
    double *bias
    double *centres  # these four by set and channel
    double *slopes
    double *shifts
    double *gains
    double *sums  # these two by set, band and channel
    double *products


cdef inline tile_t tile_at(const Job *job, const lmmc_tensor_t *tensor,
                           int64_t offset) noexcept nogil:
    return dense_tile(<char *>tensor.data + offset * itemsize(tensor), job.channels * job.length,
                      itemsize(tensor))


cdef tile_t staged(const Job *job, const lmmc_tensor_t *tensor, int64_t offset,
                   const channel_block_t *block, char *buffer) noexcept nogil:
    cdef int64_t columns = block.channels * block.length
    cdef tile_t stored = tile_at(job, tensor, offset)
    cdef tile_t floats = dense_tile(buffer, columns, sizeof(float))
    if tensor.dtype == LMMC_FLOAT32:
        return stored
    convert_tile(floats, LMMC_FLOAT32, stored, tensor.dtype, block.rows, columns)
    return floats


cdef void run_block(const Job *job, channel_block_t *block, int64_t offset) noexcept nogil:
    cdef char buffers[2 * TILE_BYTES + ALIGNMENT]
    block.x, block.grad.data = staged(job, job.x, offset, block, aligned(buffers)), NULL
    if job.grad != NULL:
        block.grad = staged(job, job.grad, offset, block, aligned(buffers) + TILE_BYTES)
    if not job.maps:
        sum_channels(block)
    elif job.x.dtype == LMMC_FLOAT32:
        block.out = tile_at(job, job.out, offset)
        map_channels(block)
    else:
        block.out = block.x
        map_channels(block)
        convert_tile(tile_at(job, job.out, offset), job.out.dtype, block.out, LMMC_FLOAT32,
                     block.rows, block.channels * block.length)


cdef void run_pieces(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef channel_block_t block
    cdef int64_t piece, band, item, channel, row, last_row, part, at
    for piece in range(begin, end):
        band, channel = piece // job.strips, piece % job.strips * job.strip_channels
        item, row = band // job.bands, band % job.bands * job.band_rows
        last_row, at = min(row + job.band_rows, job.rows), item * job.channels + channel
        block.centres, block.gains = job.centres + at, job.gains + at
        block.slopes, block.shifts = job.slopes + at, job.shifts + at
        block.sums = job.sums + band * job.channels + channel
        block.products = job.products + band * job.channels + channel
        block.channels = min(job.strip_channels, job.channels - channel)
        while row < last_row:
            block.rows = min(max(BLOCK // (block.channels * job.length), 1), last_row - row)
            at = ((item * job.rows + row) * job.channels + channel) * job.length
            for part in range(ceil_div(job.length, BLOCK)):  # several only for a single run
                block.length = min(job.length - part * BLOCK, BLOCK)
                run_block(job, &block, at + part * BLOCK)
            row += block.rows


cdef void settle_group(const Job *job, int64_t item, int64_t group) noexcept nogil:
    """Turns the group's sums into its coefficients, and its part of the second result."""
    cdef int64_t size = job.channels // job.groups, place = item * job.groups + group
    cdef int64_t c, band, at = item * job.channels
    cdef double total, product, first = 0, second = 0, variance, scale = 0
    cdef double share = 1.0 / (job.rows * size * job.length)
    if job.grad != NULL:
        scale = 1 / sqrt((<double *>tile_from(job.moments, 1, place).data)[0] + job.eps)
    for c in range(group * size, (group + 1) * size):
        total = product = 0
        for band in range(item * job.bands, (item + 1) * job.bands):
            total += job.sums[band * job.channels + c]
            product += job.products[band * job.channels + c]
        if job.grad != NULL:
            product *= scale
            if job.table != NULL:
                job.table[c] += total
                job.table[job.channels + c] += product
            total, product = total * job.weight[c], product * job.weight[c]
        first, second = first + total, second + product
    first, second = first * share, second * share
    if job.grad != NULL:
        for c in range(group * size, (group + 1) * size):
            job.slopes[at + c], job.shifts[at + c] = -second * scale * scale, -first * scale
            job.gains[at + c] = job.weight[c] * scale
        return
    variance = 0 if second < first * first else second - first * first
    scale = 1 / sqrt(variance + job.eps)
    for c in range(group * size, (group + 1) * size):
        job.centres[at + c] += first
        job.slopes[at + c], job.shifts[at + c] = job.weight[c] * scale, job.bias[c]
    if job.table != NULL:
        job.table[place] = job.centres[at + group * size]
        job.table[job.sets * job.groups + place] = variance


cdef void settle_groups(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef int64_t item, group
    for item in range((<const Job *>context).sets):
        for group in range(begin, end):
            settle_group(<const Job *>context, item, group)


cdef void set_centres(const Job *job) noexcept nogil:
    """Backward they are the means. Forward, a group's first element is near enough to its mean,
    since the sums have 29 bits to spare."""
    cdef int64_t item, size = job.channels // job.groups
    cdef tile_t source
    for item in range(job.sets):
        if job.grad != NULL:
            source = tile_from(job.moments, 0, item * job.groups)
            source.row_stride = source.column_stride
        else:
            source = tile_at(job, job.x, item * job.rows * job.channels * job.length)
            source.row_stride = size * job.length * source.column_stride
        source.column_stride = 0
        convert_tile(dense_tile(<char *>(job.centres + item * job.channels), size, sizeof(double)),
                     LMMC_FLOAT64, source, job.x.dtype if job.grad == NULL else LMMC_FLOAT64,
                     job.groups, size)


cdef void read_parameter(const lmmc_tensor_t *vector, double absent, double *values,
                         int64_t count) noexcept nogil:
    cdef tile_t source = tile_t(<char *>&absent, 0, 0)
    if vector != NULL:
        source = tile_t(<char *>vector.data, 0, vector.strides[0] * itemsize(vector))
    convert_tile(dense_tile(<char *>values, count, sizeof(double)), LMMC_FLOAT64, source,
                 LMMC_FLOAT64 if vector == NULL else vector.dtype, 1, count)


cdef void cut_up(Job *job, int64_t groups) noexcept nogil:
    job.channels = job.out.dims[1]
    job.sets, job.groups = job.out.dims[0] if groups else 1, groups or job.channels
    job.length = numel(job.out) // job.out.dims[0] // job.channels if is_contiguous(job.out) else 1
    job.rows = numel(job.out) // (job.sets * job.channels * job.length)
    job.strip_channels = min(max(BLOCK // job.length, 1), job.channels, WIDEST_STRIP)
    job.band_rows = max(PIECE // (job.strip_channels * job.length), 1)
    job.strips = ceil_div(job.channels, job.strip_channels)
    job.bands = ceil_div(job.rows, job.band_rows)


cdef lmmc_status_t run_steps(Job *job, const Call *call) noexcept nogil:
    cdef int64_t terms = job.sets * job.channels, totals = terms * job.bands
    cdef int64_t pieces = job.sets * job.bands * job.strips
    cdef Storage *scratch = storage_new(
        OPS[<int>call.op].name, (2 * job.channels + 4 * terms + 2 * totals) * sizeof(double), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.centres = <double *>scratch.begin
    job.slopes, job.shifts = job.centres + terms, job.centres + 2 * terms
    job.gains, job.sums = job.centres + 3 * terms, job.centres + 4 * terms
    job.products, job.weight = job.sums + totals, job.sums + 2 * totals
    job.bias = job.weight + job.channels
    memset(job.sums, 0, 2 * totals * sizeof(double))
    read_parameter(optional(call, 1), 1, job.weight, job.channels)
    if job.grad == NULL:
        read_parameter(optional(call, 2), 0, job.bias, job.channels)
    elif job.table != NULL:
        memset(job.table, 0, 2 * job.channels * sizeof(double))
    set_centres(job)
    job.maps = False
    share_out(run_pieces, job, pieces, call.work)
    share_out(settle_groups, job, job.groups, terms * GROUP_COST)
    job.maps = True
    share_out(run_pieces, job, pieces, call.work)
    storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t lay_out_like(const Call *call, const lmmc_tensor_t *out,
                                const lmmc_tensor_t **tensor, lmmc_tensor_t *copy) noexcept nogil:
    """Points `tensor` at a copy, if it has another layout than `out`."""
    cdef const lmmc_tensor_t *given = tensor[0]
    if given == NULL or has_same_strides(given, out):
        return LMMC_STATUS_OK
    cdef lmmc_status_t status = allocate(OPS[<int>call.op].name, given.dtype,
                                         lmmc_tensor_shape(out), False, copy)
    if status:
        return status
    copy_axes(copy, out)
    tensor[0] = copy
    return copy_into(given, copy)


cdef lmmc_status_t run_channel_norm(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *moments
    cdef lmmc_tensor_t x, grad
    cdef Job job
    if not (is_contiguous(out) or is_channels_last(out)):
        return execute_and_copy(call, out)
    job.x, job.grad, job.out, job.eps = call.inputs[0], NULL, out, call.attrs.nn.eps
    job.table = <double *>out[1].data if call.result_count > 1 else NULL
    if call.op == LMMC_OP_CHANNEL_NORM_BACKWARD:
        job.grad, moments = call.inputs[<int>GRAD], call.inputs[<int>MOMENTS]
        job.moments = tile_t(<char *>moments.data, moments.strides[0] * itemsize(moments),
                             moments.strides[1] * itemsize(moments))
    cut_up(&job, call.attrs.nn.groups)
    cdef lmmc_status_t status = (lay_out_like(call, out, &job.x, &x)
                                 or lay_out_like(call, out, &job.grad, &grad)
                                 or run_steps(&job, call))
    if job.x == &x:
        lmmc_tensor_destroy(&x)
    if job.grad == &grad:
        lmmc_tensor_destroy(&grad)
    return status
