from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_dtype_t, lmmc_kernel_t, lmmc_status_t


cdef extern from "_runtime/tasks.h" nogil:
    ctypedef struct failure_t:
        lmmc_status_t status

    void run_loop(const lmmc_kernel_t *kernel, lmmc_dtype_t dtype, void **operands,
                  const int64_t *sizes, failure_t *failure) noexcept
    lmmc_status_t raise_failure(const failure_t *failure) noexcept
