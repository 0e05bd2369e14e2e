"""Large matrix products.

Each piece of work is a block of C, so threads share nothing. It packs a slab of B that fits the
second-level cache, then sweeps it once for every few rows of A, which stay in the first. The depth
of a slab is fixed, so every element is summed in one order however the blocks are cut.

A complex product is a real one twice as wide and twice as deep: each row (x, y) of B is followed
by (-y, x).
"""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.call cimport Epilogue
from lmmc._core.dtypes cimport real_dtype, same_bits, size_of
from lmmc._core.native cimport *
from lmmc._core.plan cimport Cursor, cursor_seek
from lmmc._core.shape cimport ceil_div, round_up
from lmmc._core.shape cimport product as product_of
from lmmc._core.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._core.tile cimport *


cdef enum:
    SLAB_DEPTH = 256  # in reals
    SLAB_BYTES = 256 << 10
    STAGED_ROWS = 86 * PANEL_ROWS  # bounds a block of C that has to be staged
    FEWEST_ROWS = 16 * PANEL_ROWS  # in a block, to repay packing B again
    PIECES_PER_THREAD = 4


ctypedef struct Job:
    const Product *product
    const multiplier_t *multiplier
    int64_t parts  # reals per element
    int64_t panel_columns, slab_depth, block_rows, block_columns
    int64_t row_blocks, column_blocks
    bint stages_c
    const Epilogue *epilogue
    char *scratch  # for each thread: a slab of B, a panel of A, and perhaps a block of C
    int64_t slab_bytes, panel_bytes, scratch_bytes


cdef void add_rotated_rows(cython.floating *panel, int64_t rows, int64_t width) noexcept nogil:
    cdef int64_t _, j
    for _ in range(rows):
        for j in range(0, width, 2):
            panel[width + j], panel[width + j + 1] = -panel[j + 1], panel[j]
        panel += 2 * width


cdef void pack_slab(const Job *job, char *slab, tile_t b, int64_t depth, int64_t first_panel,
                    int64_t columns) noexcept nogil:
    cdef lmmc_dtype_t compute = job.product.compute
    cdef int64_t size = size_of(compute), width = job.panel_columns
    cdef int64_t row_bytes = job.parts * width * size, panel_bytes = depth * row_bytes
    cdef int64_t panel, panels = ceil_div(columns, width)
    if columns % width:
        memset(slab + (panels - 1) * panel_bytes, 0, panel_bytes)
    for panel in range(first_panel, panels):
        convert_tile(tile_t(slab + panel * panel_bytes, row_bytes, size), compute,
                     tile_from(b, 0, panel * width), job.product.dtypes[B], depth,
                     min(width, columns - panel * width))
    if compute == LMMC_COMPLEX64:
        add_rotated_rows(<float *>slab, panels * depth, 2 * width)
    elif compute == LMMC_COMPLEX128:
        add_rotated_rows(<double *>slab, panels * depth, 2 * width)


