"""The coordinates of the non-zero elements: counted by chunks, and then listed by them."""
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport ceil_div, is_contiguous, numel
from lmmc._cpu.index.picker cimport gatherer, picker
from lmmc._runtime.pool cimport GRAIN_WORK, MOST_PIECES, share_out


cdef enum:
    BLOCK = 1024


ctypedef struct Job:
    const lmmc_tensor_t *mask  # row-major
    int64_t size, chunk_size
    int64_t starts[MOST_PIECES + 1]  # the row of the result at which each chunk starts
    lmmc_tensor_t *out


cdef void count_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef int64_t chunk, first
    for chunk in range(begin, end):
        first = chunk * job.chunk_size
        job.starts[chunk + 1] = picker.count_true(<const char *>job.mask.data + first, 1,
                                                  min(job.chunk_size, job.size - first))


cdef void list_chunks(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef int64_t positions[BLOCK]
    cdef int64_t *column
    cdef int64_t found, row = job.starts[begin], first = begin * job.chunk_size
    cdef int64_t last = min(end * job.chunk_size, job.size)
    cdef int axis
    while first < last and row < job.starts[end]:
        found = picker.list_true(positions, <const char *>job.mask.data + first, 1,
                                 min(BLOCK, last - first), first, 1)
        found = min(found, job.starts[end] - row)  # a racing writer may have added some
        column = <int64_t *>job.out.data + row
        for axis in range(job.mask.ndim - 1, 0, -1):
            gatherer.split_positions(positions, column + axis * job.out.strides[1], found,
                                     job.mask.dims[axis])
        memcpy(column, positions, found * sizeof(int64_t))
        first, row = first + BLOCK, row + found


cdef lmmc_status_t list_true_places(const lmmc_tensor_t *mask, lmmc_tensor_t *out) noexcept nogil:
    cdef Job job
    cdef int64_t dims[2]
    job.mask, job.out, job.size, job.starts[0] = mask, out, numel(mask), 0
    job.chunk_size = max(ceil_div(job.size, MOST_PIECES), GRAIN_WORK)
    cdef int64_t chunk, chunks = ceil_div(job.size, job.chunk_size)
    share_out(count_chunks, &job, chunks, job.size // sizeof(int64_t))
    for chunk in range(chunks):
        job.starts[chunk + 1] += job.starts[chunk]
    dims[0], dims[1] = job.starts[chunks], mask.ndim
    cdef lmmc_status_t status = allocate("nonzero", LMMC_INT64, lmmc_dims(dims, 2), False, out)
    if not status and numel(out):
        out.strides[0], out.strides[1] = 1, dims[0]
        share_out(list_chunks, &job, chunks, job.size)
    return status


cdef lmmc_status_t run_nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t mask
    cdef lmmc_status_t status
    if tensor.dtype == LMMC_BOOL and is_contiguous(tensor):
        status = lmmc_tensor_alias(tensor, &mask)
    else:  # a byte for each element spares a second pass over the elements themselves
        status = (allocate("nonzero", LMMC_BOOL, lmmc_tensor_shape(tensor), False, &mask)
                  or copy_into(tensor, &mask))
    if status:
        return status
    status = list_true_places(&mask, out)
    lmmc_tensor_destroy(&mask)
    return status
