"""Reads one graph of a file into a program. docs/saved-graphs.md has the format.

It checks each field's type and range. Whether the fields agree is for the verifier.
"""
from libc.stdint cimport INT32_MAX
from libc.string cimport memcpy, strcmp, strlen, strstr

from lmmc._core.graph.program cimport (
    NO_PLACE, STEP_CALL, STEP_CHECK, STEP_CONCAT, STEP_GATHER, STEP_SCATTER, Input, Place, Step,
    inputs_of, operands_of, outputs_of, places_of, steps_of, text_of,
)
from lmmc._core.io.json cimport (
    is_array, is_null, is_object, json_count, json_first, json_integer, json_integers, json_is,
    json_item, json_items, json_member, json_next, json_text,
)
from lmmc._core.io.loading cimport locate_tensor
from lmmc._core.ops.facts cimport OP_COUNT, OPS
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT, DTYPES
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, in_context


cdef extern from "_core/ops/attribute_fields.h" nogil:
    ctypedef struct attribute_field_t:
        int family
        const char *name
        int offset, size, length
        int64_t least, most

    const attribute_field_t *ATTRIBUTE_FIELDS  # the last has no name


cdef enum:
    LONGEST_NAME = 64
    VIEW_FIELDS = 5

# The fields of a step.
cdef enum:
    KIND, NAME, JOINED, OPERANDS, SETTINGS, STEP_FIELDS


ctypedef struct Parser:
    const lmmc_file_t *file
    Program *program
    Buffer *buffers
    int64_t buffer_count
    int64_t operands, text  # how many of each are taken


ctypedef lmmc_status_t (*row_reader_t)(Parser *parser, Json row, int64_t position) noexcept nogil


cdef lmmc_status_t refuse(const char *field) noexcept nogil:
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "its %s is missing or out of range", field)


cdef inline bint is_between(Json value, int64_t least, int64_t most, int64_t *out) noexcept nogil:
    return json_integer(value, out) and least <= out[0] <= most


cdef bint lists(const char *words, const char *word) noexcept nogil:
    cdef const char *at = strstr(words, word)
    while at != NULL and not ((at == words or at[-1] == c" ") and at[strlen(word)] <= c" "):
        at = strstr(at + 1, word)
    return at != NULL


cdef lmmc_dtype_t dtype_named(Json name) noexcept nogil:
    cdef int i
    for i in range(1, DTYPE_COUNT):
        if json_is(name, DTYPES[i].name):
            return <lmmc_dtype_t>i
    return LMMC_DTYPE_NONE


cdef int buffer_kind(Json name) noexcept nogil:
    return (INPUT if json_is(name, "input") else WEIGHTS if json_is(name, "weights")
            else RESULT if json_is(name, "result") else TEMPORARY if json_is(name, "temporary")
            else FUSED if json_is(name, "fused") else BUFFER_KINDS)


cdef lmmc_status_t read_buffer(Parser *parser, Json row, int64_t position) noexcept nogil:
    cdef Buffer *buffer = &parser.buffers[position]
    cdef char name[LONGEST_NAME]
    buffer.kind = buffer_kind(json_item(row, 0))
    buffer.has_values = buffer.kind in (INPUT, WEIGHTS)
    if buffer.kind == BUFFER_KINDS or (buffer.kind == INPUT) != (position
                                                                 < parser.program.input_count):
        return refuse("kind")
    if buffer.kind == WEIGHTS:
        json_text(json_item(row, 1), name, sizeof(name))
        return locate_tensor(parser.file, name, &buffer.offset, &buffer.bytes)
    if not is_between(json_item(row, 1), 0, LARGEST_BUFFER, &buffer.bytes):
        return refuse("size")
    if buffer.kind == TEMPORARY and not is_between(json_item(row, 2), 0, LARGEST_BUFFER,
                                                   &buffer.offset):
        return refuse("offset")
    return LMMC_STATUS_OK


cdef lmmc_status_t read_view(Parser *parser, Json row, int64_t position) noexcept nogil:
    cdef Place *place = <Place *>&places_of(parser.program)[position]
    cdef Json fields[VIEW_FIELDS]
    json_items(row, fields, VIEW_FIELDS)
    cdef int64_t ndim = json_integers(fields[3], place.dims, LMMC_MAX_RANK)
    place.dtype, place.ndim = dtype_named(fields[2]), ndim
    if not is_between(fields[0], 0, parser.buffer_count - 1, &place.buffer):
        return refuse("buffer")
    if not is_between(fields[1], 0, LARGEST_BUFFER, &place.offset):
        return refuse("offset")
    if not 0 <= ndim <= LMMC_MAX_RANK:
        return refuse("shape")
    if json_integers(fields[4], place.strides, LMMC_MAX_RANK) != ndim:
        return refuse("list of strides")
    return LMMC_STATUS_OK if place.dtype else refuse("dtype")


