from libc.stdint cimport int64_t

from lmmc._core.io.header cimport Entry
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_file_t, lmmc_status_t


cdef extern nogil:
    # These two leave the file's name out of their messages.
    lmmc_status_t open_file "lmmc_private_open_file"(const char *path, bint mapped,
                                                     lmmc_file_t **out) noexcept
    lmmc_status_t locate_tensor(const lmmc_file_t *file, const char *name, int64_t *start,
                                int64_t *size) noexcept
    # Of a mapped file, and borrowed. It is copy-on-write.
    Storage *map_of(const lmmc_file_t *file) noexcept
    # Null if there is no such key.
    const Entry *find_metadata(const lmmc_file_t *file, const char *key) noexcept
