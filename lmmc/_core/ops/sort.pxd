from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t infer_order(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_order(const Call *call, const lmmc_tensor_t *out) noexcept


cdef inline void set_ordering(Call *call, int64_t axis, int64_t count,
                              bint from_top) noexcept nogil:
    """`count` is k, or the bins. From the top, a ranking descends and a search passes equals."""
    call.axis, call.count, call.parameter = axis, count, from_top


cdef inline bint is_from_top(const Call *call) noexcept nogil:
    return call.parameter != 0
