"""Turns fused calls into a chain's instructions: the casts and kernels that eager ops would run."""
from libc.stdint cimport int64_t
from libc.string cimport memset
from posix.stdlib cimport posix_memalign

from lmmc._core.ops.call cimport MAX_INPUTS, Call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.fusion cimport MOST_LINKS, Link
from lmmc._core.ops.kernel cimport kernel_of
from lmmc._core.tensor.dtypes cimport Scalar, convert, size_of
from lmmc._core.tensor.shape cimport round_up
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._cpu.elementwise.chain cimport (
    MOST_SLOTS, REGISTER_FILE_BYTES, TERM_ADD, TERM_DIV, TERM_DIV_INTO, TERM_MUL, TERM_OF_NUMBER,
    TERM_SQUARE, TERM_SUB, TERM_SUB_FROM, TERM_TAKE, Chain, Instruction, term_t,
)
from lmmc._cpu.elementwise.elementwise cimport loop_sharing
from lmmc._cpu.kernels cimport kernels, loop_t, tile_t
from lmmc._cpu.loop.tile cimport dense_tile
from lmmc._runtime.error cimport fail


cdef enum:
    REGISTER_BYTES = 2048  # enough to hide a kernel's call; more would crowd the operands out
    # A link may need a cast or a constant for each input, its kernel, and two casts of its result.
    MOST_VALUES = LMMC_MAX_OPERANDS + MOST_LINKS * (MAX_INPUTS + 3) + 1
    NONE = -1


# An operand, a constant, or what a kernel or a cast gives. Values are known by their positions.
ctypedef struct Value:
    lmmc_dtype_t dtype
    int slot
    const lmmc_tensor_t *number  # of a constant
    bint is_spread  # some loop reads the constant as a vector
    loop_t loop
    const lmmc_kernel_t *kernel  # a user's, in place of a loop
    int sources[MAX_INPUTS]
    int source_count
    int actions[2]  # of a formula, if the running value is the first source, or the second
    bint is_light  # a formula can hold it
    bint continues  # it is in one formula with `previous`
    bint ends_instruction  # it is computed, and no formula goes on from it
    int previous  # the value that was computed before it
    int readers
    int last_reader  # the value that ends that one's instruction


ctypedef struct Builder:
    Value values[MOST_VALUES]
    int count, last  # the latest that was computed
    Chain chain


cdef int add_value(Builder *builder, lmmc_dtype_t dtype, int slot) noexcept nogil:
    builder.values[builder.count].dtype, builder.values[builder.count].slot = dtype, slot
    builder.count += 1
    return builder.count - 1


cdef int emit(Builder *builder, loop_t loop, const int *sources, int count,
              lmmc_dtype_t dtype) noexcept nogil:
    cdef int i, j, position = add_value(builder, dtype, NONE)
    cdef Value *value = &builder.values[position]
    value.loop, value.source_count, value.previous = loop, count, builder.last
    for i in range(count):
        value.sources[i], j = sources[i], 0
        while sources[j] != sources[i]:
            j += 1
        builder.values[sources[i]].readers += j == i
    builder.last = position
    return position


cdef int cast(Builder *builder, int source, lmmc_dtype_t dtype) noexcept nogil:
    cdef const Value *value
    cdef int i
    if builder.values[source].dtype == dtype:
        return source
    for i in range(source + 1, builder.count):
        value = &builder.values[i]
        if value.source_count and value.loop == NULL and value.kernel == NULL:
            if value.sources[0] == source and value.dtype == dtype:
                return i
    return emit(builder, NULL, &source, 1, dtype)


cdef int constant(Builder *builder, const lmmc_tensor_t *number, lmmc_dtype_t dtype,
                  bint is_spread) noexcept nogil:
    cdef int position = add_value(builder, dtype,
                                  builder.chain.operands + builder.chain.constant_count)
    builder.values[position].number, builder.values[position].is_spread = number, is_spread
    builder.chain.constant_count += 1
    return position


