"""Writes .npy and safetensors files."""
from libc.stdint cimport int64_t
from libc.stdio cimport FILE, fclose, ferror, fprintf, fputc, fputs, ftell, fwrite
from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strrchr
from posix.stdio cimport open_memstream
from posix.strings cimport strcasecmp

from lmmc._core.api cimport lmmc_tensor_alias, lmmc_tensor_clone, lmmc_tensor_destroy
from lmmc._core.io.header cimport Header, lone_name
from lmmc._core.io.npy cimport write_npy_header
from lmmc._core.io.safetensors cimport (
    LENGTH_BYTES, check_header_length, free_header, parse_safetensors,
)
from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.dtypes cimport DTYPES, name_of
from lmmc._core.tensor.shape cimport check_arguments, is_contiguous, itemsize, numel
from lmmc._core.tensor.storage cimport ALIGNMENT
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows
from lmmc._runtime.error cimport fail, in_context, refuse_null
from lmmc._runtime.files cimport write_file


cdef enum:
    WIDEST = 8  # bytes in an element of safetensors


ctypedef struct Contents:
    const char *const *names
    const lmmc_tensor_t *const *tensors
    int64_t count
    const char *const *metadata
    char *header
    size_t length


cdef lmmc_status_t write_elements(FILE *stream, const lmmc_tensor_t *tensor) noexcept nogil:
    cdef lmmc_tensor_t dense
    cdef lmmc_status_t status = (lmmc_tensor_alias(tensor, &dense) if is_contiguous(tensor)
                                 else lmmc_tensor_clone(tensor, &dense))
    if not status:
        fwrite(dense.data, itemsize(&dense), numel(&dense), stream)
        lmmc_tensor_destroy(&dense)
    return status


cdef lmmc_status_t write_npy(FILE *stream, const void *tensor) noexcept nogil:
    write_npy_header(stream, <const lmmc_tensor_t *>tensor)
    return write_elements(stream, <const lmmc_tensor_t *>tensor)


cdef void write_string(FILE *stream, const char *text) noexcept nogil:
    fputc(c'"', stream)
    while text[0]:
        if <unsigned char>text[0] < c" " or text[0] in b'"\\':
            fprintf(stream, "\\u%04x", text[0])
        else:
            fputc(text[0], stream)
        text += 1
    fputc(c'"', stream)


cdef void write_metadata(FILE *stream, const char *const *texts) noexcept nogil:
    cdef int64_t i = 0
    fputs('"__metadata__":{', stream)
    while texts[i] != NULL:
        if i:
            fputc(c":" if i % 2 else c",", stream)
        write_string(stream, texts[i])
        i += 1
    fputc(c"}", stream)


cdef void write_fields(FILE *stream, const Contents *contents) noexcept nogil:
    """The format allows no padding between tensors. With the widest first, all are aligned."""
    cdef int64_t next[WIDEST + 1]  # by width, where such a tensor begins
    cdef const lmmc_tensor_t *tensor
    cdef int64_t i, j, begin
    memset(next, 0, sizeof(next))
    for i in range(contents.count):
        for j in range(itemsize(contents.tensors[i])):
            next[j] += numel(contents.tensors[i]) * itemsize(contents.tensors[i])
    fputc(c"{", stream)
    if contents.metadata != NULL:
        write_metadata(stream, contents.metadata)
    for i in range(contents.count):
        tensor = contents.tensors[i]
        if i or contents.metadata != NULL:
            fputc(c",", stream)
        write_string(stream, contents.names[i])
        fprintf(stream, ':{"dtype":"%s","shape":[', DTYPES[<int>tensor.dtype].safetensors_code)
        for j in range(tensor.ndim):
            fprintf(stream, <const char *>",%ld" + (j == 0), tensor.dims[j])
        begin = next[itemsize(tensor)]
        next[itemsize(tensor)] += numel(tensor) * itemsize(tensor)
        fprintf(stream, '],"data_offsets":[%ld,%ld]}', begin, next[itemsize(tensor)])
    fputc(c"}", stream)
    fprintf(stream, "%*s", <int>(-(LENGTH_BYTES + ftell(stream)) & (ALIGNMENT - 1)), "")


