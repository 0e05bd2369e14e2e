"""Copies the inputs of a concatenation to their places.

The output is seen as a matrix, whose rows are the axes before the joined one, and each input as
some of its columns. A band of rows is filled from all inputs while it is in the cache, and threads
divide the matrix without regard to where inputs end. An input that is no such matrix is copied
on its own.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.concat cimport Join
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.shape cimport even_run, itemsize, numel, product
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.loop.tile cimport SHORT_RUN, TILE_BYTES, convert_tile, tile_from
from lmmc._runtime.pool cimport MOST_PIECES, share_out


cdef enum:
    FEW_PARTS = 64
    LOWEST_BAND = 64  # rows; fewer would not repay a call for an input of one column


ctypedef struct Part:
    tile_t tile
    lmmc_dtype_t dtype
    int64_t begin, end  # its columns in the output


ctypedef struct Job:
    Part whole
    int64_t rows
    Part *parts
    int64_t count


cdef inline bint merge_axes(const lmmc_tensor_t *tensor, int first, int end,
                            int64_t *stride) noexcept nogil:
    """Whether some adjacent axes run on evenly, and if so by how many bytes a step."""
    cdef int64_t count = even_run(tensor, first, end - first, stride)
    stride[0] = (stride[0] if count > 1 else 1) * itemsize(tensor)
    return count == product(end - first, tensor.dims + first)


cdef inline bint as_part(const lmmc_tensor_t *tensor, int axis, int64_t begin,
                         Part *part) noexcept nogil:
    """Whether the tensor is a matrix that reads well band by band, as a transposed one does not."""
    cdef int64_t columns = product(tensor.ndim - axis, tensor.dims + axis)
    part.tile.data, part.dtype = <char *>tensor.data, tensor.dtype
    part.begin, part.end = begin, begin + columns
    return (merge_axes(tensor, 0, axis, &part.tile.row_stride)
            and merge_axes(tensor, axis, tensor.ndim, &part.tile.column_stride)
            and (part.tile.column_stride == itemsize(tensor) or columns < SHORT_RUN or axis == 0))


cdef const Part *first_part_past(const Job *job, int64_t column) noexcept nogil:
    cdef int64_t middle, low = 0, high = job.count
    while low < high:
        middle = (low + high) // 2
        if job.parts[middle].end > column:
            high = middle
        else:
            low = middle + 1
    return job.parts + low


cdef void copy_band(const Job *job, int64_t row, int64_t rows, int64_t begin,
                    int64_t end) noexcept nogil:
    cdef const Part *part = first_part_past(job, begin)
    cdef int64_t column
    while part < job.parts + job.count and part.begin < end:
        column = max(begin, part.begin)
        convert_tile(tile_from(job.whole.tile, row, column), job.whole.dtype,
                     tile_from(part.tile, row, column - part.begin), part.dtype,
                     rows, min(end, part.end) - column)
        part += 1


cdef void copy_rows(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t height = max(TILE_BYTES // (job.whole.end * size_of(job.whole.dtype)), LOWEST_BAND)
    while begin < end:
        copy_band(job, begin, min(height, end - begin), 0, job.whole.end)
        begin += height


cdef void copy_columns(void *job, int64_t begin, int64_t end, int _slot) noexcept nogil:
    copy_band(<const Job *>job, 0, (<const Job *>job).rows, begin, end)


cdef void copy_apart(const Join *join, const lmmc_tensor_t *input, int64_t position,
                     const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t place
    if join.stacks:
        lmmc_tensor_select(out, join.axis, position, &place)
    else:
        lmmc_tensor_slice(out, join.axis, position, position + input.dims[join.axis], 1, &place)
    copy_into(input, &place)


cdef void copy_inputs(const Join *join, const lmmc_tensor_t *out, Part *parts) noexcept nogil:
    cdef Job job
    cdef const lmmc_tensor_t *input
    cdef int64_t i, position = 0
    cdef int64_t width = product(out.ndim - join.axis - 1, out.dims + join.axis + 1)
    cdef bint is_matrix = as_part(out, join.axis, 0, &job.whole)
    job.rows, job.parts, job.count = product(join.axis, out.dims), parts, 0
    for i in range(join.count):
        input = join.inputs[i]
        if numel(input) == 0:
            continue
        if is_matrix and as_part(input, join.axis, position * width, &parts[job.count]):
            job.count += 1
        else:
            copy_apart(join, input, position, out)
        position += 1 if join.stacks else input.dims[join.axis]
    if job.count == 0:
        return
    if job.rows >= job.whole.end or job.rows >= LOWEST_BAND * MOST_PIECES or (
            job.rows >= LOWEST_BAND and job.whole.end >= job.count * SHORT_RUN):
        share_out(copy_rows, &job, job.rows, join.work)
    else:
        share_out(copy_columns, &job, job.whole.end, join.work)


cdef lmmc_status_t run_concat(const Join *join, const lmmc_tensor_t *out) noexcept nogil:
    cdef Part few[FEW_PARTS]
    cdef Storage *many
    if join.work == 0:
        return LMMC_STATUS_OK
    if join.count <= FEW_PARTS:
        copy_inputs(join, out, few)
        return LMMC_STATUS_OK
    many = storage_new(join.op, join.count * sizeof(Part), False)
    if many == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    copy_inputs(join, out, <Part *>many.begin)
    storage_release(many)
    return LMMC_STATUS_OK
