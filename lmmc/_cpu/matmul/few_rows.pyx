"""A few rows times a large matrix, as in a model that decodes one token at a time.

Memory sets the pace, so B is neither packed nor staged. Each piece of work is a block of columns,
and an element's bits do not depend on how the blocks are cut. Where B lies by rows, narrow blocks
would cut memory into short runs. So its depth is sliced too, by shape alone, and the slices' totals
are added in order.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._core.tensor.iterator cimport Cursor, cursor_seek
from lmmc._core.tensor.shape cimport ceil_div, product as product_of, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, tile_from
from lmmc._cpu.matmul.gemm cimport A, B, C, matrix_at
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        FEW_ROWS_LEAST

    ctypedef struct few_rows_t:
        double *totals
        tile_t a, b
        lmmc_dtype_t dtype
        int64_t rows, depth, columns

    void few_rows_kernel "active_kernels->multiply_few_rows"(const few_rows_t *product) noexcept

cdef enum:
    MOST_ROWS = 8
    MOST_FACTORS = 1 << 17  # elements of A, which must stay in the cache
    TOTALS = 2048  # in a block
    LEAST_SLICE = 128
    MOST_SLICES = 16
    MOST_PARTIALS = 16384
    PIECES_PER_THREAD = 4


ctypedef struct Job:
    const Product *product
    int64_t block_columns, blocks, slices
    double *partials  # a dense C for each slice, if there are several
    char *scratch  # for each thread, room for A if the kernel cannot read it where it lies
    int64_t scratch_bytes


cdef bint has_few_rows(const Product *product) noexcept nogil:
    cdef const tile_t *b = &product.matrices[B]
    return (product.rows <= MOST_ROWS and product.compute == LMMC_FLOAT32
            and product.columns >= FEW_ROWS_LEAST
            and FEW_ROWS_LEAST <= product.depth <= MOST_FACTORS // product.rows
            and product.dtypes[B] in (LMMC_FLOAT32, LMMC_BFLOAT16, LMMC_FLOAT16)
            and size_of(product.dtypes[B]) in (b.row_stride, b.column_stride))


cdef void multiply_block(few_rows_t part, tile_t c, lmmc_dtype_t dtype, int64_t column,
                         int64_t columns, int64_t all_columns) noexcept nogil:
    """A ragged last block starts early, and its first totals are dropped."""
    cdef double totals[TOTALS]
    part.totals, part.columns = totals, round_up(columns, FEW_ROWS_LEAST)
    cdef int64_t start = min(column, all_columns - part.columns)
    part.b = tile_from(part.b, 0, start)
    few_rows_kernel(&part)
    convert_tile(tile_from(c, 0, column), dtype,
                 dense_tile(<char *>&totals[column - start], part.columns, sizeof(double)),
                 LMMC_FLOAT64, part.rows, columns)


cdef inline tile_t partial(const Job *job, int64_t which) noexcept nogil:
    cdef const Product *product = job.product
    return dense_tile(<char *>&job.partials[which * product.rows * product.columns],
                      product.columns, sizeof(double))


cdef void run_pieces(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const Product *product = job.product
    cdef lmmc_dtype_t dtype = product.dtypes[C]
    cdef int64_t piece, which, k, column, staged = -1
    cdef Cursor cursor
    cdef tile_t a, c
    cdef few_rows_t part
    part.dtype, part.rows = product.dtypes[B], product.rows
    for piece in range(begin, end):
        which = piece // job.blocks % job.slices
        k = product.depth * which // job.slices
        part.depth = product.depth * (which + 1) // job.slices - k
        cursor_seek(&cursor, &product.batch, piece // (job.blocks * job.slices))
        a, c = matrix_at(product, cursor.data, A), matrix_at(product, cursor.data, C)
        part.a, part.b = tile_from(a, 0, k), tile_from(matrix_at(product, cursor.data, B), k, 0)
        if job.scratch_bytes:
            a = dense_tile(job.scratch + slot * job.scratch_bytes, part.depth, sizeof(float))
            if staged != piece // job.blocks:
                convert_tile(a, LMMC_FLOAT32, part.a, product.dtypes[A], part.rows, part.depth)
            part.a, staged = a, piece // job.blocks
        if job.slices > 1:
            c, dtype = partial(job, which), LMMC_FLOAT64
        column = piece % job.blocks * job.block_columns
        multiply_block(part, c, dtype, column, min(job.block_columns, product.columns - column),
                       product.columns)


cdef void add_slices(const Job *job) noexcept nogil:
    cdef const Product *product = job.product
    cdef const void *terms[2]
    cdef int64_t which
    for which in range(1, job.slices):
        terms[0], terms[1] = job.partials, partial(job, which).data
        kernels.loops[<int>LMMC_OP_ADD][<int>LMMC_FLOAT64](job.partials, terms,
                                                           product.rows * product.columns)
    convert_tile(matrix_at(product, product.batch.data, C), product.dtypes[C], partial(job, 0),
                 LMMC_FLOAT64, product.rows, product.columns)


cdef void choose_pieces(Job *job, int64_t count, int threads) noexcept nogil:
    cdef const Product *product = job.product
    cdef int64_t wanted = threads, widest = TOTALS // product.rows & -FEW_ROWS_LEAST
    job.slices = 1
    if product.matrices[B].row_stride == size_of(product.dtypes[B]):
        wanted *= PIECES_PER_THREAD
    elif count == 1:
        job.slices = max(min(product.depth // LEAST_SLICE, MOST_SLICES,
                             MOST_PARTIALS // product.rows // product.columns), 1)
    cdef int64_t blocks = round_up(ceil_div(product.columns, widest),
                                   ceil_div(wanted, count * job.slices))
    job.block_columns = min(round_up(ceil_div(product.columns, blocks), FEW_ROWS_LEAST),
                            product.columns & -FEW_ROWS_LEAST)
    job.blocks = ceil_div(product.columns, job.block_columns)


cdef lmmc_status_t multiply_few_rows(const Product *product, int64_t work) noexcept nogil:
    cdef int64_t count = product_of(product.batch.ndim, product.batch.dims), partial_bytes = 0
    cdef int threads = lmmc_get_num_threads() if work >= PARALLEL_WORK else 1
    cdef Job job
    job.product, job.scratch_bytes = product, 0
    choose_pieces(&job, count, threads)
    cdef int64_t pieces = count * job.slices * job.blocks
    threads = min(threads, pieces)
    if product.dtypes[A] != LMMC_FLOAT32 or product.matrices[A].column_stride != sizeof(float):
        job.scratch_bytes = round_up(product.rows * product.depth * sizeof(float), ALIGNMENT)
    if job.slices > 1:
        partial_bytes = job.slices * product.rows * product.columns * sizeof(double)

    cdef Storage *scratch = storage_new("matmul", threads * job.scratch_bytes + partial_bytes,
                                        False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch, job.partials = scratch.begin, <double *>&scratch.begin[threads * job.scratch_bytes]
    pool_run(run_pieces, &job, pieces, grain_for(pieces, work), threads)
    if job.slices > 1:
        add_slices(&job)
    storage_release(scratch)
    return LMMC_STATUS_OK
