"""Reads the header of a safetensors file: a length, and that many bytes of JSON."""
from libc.stdlib cimport qsort
from libc.string cimport memcmp

from lmmc._core.io.header cimport Entry, Text
from lmmc._core.io.json cimport (
    Json, check_json, is_null, is_object, is_string, json_count, json_first, json_integers, json_is,
    json_member, json_next, json_text,
)
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT, DTYPES, size_of
from lmmc._core.tensor.shape cimport check_shape
from lmmc._core.tensor.storage cimport storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail, in_context


cdef enum:
    HEADER_LIMIT = 100_000_000  # bytes


# Where the next name and the next size go.
ctypedef struct Room:
    char *text
    int64_t *dims


cdef lmmc_status_t check_header_length(uint64_t length, int64_t size) noexcept nogil:
    if length > HEADER_LIMIT:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "the header claims %lu bytes, over the limit of 100 MB", length)
    if LENGTH_BYTES + <int64_t>length > size:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "the file ends after %ld bytes, inside its header", size)
    return LMMC_STATUS_OK


cdef Text read_text(Json string, Room *room) noexcept nogil:
    cdef Text text = Text(room.text, json_text(string, room.text, HEADER_LIMIT))
    room.text += text.length + 1
    return text


cdef bint has_one(Json fields, const char *key) noexcept nogil:
    cdef Json item = json_first(fields) if is_object(fields) else NULL
    cdef int64_t count = 0
    while item != NULL:
        count, item = count + json_is(item, key), json_next(json_next(item))
    return count == 1


cdef bint is_tensor(Json fields) noexcept nogil:
    cdef int64_t ends[2]
    return (has_one(fields, "dtype") and is_string(json_member(fields, "dtype"))
            and has_one(fields, "shape")
            and json_integers(json_member(fields, "shape"), NULL, 0) >= 0
            and has_one(fields, "data_offsets")
            and json_integers(json_member(fields, "data_offsets"), ends, 2) == 2)


cdef lmmc_status_t refuse_fields(Json key) noexcept nogil:
    cdef char name[200]
    json_text(key, name, sizeof(name))
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "'%s' needs a dtype, a shape and two data_offsets, once each", name)


cdef lmmc_status_t read_entry(Json key, Entry *entry, Room *room) noexcept nogil:
    cdef Json fields = json_next(key), code = json_member(fields, "dtype")
    cdef int64_t ends[2]
    cdef int64_t i, count
    entry.name, entry.value, entry.dims = read_text(key, room), read_text(code, room), room.dims
    entry.ndim = json_integers(json_member(fields, "shape"), room.dims, HEADER_LIMIT)
    room.dims += entry.ndim
    json_integers(json_member(fields, "data_offsets"), ends, 2)
    entry.begin, entry.end = ends[0], ends[1]
    for i in range(entry.ndim):
        ends[0] = min(ends[0], entry.dims[i])
    if min(ends[0], ends[1]) < 0:
        return refuse_fields(key)
    if entry.begin > entry.end:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "'%.200s' ends before it begins", entry.name.data)
    for i in range(1, DTYPE_COUNT):
        if DTYPES[i].safetensors_code != NULL and json_is(code, DTYPES[i].safetensors_code):
            entry.dtype = <lmmc_dtype_t>i
    if not entry.dtype:
        return LMMC_STATUS_OK
    cdef lmmc_status_t status = check_shape(entry.name.data, entry.dtype,
                                            lmmc_dims(entry.dims, entry.ndim), &count)
    if status or count * size_of(entry.dtype) == entry.end - entry.begin:
        return status
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "'%.200s' claims shape %s of %s, or %ld bytes, over %ld",
                entry.name.data, dims_text(entry.dims, entry.ndim), entry.value.data,
                count * size_of(entry.dtype), entry.end - entry.begin)


cdef int compare_names(const void *a, const void *b) noexcept nogil:
    """Of two pointers to entries."""
    cdef Text x = (<const Entry **>a)[0].name, y = (<const Entry **>b)[0].name
    if x.length != y.length:
        return -1 if x.length < y.length else 1
    return memcmp(x.data, y.data, x.length)


