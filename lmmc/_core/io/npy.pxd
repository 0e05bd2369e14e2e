from libc.stdint cimport int64_t
from libc.stdio cimport FILE

from lmmc._core.io.header cimport Header
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef enum:
    PREAMBLE_BYTES = 12  # at most: the magic string, the version and the header's length


cdef extern nogil:
    bint is_npy(const char *preamble) noexcept
    # Where the header starts in a file of this size, and its length.
    lmmc_status_t locate_npy_header(const char *preamble, int64_t size, int64_t *start,
                                    int64_t *length) noexcept
    # As `parse_safetensors`. It gives one entry.
    lmmc_status_t parse_npy(const char *text, int64_t length, Header *out) noexcept
    # For row-major data.
    void write_npy_header(FILE *stream, const lmmc_tensor_t *tensor) noexcept
