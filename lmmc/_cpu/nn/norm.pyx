"""layer_norm and rms_norm. A row is all the normalised axes, and belongs to one thread."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into, execute_and_copy
from lmmc._core.ops.call cimport Call, optional
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_seek, iter_broadcast, iter_follow_memory, iter_merge,
)
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport even_run, is_contiguous, itemsize, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport TILE_BYTES, convert_tile, dense_tile, has_adjacent_rows
from lmmc._cpu.nn.kernels cimport norm_rows_t, normalizers
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    OUT, IN, DEVIATIONS
    BAND_BYTES = 4 * TILE_BYTES  # of staged rows; enough that a transpose uses whole cache lines


ctypedef struct Job:
    norm_rows_t layout  # the strides of the stored rows, and all that is the same for each
    Iter rows
    lmmc_dtype_t stored, compute
    bint stages_input, stages_output, gives_deviations
    int64_t band_rows, band_bytes
    char *bands


cdef void normalize_rows(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef norm_rows_t rows = job.layout
    cdef tile_t source = rows.input, target = rows.out
    cdef tile_t band = dense_tile(job.bands + slot * job.band_bytes, rows.length,
                                  size_of(job.compute))
    cdef Cursor cursor
    while begin < end:
        cursor_seek(&cursor, &job.rows, begin)
        source.data, target.data = cursor.data[IN], cursor.data[OUT]
        rows.deviations = cursor.data[DEVIATIONS] if job.gives_deviations else NULL
        rows.rows = min(end - begin, job.rows.dims[0] - cursor.index[0], job.band_rows)
        rows.input = band if job.stages_input else source
        rows.out = band if job.stages_output else target
        if job.stages_input:
            convert_tile(band, job.compute, source, job.stored, rows.rows, rows.length)
        normalizers[<int>job.compute](&rows)
        if job.stages_output:
            convert_tile(target, job.stored, band, job.compute, rows.rows, rows.length)
        begin += rows.rows


cdef inline bint has_even_rows(const lmmc_tensor_t *tensor, int axes, tile_t *rows) noexcept nogil:
    """Whether the last axes run on at one stride, which it sets."""
    cdef int first = tensor.ndim - axes
    cdef int64_t stride, length = even_run(tensor, first, axes, &stride)
    rows[0] = tile_t(NULL, 0, stride * itemsize(tensor))
    return length == product(axes, &tensor.dims[first])


cdef lmmc_status_t share_rows(Job *job, const Call *call,
                              const lmmc_tensor_t *in_place) noexcept nogil:
    """`in_place` is null, or the output if the input is to be copied there first."""
    cdef int64_t size = size_of(job.compute), length = job.layout.length
    cdef int64_t count = product(job.rows.ndim, job.rows.dims)
    cdef int threads = min(lmmc_get_num_threads(), count) if call.work >= PARALLEL_WORK else 1
    cdef Storage *scratch = NULL
    cdef bint converts = job.stored != job.compute
    job.stages_input = converts or not has_adjacent_rows(job.layout.input, length, size)
    job.stages_output = converts or not has_adjacent_rows(job.layout.out, length, size)
    job.band_rows, job.band_bytes, job.bands = count, 0, NULL
    if job.stages_input or job.stages_output:
        job.band_rows = min(count, max(BAND_BYTES // size // length, 1))
        job.band_bytes = round_up(job.band_rows * length * size, ALIGNMENT)
        scratch = storage_new(OPS[<int>call.op].name, threads * job.band_bytes, False)
        if scratch == NULL:
            return LMMC_STATUS_ALLOCATION_FAILED
        job.bands = scratch.begin
    if in_place != NULL:  # only now that nothing can fail
        copy_into(call.inputs[0], in_place)
    pool_run(normalize_rows, job, count, grain_for(count, call.work), threads)
    if scratch != NULL:
        storage_release(scratch)
    return LMMC_STATUS_OK


cdef lmmc_status_t as_row(const Call *call, int position, lmmc_tensor_t *copy,
                          const void **row) noexcept nogil:
    """Finds a weight or bias as the kernel reads it. If that takes a copy, `row` is its data."""
    cdef const lmmc_tensor_t *tensor = optional(call, position)
    if tensor == NULL:
        return LMMC_STATUS_OK
    if tensor.dtype == call.kernel_dtype and is_contiguous(tensor):
        row[0] = tensor.data
        return LMMC_STATUS_OK
    cdef lmmc_status_t status = allocate(OPS[<int>call.op].name, call.kernel_dtype,
                                         lmmc_tensor_shape(tensor), False, copy)
    row[0] = copy.data
    return status or copy_into(tensor, copy)


cdef lmmc_status_t run_norm(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensors[3]
    cdef lmmc_tensor_t weight, bias
    cdef Job job
    cdef int axis, axes = call.attrs.nn.normalized_axes
    if not has_even_rows(out, axes, &job.layout.out):
        return execute_and_copy(call, out)
    job.gives_deviations = call.result_count > 1
    tensors[OUT], tensors[IN], tensors[DEVIATIONS] = out, call.inputs[0], &out[job.gives_deviations]
    if not has_even_rows(tensors[IN], axes, &job.layout.input):
        tensors[IN], job.layout.input = out, job.layout.out
    iter_broadcast(&job.rows, out.ndim, out.dims, tensors, 3)
    job.layout.length = product(axes, job.rows.dims)
    for axis in range(axes):
        job.rows.dims[axis] = 1
    iter_follow_memory(&job.rows, IN)
    iter_merge(&job.rows)
    job.layout.out.row_stride = job.rows.strides[0][OUT]
    job.layout.input.row_stride = job.rows.strides[0][IN]
    job.layout.deviation_stride = job.rows.strides[0][DEVIATIONS]
    job.layout.eps, job.layout.centres = call.attrs.nn.eps, call.op == LMMC_OP_LAYER_NORM
    job.stored, job.compute = out.dtype, call.kernel_dtype

    job.layout.weight = job.layout.bias = weight.data = bias.data = NULL
    cdef lmmc_status_t status = as_row(call, 1, &weight, &job.layout.weight)
    if not status and job.layout.centres:
        status = as_row(call, 2, &bias, &job.layout.bias)
    status = status or share_rows(&job, call, out if tensors[IN] == out else NULL)
    if weight.data != NULL:
        lmmc_tensor_destroy(&weight)
    if bias.data != NULL:
        lmmc_tensor_destroy(&bias)
    return status
