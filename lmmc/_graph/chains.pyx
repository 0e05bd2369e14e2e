"""Turns fused steps into a chain's instructions: the casts and kernels that eager ops would run."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._cpu.elementwise.chain cimport *
from lmmc._core.tensor.dtypes cimport Scalar, convert, size_of
from lmmc._cpu.elementwise.elementwise cimport loop_sharing
from lmmc._cpu.kernels cimport OPS, loop_t
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.tensor.storage cimport ALIGNMENT
from lmmc._graph.primitive cimport Primitive
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor


cdef enum:
    REGISTER_BYTES = 2048  # enough to hide a kernel's call; more would crowd the operands out


# For the ops that a formula can hold: the action when the running value is the first operand, and
# when it is the second.
cdef dict ACTIONS = {
    LMMC_OP_ADD: (TERM_ADD, TERM_ADD),
    LMMC_OP_SUB: (TERM_SUB, TERM_SUB_FROM),
    LMMC_OP_MUL: (TERM_MUL, TERM_MUL),
    LMMC_OP_DIV: (TERM_DIV, TERM_DIV_INTO),
}


cdef class Value:
    """An operand, a constant, or what an instruction gives."""

    cdef lmmc_dtype_t dtype
    cdef int slot
    cdef loop_t loop
    cdef list sources
    cdef tuple actions  # from the table above
    cdef list terms  # of a formula: its actions, each of which but squaring takes a source
    cdef Value last_reader
    cdef int readers
    cdef dict casts
    cdef Scalar number
    cdef bint is_number
    cdef bint is_spread  # a constant that some loop reads as a vector


cdef Value new_value(lmmc_dtype_t dtype, int slot):
    cdef Value value = Value.__new__(Value)
    value.dtype, value.slot, value.casts = dtype, slot, {}
    return value


cdef inline lmmc_dtype_t dtype_of(view) except LMMC_DTYPE_NONE:
    return parse_dtype(view.dtype, LMMC_DTYPE_NONE)


cdef int continue_formula(Value previous, Value value) except -1:
    terms = previous.terms or [TERM_TAKE, previous.actions[0]]
    cdef bint is_second = value.sources[1] is previous
    other = value.sources[not is_second]
    value.terms = terms + [TERM_SQUARE if other is previous else value.actions[is_second]]
    value.sources = previous.sources + [other] * (other is not previous)
    return 0


cdef class Builder:
    cdef list operands, constants, computed
    cdef dict values  # by view
    cdef int64_t cost

    def __cinit__(self, list views):
        self.operands = [new_value(dtype_of(view), slot) for slot, view in enumerate(views)]
        self.values = dict(zip(views[1:], self.operands[1:]))
        self.constants, self.computed = [], []

    cdef Value emit(self, loop_t loop, list sources, lmmc_dtype_t dtype):
        cdef Value source, value = new_value(dtype, -1)
        value.loop, value.sources = loop, sources
        for source in dict.fromkeys(sources):
            source.readers += 1
        self.computed.append(value)
        return value

    cdef Value cast(self, Value value, lmmc_dtype_t dtype):
        if value.dtype == dtype:
            return value
        if dtype not in value.casts:
            value.casts[dtype] = self.emit(NULL, [value], dtype)
        return value.casts[dtype]

    cdef Value constant(self, Primitive primitive, int position, lmmc_dtype_t dtype,
                        bint is_spread):
        cdef Value value = new_value(dtype, len(self.operands) + len(self.constants))
        convert(&value.number, dtype, &primitive.values[position],
                primitive.value_dtypes[position], 1)
        value.is_number, value.is_spread = True, is_spread
        self.constants.append(value)
        return value

    cdef Value add_link(self, link):
        cdef Primitive primitive = link.detail
        cdef lmmc_dtype_t stored = dtype_of(link.outputs[0])
        cdef bint copies = primitive.call.op == LMMC_OP_COPY
        cdef loop_t loop = NULL if copies else loop_sharing(&primitive.call, primitive.call.numbers)
        cdef lmmc_dtype_t wanted
        cdef Value result
        cdef int i
        sources = []
        for i, view in enumerate(link.inputs):
            wanted = stored if copies else primitive.call.input_dtypes[i]
            sources.append(self.constant(primitive, i, wanted, loop == NULL) if view is None
                           else self.cast(self.values[view], wanted))
        result = sources[0]
        if not copies:
            result = self.emit(loop if loop != NULL else loop_sharing(&primitive.call, 0), sources,
                               primitive.call.kernel_dtype)
            if result.dtype == LMMC_FLOAT32 or result.dtype == LMMC_FLOAT64:
                result.actions = ACTIONS.get(primitive.call.op)
            result = self.cast(self.cast(result, primitive.call.result_dtype), stored)
        self.cost += OPS[<int>primitive.call.op].cost
        self.values[link.outputs[0]] = result
        return result

    cdef int gather_formulas(self) except -1:
        """Each light op takes in the one before, if it alone reads that. A lone one is left."""
        cdef Value value, previous = None
        kept = []
        for value in self.computed:
            if (value.actions and previous is not None and previous.actions
                    and previous.readers == 1 and previous in value.sources
                    and (value.sources[0] is not value.sources[1]
                         or value.actions[0] == TERM_MUL)):
                continue_formula(kept.pop(), value)
            kept.append(value)
            previous = value
        self.computed = kept
        return 0

    cdef int assign_registers(self) except -1:
        """A register is free again after its last reader. Gives how many there are."""
        cdef Value value, source
        cdef int count = 0, first = len(self.operands) + len(self.constants)
        free = []
        for value in self.computed:
            for source in value.sources:
                source.last_reader = value
        for value in self.computed[:-1]:
            if not free:
                free.append(first + count)
                count += 1
            value.slot = free.pop()
            for source in dict.fromkeys(value.sources):
                if source.slot >= first and source.last_reader is value:
                    free.append(source.slot)
        (<Value>self.computed[-1]).slot = 0
        return count


cdef void *keep_bytes(list kept, Py_ssize_t size) except NULL:
    cdef bytearray memory = bytearray(size)
    kept.append(memory)
    return <char *>memory


cdef char *spread(Value constant, int64_t count, list kept) except NULL:
    cdef Tensor tensor = new_tensor(None)
    cdef lmmc_tensor_t number
    set_header(&number, &constant.number, NULL, constant.dtype, 0, 0)
    check(lmmc_tensor_empty(constant.dtype, lmmc_dims(&count, 1), &tensor.descriptor)
          or lmmc_tensor_copy(&number, &tensor.descriptor))
    kept.append(tensor)
    return <char *>tensor.descriptor.data


cdef int write_instruction(Instruction *instruction, Value value, list kept) except -1:
    cdef Value source
    cdef int i
    instruction.loop, instruction.target, instruction.to_dtype = value.loop, value.slot, value.dtype
    instruction.from_dtype = (<Value>value.sources[0]).dtype
    if value.terms is None:
        for i, source in enumerate(value.sources):
            instruction.sources[i] = source.slot
        return 0
    instruction.term_count = len(value.terms)
    instruction.terms = <term_t *>keep_bytes(kept, len(value.terms) * sizeof(term_t))
    sources = iter(value.sources)
    for i, action in enumerate(value.terms):
        instruction.terms[i].action = action
        if action != TERM_SQUARE:
            source = next(sources)
            instruction.terms[i].action += TERM_OF_NUMBER * source.is_number
            instruction.terms[i].slot = source.slot
    return 0


cdef int build_chain(Chain *chain, fusion, list kept) except -1:
    cdef Builder builder = Builder([fusion.links[-1].outputs[0], *fusion.leaves])
    cdef Value value, result = None
    cdef Instruction *instructions
    cdef int i
    for link in fusion.links:
        result = builder.add_link(link)
    if not builder.computed or builder.computed[-1] is not result:
        builder.emit(NULL, [result], result.dtype)

    builder.gather_formulas()
    chain.operands, chain.constant_count = len(builder.operands), len(builder.constants)
    chain.length, chain.cost = len(builder.computed), builder.cost
    chain.register_count = builder.assign_registers()
    chain.register_bytes = min(REGISTER_BYTES,
                               REGISTER_FILE_BYTES // max(chain.register_count, 1) & -ALIGNMENT)
    chain.stretch = chain.register_bytes
    for value in builder.operands + builder.constants + builder.computed:
        chain.stretch = min(chain.stretch, chain.register_bytes // size_of(value.dtype))
    for i, value in enumerate(builder.operands):
        chain.sizes[i] = size_of(value.dtype)
    chain.constants = <char **>keep_bytes(kept, chain.constant_count * sizeof(char *))
    for i, value in enumerate(builder.constants):
        chain.constants[i] = spread(value, chain.stretch if value.is_spread else 1, kept)
    instructions = <Instruction *>keep_bytes(kept, chain.length * sizeof(Instruction))
    for i, value in enumerate(builder.computed):
        write_instruction(&instructions[i], value, kept)
    chain.instructions = instructions
    return 0