cdef lmmc_status_t read_place(const Parser *parser, Json number, const int64_t *out) noexcept nogil:
    if is_between(number, 0, parser.program.place_count - 1, <int64_t *>out):
        return LMMC_STATUS_OK
    return refuse("view")


cdef lmmc_status_t read_input(Parser *parser, Json row, int64_t position) noexcept nogil:
    cdef Input *input = <Input *>&inputs_of(parser.program)[position]
    input.is_dense = True
    return read_place(parser, row, &input.place)


cdef lmmc_status_t read_output(Parser *parser, Json row, int64_t position) noexcept nogil:
    return read_place(parser, row, &outputs_of(parser.program)[position])


cdef lmmc_status_t read_attribute(Step *step, Json key) noexcept nogil:
    cdef const attribute_field_t *field = ATTRIBUTE_FIELDS
    cdef Json value = json_next(key)
    cdef int64_t i, number
    while field.name != NULL and not (field.family == OPS[<int>step.op].family
                                      and json_is(key, field.name)):
        field += 1
    if field.name == NULL or not lists(OPS[<int>step.op].attributes, field.name):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "it has a setting that %s does not take",
                    OPS[<int>step.op].name)
    for i in range(field.length):
        if not is_between(json_item(value, i) if field.length > 1 else value, field.least,
                          field.most, &number):
            return refuse(field.name)
        memcpy(<char *>&step.attrs + field.offset + i * field.size, &number, field.size)
    return LMMC_STATUS_OK


cdef lmmc_status_t read_call(Step *step, const char *name, Json settings) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef Json key = json_first(settings)
    cdef int op
    for op in range(1, OP_COUNT):
        if op != LMMC_OP_KERNEL and not strcmp(name, OPS[op].name):
            step.op = <lmmc_op_t>op
            break
    else:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "this lmmc has no op named '%.64s'", name)
    while key != NULL and not status:
        if json_is(key, "dtype"):
            step.requested = dtype_named(json_next(key))
            status = LMMC_STATUS_OK if step.requested else refuse("dtype")
        else:
            status = read_attribute(step, key)
        key = json_next(json_next(key))
    return status


cdef lmmc_status_t read_settings(Step *step, Json kind, const char *name,
                                 Json settings) noexcept nogil:
    cdef int64_t number = 0
    cdef bint is_sound = True
    if json_is(kind, "call"):
        step.kind = STEP_CALL
        return read_call(step, name, settings)
    if json_is(kind, "scatter"):
        is_sound = is_between(json_member(settings, "accumulates"), 0, 1, &number)
        step.kind, step.accumulates = STEP_SCATTER, number
    elif json_is(kind, "join"):
        is_sound = (is_between(json_member(settings, "stacks"), 0, 1, &number)
                    and json_integer(json_member(settings, "axis"), &step.axis))
        step.kind, step.stacks = STEP_CONCAT, number
    elif json_is(kind, "check"):
        is_sound = is_between(json_member(settings, "status"), 1, LMMC_STATUS_WRONG_TYPE, &number)
        step.kind, step.failure = STEP_CHECK, <lmmc_status_t>number
    elif json_is(kind, "gather"):
        step.kind = STEP_GATHER
    else:
        return refuse("kind")
    return LMMC_STATUS_OK if is_sound else refuse("setting")


cdef lmmc_status_t read_number(Step *step, Json number, int64_t position) noexcept nogil:
    """Its dtype, and its bytes as two words."""
    cdef int64_t input = position - (step.count - OPS[<int>step.op].arity)
    if step.kind != STEP_CALL or input < 0:
        return refuse("view")
    step.number_dtypes[input] = dtype_named(json_item(number, 0))
    if step.number_dtypes[input] and json_integers(json_item(number, 1),
                                                   <int64_t *>&step.numbers[input], 2) == 2:
        return LMMC_STATUS_OK
    return refuse("number")