cdef void multiply_block(const Job *job, tile_t c, tile_t a, tile_t b, int64_t rows,
                         int64_t columns, char *scratch) noexcept nogil:
    cdef const Product *product = job.product
    cdef int64_t row, depth, k = 0, size = size_of(product.compute)
    cdef tile_t sums = c
    cdef panels_t panels
    panels.b, panels.columns = scratch, columns * job.parts
    panels.a = dense_tile(scratch + job.slab_bytes, job.slab_depth, size)
    if job.stages_c:
        sums = dense_tile(panels.a.data + job.panel_bytes, job.block_columns, size)
    cdef bint kernel_packs = (rows >= PANEL_ROWS and job.parts == 1 and b.column_stride == size
                              and same_bits(product.dtypes[B], product.compute))
    while k < product.depth:
        depth = min(job.slab_depth, product.depth - k)
        panels.depth, panels.accumulates = depth * job.parts, k > 0
        panels.unpacked = tile_from(b, k, 0)
        pack_slab(job, scratch, panels.unpacked, depth,
                  columns // job.panel_columns if kernel_packs else 0, columns)
        row = 0
        while row < rows:
            if row > 0 or not kernel_packs:
                panels.unpacked.data = NULL
            panels.c, panels.rows = tile_from(sums, row, 0), min(PANEL_ROWS, rows - row)
            convert_tile(panels.a, product.compute, tile_from(a, row, k), product.dtypes[A],
                         panels.rows, depth)
            job.multiplier.multiply_panels(&panels)
            if job.epilogue != NULL and k + depth == product.depth and not job.stages_c:
                job.epilogue.apply(job.epilogue, panels.c.data, panels.rows, c.row_stride, columns)
            row += PANEL_ROWS
        k += depth
    if job.stages_c:
        convert_tile(c, product.dtypes[C], sums, product.compute, rows, columns)
        if job.epilogue != NULL:
            job.epilogue.apply(job.epilogue, c.data, rows, c.row_stride, columns)


cdef void run_blocks(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef const Product *product = job.product
    cdef Cursor cursor
    cdef int64_t piece, row, column
    for piece in range(begin, end):
        column = piece % job.column_blocks * job.block_columns
        row = piece // job.column_blocks % job.row_blocks * job.block_rows
        cursor_seek(&cursor, &product.batch, piece // (job.column_blocks * job.row_blocks))
        multiply_block(job, tile_from(matrix_at(product, cursor.data, C), row, column),
                       tile_from(matrix_at(product, cursor.data, A), row, 0),
                       tile_from(matrix_at(product, cursor.data, B), 0, column),
                       min(job.block_rows, product.rows - row),
                       min(job.block_columns, product.columns - column),
                       job.scratch + slot * job.scratch_bytes)


cdef void choose_blocks(Job *job, int64_t count, int threads) noexcept nogil:
    cdef const Product *product = job.product
    cdef int64_t size = size_of(product.compute)
    cdef int64_t wanted = ceil_div(threads * PIECES_PER_THREAD if threads > 1 else 1, count)
    cdef int64_t across = ceil_div(product.columns, SLAB_BYTES // (SLAB_DEPTH * size))
    cdef int64_t down = min(ceil_div(wanted, across), max(product.rows // FEWEST_ROWS, 1))
    if job.stages_c:
        down = max(down, ceil_div(product.rows, STAGED_ROWS))
    if across * down < wanted:
        across = round_up(across, ceil_div(threads, count))
    job.block_rows = round_up(ceil_div(product.rows, down), PANEL_ROWS)
    job.block_columns = round_up(ceil_div(product.columns, across), job.panel_columns)
    job.row_blocks = ceil_div(product.rows, job.block_rows)
    job.column_blocks = ceil_div(product.columns, job.block_columns)

    job.slab_bytes = round_up(job.slab_depth * job.parts * job.block_columns * size, ALIGNMENT)
    job.panel_bytes = round_up(PANEL_ROWS * job.slab_depth * size, ALIGNMENT)
    job.scratch_bytes = job.slab_bytes + job.panel_bytes
    if job.stages_c:
        job.scratch_bytes += round_up(job.block_rows * job.block_columns * size, ALIGNMENT)


cdef lmmc_status_t multiply_packed(const Product *product, const Call *call) noexcept nogil:
    cdef lmmc_dtype_t real = real_dtype(product.compute)
    cdef int64_t count = product_of(product.batch.ndim, product.batch.dims)
    cdef int threads = lmmc_get_num_threads() if call.work >= PARALLEL_PRODUCT else 1
    cdef Job job
    job.product = product
    job.multiplier = kernels.multipliers[<int>real]
    job.parts = 1 if real == product.compute else 2
    job.panel_columns = job.multiplier.panel_columns // job.parts
    job.slab_depth = min(product.depth, SLAB_DEPTH // job.parts)
    job.stages_c = not (same_bits(product.dtypes[C], product.compute) and has_adjacent_rows(
        product.matrices[C], product.columns, size_of(product.compute)))
    job.epilogue = NULL
    if call.epilogue != NULL and product.matrices[C].column_stride == size_of(product.dtypes[C]):
        job.epilogue, call.epilogue.is_applied = call.epilogue, True
    choose_blocks(&job, count, threads)

    cdef int64_t pieces = count * job.row_blocks * job.column_blocks
    threads = min(threads, pieces)
    cdef Storage *scratch = storage_new("matmul", threads * job.scratch_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch = scratch.begin
    pool_run(run_blocks, &job, pieces, grain_for(pieces, call.work), threads)
    storage_release(scratch)
    return LMMC_STATUS_OK
