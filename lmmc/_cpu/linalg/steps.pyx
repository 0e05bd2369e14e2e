"""Runs one step of a factorization or of a solver over a batch of matrices."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.iterator cimport Cursor, Iter, cursor_seek, iter_broadcast
from lmmc._core.tensor.shape cimport ceil_div, itemsize, numel, product, size_from_end
from lmmc._cpu.kernels cimport tile_t
from lmmc._runtime.error cimport fail
from lmmc._runtime.pool cimport share_out


cdef enum:
    TARGET, FACTORS, LIST, STEP_OPERANDS

cdef enum:
    STRIP_COLUMNS = 64  # for one thread at a time, if the step keeps columns apart
    TERMS_PER_WORK = 4  # multiply-adds that take as long as an element of a light op


ctypedef struct Job:
    step_kernel_t kernel
    system_t system
    Iter batch
    int64_t strips, strip_columns


cdef void run_strips(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef system_t system = job.system
    cdef Cursor cursor
    cdef int64_t piece
    for piece in range(begin, end):
        cursor_seek(&cursor, &job.batch, piece // job.strips)
        system.target.data, system.factors.data = cursor.data[TARGET], cursor.data[FACTORS]
        system.list.data = cursor.data[LIST]
        system.first_column = piece % job.strips * job.strip_columns
        system.end_column = min(system.first_column + job.strip_columns, job.system.end_column)
        job.kernel(&system)


cdef bint batch_broadcasts(const lmmc_tensor_t *tensor, const lmmc_tensor_t *target) noexcept nogil:
    cdef int from_end
    for from_end in range(2, tensor.ndim):
        if size_from_end(tensor, from_end) not in (1, size_from_end(target, from_end)):
            return False
    return True


cdef bint fit_the_kernel(step_t step, const lmmc_tensor_t *const *operands,
                         const system_t *system) noexcept nogil:
    cdef const lmmc_tensor_t *target = operands[TARGET]
    cdef const lmmc_tensor_t *factors = operands[FACTORS]
    cdef bint lists_rows = step == ELIMINATE or step == SWAP_ROWS
    cdef int64_t adjacent = 0 if system.rows == 1 else itemsize(target)
    if not (factorers[<int>target.dtype] != NULL and system.target.row_stride == adjacent
            and factors.dtype == target.dtype and size_from_end(factors, 1) == system.rows
            and operands[LIST].dtype == (LMMC_INT32 if lists_rows else target.dtype)
            and batch_broadcasts(factors, target) and batch_broadcasts(operands[LIST], target)):
        return False
    if step == SUBSTITUTE or step == CHOLESKY:
        return size_from_end(factors, 0) == system.rows <= LARGEST_TRIANGLE
    return system.count <= system.rows and (step == SWAP_ROWS or (
        system.count <= size_from_end(factors, 0) and system.factors.row_stride == adjacent))


cdef void describe(Job *job, const lmmc_tensor_t *const *operands, int options) noexcept nogil:
    cdef const lmmc_tensor_t *target = operands[TARGET]
    cdef system_t *system = &job.system
    cdef Iter *iter = &job.batch
    iter_broadcast(iter, target.ndim, target.dims, operands, STEP_OPERANDS)
    system.target = tile_t(NULL, iter.strides[1][TARGET], iter.strides[0][TARGET])
    system.factors = tile_t(NULL, iter.strides[1][FACTORS], iter.strides[0][FACTORS])
    system.list = tile_t(NULL, iter.strides[1][LIST], 0)
    system.rows, system.end_column = iter.dims[1], iter.dims[0]
    system.count, system.options = size_from_end(operands[LIST], 1), options
    iter.dims[0] = iter.dims[1] = 1


cdef lmmc_status_t run_step(step_t step, const lmmc_tensor_t *target, const lmmc_tensor_t *factors,
                            const lmmc_tensor_t *list, int options) noexcept nogil:
    cdef const lmmc_tensor_t *operands[STEP_OPERANDS]
    cdef lmmc_tensor_t column
    cdef Job job
    if target.ndim < 2 or numel(target) == 0:
        return LMMC_STATUS_OK
    operands[TARGET], operands[FACTORS], operands[LIST] = target, factors, target
    if step != SUBSTITUTE and step != CHOLESKY and not lmmc_tensor_unsqueeze(list, -1, &column):
        operands[LIST] = &column
    describe(&job, operands, options)
    # The callers have checked all this, but another thread may have reshaped a tensor since.
    if not fit_the_kernel(step, operands, &job.system):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "a matrix changed while in use")
    cdef int64_t columns = job.system.end_column
    job.kernel = factorers[<int>target.dtype].steps[<int>step]
    job.strip_columns = columns if step < SWAP_ROWS else STRIP_COLUMNS
    job.strips = ceil_div(columns, job.strip_columns)
    cdef int64_t cost = 1 if step == SWAP_ROWS else 1 + job.system.count // TERMS_PER_WORK
    share_out(run_strips, &job, product(job.batch.ndim, job.batch.dims) * job.strips,
              saturating_product(numel(target), cost))
    return LMMC_STATUS_OK
