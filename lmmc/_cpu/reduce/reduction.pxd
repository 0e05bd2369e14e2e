from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.reduce.tiles cimport Source


cdef extern nogil:
    lmmc_status_t run_reduction(const Call *call, const lmmc_tensor_t *out) noexcept
    # `argmin` or `argmax` over one axis, with the values as a second result.
    lmmc_status_t run_extremes(const Call *call, const lmmc_tensor_t *out) noexcept
    # The bits that `run_reduction` would give. Where the runs would be short, it does nothing and
    # gives LMMC_STATUS_NEEDS_COPY.
    lmmc_status_t reduce_from(const Call *call, const Source *source,
                              const lmmc_tensor_t *out) noexcept
