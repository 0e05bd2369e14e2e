"""Matrix products by blocks.

Each piece of work is a block of C, so threads share nothing. It packs a slab of B that fits the
second-level cache, then sweeps it once for every few rows of A, which stay in the first. The depth
of a slab is fixed, so every element is summed in one order however the blocks are cut. A slab is
a series of panels, or for dot products a few whole columns.

A complex product is a real one twice as wide and twice as deep: each row (x, y) of B is followed
by (-y, x).
"""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of, real_dtype, same_bits, size_of
from lmmc._core.tensor.iterator cimport Cursor, cursor_seek
from lmmc._core.tensor.shape cimport ceil_div, product as product_of, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.kernels cimport PANEL_ROWS, kernels, multiplier_t, panels_t
from lmmc._cpu.loop.tile cimport convert_tile, dense_tile, has_adjacent_rows, tile_from, transposed
from lmmc._runtime.pool cimport grain_for, pool_run


cdef enum:
    SLAB_DEPTH = 256  # in reals
    DOT_SLAB_DEPTH = 1024
    SLAB_BYTES = 256 << 10
    WIDEST_SLAB = 8 << 10  # in bytes. A shallow slab is wider, so that C is written in long runs.
    BAND_ROWS = 8 * PANEL_ROWS  # for one call of the kernel; whole cache lines if A is transposed
    SMALL_SLAB = 1024  # elements, for which a band is taller, to repay the call
    SMALL_SLAB_BAND_ROWS = 4 * BAND_ROWS
    SHALLOW = 16  # panels less deep than this do not repay converting one by one
    STAGED_ROWS = 86 * PANEL_ROWS  # bounds a block of C that has to be staged
    FEWEST_ROWS = 16 * PANEL_ROWS  # in a block, to repay packing B again
    PIECES_PER_THREAD = 4
    FEW_COLUMNS = 8  # or a vector of them
    DOT_DEPTH = 32  # for each column after the first, to repay adding up the lanes
    NARROW = 128  # columns, which do not repay transposing A
    CROWDING_STRIDE = 512  # lines a multiple of this apart evict each other
    # In multiply-adds.
    TRANSPOSING_COST = 8  # of an element
    EDGE_COST = 48  # of storing part of a vector


ctypedef struct Job:
    const Product *product
    const multiplier_t *multiplier
    bint by_dots
    int64_t size, parts  # bytes and reals per element
    int64_t panel_columns, slab_depth, band_rows, block_rows, block_columns
    int64_t row_blocks, column_blocks
    bint stages[3]  # whether the kernel cannot take each operand where it lies
    bint stages_whole_slab  # into the second half of its scratch, for the kernel to pack
    const Epilogue *epilogue
    char *scratch  # for each thread: a slab of B, a band of A, and perhaps a block of C
    int64_t slab_bytes, band_bytes, scratch_bytes


cdef inline const multiplier_t *multiplier_for(const Product *product) noexcept nogil:
    return kernels.multipliers[<int>real_dtype(product.compute)]


cdef inline bint lies_by_rows(const Product *product, int which) noexcept nogil:
    return has_adjacent_rows(product.matrices[which],
                             product.depth if which == A else product.columns,
                             size_of(product.dtypes[which]))


cdef inline bint lies_by_columns(const Product *product, int which) noexcept nogil:
    return product.matrices[which].row_stride == size_of(product.dtypes[which])


