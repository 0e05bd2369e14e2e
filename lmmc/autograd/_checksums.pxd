from libc.stdint cimport int64_t, uint64_t

from lmmc._core.types cimport lmmc_tensor_t


# It starts as zeros, and may not move or outlive its tensor between `track` and `forget`.
cdef struct Checksum:
    const lmmc_tensor_t *tensor
    uint64_t value
    int64_t version  # of the storage, when the tracking began
    bint is_taken
    bint decides  # alone whether the tensor has changed, whatever the version has become
    Checksum *next  # among those that wait: to be taken, or else for a write through `.data`
    Checksum **link  # what points here, or null if it is not waiting


cdef void track(Checksum *checksum, const lmmc_tensor_t *tensor) noexcept
cdef void track_as(Checksum *checksum, const Checksum *original) noexcept
cdef void forget(Checksum *checksum) noexcept
cdef void take_checksums(const void *storage) noexcept
cdef void let_checksums_decide(const void *storage) noexcept
cdef bint has_changed(const Checksum *checksum) noexcept
