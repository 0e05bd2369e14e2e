"""Scatters that accumulate in totals wider than the elements, and round each element once.

Where the index is about as long as the axis, every element of a line gets a total. Otherwise every
entry of the index gets one, and the entries that name one element share the total of the last.
Lines are taken a few at a time, so that their totals stay in the cache.
"""
from libc.math cimport frexp, isfinite, ldexp
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, compute_dtype, kind_of, size_of
from lmmc._core.tensor.shape cimport (
    axis_length, ceil_div, itemsize, magnitude, move_descriptor, numel, round_up, set_header,
    set_row_major_strides,
)
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._cpu.index.gather_scatter cimport Along, move_along
from lmmc._cpu.index.picker cimport gatherer, mover_t, picker, pieces_t
from lmmc._runtime.builtins cimport counter_read, counter_write
from lmmc._runtime.pool cimport PARALLEL_WORK, grain_for, pool_run


cdef enum:
    PART_BYTES = 128 << 10  # of totals
    NARROWEST_STRIP = 64  # elements of a row
    SEARCH_COST = 8  # of finding an entry's total, in elements widened
    FURTHEST_EXPONENT = 4096


# A total with more than a double's digits or range. It is stored as a complex number, so that a
# real one converts to it and back.
ctypedef struct Pair:
    double value
    double rest  # of a sum, the rounding error; of a product, a power of two


ctypedef struct Entry:
    int64_t place, slot  # the slot counts from 1, and is 0 in a free entry


ctypedef struct Job:
    const Along *along
    lmmc_op_t op
    lmmc_tensor_t target, index, values  # of one rank, and of one size except on the axis
    lmmc_tensor_t slots  # for each entry, where its total is; no data if each element has one
    lmmc_dtype_t wide
    mover_t move
    int part_axis
    int64_t part_length
    char *scratch  # for each thread, totals and then room for the elements that they start from
    int64_t totals_bytes, scratch_bytes
    int64_t failed


cdef inline void add_to_pair(Pair *total, double term) noexcept nogil:
    cdef double before = total.value, after = before + term, taken = after - before
    total.value = after
    total.rest += (before - (after - taken)) + (term - taken)


cdef void add_to_pairs(const pieces_t *pieces) noexcept nogil:
    cdef pieces_t p = pieces[0]
    cdef int64_t i, j, run = p.bytes // <int64_t>sizeof(Pair)
    for i in range(p.count):
        for j in range(run):
            add_to_pair(<Pair *>(p.base + p.offsets[i]) + j,
                        (<Pair *>(p.even + i * p.step))[j].value)