cdef lmmc_status_t make_header(Contents *contents) noexcept nogil:
    """It is read back, which finds a repeated name or text that is not UTF-8."""
    cdef FILE *stream = open_memstream(&contents.header, &contents.length)
    cdef Header header
    if stream != NULL:
        write_fields(stream, contents)
    if stream == NULL or ferror(stream) | fclose(stream) or contents.header == NULL:
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "could not allocate the header")
    memset(&header, 0, sizeof(header))
    cdef lmmc_status_t status = (
        check_header_length(contents.length, LENGTH_BYTES + contents.length)
        or parse_safetensors(contents.header, contents.length, &header))
    free_header(&header)
    return status


cdef lmmc_status_t write_safetensors(FILE *stream, const void *context) noexcept nogil:
    cdef const Contents *contents = <const Contents *>context
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i, width
    fwrite(&contents.length, LENGTH_BYTES, 1, stream)
    fwrite(contents.header, 1, contents.length, stream)
    for width in range(WIDEST, 0, -1):
        for i in range(contents.count):
            if itemsize(contents.tensors[i]) == width:
                status = status or write_elements(stream, contents.tensors[i])
    return status


cdef bint has_suffix(const char *path, const char *suffix) noexcept nogil:
    return strrchr(path, c".") != NULL and not strcasecmp(strrchr(path, c"."), suffix)


cdef lmmc_status_t check_tensor(const char *path, const lmmc_tensor_t *tensor) noexcept nogil:
    cdef lmmc_status_t status = check_arguments("save", tensor, path) or check_on_host("save",
                                                                                       tensor)
    if status:
        return status
    cdef bint is_npy = has_suffix(path, ".npy")
    if (DTYPES[<int>tensor.dtype].npy_code if is_npy
            else DTYPES[<int>tensor.dtype].safetensors_code) != NULL:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE,
                <const char *>"save: .npy cannot hold %s; .safetensors can" if is_npy
                else <const char *>"save: .safetensors cannot hold %s; .npy can",
                name_of(tensor.dtype))


cdef lmmc_status_t check_contents(const char *path, const Contents *contents) noexcept nogil:
    cdef lmmc_status_t status
    cdef int64_t i, total = 0
    if path == NULL or (contents.count and (contents.names == NULL or contents.tensors == NULL)):
        return refuse_null("save")
    if contents.count < 0:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "save: there cannot be %ld tensors",
                    contents.count)
    if has_suffix(path, ".npy") or has_suffix(path, ".npz"):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "save: C writes no .npz, and .npy holds one "
                    "tensor with no name; use .safetensors")
    for i in range(contents.count):
        status = check_tensor(path, contents.tensors[i])
        if status or contents.names[i] == NULL:
            return status or refuse_null("save")
        if not strcmp(contents.names[i], "__metadata__"):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "save: the name '__metadata__' is reserved")
        if add_overflows(total, numel(contents.tensors[i]) * itemsize(contents.tensors[i]), &total):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "save: the tensors' byte count overflows")
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_save_many(const char *path, const char *const *names,
                                         const lmmc_tensor_t *const *tensors, int64_t count,
                                         const char *const *metadata) noexcept nogil:
    cdef Contents contents = Contents(names, tensors, count, metadata, NULL, 0)
    cdef lmmc_status_t status = check_contents(path, &contents) or in_context(
        make_header(&contents) or write_file(path, write_safetensors, &contents), "save: '%s'",
        path)
    free(contents.header)
    return status


cdef extern lmmc_status_t lmmc_save(const char *path, const lmmc_tensor_t *tensor) noexcept nogil:
    cdef const char *name = lone_name()
    if path == NULL or not has_suffix(path, ".npy"):
        return lmmc_save_many(path, &name, &tensor, 1, NULL)
    return (check_tensor(path, tensor)
            or in_context(write_file(path, write_npy, tensor), "save: '%s'", path))
