from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.kernels cimport tile_t


# The header documents these.
cdef extern from "_cpu/linalg/kernels.h" nogil:
    enum:
        LARGEST_TRIANGLE, BACKWARD, UNIT_DIAGONAL, FROM_IDENTITY

    ctypedef enum step_t:
        ELIMINATE, FIND_REFLECTORS, CHOLESKY, SWAP_ROWS, SUBSTITUTE, REFLECT, STEP_COUNT

    ctypedef struct system_t:
        tile_t target, factors, list
        int64_t rows, first_column, end_column, count
        int options

    ctypedef void (*step_kernel_t)(const system_t *system) noexcept nogil

    ctypedef struct factorer_t:
        step_kernel_t steps[STEP_COUNT]

    const factorer_t *factorers "active_kernels->factorers"[DTYPE_COUNT]


cdef extern nogil:
    # The batches of the factors and of the list broadcast to the target's. Where a step has no use
    # for one of those, the target stands in.
    lmmc_status_t run_step(step_t step, const lmmc_tensor_t *target, const lmmc_tensor_t *factors,
                           const lmmc_tensor_t *list, int options) noexcept