cdef void multiply_pairs(const pieces_t *pieces) noexcept nogil:
    cdef Pair *totals
    cdef const Pair *factors
    cdef double product
    cdef int ours, theirs
    cdef int64_t i, j
    for i in range(pieces.count):
        totals = <Pair *>(pieces.base + pieces.offsets[i])
        factors = <const Pair *>(pieces.even + i * pieces.step)
        for j in range(pieces.bytes // <int64_t>sizeof(Pair)):
            product = totals[j].value * factors[j].value
            if not 1e-300 < abs(product) < 1e300:
                product = frexp(totals[j].value, &ours) * frexp(factors[j].value, &theirs)
                totals[j].rest += ours + theirs
            totals[j].value = product


cdef void settle_pairs(lmmc_op_t op, Pair *totals, int64_t count) noexcept nogil:
    cdef double rest
    cdef int64_t i
    for i in range(count):
        rest = totals[i].rest
        if rest == 0 or not isfinite(rest):
            continue
        if op == LMMC_OP_SCATTER_ADD:
            totals[i].value += rest
        else:
            totals[i].value = ldexp(totals[i].value,
                                    <int>min(max(rest, -FURTHEST_EXPONENT), FURTHEST_EXPONENT))


cdef void choose_totals(Job *job) noexcept nogil:
    cdef lmmc_dtype_t compute = compute_dtype(job.target.dtype)
    cdef bint adds = job.op == LMMC_OP_SCATTER_ADD
    job.wide = LMMC_COMPLEX128
    if not adds and job.op != LMMC_OP_SCATTER_MUL:
        job.wide, job.move = compute, job.along.move
    elif kind_of(compute) == KIND_COMPLEX:
        job.move = gatherer.add[<int>job.wide] if adds else gatherer.mul[<int>job.wide]
    elif adds and compute == LMMC_FLOAT32:
        job.wide, job.move = LMMC_FLOAT64, gatherer.add[<int>LMMC_FLOAT64]
    else:
        job.move = add_to_pairs if adds else multiply_pairs


cdef void describe(lmmc_tensor_t *view, const lmmc_tensor_t *tensor, const lmmc_tensor_t *index,
                   int free_axis) noexcept nogil:
    """The tensor in the index's shape, except on one axis. It has an axis even if it had none."""
    cdef int axis
    set_header(view, tensor.data, NULL, tensor.dtype, max(index.ndim, 1), 0)
    for axis in range(view.ndim):
        view.dims[axis] = axis_length(tensor if axis == free_axis else index, axis)
        view.strides[axis] = tensor.strides[axis] if tensor.ndim else 0


cdef void add_axis_of_parts(lmmc_tensor_t *view, int64_t stride) noexcept nogil:
    cdef int axis
    for axis in range(view.ndim):
        view.strides[axis] *= 1 + stride
    view.dims[view.ndim], view.strides[view.ndim] = 2, stride
    view.ndim += 1


cdef bint share_slots(int64_t *line, int64_t length, int64_t wrap, Entry *table,
                      int bits) noexcept nogil:
    """Replaces each index by the position of its last repeat. True if there is any."""
    cdef int64_t i, place
    cdef uint64_t at
    cdef bint repeats = False
    memset(table, 0, sizeof(Entry) << bits)
    for i in range(length - 1, -1, -1):
        place = line[i] + wrap if line[i] < 0 else line[i]
        at = <uint64_t>place * 0x9E3779B97F4A7C15ULL >> (64 - bits)  # Fibonacci hashing
        while table[at].slot and table[at].place != place:
            at = (at + 1) & ((1ULL << bits) - 1)
        if table[at].slot:
            repeats = True
        else:
            table[at] = Entry(place, i + 1)
        line[i] = table[at].slot - 1
    return repeats


cdef Storage *find_slots(const char *name, Job *job, const lmmc_tensor_t *lines,
                         bint *repeats) noexcept nogil:
    """`lines` is the index without the axes that it is expanded along."""
    cdef int axis, bits = 1, along = job.along.axis
    cdef int64_t line, length = lines.dims[along], size = job.target.dims[along], count = length
    cdef int64_t slots_bytes = saturating_product(numel(lines), sizeof(int64_t))
    while (1LL << bits) // 3 * 2 <= length:
        bits += 1
    cdef Storage *storage = storage_new(name, slots_bytes + (sizeof(Entry) << bits), False)
    if storage == NULL:
        return NULL
    move_descriptor(&job.slots, lines)
    job.slots.data, job.slots.dtype = storage.begin, LMMC_INT64
    for axis in range(lines.ndim - 1, -1, -1):
        job.slots.strides[axis] = 1 if axis == along else count * (lines.dims[axis] > 1)
        count *= 1 if axis == along else lines.dims[axis]
    copy_into(lines, &job.slots)
    job.slots.dims = job.index.dims
    repeats[0] = False
    for line in range(count // length):
        repeats[0] |= share_slots(<int64_t *>storage.begin + line * length, length, size,
                                  <Entry *>(storage.begin + slots_bytes), bits)
    return storage


cdef void cut(const Job *job, const lmmc_tensor_t *whole, int64_t part,
              lmmc_tensor_t *out) noexcept nogil:
    cdef int axis = job.part_axis
    move_descriptor(out, whole)
    if axis >= 0:
        out.data = <char *>out.data + part * job.part_length * out.strides[axis] * itemsize(out)
        out.dims[axis] = min(job.part_length, out.dims[axis] - part * job.part_length)


cdef void lay_out(lmmc_tensor_t *out, const lmmc_tensor_t *like, lmmc_dtype_t dtype,
                  char *memory) noexcept nogil:
    move_descriptor(out, like)
    out.data, out.dtype = memory, dtype
    set_row_major_strides(out)


cdef bint walk(const Job *job, const lmmc_tensor_t *even, const lmmc_tensor_t *index,
               const lmmc_tensor_t *picked, mover_t move) noexcept nogil:
    cdef Along along = Along(even, index, picked, job.along.axis, job.along.wraps,
                             move == picker.gather, move)
    return move_along(&along)


cdef bint accumulate_part(const Job *job, int64_t part, char *scratch) noexcept nogil:
    cdef lmmc_tensor_t target, index, values, slots, totals, elements
    cdef bint is_sparse = job.slots.data != NULL
    cut(job, &job.target, part, &target)
    cut(job, &job.index, part, &index)
    cut(job, &job.values, part, &values)
    cut(job, &job.slots if is_sparse else &job.index, part, &slots)
    lay_out(&totals, &index if is_sparse else &target, job.wide, scratch)
    lay_out(&elements, &index, target.dtype, scratch + job.totals_bytes)
    if is_sparse and not walk(job, &elements, &index, &target, picker.gather):
        return False
    copy_into(&elements if is_sparse else &target, &totals)
    if not walk(job, &values, &slots, &totals, job.move):
        return False
    if job.move == add_to_pairs or job.move == multiply_pairs:
        settle_pairs(job.op, <Pair *>scratch, numel(&totals))
    copy_into(&totals, &elements if is_sparse else &target)
    return not is_sparse or walk(job, &elements, &index, &target, picker.scatter)


cdef void accumulate_parts(void *context, int64_t begin, int64_t end, int slot) noexcept nogil:
    cdef Job *job = <Job *>context
    cdef int64_t part
    for part in range(begin, end):
        if not accumulate_part(job, part, job.scratch + slot * job.scratch_bytes):
            counter_write(&job.failed, True)


cdef int64_t plan_parts(Job *job) noexcept nogil:
    """Cuts the target's outermost other axis, and gives the number of parts."""
    cdef const lmmc_tensor_t *shaped = &job.target if job.slots.data == NULL else &job.index
    cdef const int64_t *strides = job.target.strides
    cdef int64_t parts = 1, count = numel(shaped)
    cdef int axis, best = -1
    for axis in range(shaped.ndim):
        if axis != job.along.axis and shaped.dims[axis] > 1 and (
                best < 0 or magnitude(strides[axis]) > magnitude(strides[best])):
            best = axis
    job.part_axis = best
    if best >= 0:
        count //= shaped.dims[best]
        job.part_length = max(PART_BYTES // size_of(job.wide) // count,
                              NARROWEST_STRIP // max(magnitude(strides[best]), 1), 1)
        job.part_length = min(job.part_length, shaped.dims[best])
        parts, count = ceil_div(shaped.dims[best], job.part_length), count * job.part_length
    job.scratch_bytes = job.totals_bytes = round_up(count * size_of(job.wide), ALIGNMENT)
    if job.slots.data != NULL:
        job.scratch_bytes += round_up(count * itemsize(&job.target), ALIGNMENT)
    return parts


cdef lmmc_status_t run_parts(const char *name, Job *job,
                             const lmmc_tensor_t *initial) noexcept nogil:
    cdef int64_t parts = plan_parts(job), work = numel(&job.index)
    cdef int threads = min(lmmc_get_num_threads(), parts) if work >= PARALLEL_WORK else 1
    cdef Storage *scratch = storage_new(name, saturating_product(threads, job.scratch_bytes), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    job.scratch, job.failed = scratch.begin, False
    if initial != NULL:
        copy_into(initial, job.along.picked)
    if threads > 1:
        pool_run(accumulate_parts, job, parts, grain_for(parts, work), threads)
    else:
        accumulate_parts(job, 0, parts, 0)
    storage_release(scratch)
    return LMMC_STATUS_INDEX_OUT_OF_BOUNDS if counter_read(&job.failed) else LMMC_STATUS_OK


cdef lmmc_status_t accumulate_along(const char *name, lmmc_op_t op, const Along *along,
                                    const lmmc_tensor_t *initial, bint has_gaps) noexcept nogil:
    cdef Job job
    cdef Storage *slots = NULL
    cdef int axis
    job.along, job.op, job.slots.data = along, op, NULL
    describe(&job.target, along.picked, along.index, along.axis)
    describe(&job.index, along.index, along.index, -1)
    describe(&job.values, along.even, along.index, -1)
    if op == LMMC_OP_SCATTER_ADD and job.target.dtype == LMMC_COMPLEX128 and (
            job.index.ndim < LMMC_MAX_RANK):  # each part then has a pair of its own
        job.target.dtype = job.values.dtype = LMMC_FLOAT64
        add_axis_of_parts(&job.target, 1)
        add_axis_of_parts(&job.values, 1)
        add_axis_of_parts(&job.index, 0)
    choose_totals(&job)

    cdef lmmc_tensor_t lines = job.index
    for axis in range(lines.ndim):
        if axis != along.axis and lines.strides[axis] == 0:
            lines.dims[axis] = 1
    cdef int64_t length = lines.dims[along.axis], size = job.target.dims[along.axis]
    cdef bint is_shared = numel(&job.index) // numel(&lines) > 2 * SEARCH_COST
    cdef bint is_sparse = has_gaps or (size if is_shared else size // SEARCH_COST) >= length
    cdef bint is_half = along.picked.dtype != compute_dtype(along.picked.dtype)
    cdef bint repeats = length > 1
    if is_sparse and (repeats or is_half):
        slots = find_slots(name, &job, &lines, &repeats)
        if slots == NULL:
            return LMMC_STATUS_ALLOCATION_FAILED
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if repeats or is_half:
        status = run_parts(name, &job, initial)
    else:  # one term rounds once as it is
        if initial != NULL:
            copy_into(initial, along.picked)
        if not move_along(along):
            status = LMMC_STATUS_INDEX_OUT_OF_BOUNDS
    if slots != NULL:
        storage_release(slots)
    return status