cdef int compare_places(const void *a, const void *b) noexcept nogil:
    cdef const Entry *x = (<const Entry **>a)[0]
    cdef const Entry *y = (<const Entry **>b)[0]
    if x.begin != y.begin or x.end != y.end:
        return -1 if (x.begin < y.begin if x.begin != y.begin else x.end < y.end) else 1
    return (x > y) - (x < y)


cdef lmmc_status_t sort_names(const Entry **entries, int64_t count) noexcept nogil:
    cdef int64_t i
    qsort(entries, count, sizeof(void *), compare_names)
    for i in range(1, count):
        if not compare_names(&entries[i - 1], &entries[i]):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "'%.200s' appears twice",
                        entries[i].name.data)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_coverage(Header *header) noexcept nogil:
    """The tensors must follow one another, with no gap."""
    cdef const Entry *entry
    cdef int64_t i
    qsort(header.by_name, header.count, sizeof(void *), compare_places)
    for i in range(header.count):
        entry = header.by_name[i]
        if entry.begin != header.data_bytes:
            return fail(LMMC_STATUS_INVALID_ARGUMENT,
                        "'%.200s' begins at byte %ld of the data, not %ld", entry.name.data,
                        entry.begin, header.data_bytes)
        header.data_bytes = entry.end
    return LMMC_STATUS_OK


cdef bint maps_text_to_text(Json metadata) noexcept nogil:
    cdef Json item = json_first(metadata)
    while is_string(item):
        item = json_next(item)
    return item == NULL and (is_object(metadata) or is_null(metadata))


cdef lmmc_status_t survey(Json root, Header *header, int64_t *sizes) noexcept nogil:
    """Checks the members' types and counts them, so that junk claims no memory."""
    cdef Json key = json_first(root), metadata = json_member(root, "__metadata__")
    if not is_object(root):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "the header is not a JSON object")
    if metadata != NULL and not (maps_text_to_text(metadata) and has_one(root, "__metadata__")):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "__metadata__ must map text to text, once")
    header.metadata_count = json_count(metadata)
    while key != NULL:
        if json_next(key) != metadata:
            if not is_tensor(json_next(key)):
                return refuse_fields(key)
            header.count += 1
            sizes[0] += json_count(json_member(json_next(key), "shape"))
        key = json_next(json_next(key))
    return LMMC_STATUS_OK


cdef lmmc_status_t read_members(Json root, Header *header, Room *room) noexcept nogil:
    cdef Json key = json_first(root), metadata = json_member(root, "__metadata__")
    cdef Entry *entry = header.entries
    cdef lmmc_status_t status = LMMC_STATUS_OK
    while key != NULL and not status:
        if json_next(key) != metadata:
            status, entry = read_entry(key, entry, room), entry + 1
        key = json_next(json_next(key))
    key = json_first(metadata)
    while key != NULL:
        entry.name, entry.value = read_text(key, room), read_text(json_next(key), room)
        key, entry = json_next(json_next(key)), entry + 1
    return status


cdef lmmc_status_t parse_safetensors(const char *text, int64_t length, Header *out) noexcept nogil:
    cdef Json root
    cdef int64_t i, sizes = 0
    cdef lmmc_status_t status = (in_context(check_json(text, length, &root), "the header")
                                 or survey(root, out, &sizes))
    if status:
        return status
    cdef int64_t count = out.count + out.metadata_count
    out.memory = storage_new("load", count * (sizeof(Entry) + sizeof(void *))
                             + sizes * sizeof(int64_t) + length, True)
    if out.memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    out.entries = <Entry *>out.memory.begin
    out.by_name = <const Entry **>(out.entries + count)
    cdef Room room = Room(out.memory.end - length, <int64_t *>(out.by_name + count))
    for i in range(count):
        out.by_name[i] = &out.entries[i]
    return (read_members(root, out, &room) or check_coverage(out)
            or sort_names(out.by_name, out.count)
            or sort_names(out.by_name + out.count, out.metadata_count))


cdef lmmc_status_t check_data_bytes(int64_t claimed, int64_t present, bint is_whole) noexcept nogil:
    if claimed == present or (claimed < present and not is_whole):
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "the header claims %ld bytes of data, but %ld follow it", claimed, present)


cdef void free_header(Header *header) noexcept nogil:
    if header.memory != NULL:
        storage_release(header.memory)
