from lmmc._core.ops.call cimport Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._cpu.reduce.tiles cimport Source
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_reduction(const Call *call, const lmmc_tensor_t *out) noexcept
    # The bits that `run_reduction` would give. Where the runs would be short, it does nothing and
    # gives LMMC_STATUS_NEEDS_COPY.
    lmmc_status_t reduce_from(const Call *call, const Source *source,
                              const lmmc_tensor_t *out) noexcept
