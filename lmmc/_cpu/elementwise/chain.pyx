"""Interprets fused elementwise ops, a stretch at a time, so that what lies between them stays in
the first-level cache. They run the kernels that eager ops call, or a formula of ops that IEEE
defines exactly, and so give the same bits.
"""
from lmmc._core.tensor.storage cimport ALIGNMENT, aligned
from lmmc._cpu.kernels cimport kernels
from lmmc._runtime.tasks cimport run_loop


cdef inline void run_instruction(const Instruction *instruction, char **slots, int64_t count,
                                 failure_t *failure) noexcept nogil:
    cdef const void *inputs[MAX_INPUTS + 1]
    cdef char *target = slots[instruction.target]
    cdef int i
    if instruction.term_count:
        formulas[<int>instruction.to_dtype](target, instruction.terms, instruction.term_count,
                                            slots, count)
        return
    for i in range(MAX_INPUTS):
        inputs[i] = slots[instruction.sources[i]]
    if instruction.kernel != NULL:
        inputs[instruction.source_count] = target
        run_loop(instruction.kernel, instruction.to_dtype, <void **>inputs, &count, failure)
    elif instruction.loop != NULL:
        instruction.loop(target, inputs, count)
    elif target != inputs[0]:
        kernels.cast(target, instruction.to_dtype, inputs[0], instruction.from_dtype, count)


cdef void run_chain(const Chain *chain, char *const *runs, int64_t count) noexcept nogil:
    cdef char registers[REGISTER_FILE_BYTES + ALIGNMENT]
    cdef char *slots[MOST_SLOTS]
    cdef int i, first_register = chain.operands + chain.constant_count
    cdef int64_t stretch
    for i in range(chain.operands):
        slots[i] = runs[i]
    for i in range(chain.constant_count):
        slots[chain.operands + i] = chain.constants[i]
    for i in range(chain.register_count):
        slots[first_register + i] = aligned(registers) + i * chain.register_bytes
    while count > 0:
        stretch = min(count, chain.stretch)
        for i in range(chain.length):
            run_instruction(&chain.instructions[i], slots, stretch, chain.failure)
        for i in range(chain.operands):
            slots[i] += stretch * chain.sizes[i]
        count -= stretch
