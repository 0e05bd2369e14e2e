from libc.stdint cimport int64_t, uint64_t

from lmmc._core.io.header cimport Header
from lmmc._core.types cimport lmmc_status_t


cdef enum:
    LENGTH_BYTES = 8


cdef extern nogil:
    # For the length that a file of this size starts with.
    lmmc_status_t check_header_length "lmmc_private_check_header_length"(
        uint64_t length, int64_t size) noexcept
    # A NUL follows the text. `out` starts as zeros, and needs `free_header` even after a failure.
    lmmc_status_t parse_safetensors "lmmc_private_parse_safetensors"(
        const char *text, int64_t length, Header *out) noexcept
    # Unless the file `is_whole`, other data may follow the tensors'.
    lmmc_status_t check_data_bytes "lmmc_private_check_data_bytes"(
        int64_t claimed, int64_t present, bint is_whole) noexcept
    void free_header "lmmc_private_free_header"(Header *header) noexcept
    int compare_names(const void *a, const void *b) noexcept
