from lmmc._core.ops.concat cimport Join
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # `out` is left destroyed or untouched on failure.
    lmmc_status_t execute_join "lmmc_private_execute_join"(
        const Join *join, lmmc_tensor_t *out) noexcept
    lmmc_status_t execute_join_into "lmmc_private_execute_join_into"(
        const Join *join, const lmmc_tensor_t *out) noexcept