cdef lmmc_status_t read_step(Parser *parser, Json row, int64_t position) noexcept nogil:
    cdef Step *step = <Step *>&steps_of(parser.program)[position]
    cdef char *name = <char *>text_of(parser.program) + parser.text
    cdef Json fields[STEP_FIELDS]
    json_items(row, fields, STEP_FIELDS)
    cdef Json operand = json_first(fields[OPERANDS])
    cdef int64_t i, joined
    step.text, step.first = parser.text, parser.operands
    step.count = json_count(fields[OPERANDS])
    parser.text += max(json_text(fields[NAME], name, INT32_MAX), 0) + 1
    parser.operands += step.count
    if not is_between(fields[JOINED], 0, parser.program.step_count - position - 1, &joined):
        return refuse("count of fused steps")
    step.fused = joined
    cdef int64_t *places = <int64_t *>operands_of(parser.program) + step.first
    cdef lmmc_status_t status = read_settings(step, fields[KIND], name, fields[SETTINGS])
    for i in range(step.count):
        places[i] = NO_PLACE
        if not (is_null(operand) and step.kind in (STEP_GATHER, STEP_SCATTER) and i >= 2):
            status = status or (read_number(step, operand, i) if is_array(operand)
                                else read_place(parser, operand, &places[i]))
        operand = json_next(operand)
    return status


cdef lmmc_status_t read_table(Parser *parser, Json table, const char *name,
                              row_reader_t read_row) noexcept nogil:
    cdef Json row = json_first(table)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t position = 0
    while row != NULL and not status:
        status = in_context(read_row(parser, row, position), "%s[%ld]", name, position)
        row, position = json_next(row), position + 1
    return status


cdef lmmc_status_t parse_graph(const Extent *graph, const lmmc_file_t *file, Program *program,
                               Buffer *buffers) noexcept nogil:
    cdef Parser parser = Parser(file, program, buffers, graph.buffer_count, 0, 0)
    return (read_table(&parser, graph.buffers, "buffers", read_buffer)
            or read_table(&parser, graph.views, "views", read_view)
            or read_table(&parser, graph.inputs, "inputs", read_input)
            or read_table(&parser, graph.outputs, "outputs", read_output)
            or read_table(&parser, graph.steps, "steps", read_step))


cdef lmmc_status_t find_table(Json graph, const char *name, int64_t fields, Json *table,
                              int64_t *count) noexcept nogil:
    """Each row must have some fields, so that junk claims little memory."""
    table[0] = json_member(graph, name)
    cdef Json row = json_first(table[0])
    if not is_array(table[0]):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "it has no list of %s", name)
    while row != NULL:
        if fields and json_item(row, fields - 1) == NULL:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s[%ld] lacks a field", name, count[0])
        row, count[0] = json_next(row), count[0] + 1
    return LMMC_STATUS_OK


cdef lmmc_status_t measure_graph(Json graph, int64_t *allowance, Extent *out) noexcept nogil:
    cdef Program *counts = &out.program
    cdef Json fields[STEP_FIELDS]
    cdef char nothing
    cdef lmmc_status_t status = (
        find_table(graph, "buffers", 2, &out.buffers, &out.buffer_count)
        or find_table(graph, "views", VIEW_FIELDS, &out.views, &counts.place_count)
        or find_table(graph, "inputs", 0, &out.inputs, &counts.input_count)
        or find_table(graph, "outputs", 0, &out.outputs, &counts.output_count)
        or find_table(graph, "steps", STEP_FIELDS, &out.steps, &counts.step_count))
    if status:
        return status
    cdef Json row = json_first(out.steps)
    while row != NULL:
        json_items(row, fields, STEP_FIELDS)
        if not (is_array(fields[OPERANDS]) and is_object(fields[SETTINGS])):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "a step lacks its operands or its settings")
        counts.operand_count += json_count(fields[OPERANDS])
        out.text_bytes += max(json_text(fields[NAME], &nothing, 1), 0) + 1
        row = json_next(row)
    row = json_first(out.buffers)
    while row != NULL:
        counts.made_count += buffer_kind(json_item(row, 0)) == RESULT
        row = json_next(row)
    allowance[0] -= (1 + out.buffer_count + counts.place_count + counts.input_count
                     + counts.output_count + counts.step_count + counts.operand_count)
    if allowance[0] < 0:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "the file is over the limit of %d buffers, views, "
                    "steps and operands", MOST_ENTRIES)
    return LMMC_STATUS_OK
