from libc.stdint cimport int64_t, uint8_t

from lmmc._core.call cimport MAX_INPUTS
from lmmc._core.native cimport loop_t
from lmmc._core.types cimport LMMC_MAX_OPERANDS, lmmc_dtype_t


cdef enum:
    MOST_SLOTS = 256
    REGISTER_FILE_BYTES = 32768


ctypedef struct Instruction:
    loop_t loop  # null for a cast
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


cdef extern nogil:
    # `runs` holds `count` adjacent elements of each operand. The output may be exactly an input.
    void run_chain(const Chain *chain, char *const *runs, int64_t count) noexcept
