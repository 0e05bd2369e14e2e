"""Runs an elementwise kernel, or a copy, over operands of any layout and dtype.

The walk goes tile by tile. An operand that the kernel cannot read where it lies is staged in a
buffer, which is kept for as long as the same tile comes up again, as it does under broadcasting.
"""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport MAX_INPUTS, Call, saturating_product
from lmmc._core.ops.facts cimport OPS, RULE_COMPARE, op_facts_t
from lmmc._core.tensor.dtypes cimport Scalar, compute_dtype, same_bits, size_of
from lmmc._core.tensor.iterator cimport (
    Cursor, cursor_advance, cursor_seek, iter_broadcast, iter_follow_memory, iter_longest_axis,
    iter_merge, iter_step_by, swap_axes,
)
from lmmc._core.tensor.shape cimport ceil_div, is_contiguous, itemsize, magnitude, numel, product
from lmmc._core.tensor.storage cimport ALIGNMENT, aligned
from lmmc._core.types cimport *
from lmmc._cpu.elementwise.chain cimport run_chain
from lmmc._cpu.kernels cimport kernels, tile_t
from lmmc._cpu.loop.streaming_stores cimport (
    STREAM_STRETCH, finish_streaming, produce_streamed, should_stream,
)
from lmmc._cpu.loop.tile cimport (
    SHORT_RUN, TILE_BYTES, TINY_TILE, convert_tile, dense_tile, has_adjacent_rows, is_dense,
)
from lmmc._runtime.pool cimport PARALLEL_WORK, share_out


cdef extern from "_cpu/kernels.h" nogil:
    loop_t variant_loop "active_kernels->variant_loop"(lmmc_op_t op, lmmc_dtype_t dtype,
                                                       int variant) noexcept
    loop_t half_loop "active_kernels->half_loop"(lmmc_op_t op, lmmc_dtype_t dtype,
                                                 int shared) noexcept
    enum:
        COMPARES_TO_NUMBER

cdef enum:
    MAX_OPERANDS = LMMC_MAX_OPERANDS  # the output comes first
    SQUARE_SIDE = 64
    SHORT_CHAIN_RUN = 256  # a run costs a chain a call for each of its kernels
    FEW = 128  # a number is repeated so many times sooner than a walk is planned
    SPAN = 256  # threads divide a run at multiples of this, so they share no cache line
    STAGING_BYTES = 2 * TILE_BYTES  # for all the operands' buffers
    GAP = 8 * ALIGNMENT  # between buffers, or they would compete for the same cache sets


ctypedef struct Operand:
    lmmc_dtype_t stored, wanted
    int64_t row_stride, column_stride
    bint staged
    bint shared  # the loop reads just its first element
    Scalar converted  # holds an input of one element, in the wanted dtype


ctypedef struct Job:
    loop_t loop
    const Chain *chain  # a copy has neither
    Operand operands[MAX_OPERANDS]
    int row_axis  # columns run along axis 0
    int64_t rows, columns, tile_rows, tile_columns
    int64_t buffer_bytes
    bint one_run  # rows are short, so the kernel takes a whole tile as one run
    bint streams  # the cache, as it writes
    Iter grid


ctypedef struct Run:
    const Job *job
    char **operands


# The tile that a buffer holds.
ctypedef struct Staged:
    char *source
    int64_t rows, columns


cdef inline tile_t stored_tile(const Job *job, const Cursor *cursor, int i) noexcept nogil:
    return tile_t(cursor.data[i], job.operands[i].row_stride, job.operands[i].column_stride)


cdef inline bint is_copy(const Job *job) noexcept nogil:
    return job.loop == NULL and job.chain == NULL


cdef inline void call_kernel(const Job *job, char **runs, int64_t count) noexcept nogil:
    if job.chain != NULL:
        run_chain(job.chain, runs, count)
    else:
        job.loop(runs[0], <const void **>runs + 1, count)


