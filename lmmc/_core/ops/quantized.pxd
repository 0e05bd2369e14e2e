from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._cpu.quantized.strips cimport COLUMNS, FORMAT, GROUP_SIZE, ROWS
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t infer_quantized(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_quantized(const Call *call, const lmmc_tensor_t *out) noexcept


cdef inline void set_layout(Call *call, int64_t format, int64_t rows, int64_t columns,
                            int64_t group_size) noexcept nogil:
    call.options[<int>FORMAT], call.options[<int>GROUP_SIZE] = format, group_size
    call.options[<int>ROWS], call.options[<int>COLUMNS] = rows, columns