cdef void set_actions(Value *value, lmmc_op_t op) noexcept nogil:
    value.is_light = (value.dtype in (LMMC_FLOAT32, LMMC_FLOAT64)
                      and op in (LMMC_OP_ADD, LMMC_OP_SUB, LMMC_OP_MUL, LMMC_OP_DIV))
    if op == LMMC_OP_SUB:
        value.actions[0], value.actions[1] = TERM_SUB, TERM_SUB_FROM
    elif op == LMMC_OP_DIV:
        value.actions[0], value.actions[1] = TERM_DIV, TERM_DIV_INTO
    else:
        value.actions[0] = value.actions[1] = TERM_ADD if op == LMMC_OP_ADD else TERM_MUL


cdef int add_link(Builder *builder, const Link *link, const int *known) noexcept nogil:
    """`known` has the value that each of a link's `sources` stands for."""
    cdef const Call *call = &link.call
    cdef bint copies = call.op == LMMC_OP_COPY, is_users = call.op == LMMC_OP_KERNEL
    cdef loop_t loop = NULL if copies or is_users else loop_sharing(call, call.numbers)
    cdef int sources[MAX_INPUTS]
    cdef lmmc_dtype_t wanted
    cdef int i, arity = call.attrs.kernel.inputs if is_users else OPS[<int>call.op].arity
    for i in range(arity):
        wanted = link.stored if copies else call.input_dtypes[i]
        sources[i] = (constant(builder, call.inputs[i], wanted, loop == NULL)
                      if call.numbers >> i & 1 else cast(builder, known[link.sources[i]], wanted))
    builder.chain.cost += OPS[<int>call.op].cost
    if copies:
        return sources[0]
    if loop == NULL and not is_users:
        loop = loop_sharing(call, 0)
    cdef int result = emit(builder, loop, sources, arity, call.kernel_dtype)
    builder.values[result].kernel = kernel_of(call) if is_users else NULL
    set_actions(&builder.values[result], call.op)
    return cast(builder, cast(builder, result, call.result_dtype), link.stored)


cdef void gather_formulas(Builder *builder) noexcept nogil:
    """Each light op takes in the one before, if it alone reads that."""
    cdef Value *value
    cdef Value *source
    cdef int i, position = builder.last, end = position
    while position != NONE:
        value = &builder.values[position]
        value.continues = (
            value.is_light and value.previous in (value.sources[0], value.sources[1])
            and builder.values[value.previous].is_light
            and builder.values[value.previous].readers == 1
            and (value.sources[0] != value.sources[1] or value.actions[0] == TERM_MUL))
        value.ends_instruction = position == end
        for i in range(value.source_count):
            source = &builder.values[value.sources[i]]
            source.last_reader = max(source.last_reader, end)
        if not value.continues:
            builder.chain.length, end = builder.chain.length + 1, value.previous
        position = value.previous


cdef void assign_registers(Builder *builder) noexcept nogil:
    """A register is free again after its last reader. Only the last value is the output."""
    cdef int first = builder.chain.operands + builder.chain.constant_count
    cdef int free[MOST_SLOTS]
    cdef int i, position, spare = 0
    for position in range(builder.last):
        if not builder.values[position].ends_instruction:
            continue
        if spare == 0:
            free[0], spare = first + builder.chain.register_count, 1
            builder.chain.register_count += 1
        spare -= 1
        builder.values[position].slot = free[spare]
        for i in range(position):
            if builder.values[i].slot >= first and builder.values[i].last_reader == position:
                free[spare], spare = builder.values[i].slot, spare + 1
    builder.values[builder.last].slot = 0