cdef void compute_part(const void *context, char *out, int64_t first, int64_t count) noexcept nogil:
    cdef const Run *run = <const Run *>context
    cdef const Operand *operands = &run.job.operands[0]
    cdef char *parts[MAX_OPERANDS]
    cdef int i
    parts[0] = out
    for i in range(1, run.job.grid.operands):
        parts[i] = run.operands[i] + (not operands[i].shared) * first * size_of(operands[i].wanted)
    call_kernel(run.job, parts, count)


cdef inline void compute_run(const Job *job, char **runs, int64_t count) noexcept nogil:
    cdef Run run
    if job.streams:
        run.job, run.operands = job, runs
        produce_streamed(compute_part, &run, runs[0], size_of(job.operands[0].wanted), 0, count)
    else:
        call_kernel(job, runs, count)


cdef void compute_tile(const Job *job, const Cursor *cursor, int64_t rows, int64_t columns,
                       char *buffers, Staged *held) noexcept nogil:
    cdef char *runs[MAX_OPERANDS]
    cdef int64_t steps[MAX_OPERANDS]
    cdef const Operand *operand
    cdef tile_t tile, output
    cdef char *buffer = buffers
    cdef int64_t _, distinct_rows
    cdef int i, count = job.grid.operands
    for i in range(count):
        operand = &job.operands[i]
        tile = stored_tile(job, cursor, i)
        if operand.staged:
            tile = dense_tile(buffer, columns, size_of(operand.wanted))
            buffer += job.buffer_bytes + GAP
            distinct_rows = rows
            if operand.row_stride == 0 and not job.one_run:
                distinct_rows, tile.row_stride = 1, 0
            if i and not (held[i].source == cursor.data[i] and held[i].rows >= distinct_rows
                          and held[i].columns == columns):
                convert_tile(tile, operand.wanted, stored_tile(job, cursor, i), operand.stored,
                             distinct_rows, columns)
                held[i] = Staged(cursor.data[i], distinct_rows, columns)
        runs[i], steps[i] = tile.data, tile.row_stride

    if job.one_run:
        compute_run(job, runs, rows * columns)
    else:
        for _ in range(rows):
            compute_run(job, runs, columns)
            for i in range(count):
                runs[i] += steps[i]

    operand = &job.operands[0]
    if operand.staged:
        output = dense_tile(buffers, columns, size_of(operand.wanted))
        convert_tile(stored_tile(job, cursor, 0), operand.stored, output, operand.wanted,
                     rows, columns)


