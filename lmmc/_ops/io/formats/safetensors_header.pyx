"""The core's reader of a safetensors header, for a file of any kind."""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.io.header cimport Entry, Header, Text
from lmmc._core.io.safetensors cimport (
    check_data_bytes, check_header_length, free_header, parse_safetensors,
)
from lmmc._core.tensor.dtypes cimport DTYPES
from lmmc._core.types cimport *
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.status cimport check


cdef inline str decoded(Text text):
    return text.data[:text.length].decode()


cdef tuple fields_of(const Entry *entry):
    shape = tuple([entry.dims[axis] for axis in range(entry.ndim)])
    dtype = dtype_object(entry.dtype) if entry.dtype else decoded(entry.value)
    return entry.begin, entry.end, dtype, shape


def code_of(dtype: DType) -> str:
    """The format's name for one that it has."""
    return DTYPES[<int>parse_dtype(dtype, LMMC_FLOAT32)].safetensors_code.decode()


def check_length(length: int, size: int) -> None:
    """Of the header, in a file of this size."""
    check(check_header_length(length, size))


def check_size(claimed: int, present: int, is_whole: bool) -> None:
    """Of the data."""
    check(check_data_bytes(claimed, present, is_whole))


def parse(text: bytes) -> tuple[dict[str, Any], dict[str, str]]:
    """Each tensor's begin, end, dtype and shape, and the metadata. A dtype we lack is its name."""
    cdef Header header
    cdef int64_t i
    memset(&header, 0, sizeof(header))
    try:
        check(parse_safetensors(text, len(text), &header))
        return ({decoded(header.entries[i].name): fields_of(&header.entries[i])
                 for i in range(header.count)},
                {decoded(header.entries[i].name): decoded(header.entries[i].value)
                 for i in range(header.count, header.count + header.metadata_count)})
    finally:
        free_header(&header)