cdef bint suits_dots(const Product *product) noexcept nogil:
    cdef int64_t lanes = multiplier_for(product).lanes, few = max(FEW_COLUMNS, lanes)
    return (product.columns < few
            and product.depth >= max(DOT_DEPTH * (product.columns - 1), FEW_COLUMNS, lanes // 2 + 1)
            and kind_of(product.compute) != KIND_COMPLEX
            and (product.rows < few or lies_by_rows(product, A)))


cdef double panel_cost(const Product *product) noexcept nogil:
    cdef double rows = product.rows, columns = product.columns, depth = product.depth
    cdef double padded = round_up(product.columns, multiplier_for(product).lanes)
    cdef double cost = rows * (depth * padded + EDGE_COST * (padded > columns))
    if not lies_by_rows(product, B):
        cost += TRANSPOSING_COST * depth * columns
    if not lies_by_rows(product, C):
        cost += 2 * TRANSPOSING_COST * rows * columns  # it is written twice
    return cost


cdef void add_rotated_rows(cython.floating *panel, int64_t rows, int64_t width) noexcept nogil:
    cdef int64_t _, j
    for _ in range(rows):
        for j in range(0, width, 2):
            panel[width + j], panel[width + j + 1] = -panel[j + 1], panel[j]
        panel += 2 * width


cdef void pack_panels(const Job *job, char *slab, tile_t b, int64_t depth,
                      int64_t columns) noexcept nogil:
    cdef lmmc_dtype_t compute = job.product.compute
    cdef int64_t width = job.panel_columns
    cdef int64_t row_bytes = job.parts * width * job.size, panel_bytes = depth * row_bytes
    cdef int64_t panel, panels = ceil_div(columns, width)
    if columns % (job.multiplier.lanes if job.parts == 1 else width):
        memset(slab + (panels - 1) * panel_bytes, 0, panel_bytes)
    for panel in range(panels):
        convert_tile(tile_t(slab + panel * panel_bytes, row_bytes, job.size), compute,
                     tile_from(b, 0, panel * width), job.product.dtypes[B], depth,
                     min(width, columns - panel * width))
    if compute == LMMC_COMPLEX64:
        add_rotated_rows(<float *>slab, panels * depth, 2 * width)
    elif compute == LMMC_COMPLEX128:
        add_rotated_rows(<double *>slab, panels * depth, 2 * width)


cdef inline tile_t stage_rows(const Job *job, int which, char *buffer, tile_t source, int64_t rows,
                              int64_t columns) noexcept nogil:
    cdef tile_t staged = dense_tile(buffer, columns, job.size)
    convert_tile(staged, job.product.compute, source, job.product.dtypes[which], rows, columns)
    return staged


cdef inline tile_t prepare_slab(const Job *job, char *slab, tile_t b, int64_t depth,
                                int64_t columns) noexcept nogil:
    """Gives what the kernel is to take as `unpacked`."""
    if not job.stages[B]:
        return b
    if job.by_dots:
        return transposed(stage_rows(job, B, slab, transposed(b), columns, depth))
    if job.stages_whole_slab:
        return stage_rows(job, B, slab + job.slab_bytes // 2, b, depth, columns)
    pack_panels(job, slab, b, depth, columns)
    return tile_t(NULL, 0, 0)


cdef void multiply_block(const Job *job, tile_t c, tile_t a, tile_t b, int64_t rows,
                         int64_t columns, char *scratch) noexcept nogil:
    cdef const Product *product = job.product
    cdef char *band = scratch + job.slab_bytes
    cdef tile_t sums = dense_tile(band + job.band_bytes, columns, job.size) if job.stages[C] else c
    cdef int64_t row, depth, k = 0
    cdef panels_t panels
    panels.b, panels.columns = scratch, columns * job.parts
    while k < product.depth:
        depth = min(job.slab_depth, product.depth - k)
        panels.depth, panels.accumulates = depth * job.parts, k > 0
        panels.unpacked = prepare_slab(job, scratch, tile_from(b, k, 0), depth, columns)
        row = 0
        while row < rows:
            panels.rows = min(job.band_rows, rows - row)
            panels.c, panels.a = tile_from(sums, row, 0), tile_from(a, row, k)
            if job.stages[A]:
                panels.a = stage_rows(job, A, band, panels.a, panels.rows, depth)
            if job.parts > 1:
                panels.a.column_stride = job.size // 2
            if job.by_dots:
                job.multiplier.multiply_dots(&panels)
            else:
                job.multiplier.multiply_panels(&panels)
                panels.unpacked.data = NULL
            if job.epilogue != NULL and k + depth == product.depth and not job.stages[C]:
                job.epilogue.apply(job.epilogue, panels.c.data, panels.rows, c.row_stride, columns)
            row += panels.rows
        k += depth
    if job.stages[C]:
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


cdef void choose_staging(Job *job) noexcept nogil:
    cdef const Product *product = job.product
    cdef int i
    for i in range(3):
        job.stages[i] = not lies_by_rows(product, i)
    if job.by_dots:
        job.stages[B] = not lies_by_columns(product, B)
    elif job.parts > 1:
        job.stages[B] = True
    elif (lies_by_columns(product, A) and product.columns <= NARROW
          and product.matrices[A].column_stride % CROWDING_STRIDE):
        job.stages[A] = False
    for i in range(3):
        job.stages[i] |= not same_bits(product.dtypes[i], product.compute)
    job.stages_whole_slab = (job.stages[B] and product.depth < SHALLOW and job.parts == 1
                             and product.columns > 2 * job.panel_columns)


cdef void choose_blocks(Job *job, int64_t count, int threads) noexcept nogil:
    cdef const Product *product = job.product
    cdef int64_t wanted = ceil_div(threads * PIECES_PER_THREAD if threads > 1 else 1, count)
    cdef int64_t sharing = ceil_div(threads, count)  # threads for each matrix
    cdef int64_t depth = SLAB_DEPTH if job.stages[C] else job.slab_depth * job.parts
    cdef int64_t across = ceil_div(product.columns * job.size,
                                   min(SLAB_BYTES // depth, WIDEST_SLAB))
    cdef int64_t down = min(ceil_div(wanted, across), max(product.rows // FEWEST_ROWS, 1))
    if job.stages[C]:
        down = max(down, ceil_div(product.rows, STAGED_ROWS))
    if across * down < wanted and across * down % sharing:
        if product.rows >= max(product.columns, round_up(down, sharing) * BAND_ROWS):
            down = round_up(down, sharing)
        else:
            across = round_up(across, sharing)
    job.block_rows = round_up(ceil_div(product.rows, down), PANEL_ROWS)
    job.block_columns = round_up(ceil_div(product.columns, across), job.panel_columns)
    job.row_blocks = ceil_div(product.rows, job.block_rows)
    job.column_blocks = ceil_div(product.columns, job.block_columns)


cdef void size_scratch(Job *job) noexcept nogil:
    cdef int64_t row_bytes = job.slab_depth * job.size
    job.band_rows = BAND_ROWS
    if job.slab_depth * job.block_columns < SMALL_SLAB:
        job.band_rows = SMALL_SLAB_BAND_ROWS
    job.slab_bytes = round_up(job.parts * job.block_columns * row_bytes, ALIGNMENT)
    if job.stages_whole_slab:
        job.slab_bytes *= 2
    job.band_bytes = 0
    if job.stages[A]:
        job.band_bytes = round_up(min(job.band_rows, job.block_rows) * row_bytes, ALIGNMENT)
    job.scratch_bytes = job.slab_bytes + job.band_bytes
    if job.stages[C]:
        job.scratch_bytes += round_up(job.block_rows * job.block_columns * job.size, ALIGNMENT)


cdef int64_t estimate_work(const Product *product, int64_t count) noexcept nogil:
    """In multiply-adds. Each side is padded for the cost of moving elements."""
    return saturating_product(
        saturating_product(count * (product.rows + 4), product.columns + 8), product.depth + 4)


cdef lmmc_status_t multiply_packed(const Product *product, Epilogue *epilogue) noexcept nogil:
    cdef int64_t count = product_of(product.batch.ndim, product.batch.dims)
    cdef int64_t work = estimate_work(product, count)
    cdef int threads = lmmc_get_num_threads() if work >= PARALLEL_PRODUCT else 1
    cdef Job job
    job.product, job.multiplier, job.by_dots = product, multiplier_for(product), suits_dots(product)
    job.size = size_of(product.compute)
    job.parts = 2 if kind_of(product.compute) == KIND_COMPLEX else 1
    job.panel_columns = (product.columns if job.by_dots
                         else job.multiplier.panel_columns // job.parts)
    job.slab_depth = min(product.depth, DOT_SLAB_DEPTH if job.by_dots else SLAB_DEPTH // job.parts)
    job.epilogue = NULL
    if epilogue != NULL and lies_by_rows(product, C):
        job.epilogue, epilogue.is_applied = epilogue, True
    choose_staging(&job)
    choose_blocks(&job, count, threads)
    size_scratch(&job)

    cdef int64_t pieces = count * job.row_blocks * job.column_blocks
    threads = min(threads, pieces)
    cdef Storage *scratch = storage_new("matmul", threads * job.scratch_bytes, False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch = scratch.begin
    pool_run(run_blocks, &job, pieces, grain_for(pieces, work), threads)
    storage_release(scratch)
    return LMMC_STATUS_OK
