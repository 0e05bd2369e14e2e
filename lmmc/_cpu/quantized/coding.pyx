"""From weights to scales and codes, and back. Threads share out the strips."""
from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from lmmc._core.ops.quantized cimport STRIP_ROWS, WORD_BYTES, Matrix, matrix_of
from lmmc._core.tensor.dtypes cimport convert
from lmmc._core.tensor.shape cimport ceil_div, itemsize, numel, set_header
from lmmc._core.types cimport *
from lmmc._cpu.index.bounds cimport check_indices
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport dense_tile
from lmmc._cpu.quantized.strips cimport (
    CHUNK, CHUNK_FLOATS, SCALE_BYTES, Widened, address_of, by_columns, coder_t, coders, codes_at,
    expand_weights, read_rows, scale_search_t, scales_at, strip_at, strip_height, strip_t,
)
from lmmc._runtime.pool cimport share_out


ctypedef struct Job:
    Matrix matrix
    const lmmc_tensor_t *input
    const lmmc_tensor_t *out


# Some columns of one strip of the weights, as floats.
ctypedef struct Window:
    int64_t strip, begin, end
    float weights[CHUNK_FLOATS]


cdef const float *weights_at(const Job *job, Window *window, int64_t column,
                             int64_t columns) noexcept nogil:
    cdef int64_t height = strip_height(&job.matrix, window.strip)
    if column < window.begin or column + columns > window.end:
        window.begin, window.end = column, min(column + CHUNK, job.matrix.columns)
        if height < STRIP_ROWS:
            memset(window.weights, 0, sizeof(window.weights))
        read_rows(job.input, window.strip * STRIP_ROWS, column, height, window.end - column,
                  by_columns(window.weights), LMMC_FLOAT32)
    return window.weights + (column - window.begin) * STRIP_ROWS


ctypedef void (*GroupPass)(scale_search_t *search, const float *weights,
                           int64_t columns) noexcept nogil


cdef void pass_over_group(const Job *job, Window *window, int64_t group, GroupPass step,
                          scale_search_t *search) noexcept nogil:
    cdef int64_t columns, column = group * job.matrix.group_size
    cdef int64_t end = min(column + job.matrix.group_size, job.matrix.columns)
    while column < end:
        columns = min(CHUNK, end - column)
        step(search, weights_at(job, window, column, columns), columns)
        column += columns


cdef void choose_scales(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const coder_t *coder = &coders[job.matrix.format]
    cdef uint16_t scales[STRIP_ROWS]
    cdef scale_search_t search
    cdef Window window
    cdef int64_t strip, group
    for strip in range(begin, end):
        window.strip, window.begin, window.end = strip, 0, 0
        for group in range(job.matrix.groups):
            memset(&search, 0, <char *>search.candidates - <char *>&search)
            pass_over_group(job, &window, group, coder.observe, &search)
            coder.propose(&search)
            if coder.measure != NULL:
                pass_over_group(job, &window, group, coder.measure, &search)
            coder.pick(&search, scales)
            memcpy(scales_at(&job.matrix, strip, group), scales,
                   strip_height(&job.matrix, strip) * SCALE_BYTES)


cdef void encode_strips(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const Matrix *matrix = &job.matrix
    cdef Window window
    cdef Widened room
    cdef strip_t part
    cdef int64_t strip, chunk, column, height
    for strip in range(begin, end):
        window.strip, window.begin, window.end, height = strip, 0, 0, strip_height(matrix, strip)
        for chunk in range(ceil_div(matrix.columns, CHUNK)):
            column = chunk * CHUNK
            part = strip_at(matrix, strip, column, min(CHUNK, matrix.columns - column), &room)
            coders[matrix.format].encode(&part, weights_at(job, &window, column, part.columns))
            if height < STRIP_ROWS:
                kernels.copy_tile(
                    dense_tile(codes_at(matrix, strip, column // matrix.per_word), height,
                               WORD_BYTES),
                    dense_tile(part.codes, STRIP_ROWS, WORD_BYTES),
                    ceil_div(part.columns, matrix.per_word), height, WORD_BYTES)


cdef tile_t rows_from(const lmmc_tensor_t *out, int64_t row) noexcept nogil:
    cdef int64_t size = itemsize(out)
    return tile_t(address_of(out, out.ndim - 1, row), out.strides[0] * size,
                  out.strides[out.ndim - 1] * size)


cdef void decode_strips(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t row = begin * STRIP_ROWS
    expand_weights(&job.matrix, row, 0, min(end * STRIP_ROWS, job.matrix.rows) - row,
                   job.matrix.columns, rows_from(job.out, row), LMMC_FLOAT32)


cdef void run_coding(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Job job = Job(matrix_of(call, NULL, out.data), call.inputs[0], out)
    cdef int64_t strips = ceil_div(job.matrix.rows, STRIP_ROWS)
    if call.op == LMMC_OP_CHOOSE_SCALES:
        share_out(choose_scales, &job, strips, call.work)
    elif call.op == LMMC_OP_ENCODE_WEIGHTS:
        job.matrix = matrix_of(call, out.data, call.inputs[1].data)
        share_out(encode_strips, &job, strips, call.work)
    else:
        job.matrix = matrix_of(call, call.inputs[0].data, call.inputs[1].data)
        share_out(decode_strips, &job, strips, call.work)


cdef void look_up_rows(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t position, row
    for position in range(begin, end):
        convert(&row, LMMC_INT64, address_of(job.input, job.input.ndim, position), job.input.dtype,
                1)
        if <uint64_t>row >= <uint64_t>job.matrix.rows:  # another thread has changed it
            row = 0
        expand_weights(&job.matrix, row, 0, 1, job.matrix.columns, rows_from(job.out, position),
                       LMMC_FLOAT32)


cdef lmmc_status_t look_up_quantized(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef Job job = Job(matrix_of(call, call.inputs[1].data, call.inputs[2].data), call.inputs[0],
                       out)
    cdef lmmc_tensor_t table
    set_header(&table, NULL, NULL, LMMC_FLOAT32, 2, 0)
    table.dims[0], table.dims[1] = job.matrix.rows, job.matrix.columns
    cdef lmmc_status_t status = check_indices("embedding", job.input, &table, 0, False)
    if not status:
        share_out(look_up_rows, &job, numel(job.input), call.work)
    return status
