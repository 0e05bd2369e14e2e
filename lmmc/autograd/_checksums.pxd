from libc.stdint cimport uint64_t

from lmmc._core.types cimport lmmc_tensor_t


# It starts as zeros, and may not move or outlive its tensor between `track` and `forget`.
cdef struct Checksum:
    const lmmc_tensor_t *tensor
    uint64_t value
    bint is_taken
    Checksum *next  # among those that wait for an export
    Checksum **link  # what points here, or null if it is not waiting


cdef void track(Checksum *checksum, const lmmc_tensor_t *tensor) noexcept
cdef void track_as(Checksum *checksum, const Checksum *original) noexcept
cdef void forget(Checksum *checksum) noexcept
cdef void take_checksums(const void *storage) noexcept
cdef bint has_changed(const Checksum *checksum) noexcept
