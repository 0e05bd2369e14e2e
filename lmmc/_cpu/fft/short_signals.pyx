"""Fourier transforms of a batch of short signals. A signal's bits do not depend on its lane."""
from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, Iter, cursor_advance, cursor_seek, iter_broadcast, iter_follow_memory,
    iter_longest_axis, iter_merge, iter_step_by,
)
from lmmc._core.tensor.shape cimport ceil_div, numel, product, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    OUT, IN
    LONGEST_SIGNAL = 16384  # of which a vector stays in the cache
    FEWEST_SIGNALS = 8  # that use enough of the lanes
    LONGEST_ALONE = 256  # for which empty lanes cost less than splitting the signal
    PIECE_SIZE = 1024  # elements, whose buffers fit the first-level cache
    ELEMENT_COST = 4


ctypedef struct Job:
    const fft_table_t *fft_table
    transforms_t whole
    Iter pieces
    int axis  # along which the lanes lie
    int64_t piece_signals, scratch_bytes


cdef void run_pieces(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef transforms_t piece = job.whole
    cdef Cursor cursor
    cdef int64_t _
    piece.scratch = <char *>job.whole.scratch + slot * job.scratch_bytes
    cursor_seek(&cursor, &job.pieces, begin)
    for _ in range(begin, end):
        piece.to.data, piece.source.data = cursor.data[OUT], cursor.data[IN]
        piece.count = min(job.piece_signals,
                          job.whole.count - cursor.index[job.axis] * job.piece_signals)
        job.fft_table.transform(&piece)
        cursor_advance(&cursor, &job.pieces, 0)


cdef void plan_signals(Job *job, const lmmc_tensor_t *input,
                       const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensors[2]
    cdef Iter *iter = &job.pieces
    tensors[OUT], tensors[IN] = out, input
    iter_broadcast(iter, out.ndim, out.dims, tensors, 2)
    job.whole.to.column_stride = iter.strides[0][OUT]
    job.whole.source.column_stride = iter.strides[0][IN]
    iter.dims[0] = 1
    iter_follow_memory(iter, OUT)
    iter_merge(iter)
    job.axis = iter_longest_axis(iter, 0) if iter.dims[0] < 4 * FEWEST_SIGNALS else 0
    job.whole.count = iter.dims[job.axis]
    job.whole.to.row_stride = iter.strides[job.axis][OUT]
    job.whole.source.row_stride = iter.strides[job.axis][IN]


cdef lmmc_status_t transform_short(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                   Transform transform) noexcept nogil:
    cdef int64_t length = transform.length
    cdef lmmc_dtype_t real = real_dtype(out.dtype)
    cdef Job job
    job.whole.is_real = input.dtype != out.dtype
    if length > LONGEST_SIGNAL or (job.whole.is_real and length % 2) or not is_smooth(
            length, GREATEST_PRIME):
        return LMMC_STATUS_NOT_IMPLEMENTED
    plan_signals(&job, input, out)
    if job.whole.count < FEWEST_SIGNALS and length >> job.whole.is_real > LONGEST_ALONE:
        return LMMC_STATUS_NOT_IMPLEMENTED
    job.whole.length, job.whole.given = length, input.dims[input.ndim - 1]
    job.whole.is_inverse, job.whole.scale = transform.is_inverse, transform.scale
    job.whole.is_finite = transform.is_finite
    job.fft_table = fft_tables[<int>real]
    job.piece_signals = round_up(min(ceil_div(PIECE_SIZE, length), job.whole.count),
                                 job.fft_table.lanes)
    iter_step_by(&job.pieces, job.axis, job.piece_signals)

    cdef int64_t pieces = product(job.pieces.ndim, job.pieces.dims)
    cdef int64_t work = saturating_product(numel(out), ELEMENT_COST)
    cdef int threads = min(lmmc_get_num_threads(), pieces) if work >= PARALLEL_WORK else 1
    cdef int64_t complex_size = 2 * size_of(real)
    cdef int64_t root_bytes = round_up(length * complex_size, ALIGNMENT)
    job.scratch_bytes = round_up(2 * (length + 1) * job.piece_signals * complex_size, ALIGNMENT)
    cdef Storage *memory = storage_new("fft", root_bytes + threads * job.scratch_bytes, False)
    if memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.fft_table.list_roots(memory.begin, length)
    job.whole.roots, job.whole.scratch = memory.begin, memory.begin + root_bytes
    pool_run(run_pieces, &job, pieces, grain_for(pieces, work), threads)
    storage_release(memory)
    return LMMC_STATUS_OK
