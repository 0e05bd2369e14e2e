"""Loads the graphs of a file: parses each, verifies it, and binds it to the file's map."""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport lmmc_file_close, lmmc_tensor_destroy, lmmc_tensor_retain
from lmmc._core.graph.lowering cimport bind_graph, unbind_graph
from lmmc._core.graph.parsing cimport (
    FUSED, INPUT, MOST_ENTRIES, RESULT, TEMPORARY, Buffer, Extent, measure_graph, parse_graph,
)
from lmmc._core.graph.program cimport (
    ARENA, FIRST_INPUT, UNSTORED, Made, Place, Program, made_by, places_of, size_of_tables,
)
from lmmc._core.graph.verifier cimport verify_graph
from lmmc._core.io.header cimport Entry
from lmmc._core.io.json cimport Json, check_json, json_integer, json_item, json_member, json_next
from lmmc._core.io.loading cimport find_metadata, map_of, open_file
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, in_context, refuse_null


# One graph of a file. Its buffers, and then its program, follow it.
ctypedef struct Loaded:
    Executable graph
    Storage *memory
    lmmc_tensor_t map  # the one tensor that its program holds


cdef void release(void *first) noexcept nogil:
    cdef Loaded *loaded = <Loaded *>first
    cdef Loaded *following
    while loaded != NULL:
        following = <Loaded *>loaded.graph.next
        unbind_graph(&loaded.graph)
        lmmc_tensor_destroy(&loaded.map)
        storage_release(loaded.memory)
        loaded = following


cdef void relocate(Program *program, Buffer *buffers, int64_t count) noexcept nogil:
    """From the file's buffers to those of a run."""
    cdef int64_t i, made = 0, first_made = FIRST_INPUT + program.input_count
    cdef Place *place
    for i in range(count):
        buffers[i].number = (FIRST_INPUT + i if buffers[i].kind == INPUT
                             else ARENA if buffers[i].kind == TEMPORARY
                             else UNSTORED if buffers[i].kind == FUSED
                             else first_made + made if buffers[i].kind == RESULT
                             else first_made + program.made_count)
        if buffers[i].kind == RESULT:
            (<Made *>made_by(program))[made].bytes, made = buffers[i].bytes, made + 1
    for i in range(program.place_count):
        place = <Place *>&places_of(program)[i]
        place.offset += buffers[place.buffer].offset
        place.buffer = buffers[place.buffer].number
    program.held_count = 1


cdef lmmc_status_t load_graph(const lmmc_file_t *file, Json text, int64_t *allowance,
                              Executable **out) noexcept nogil:
    """What it puts in `out` needs `release`, even after a failure."""
    cdef Extent extent
    memset(&extent, 0, sizeof(extent))
    cdef lmmc_status_t status = measure_graph(text, allowance, &extent)
    if status:
        return status
    cdef Storage *memory = storage_new("load", sizeof(Loaded) + extent.buffer_count * sizeof(Buffer)
                                       + size_of_tables(&extent.program) + extent.text_bytes, True)
    if memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef Loaded *loaded = <Loaded *>memory.begin
    cdef Buffer *buffers = <Buffer *>(loaded + 1)
    cdef Program *program = <Program *>(buffers + extent.buffer_count)
    cdef Storage *map = map_of(file)
    cdef const lmmc_tensor_t *held = &loaded.map
    out[0], program[0], loaded.memory = &loaded.graph, extent.program, memory
    loaded.graph.release, loaded.graph.owner = release, loaded
    set_header(&loaded.map, map.begin, <lmmc_storage_t *>map, LMMC_UINT8, 0, 0)
    status = (lmmc_tensor_retain(&loaded.map) or parse_graph(&extent, file, program, buffers)
              or verify_graph(program, buffers, extent.buffer_count, map.end - map.begin,
                              &loaded.graph.budget))
    if status:
        return status
    relocate(program, buffers, extent.buffer_count)
    return bind_graph(program, &held, &loaded.graph)


cdef lmmc_status_t find_graphs(const lmmc_file_t *file, Json *first) noexcept nogil:
    cdef const Entry *entry = find_metadata(file, "lmmc.graph")
    cdef Json root = NULL
    cdef int64_t version = 0
    if entry == NULL:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "it has tensors but no graph; save_graph adds one")
    cdef lmmc_status_t status = check_json(entry.value.data, entry.value.length, &root)
    if status:
        return in_context(status, "its graphs")
    if json_integer(json_member(root, "version"), &version) and version != GRAPH_VERSION:
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "this lmmc reads graphs of version %d, not %ld",
                    GRAPH_VERSION, version)
    first[0] = json_item(json_member(root, "graphs"), 0)
    if version and first[0] != NULL:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "it lacks a version or a list of graphs")


cdef lmmc_status_t check_alike(const Program *first, const Program *other) noexcept nogil:
    if first.input_count == other.input_count and first.output_count == other.output_count:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "it takes or gives more or fewer than the first")


cdef lmmc_status_t load_graphs(const lmmc_file_t *file, Executable **out) noexcept nogil:
    cdef Executable *first = NULL
    cdef Executable **slot = &first
    cdef int64_t position = 0, allowance = MOST_ENTRIES
    cdef Json text = NULL
    cdef lmmc_status_t status = find_graphs(file, &text)
    while text != NULL and not status:
        status = in_context(load_graph(file, text, &allowance, slot)
                            or check_alike(first.program, slot[0].program), "graph %ld", position)
        if not status:
            first.work = max(first.work, slot[0].work)
            slot, text, position = &slot[0].next, json_next(text), position + 1
    if not status:
        out[0] = first
        return status
    release(first)
    # Whichever of an op's checks found the fault, it is the file's.
    return LMMC_STATUS_INVALID_ARGUMENT if text != NULL and (
        status != LMMC_STATUS_ALLOCATION_FAILED) else status


cdef extern lmmc_status_t lmmc_graph_load(const char *path, lmmc_graph_t **out) noexcept nogil:
    cdef lmmc_file_t *file = NULL
    if path == NULL or out == NULL:
        return refuse_null("graph_load")
    cdef lmmc_status_t status = open_file(path, True, &file) or load_graphs(file,
                                                                            <Executable **>out)
    lmmc_file_close(file)
    return in_context(status, "graph_load: '%s'", path)
