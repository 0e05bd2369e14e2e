from lmmc._core.ops.concat cimport Join
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # `out` has the join's shape and overlaps no input. On failure nothing was written.
    lmmc_status_t run_concat "concat_inputs"(const Join *join, const lmmc_tensor_t *out) noexcept
