from lmmc._core.types cimport lmmc_status_t


cdef extern from "_runtime/isa.h" nogil:
    lmmc_status_t set_isa "lmmc_private_set_isa"(const char *name) noexcept
    lmmc_status_t check_forced_isa() noexcept
