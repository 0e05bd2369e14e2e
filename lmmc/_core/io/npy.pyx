"""The header of NumPy's .npy format: a Python dict of the dtype, the order and the shape."""
from libc.stdint cimport uint32_t
from libc.stdio cimport fprintf, fwrite, snprintf
from libc.string cimport memcmp, memcpy, strchr, strcmp, strlen, strncmp, strspn

from lmmc._core.io.header cimport Entry, Text, lone_name
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT, DTYPES, size_of
from lmmc._core.tensor.shape cimport check_shape, itemsize, shape_text
from lmmc._core.tensor.storage cimport ALIGNMENT, storage_new
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows, multiply_overflows
from lmmc._runtime.error cimport fail


cdef enum:
    MAGIC_BYTES = 6
    HEADER_LIMIT = 10_000  # NumPy's own; one that describes numbers needs a few hundred bytes
    LONGEST_WORD = 16

cdef enum:
    DESCR = 1, ORDER = 2, SHAPE = 4


ctypedef struct Parsed:
    Entry entry
    const Entry *by_name
    int64_t dims[LMMC_MAX_RANK + 1]
    char descr[LONGEST_WORD]


cdef bint is_npy(const char *preamble) noexcept nogil:
    return not memcmp(preamble, b"\x93NUMPY", MAGIC_BYTES)


cdef lmmc_status_t locate_npy_header(const char *preamble, int64_t size, int64_t *start,
                                     int64_t *length) noexcept nogil:
    cdef int major = <unsigned char>preamble[MAGIC_BYTES]
    cdef int minor = <unsigned char>preamble[MAGIC_BYTES + 1]
    cdef uint32_t claimed = 0
    if not 1 <= major <= 3 or minor:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "its version is %d.%d, not 1.0, 2.0 or 3.0",
                    major, minor)
    start[0] = PREAMBLE_BYTES - 2 * (major == 1)
    memcpy(&claimed, preamble + MAGIC_BYTES + 2, start[0] - MAGIC_BYTES - 2)
    length[0] = claimed
    if claimed > HEADER_LIMIT or start[0] + claimed > size:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "the header claims %u bytes, but the file has %ld "
                    "and the limit is %d", claimed, size, HEADER_LIMIT)
    return LMMC_STATUS_OK


cdef bint takes(const char **at, const char *token) noexcept nogil:
    """Steps past any blanks, and past the token if that is next."""
    at[0] += strspn(at[0], " \t\r\n")
    if strncmp(at[0], token, strlen(token)):
        return False
    at[0] += strlen(token)
    return True


cdef bint read_word(const char **at, char *word) noexcept nogil:
    if not (takes(at, "'") or takes(at, '"')):
        return False
    cdef const char *end = strchr(at[0], at[0][-1])
    if end == NULL or end - at[0] >= LONGEST_WORD:
        return False
    snprintf(word, LONGEST_WORD, "%.*s", <int>(end - at[0]), at[0])
    at[0] = end + 1
    return True


cdef bint read_size(const char **at, int64_t *size) noexcept nogil:
    cdef size_t i, digits = strspn(at[0], "0123456789")
    size[0] = 0
    for i in range(digits):
        if multiply_overflows(size[0], 10, size) or add_overflows(size[0], at[0][i] - c"0", size):
            return False
    cdef bint is_octal = at[0][0] == c"0" and size[0]
    at[0] += digits + (at[0][digits] == c"L")  # as Python 2 wrote it
    return digits and not is_octal


cdef bint read_shape(const char **at, Parsed *parsed) noexcept nogil:
    cdef bint has_comma = True
    if not takes(at, "("):
        return False
    while not takes(at, ")"):
        if not (has_comma and read_size(at, &parsed.dims[min(parsed.entry.ndim, LMMC_MAX_RANK)])):
            return False
        has_comma = takes(at, ",")
        parsed.entry.ndim += 1
    return has_comma or parsed.entry.ndim > 1


cdef bint read_fields(const char **at, Parsed *parsed) noexcept nogil:
    cdef char key[LONGEST_WORD]
    cdef int field, seen = 0
    cdef bint has_comma = takes(at, "{")
    while has_comma and read_word(at, key) and takes(at, ":"):
        field = 0
        if not strcmp(key, "descr") and read_word(at, parsed.descr):
            field = DESCR
        elif not strcmp(key, "shape") and read_shape(at, parsed):
            field = SHAPE
        elif not strcmp(key, "fortran_order"):
            parsed.entry.is_column_major = takes(at, "True")
            field = ORDER * (parsed.entry.is_column_major or takes(at, "False"))
        if not field & ~seen:
            return False
        seen, has_comma = seen | field, takes(at, ",")
        if seen == DESCR | ORDER | SHAPE:
            return takes(at, "}") and takes(at, "")
    return False


cdef lmmc_status_t parse_npy(const char *text, int64_t length, Header *out) noexcept nogil:
    cdef const char *at = text
    cdef int64_t i, count
    out.memory = storage_new("load", sizeof(Parsed), True)
    if out.memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef Parsed *parsed = <Parsed *>out.memory.begin
    cdef Entry *entry = &parsed.entry
    if not read_fields(&at, parsed) or at != text + length:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "the .npy header does not describe an array of numbers, at byte %ld", at - text)
    cdef const char *code = parsed.descr + (parsed.descr[0] in b"<>=|")
    for i in range(1, DTYPE_COUNT):
        if DTYPES[i].npy_code != NULL and not strcmp(code, DTYPES[i].npy_code):
            entry.dtype = <lmmc_dtype_t>i
    if not entry.dtype:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "it has dtype '%s', which lmmc lacks",
                    parsed.descr)
    cdef lmmc_status_t status = check_shape("the header", entry.dtype,
                                            lmmc_dims(parsed.dims, entry.ndim), &count)
    if status:
        return status
    entry.name, entry.dims = Text(lone_name(), strlen(lone_name())), parsed.dims
    entry.is_big_endian, entry.end = parsed.descr[0] == c">", count * size_of(entry.dtype)
    parsed.by_name = entry
    out.entries, out.by_name, out.count, out.data_bytes = entry, &parsed.by_name, 1, entry.end
    return LMMC_STATUS_OK


cdef void write_npy_header(FILE *stream, const lmmc_tensor_t *tensor) noexcept nogil:
    cdef char fields[512]
    cdef int length = snprintf(fields, sizeof(fields),
                               "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                               c"|" if itemsize(tensor) == 1 else c"<",
                               DTYPES[<int>tensor.dtype].npy_code, shape_text(tensor))
    length += 1 + (-(PREAMBLE_BYTES - 2 + length + 1) & (ALIGNMENT - 1))
    fwrite(<const char *>b"\x93NUMPY\1\0", 1, MAGIC_BYTES + 2, stream)
    fprintf(stream, "%c%c%-*s\n", length & 0xff, length >> 8, length - 1, fields)