cdef void choose_stretch(Builder *builder) noexcept nogil:
    cdef Chain *chain = &builder.chain
    cdef int i
    chain.register_bytes = min(REGISTER_BYTES,
                               REGISTER_FILE_BYTES // max(chain.register_count, 1) & -ALIGNMENT)
    chain.stretch = chain.register_bytes
    for i in range(builder.count):
        chain.stretch = min(chain.stretch, chain.register_bytes // size_of(builder.values[i].dtype))
    for i in range(chain.operands):
        chain.sizes[i] = size_of(builder.values[i].dtype)


cdef inline term_t term_of(const Value *source, int action) noexcept nogil:
    return term_t(action + TERM_OF_NUMBER * (source.number != NULL), source.slot)


cdef int write_terms(const Value *values, const Value *value, term_t *terms) noexcept nogil:
    """Of the formula that this value ends. It gives their number."""
    if not value.continues:
        terms[0] = term_of(&values[value.sources[0]], TERM_TAKE)
        terms[1] = term_of(&values[value.sources[1]], value.actions[0])
        return 2
    cdef int count = write_terms(values, &values[value.previous], terms)
    cdef bint is_second = value.sources[1] == value.previous
    terms[count] = term_t(TERM_SQUARE, 0)
    if value.sources[0] != value.sources[1]:
        terms[count] = term_of(&values[value.sources[not is_second]], value.actions[is_second])
    return count + 1


cdef void write_instructions(const Builder *builder, Instruction *instruction,
                             term_t *terms) noexcept nogil:
    cdef const Value *value
    cdef int i, position
    for position in range(builder.count):
        if not builder.values[position].ends_instruction:
            continue
        value = &builder.values[position]
        instruction.loop, instruction.target = value.loop, value.slot
        instruction.kernel, instruction.source_count = value.kernel, value.source_count
        instruction.to_dtype = value.dtype
        instruction.from_dtype = builder.values[value.sources[0]].dtype
        if value.continues:
            instruction.terms = terms
            instruction.term_count = write_terms(builder.values, value, terms)
            terms += instruction.term_count
        for i in range(0 if value.continues else value.source_count):
            instruction.sources[i] = builder.values[value.sources[i]].slot
        instruction += 1


cdef int64_t write_constants(const Builder *builder, char **constants, char *room) noexcept nogil:
    """It gives the bytes that they take, and with no room does only that."""
    cdef const Value *value
    cdef int64_t count, size, taken = 0
    cdef Scalar number
    cdef int i
    for i in range(builder.count):
        value = &builder.values[i]
        if value.number == NULL:
            continue
        count, size = builder.chain.stretch if value.is_spread else 1, size_of(value.dtype)
        if room != NULL:
            constants[value.slot - builder.chain.operands] = room + taken
            convert(&number, value.dtype, value.number.data, value.number.dtype, 1)
            kernels.copy_tile(dense_tile(room + taken, count, size), tile_t(<char *>&number, 0, 0),
                              1, count, size)
        taken += round_up(count * size, ALIGNMENT)
    return taken


cdef void *write_chain(Builder *builder) noexcept nogil:
    cdef Chain *chain = &builder.chain
    cdef int64_t tables = round_up(
        sizeof(Chain) + chain.constant_count * sizeof(char *) + chain.length * sizeof(Instruction)
        + 2 * MOST_LINKS * sizeof(term_t), ALIGNMENT)
    cdef char *block = NULL
    if posix_memalign(<void **>&block, ALIGNMENT, tables + write_constants(builder, NULL, NULL)):
        fail(LMMC_STATUS_ALLOCATION_FAILED, "graph: no memory for a fused kernel")
        return NULL
    memset(block, 0, tables)
    chain.constants = <char **>(block + sizeof(Chain))
    cdef Instruction *instructions = <Instruction *>(chain.constants + chain.constant_count)
    write_constants(builder, chain.constants, block + tables)
    write_instructions(builder, instructions, <term_t *>(instructions + chain.length))
    chain.instructions = instructions
    (<Chain *>block)[0] = chain[0]
    return block


cdef void *bind_chain(const Fusion *fusion) noexcept nogil:
    cdef Storage *scratch = storage_new("graph", sizeof(Builder), True)
    if scratch == NULL:
        return NULL
    cdef Builder *builder = <Builder *>scratch.begin
    cdef int known[LMMC_MAX_OPERANDS + MOST_LINKS]
    cdef int i, result = 0
    builder.last, builder.chain.operands = NONE, fusion.operands
    for i in range(fusion.operands):
        known[i] = add_value(builder, fusion.dtypes[i], i)
    for i in range(fusion.length):
        result = known[LMMC_MAX_OPERANDS + i] = add_link(builder, &fusion.links[i], known)
    # The output may be an input too, which a user's loop does not expect.
    if result != builder.last or builder.values[result].kernel != NULL:
        emit(builder, NULL, &result, 1, builder.values[result].dtype)
    gather_formulas(builder)
    assign_registers(builder)
    choose_stretch(builder)
    cdef void *block = write_chain(builder)
    storage_release(scratch)
    return block