cdef void run_tiles(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Job *job = <const Job *>context
    cdef char buffers[STAGING_BYTES + MAX_OPERANDS * GAP]
    cdef Staged held[MAX_OPERANDS]
    cdef Cursor cursor
    cdef int64_t _, rows, columns
    cdef int i
    for i in range(job.grid.operands):
        held[i] = Staged(NULL, 0, 0)
    cursor_seek(&cursor, &job.grid, begin)
    for _ in range(begin, end):
        rows = min(job.tile_rows, job.rows - cursor.index[job.row_axis] * job.tile_rows)
        columns = min(job.tile_columns, job.columns - cursor.index[0] * job.tile_columns)
        if not is_copy(job):
            compute_tile(job, &cursor, rows, columns, aligned(buffers), held)
        else:
            convert_tile(stored_tile(job, &cursor, 0), job.operands[0].stored,
                         stored_tile(job, &cursor, 1), job.operands[1].stored, rows, columns)
        cursor_advance(&cursor, &job.grid, 0)
    if job.streams:
        finish_streaming()


cdef int crossing_axis(const Iter *iter) noexcept nogil:
    cdef int axis, i, tightest
    for i in range(1, iter.operands):
        tightest = 0
        for axis in range(1, iter.ndim):
            if 0 < magnitude(iter.strides[axis][i]) < magnitude(iter.strides[tightest][i]):
                tightest = axis
        if tightest:
            return tightest
    return 0


cdef void follow_crossing(Iter *iter, int crossing) noexcept nogil:
    """Brings in the axis along which a transposed input runs on, while its lines are cached."""
    cdef int axis, i, near = 2 + (crossing == 2)
    for axis in range(near + 1, iter.ndim):
        for i in range(1, iter.operands):
            if axis != crossing and iter.strides[axis][i] != 0 and (
                    iter.strides[axis][i] == iter.strides[crossing][i] * iter.dims[crossing]):
                swap_axes(iter, near, axis)
                return


cdef void choose_tiles(Job *job, int64_t widest) noexcept nogil:
    cdef Iter *iter = &job.grid
    cdef int crossing = crossing_axis(iter)
    if crossing and iter.dims[crossing] < SQUARE_SIDE:
        follow_crossing(iter, crossing)
    job.row_axis = crossing or 1
    if iter.dims[0] * iter.dims[job.row_axis] < TINY_TILE:
        job.row_axis = iter_longest_axis(iter, 1)
    job.rows, job.columns = iter.dims[job.row_axis], iter.dims[0]

    # A transpose wants a square, so that it uses whole cache lines on both sides.
    cdef int64_t capacity = (TILE_BYTES if crossing else TILE_BYTES // 2) // widest
    cdef int64_t side = SQUARE_SIDE
    if is_copy(job):  # it has no buffer to fit
        capacity, side = 4 * capacity, 2 * side
    cdef int64_t longest_row = max(capacity // job.rows // side, 1) * side if crossing else capacity
    job.tile_columns = min(job.columns, longest_row)
    job.tile_rows = min(job.rows, capacity // job.tile_columns)
    job.one_run = job.tile_columns < (SHORT_RUN if job.chain == NULL else SHORT_CHAIN_RUN)


cdef void fit_buffers(Job *job, int staged, int64_t widest) noexcept nogil:
    """The more operands are staged, the smaller the tiles. A short row is never divided."""
    job.buffer_bytes = TILE_BYTES
    while staged * job.buffer_bytes > STAGING_BYTES:
        job.buffer_bytes //= 2
    while job.tile_rows * job.tile_columns * widest > job.buffer_bytes:
        if job.tile_rows > 1:
            job.tile_rows = ceil_div(job.tile_rows, 2)
        else:
            job.tile_columns = ceil_div(job.tile_columns, 2)


cdef void share_values(Job *job, lmmc_op_t op) noexcept nogil:
    """Spares the staging of inputs that are constant along each row, if the op has such a loop."""
    cdef Operand *inputs = &job.operands[1]
    cdef int i, shared = 0
    for i in range(job.grid.operands - 1):
        shared |= (inputs[i].column_stride == 0 and inputs[i].stored == inputs[i].wanted) << i
    cdef loop_t loop = variant_loop(op, job.operands[0].wanted, shared)
    if loop != NULL:
        job.loop = loop
        for i in range(job.grid.operands - 1):
            inputs[i].shared = shared >> i & 1
            inputs[i].staged = inputs[i].staged and not inputs[i].shared


cdef void plan_job(Job *job, const lmmc_tensor_t **tensors, int count) noexcept nogil:
    """Takes the output and the inputs, each with its `wanted` dtype set."""
    cdef Iter *iter = &job.grid
    cdef Operand *operand
    cdef tile_t tile
    cdef int i, staged = 0
    cdef int64_t size, widest = 1
    iter_broadcast(iter, tensors[0].ndim, tensors[0].dims, tensors, count)
    iter_follow_memory(iter, 0)
    iter_merge(iter)

    for i in range(count):
        operand = &job.operands[i]
        operand.stored, operand.shared = tensors[i].dtype, False
        if i and operand.stored != operand.wanted and numel(tensors[i]) == 1:
            kernels.cast(&operand.converted, operand.wanted, iter.data[i], operand.stored, 1)
            iter.data[i], operand.stored = <char *>&operand.converted, operand.wanted
        widest = max(widest, size_of(operand.wanted))
    choose_tiles(job, widest)

    for i in range(count):
        operand = &job.operands[i]
        tile = tile_t(NULL, iter.strides[job.row_axis][i], iter.strides[0][i])
        size = size_of(operand.stored)
        operand.row_stride, operand.column_stride = tile.row_stride, tile.column_stride
        operand.staged = not (same_bits(operand.stored, operand.wanted) and (
            job.tile_columns == job.columns and is_dense(tile, job.rows, job.columns, size)
            if job.one_run else has_adjacent_rows(tile, job.columns, size)))
        staged += operand.staged
    if not is_copy(job):
        fit_buffers(job, staged, widest)
    job.streams = (not job.operands[0].staged
                   and (job.one_run or job.tile_columns * widest >= STREAM_STRETCH)
                   and should_stream(tensors[0], tensors + 1, count - 1))
    iter_step_by(iter, 0, job.tile_columns)
    iter_step_by(iter, job.row_axis, job.tile_rows)


cdef void walk_call(loop_t loop, const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const lmmc_tensor_t *tensors[MAX_OPERANDS]
    cdef Job job
    cdef int i, arity = OPS[<int>call.op].arity
    job.loop, job.chain = loop, NULL
    tensors[0], job.operands[0].wanted = out, call.kernel_dtype
    for i in range(arity):
        tensors[1 + i], job.operands[1 + i].wanted = call.inputs[i], call.input_dtypes[i]
    plan_job(&job, tensors, 1 + arity)
    if not job.one_run:
        share_values(&job, call.op)
    share_out(run_tiles, &job, product(job.grid.ndim, job.grid.dims), call.work)


cdef void walk_chain(const Chain *chain, const lmmc_tensor_t **operands) noexcept nogil:
    cdef Job job
    cdef int i
    job.loop, job.chain = NULL, chain
    for i in range(chain.operands):
        job.operands[i].wanted = chain.dtype or operands[i].dtype
    plan_job(&job, operands, chain.operands)
    share_out(run_tiles, &job, product(job.grid.ndim, job.grid.dims),
              saturating_product(numel(operands[0]), chain.cost))


cdef loop_t find_loop(const Call *call) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef lmmc_dtype_t last = call.input_dtypes[facts.arity - facts.parameters - 1]
    if facts.rule == RULE_COMPARE and call.input_dtypes[0] != last:
        return kernels.mixed_sign_loops[<int>call.op][last == LMMC_UINT64]
    return kernels.loops[<int>call.op][<int>last]


cdef loop_t loop_sharing(const Call *call, int shared) noexcept nogil:
    return variant_loop(call.op, call.kernel_dtype, shared) if shared else find_loop(call)


# Operands that are all one run in the kernel's dtypes, or one value that it shares, need no plan.
ctypedef struct FlatJob:
    loop_t loop
    const Call *call
    const lmmc_tensor_t *out
    int64_t count
    int shared  # the input of one value, or -1
    Scalar values[FEW]  # that value, repeated if the loop needs it so


cdef inline bint is_one_run(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef int i
    if call.op != LMMC_OP_COPY:
        for i in range(OPS[<int>call.op].arity):
            if call.inputs[i].dtype != call.input_dtypes[i]:
                return False
    return call.is_flat and out.dtype == call.kernel_dtype and is_contiguous(out)


cdef inline bint is_half(lmmc_dtype_t dtype) noexcept nogil:
    return dtype == LMMC_FLOAT16 or dtype == LMMC_BFLOAT16


cdef bint joins_run_and_value(FlatJob *job) noexcept nogil:
    """Whether it is like `x * 2` for a contiguous x. If so, it sets the job up for that."""
    cdef const Call *call = job.call
    if OPS[<int>call.op].arity != 2:
        return False
    cdef int shared = call.inputs[1].ndim == 0
    cdef const lmmc_tensor_t *value = call.inputs[shared]
    cdef const lmmc_tensor_t *run = call.inputs[1 - shared]
    if value.ndim or not (is_contiguous(run) and is_contiguous(job.out)):
        return False
    cdef lmmc_dtype_t wanted = call.input_dtypes[shared]
    cdef int64_t size = size_of(wanted)
    cdef loop_t loop = NULL
    if run.dtype == call.result_dtype == job.out.dtype and wanted == compute_dtype(run.dtype):
        loop = (half_loop(call.op, run.dtype, 1 << shared) if is_half(run.dtype)
                else variant_loop(call.op, run.dtype, 1 << shared))
    if loop == NULL and (job.count > FEW or run.dtype != call.input_dtypes[1 - shared]
                         or job.out.dtype != call.kernel_dtype):
        return False
    kernels.cast(job.values, wanted, value.data, value.dtype, 1)
    if loop == NULL and job.count > 1:
        kernels.copy_tile(dense_tile(<char *>job.values + size, job.count - 1, size),
                          tile_t(<char *>job.values, 0, 0), 1, job.count - 1, size)
    job.loop, job.shared = job.loop if loop == NULL else loop, shared
    return True


cdef inline void run_span(const void *context, char *out, int64_t first,
                          int64_t count) noexcept nogil:
    cdef const FlatJob *job = <const FlatJob *>context
    cdef const lmmc_tensor_t *tensor = NULL
    cdef const void *runs[MAX_INPUTS]
    cdef int i
    for i in range(OPS[<int>job.call.op].arity):
        tensor = job.call.inputs[i]
        if i == job.shared:
            runs[i] = &job.values[0]
        else:
            runs[i] = <char *>tensor.data + first * itemsize(tensor)
    if job.loop != NULL:
        job.loop(out, runs, count)
    else:
        kernels.cast(out, job.out.dtype, runs[0], tensor.dtype, count)


cdef void run_spans(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const FlatJob *job = <const FlatJob *>context
    cdef char *out = <char *>job.out.data
    cdef int64_t first = begin * SPAN, last = min(end * SPAN, job.count), size = itemsize(job.out)
    if should_stream(job.out, job.call.inputs, OPS[<int>job.call.op].arity):
        produce_streamed(run_span, job, out, size, first, last)
        finish_streaming()
    else:
        run_span(job, out + first * size, first, last - first)


cdef loop_t loop_in_stored_dtype(const Call *call, lmmc_dtype_t dtype) noexcept nogil:
    """One that needs no conversion, where the usual kernel would; or null."""
    cdef int i
    if call.kernel_dtype == LMMC_BOOL:
        return (variant_loop(call.op, dtype, COMPARES_TO_NUMBER)
                if dtype == call.input_dtypes[0] and call.is_flat else NULL)
    if not is_half(dtype) or dtype != call.result_dtype:
        return NULL
    for i in range(OPS[<int>call.op].arity):
        if call.inputs[i].dtype != dtype or (call.inputs[i].ndim == 0 and call.ndim):
            return NULL
    return half_loop(call.op, dtype, 0)


cdef void run_elementwise(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef FlatJob flat
    cdef Call unconverted
    flat.loop = NULL if out.dtype == call.kernel_dtype else loop_in_stored_dtype(call, out.dtype)
    if flat.loop == NULL:
        flat.loop = find_loop(call)
    else:
        unconverted = call[0]
        unconverted.kernel_dtype = out.dtype
        unconverted.input_dtypes[0] = unconverted.input_dtypes[1] = out.dtype
        call = &unconverted
    flat.call, flat.out = call, out
    flat.count, flat.shared = numel(out), -1
    if not (is_one_run(call, out) or joins_run_and_value(&flat)):
        walk_call(flat.loop, call, out)
    elif call.work < PARALLEL_WORK:
        run_span(&flat, <char *>out.data, 0, flat.count)
    else:
        share_out(run_spans, &flat, ceil_div(flat.count, SPAN), call.work)
