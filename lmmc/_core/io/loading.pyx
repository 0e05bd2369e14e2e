"""Opens a .npy or safetensors file, and reads or maps its tensors."""
from libc.errno cimport EINTR, errno
from libc.stdint cimport uint64_t
from libc.stdlib cimport bsearch
from libc.string cimport memcpy, memset, strcpy, strlen, strncmp
from posix.fcntl cimport O_CLOEXEC, O_NONBLOCK, O_RDONLY, open
from posix.mman cimport MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap
from posix.stat cimport S_ISREG, fstat, struct_stat
from posix.unistd cimport close, pread

from lmmc._core.api cimport lmmc_tensor_destroy, lmmc_tensor_retain
from lmmc._core.io.header cimport Header, Text
from lmmc._core.io.npy cimport PREAMBLE_BYTES, is_npy, locate_npy_header, parse_npy
from lmmc._core.io.safetensors cimport (
    LENGTH_BYTES, check_data_bytes, check_header_length, compare_names, free_header,
    parse_safetensors,
)
from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.shape cimport move_descriptor, set_header, set_row_major_strides
from lmmc._core.tensor.storage cimport storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, in_context, refuse_null, system_error


ctypedef struct Map:
    void *address
    size_t size


# What an lmmc_file_t points at. Its path follows it.
ctypedef struct File:
    Storage *memory
    Storage *map  # of the whole file, or null
    int descriptor
    int64_t size, data_start
    Header header


cdef lmmc_status_t read_bytes(const File *file, char *to, int64_t start,
                              int64_t count) noexcept nogil:
    cdef int64_t done
    while count:
        done = pread(file.descriptor, to, count, start)
        if done == 0:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "it was cut short while it was open")
        if done > 0:
            to, start, count = to + done, start + done, count - done
        elif errno != EINTR:
            return system_error()
    return LMMC_STATUS_OK


cdef lmmc_status_t locate_header(const File *file, const char *preamble, int64_t *start,
                                 int64_t *length) noexcept nogil:
    if is_npy(preamble):
        return locate_npy_header(preamble, file.size, start, length)
    start[0] = LENGTH_BYTES
    memcpy(length, preamble, LENGTH_BYTES)
    if not <uint64_t>length[0] >> 32:
        return check_header_length(length[0], file.size)
    if not strncmp(preamble, "version http", PREAMBLE_BYTES):
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "it seems to be a Git LFS pointer (`git lfs pull` fetches the data)")
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "it is not a .npy or .safetensors file%s",
                <const char *>"" if strncmp(preamble, "PK", 2)
                else <const char *>", but an archive, such as only Python's lmmc.load reads")


cdef lmmc_status_t read_header(File *file) noexcept nogil:
    cdef char preamble[PREAMBLE_BYTES]
    cdef int64_t start = 0, length = 0
    memset(preamble, 0, sizeof(preamble))
    cdef lmmc_status_t status = (read_bytes(file, preamble, 0, min(file.size, PREAMBLE_BYTES))
                                 or locate_header(file, preamble, &start, &length))
    if status:
        return status
    cdef Storage *text = storage_new("load", length + 1, False)
    if text == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    text.begin[length], file.data_start = 0, start + length
    status = (read_bytes(file, text.begin, start, length)
              or (parse_npy(text.begin, length, &file.header) if is_npy(preamble)
                  else parse_safetensors(text.begin, length, &file.header)))
    storage_release(text)
    return status or check_data_bytes(file.header.data_bytes, file.size - file.data_start, True)


cdef void unmap(void *map) noexcept nogil:
    munmap((<Map *>map).address, (<Map *>map).size)


cdef lmmc_status_t map_file(File *file) noexcept nogil:
    """No memory is reserved for copies of its pages, or a file could be no larger than that."""
    file.map = storage_new("load", sizeof(Map), False)
    if file.map == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef Map *map = <Map *>file.map.begin
    map[0] = Map(mmap(NULL, file.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                      file.descriptor, 0), file.size)
    if map.address == MAP_FAILED:
        return system_error()
    file.map.begin, file.map.end = <char *>map.address, <char *>map.address + map.size
    file.map.deleter, file.map.deleter_context = unmap, map
    return LMMC_STATUS_OK


cdef lmmc_status_t measure(File *file) noexcept nogil:
    cdef struct_stat facts
    if file.descriptor < 0 or fstat(file.descriptor, &facts):
        return system_error()
    file.size = facts.st_size
    if not S_ISREG(facts.st_mode):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "it is a folder, a pipe or a device, not a file")
    return LMMC_STATUS_OK


cdef lmmc_status_t open_file(const char *path, bint mapped, lmmc_file_t **out) noexcept nogil:
    cdef Storage *memory = storage_new("load", sizeof(File) + strlen(path) + 1, True)
    if memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef File *file = <File *>memory.begin
    strcpy(<char *>(file + 1), path)
    file.memory = memory
    file.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)  # a pipe would wait
    cdef lmmc_status_t status = (measure(file) or read_header(file)
                                 or (map_file(file) if mapped else LMMC_STATUS_OK))
    if status:
        lmmc_file_close(<lmmc_file_t *>file)
    else:
        out[0] = <lmmc_file_t *>file
    return status


