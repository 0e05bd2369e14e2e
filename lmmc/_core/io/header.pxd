from libc.stdint cimport int64_t

from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_dtype_t


# UTF-8 with a NUL after it. It may hold others too.
ctypedef struct Text:
    const char *data
    int64_t length


# What a file says of one tensor, or of one key of its metadata.
ctypedef struct Entry:
    Text name
    Text value  # the format's name for the dtype, or the metadata's value
    lmmc_dtype_t dtype  # none if lmmc lacks it
    bint is_column_major, is_big_endian
    int64_t ndim
    const int64_t *dims
    int64_t begin, end  # in bytes from the end of the header


# The entries are in the header's order, and the lists that point at them are sorted by name.
ctypedef struct Header:
    Storage *memory
    Entry *entries  # the tensors', and then the metadata's
    const Entry **by_name
    int64_t count, metadata_count
    int64_t data_bytes  # which the tensors cover


cdef inline const char *lone_name() noexcept nogil:
    """The name under which a format of named tensors holds a bare one."""
    return "__tensor__"
