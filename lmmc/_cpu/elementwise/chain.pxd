from libc.stdint cimport int64_t, uint8_t

from lmmc._core.ops.call cimport MAX_INPUTS
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport LMMC_MAX_OPERANDS, lmmc_dtype_t, lmmc_kernel_t
from lmmc._cpu.kernels cimport loop_t
from lmmc._runtime.tasks cimport failure_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        TERM_TAKE, TERM_ADD, TERM_SUB, TERM_SUB_FROM, TERM_MUL, TERM_DIV, TERM_DIV_INTO
        TERM_SQUARE, TERM_OF_NUMBER

    ctypedef struct term_t:
        uint8_t action, slot

    ctypedef void (*formula_t)(void *out, const term_t *terms, int length, char *const *slots,
                               int64_t count) noexcept nogil
    formula_t formulas "active_kernels->formulas"[DTYPE_COUNT]

cdef enum:
    MOST_SLOTS = 256
    REGISTER_FILE_BYTES = 16384


# A formula if it has terms; otherwise a user's kernel or one of ours, or with neither a cast.
ctypedef struct Instruction:
    term_t *terms
    int term_count, source_count
    const lmmc_kernel_t *kernel
    loop_t loop
    lmmc_dtype_t to_dtype, from_dtype
    uint8_t target
    uint8_t sources[MAX_INPUTS]


# Several elementwise kernels and casts, as one kernel. Instructions name slots: the output, then
# the inputs, then the constants, then the registers. Only the last instruction writes the output.
ctypedef struct Chain:
    const Instruction *instructions
    char **constants
    int length, operands, constant_count, register_count
    int64_t sizes[LMMC_MAX_OPERANDS]  # of the operands' elements
    int64_t stretch  # elements in a register, and in a constant that a loop reads as a vector
    int64_t register_bytes
    int64_t cost
    lmmc_dtype_t dtype  # if set, all operands are converted to it
    failure_t *failure  # of a user's kernel; each run sets it in a copy of this struct


cdef extern nogil:
    # `runs` holds `count` adjacent elements of each operand. The output may be exactly an input.
    void run_chain(const Chain *chain, char *const *runs, int64_t count) noexcept