cdef const Entry *find(const Entry **sorted, int64_t count, const char *name) noexcept nogil:
    cdef Entry wanted
    cdef const Entry *key = &wanted
    wanted.name = Text(name, strlen(name))
    cdef const Entry **found = <const Entry **>bsearch(&key, sorted, count, sizeof(void *),
                                                       compare_names)
    if found == NULL:
        return NULL
    return found[0]


cdef const Entry *find_metadata(const lmmc_file_t *file, const char *key) noexcept nogil:
    cdef const Header *header = &(<const File *>file).header
    return find(header.by_name + header.count, header.metadata_count, key)


cdef void reverse_words(char *data, int64_t size, int64_t width) noexcept nogil:
    cdef int64_t _, i
    for _ in range(size // width):
        for i in range(width // 2):
            data[i], data[width - 1 - i] = data[width - 1 - i], data[i]
        data += width


cdef void lay_out(const Entry *entry, lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t axis, stride = 1
    memcpy(out.dims, entry.dims, entry.ndim * sizeof(int64_t))
    set_row_major_strides(out)
    for axis in range(entry.ndim if entry.is_column_major else 0):
        out.strides[axis], stride = stride, stride * max(entry.dims[axis], 1)


cdef lmmc_status_t read_entry(const File *file, const Entry *entry,
                              lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t start = file.data_start + entry.begin, size = entry.end - entry.begin
    cdef int64_t width = size_of(real_dtype(entry.dtype))
    if file.map != NULL and start % width == 0 and not entry.is_big_endian:
        set_header(out, file.map.begin + start, <lmmc_storage_t *>file.map, entry.dtype, entry.ndim,
                   0)
        lay_out(entry, out)
        return lmmc_tensor_retain(out)
    cdef lmmc_status_t status = allocate("load", entry.dtype, lmmc_dims(entry.dims, entry.ndim),
                                         False, out)
    if status:
        return status
    lay_out(entry, out)
    status = read_bytes(file, <char *>out.data, start, size)
    if status:
        lmmc_tensor_destroy(out)
    elif entry.is_big_endian:
        reverse_words(<char *>out.data, size, width)
    return status


cdef lmmc_status_t find_tensor(const Header *header, const char *name,
                               const Entry **out) noexcept nogil:
    if name == NULL and header.count != 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "it has %ld tensors, so one must be named",
                    header.count)
    cdef const Entry *entry = header.entries
    if name != NULL:
        entry = find(header.by_name, header.count, name)
    if entry == NULL:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "it has no tensor named '%.200s'", name)
    if not entry.dtype:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "'%.200s' has dtype '%.200s', which lmmc lacks",
                    entry.name.data, entry.value.data)
    out[0] = entry
    return LMMC_STATUS_OK


cdef lmmc_status_t locate_tensor(const lmmc_file_t *file, const char *name, int64_t *start,
                                 int64_t *size) noexcept nogil:
    cdef const Entry *entry = NULL
    cdef lmmc_status_t status = find_tensor(&(<const File *>file).header, name, &entry)
    if not status:
        start[0], size[0] = (<const File *>file).data_start + entry.begin, entry.end - entry.begin
    return status


cdef Storage *map_of(const lmmc_file_t *file) noexcept nogil:
    return (<const File *>file).map


cdef extern lmmc_status_t lmmc_file_open(const char *path, int mapped,
                                         lmmc_file_t **out) noexcept nogil:
    if path == NULL or out == NULL:
        return refuse_null("load")
    return in_context(open_file(path, mapped, out), "load: '%s'", path)


cdef extern lmmc_status_t lmmc_file_get(const lmmc_file_t *file, const char *name,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t tensor
    if file == NULL or out == NULL:
        return refuse_null("load")
    cdef const Entry *entry = NULL
    cdef lmmc_status_t status = (find_tensor(&(<const File *>file).header, name, &entry)
                                 or read_entry(<const File *>file, entry, &tensor))
    if not status:
        # Those that were copied too, so that no program depends on alignment.
        tensor.flags |= LMMC_READONLY * ((<const File *>file).map != NULL)
        move_descriptor(out, &tensor)
    return in_context(status, "load: '%s'", <const char *>(<const File *>file + 1))


cdef extern int64_t lmmc_file_count(const lmmc_file_t *file) noexcept nogil:
    return 0 if file == NULL else (<const File *>file).header.count


cdef extern const char *lmmc_file_name(const lmmc_file_t *file, int64_t position) noexcept nogil:
    if not 0 <= position < lmmc_file_count(file):
        return NULL
    return (<const File *>file).header.entries[position].name.data


cdef extern const char *lmmc_file_metadata(const lmmc_file_t *file, const char *key) noexcept nogil:
    if file == NULL or key == NULL or find_metadata(file, key) == NULL:
        return NULL
    return find_metadata(file, key).value.data


cdef extern void lmmc_file_close(lmmc_file_t *handle) noexcept nogil:
    cdef File *file = <File *>handle
    if file == NULL:
        return
    if file.descriptor >= 0:
        close(file.descriptor)
    if file.map != NULL:
        storage_release(file.map)
    free_header(&file.header)
    storage_release(file.memory)


cdef extern lmmc_status_t lmmc_load(const char *path, const char *name,
                                    lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_file_t *file = NULL
    cdef lmmc_status_t status = lmmc_file_open(path, False, &file) or lmmc_file_get(file, name, out)
    lmmc_file_close(file)
    return status
