"""Proves of a loaded program what the tracer and its passes ensure of their own.

Each view lies inside its buffer. Each step passes its op's checks, which run on meta tensors. The
first step to touch a buffer writes all of it, so no run reads what the memory held before. Fused
steps have the form that the backend's kernels assume.
"""
from libc.string cimport memcpy, memset, strchr

from lmmc._core.execution.advanced_index cimport execute_scatter
from lmmc._core.execution.calls cimport check_output, check_output_fits
from lmmc._core.graph.parsing cimport FUSED, INPUT, LARGEST_BUFFER, RESULT, TEMPORARY
from lmmc._core.graph.program cimport (
    NO_PLACE, STEP_CALL, STEP_CHECK, STEP_CONCAT, STEP_GATHER, Input, Place, Step,
    inputs_of, operands_of, outputs_of, places_of, start_step, steps_of, text_of,
)
from lmmc._core.ops.advanced_index cimport infer_selection
from lmmc._core.ops.call cimport MAX_INPUTS, Call, is_elementwise
from lmmc._core.ops.concat cimport Join, infer_join, start_join
from lmmc._core.ops.facts cimport FAMILY_REDUCTION, OPS
from lmmc._core.ops.fusion cimport MOST_LINKS, can_be_link, takes_epilogue
from lmmc._core.ops.infer cimport infer, shape_of_extra
from lmmc._core.ops.nn cimport is_channel_norm, is_channels_last
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.device cimport DEVICE_META
from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.shape cimport (
    byte_span, can_broadcast, check_shape, has_shape, is_contiguous, itemsize, magnitude, numel,
    round_up, set_header,
)
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.budget cimport LEAST_BUDGET
from lmmc._runtime.error cimport fail, in_context


cdef enum:
    GROWTH = 1024  # the bytes that a run may need for each in its inputs and its file


ctypedef struct Verifier:
    Program *program
    Buffer *buffers
    lmmc_tensor_t *views  # on meta, for each place
    const lmmc_tensor_t **operands  # of the step in hand
    Storage on_meta


cdef lmmc_status_t require(bint holds, const char *fault) noexcept nogil:
    return LMMC_STATUS_OK if holds else fail(LMMC_STATUS_INVALID_ARGUMENT, "%s", fault)


cdef inline const int64_t *places_in(const Verifier *verifier, const Step *step) noexcept nogil:
    return operands_of(verifier.program) + step.first


cdef inline Buffer *buffer_of(const Verifier *verifier, int64_t place) noexcept nogil:
    return &verifier.buffers[places_of(verifier.program)[place].buffer]


cdef lmmc_status_t verify_view(Verifier *verifier, int64_t number) noexcept nogil:
    cdef const Place *place = &places_of(verifier.program)[number]
    cdef const Buffer *buffer = buffer_of(verifier, number)
    cdef lmmc_tensor_t *view = &verifier.views[number]
    cdef int64_t count, low, high, size = size_of(place.dtype)
    set_header(view, view, <lmmc_storage_t *>&verifier.on_meta, place.dtype, place.ndim, 0)
    memcpy(view.dims, place.dims, sizeof(view.dims))
    memcpy(view.strides, place.strides, sizeof(view.strides))
    return (check_shape("view", view.dtype, lmmc_dims(view.dims, view.ndim), &count)
            or require(byte_span(view.ndim, view.dims, view.strides, size, &low, &high)
                       and -place.offset <= low and high <= buffer.bytes - place.offset
                       and has_modest_strides(view), "it leaves its buffer")
            or require((buffer.offset + place.offset) % size_of(real_dtype(view.dtype)) == 0,
                       "it is misaligned"))


cdef bint has_modest_strides(const lmmc_tensor_t *view) noexcept nogil:
    """Even those that reach no element, since runners multiply them."""
    cdef int axis
    for axis in range(view.ndim):
        if not -LARGEST_BUFFER <= view.strides[axis] <= LARGEST_BUFFER:
            return False
    return True


cdef bint is_nested(const lmmc_tensor_t *view) noexcept nogil:
    """Whether each axis steps past all that have shorter strides, so that no address repeats."""
    cdef int64_t reach
    cdef int axis, other
    for axis in range(view.ndim if numel(view) else 0):
        reach = 0
        for other in range(view.ndim):
            if other != axis and magnitude(view.strides[other]) <= magnitude(view.strides[axis]):
                reach += magnitude(view.strides[other]) * (view.dims[other] - 1)
        if view.dims[axis] > 1 and magnitude(view.strides[axis]) <= reach:
            return False
    return True


cdef bint is_whole(const Verifier *verifier, int64_t place) noexcept nogil:
    """Whether it has each byte of its buffer once, from the first."""
    cdef const lmmc_tensor_t *view = &verifier.views[place]
    return (is_nested(view) and numel(view) * itemsize(view) == buffer_of(verifier, place).bytes
            and places_of(verifier.program)[place].offset == 0)


cdef bint is_new(const Verifier *verifier, int64_t place, lmmc_dtype_t dtype) noexcept nogil:
    """As a result that an op allocates itself."""
    return (not buffer_of(verifier, place).has_values and verifier.views[place].dtype == dtype
            and is_whole(verifier, place))


cdef lmmc_status_t verify_read(const Verifier *verifier, int64_t place) noexcept nogil:
    return require(place == NO_PLACE or buffer_of(verifier, place).has_values,
                   "it reads a buffer that no step has filled")


cdef bint share_memory(const Buffer *a, const Buffer *b) noexcept nogil:
    return (a != b and a.kind == b.kind == TEMPORARY
            and max(a.offset, b.offset) < min(a.offset + a.bytes, b.offset + b.bytes))


cdef lmmc_status_t record_write(Verifier *verifier, const Step *steps,
                                int64_t place) noexcept nogil:
    """By a step, or by the fused ones that start there."""
    cdef Buffer *buffer = buffer_of(verifier, place)
    cdef const int64_t *others = places_in(verifier, steps)
    cdef int64_t i
    for i in range(steps[steps.fused].first + steps[steps.fused].count - steps.first):
        if others[i] != NO_PLACE and share_memory(buffer, buffer_of(verifier, others[i])):
            return require(False, "two of its temporaries overlap")
    if buffer.kind == FUSED or not (buffer.has_values or is_whole(verifier, place)):
        return require(False, "its result does not fill a buffer that has memory")
    if buffer.kind == INPUT:
        (<Input *>inputs_of(verifier.program))[buffer - verifier.buffers].is_written = True
    buffer.has_values = True
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_step(const Verifier *verifier, const Step *step,
                              Call *call) noexcept nogil:
    """It checks the first result too. The call's numbers do not outlast it."""
    cdef const int64_t *places = places_in(verifier, step)
    cdef lmmc_tensor_t numbers[MAX_INPUTS]
    cdef int64_t i, results = step.count - OPS[<int>step.op].arity
    if step.kind != STEP_CALL or not (
            results == 1 or (results == 2 and strchr(OPS[<int>step.op].results, c" ") != NULL)):
        return require(False, "it is no call, or has the wrong number of operands")
    start_step(call, step)
    for i in range(OPS[<int>step.op].arity):
        if places[call.result_count + i] == NO_PLACE:
            set_header(&numbers[i], <void *>&step.numbers[i], NULL, step.number_dtypes[i], 0, 0)
            call.inputs[i], call.numbers = &numbers[i], call.numbers | 1u << i
        else:
            call.inputs[i] = &verifier.views[places[call.result_count + i]]
    cdef const lmmc_tensor_t *out = &verifier.views[places[0]]
    return (infer(call)
            or require(is_nested(out) or (call.op == LMMC_OP_COPY and call.ndim == 0),
                       "its result may overlap itself")
            or check_output(call, out) or require(call.result_count == 1 or gives_both(
                verifier, call, places), "its two results are not as its op makes them"))


cdef bint gives_both(const Verifier *verifier, const Call *call,
                     const int64_t *places) noexcept nogil:
    cdef int64_t dims[LMMC_MAX_RANK]
    cdef const lmmc_tensor_t *first = &verifier.views[places[0]]
    return (is_new(verifier, places[0], call.result_dtype)
            and (is_contiguous(first) or is_channel_norm(call.op) and is_channels_last(first))
            and is_new(verifier, places[1], shape_of_extra(call, dims))
            and is_contiguous(&verifier.views[places[1]])
            and has_shape(&verifier.views[places[1]], call.ndim, dims)
            and buffer_of(verifier, places[0]) != buffer_of(verifier, places[1]))


cdef lmmc_status_t verify_reads(const Verifier *verifier, const Step *step,
                                int64_t first) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    for i in range(first, step.count):
        status = status or verify_read(verifier, places_in(verifier, step)[i])
    return status


cdef lmmc_status_t verify_call(Verifier *verifier, const Step *step) noexcept nogil:
    cdef Call call
    cdef lmmc_status_t status = (infer_step(verifier, step, &call)
                                 or verify_reads(verifier, step, call.result_count))
    cdef int i
    for i in range(0 if status else call.result_count):
        status = status or record_write(verifier, step, places_in(verifier, step)[i])
    return status


cdef bint is_among(int64_t place, const int64_t *places, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        if places[i] == place:
            return True
    return False


cdef lmmc_status_t verify_links(const Verifier *verifier, const Step *links, int count,
                                bint has_head) noexcept nogil:
    """With a head, the last link's result starts as that one's."""
    cdef int64_t results[MOST_LINKS]
    cdef int64_t leaves[LMMC_MAX_OPERANDS]
    cdef int64_t place, i, j, leaf_count = 0
    cdef lmmc_status_t status = require(1 <= count <= MOST_LINKS, "it fuses too many or too few")
    cdef Call call
    for i in range(count):
        status = status or infer_step(verifier, &links[i], &call) or require(
            can_be_link(&call), "it fuses an op that cannot be")
    if status:
        return status
    cdef int64_t last = places_in(verifier, &links[count - 1])[0]
    cdef const lmmc_tensor_t *out = &verifier.views[last]
    for i in range(count):
        for j in range(1, links[i].count):
            place = places_in(verifier, &links[i])[j]
            if place == NO_PLACE or is_among(place, results, i) or is_among(place, leaves,
                                                                            leaf_count):
                continue
            if leaf_count == LMMC_MAX_OPERANDS - 1 or not can_broadcast(
                    verifier.views[place].ndim, verifier.views[place].dims, out):
                return require(False, "its fused steps read too many tensors, or a larger one")
            leaves[leaf_count], leaf_count = place, leaf_count + 1
            if not (has_head and place == last):
                status = status or verify_read(verifier, place)
        results[i] = places_in(verifier, &links[i])[0]
        status = status or require(i == count - 1 or buffer_of(verifier, results[i]).kind == FUSED,
                                   "a value among its fused steps has memory")
    return status or require(numel(out) > 0, "its fused steps have no elements")


cdef lmmc_status_t verify_head(const Verifier *verifier, const Step *head,
                               int64_t result) noexcept nogil:
    cdef Call call
    cdef lmmc_status_t status = infer_step(verifier, head, &call)
    return status or verify_reads(verifier, head, 1) or require(
        takes_epilogue(call.op)
        and is_new(verifier, places_in(verifier, head)[0], call.result_dtype)
        and buffer_of(verifier, places_in(verifier, head)[0]) == buffer_of(verifier, result)
        and verifier.views[result].dtype == call.result_dtype and is_whole(verifier, result),
        "its fused steps do not finish a product in place")


cdef lmmc_status_t verify_tail(const Verifier *verifier, const Step *tail,
                               int64_t terms) noexcept nogil:
    cdef const int64_t *places = places_in(verifier, tail)
    cdef Call call
    return infer_step(verifier, tail, &call) or require(
        OPS[<int>call.op].family == FAMILY_REDUCTION and call.result_count == 1 and not call.numbers
        and is_new(verifier, places[0], call.result_dtype)
        and buffer_of(verifier, terms).kind == FUSED and is_whole(verifier, terms)
        and buffer_of(verifier, places[1]) == buffer_of(verifier, terms)
        and verifier.views[places[1]].dtype == verifier.views[terms].dtype
        and is_whole(verifier, places[1]), "its fused steps do not end in a reduction of them all")


cdef lmmc_status_t verify_fused(Verifier *verifier, const Step *steps) noexcept nogil:
    cdef const Step *last = &steps[steps.fused]
    cdef bint has_head = not is_elementwise(steps.op)
    cdef bint has_tail = not has_head and not is_elementwise(last.op)
    cdef lmmc_status_t status = verify_links(verifier, steps + has_head,
                                             steps.fused + 1 - has_head - has_tail, has_head)
    if status:
        return status
    cdef int64_t chained = places_in(verifier, last - has_tail)[0]
    if has_head or has_tail:
        status = (verify_head(verifier, steps, chained) if has_head
                  else verify_tail(verifier, last, chained))
    return status or record_write(verifier, steps, places_in(verifier, last)[0])


cdef lmmc_status_t verify_selection(Verifier *verifier, const Step *step,
                                    const char *name) noexcept nogil:
    cdef const lmmc_tensor_t **operands = verifier.operands
    cdef bint gathers = step.kind == STEP_GATHER
    cdef Selection selection
    cdef lmmc_status_t status = infer_selection(name, operands[gathers], operands + 2,
                                                min(step.count - 2, LMMC_MAX_RANK + 1), &selection)
    if status:
        return status
    if gathers:
        return require(is_new(verifier, places_in(verifier, step)[0], operands[1].dtype) and (
            selection.is_uncounted or has_shape(operands[0], selection.ndim, selection.dims)),
            "its result is not what its indices give")
    selection.accumulates = step.accumulates
    return (require(not step.accumulates or operands[0].dtype == operands[1].dtype,
                    "it adds values of another dtype")
            or require(is_nested(operands[0]) or (operands[1].ndim == 0 and not step.accumulates),
                       "its target may overlap itself")
            or execute_scatter(&selection, operands[1]))


cdef lmmc_status_t verify_step(Verifier *verifier, const Step *step) noexcept nogil:
    cdef const char *name = text_of(verifier.program) + step.text
    cdef const int64_t *places = places_in(verifier, step)
    cdef const lmmc_tensor_t **operands = verifier.operands
    cdef Join join
    cdef int64_t i
    if step.fused or step.kind == STEP_CALL:
        return verify_fused(verifier, step) if step.fused else verify_call(verifier, step)
    for i in range(step.count):
        operands[i] = NULL if places[i] == NO_PLACE else &verifier.views[places[i]]
    cdef lmmc_status_t status = verify_reads(verifier, step,
                                             step.kind in (STEP_GATHER, STEP_CONCAT))
    if step.kind == STEP_CHECK:
        return status or require(step.count == 1 and operands[0].ndim == 0,
                                 "it must test one value")
    status = status or require(step.count >= 2, "it has too few operands")
    if step.kind == STEP_CONCAT:
        start_join(&join, name, operands + 1, step.count - 1, step.axis, step.stacks)
        status = (status or infer_join(&join)
                  or require(is_nested(operands[0]), "its result may overlap itself")
                  or check_output_fits(name, join.dtype, lmmc_dims(join.dims, join.ndim),
                                       operands[0]))
    else:
        status = status or verify_selection(verifier, step, name)
    return status or record_write(verifier, step, places[0])


cdef lmmc_status_t verify_ends(const Verifier *verifier) noexcept nogil:
    cdef const Program *program = verifier.program
    cdef int64_t i, place
    for i in range(program.input_count):
        place = inputs_of(program)[i].place
        if places_of(program)[place].buffer != i or not is_whole(verifier, place):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "input %ld is not all of buffer %ld", i, i)
    for i in range(program.output_count):
        place = outputs_of(program)[i]
        if not buffer_of(verifier, place).has_values or buffer_of(verifier,
                                                                  place).kind == TEMPORARY:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "output %ld is temporary, or has no values",
                        i)
    return LMMC_STATUS_OK


cdef lmmc_status_t verify_memory(Program *program, const Buffer *buffers, int64_t count,
                                 int64_t file_size, int64_t *budget) noexcept nogil:
    cdef int64_t totals[FUSED + 1]
    cdef int64_t i
    memset(totals, 0, sizeof(totals))
    for i in range(count):
        totals[buffers[i].kind] += round_up(buffers[i].bytes, ALIGNMENT)
        if buffers[i].kind == TEMPORARY:
            program.arena_bytes = max(program.arena_bytes, buffers[i].offset + buffers[i].bytes)
        if buffers[i].kind != FUSED and not buffers[i].has_values:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "no step fills buffer %ld", i)
    if program.arena_bytes > totals[TEMPORARY]:
        return require(False, "its temporaries lie further apart than their sizes ask")
    cdef int64_t needed = program.arena_bytes + totals[RESULT]
    budget[0] = LEAST_BUDGET + GROWTH * min(totals[INPUT] + file_size, LARGEST_BUFFER)
    if needed > budget[0]:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "a run would need %ld bytes, over the limit of "
                    "1 GiB plus %d times the size of its inputs and the file", needed, GROWTH)
    return LMMC_STATUS_OK


cdef lmmc_status_t verify_graph(Program *program, Buffer *buffers, int64_t buffer_count,
                                int64_t file_size, int64_t *budget) noexcept nogil:
    cdef Verifier verifier
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    cdef Storage *scratch = storage_new("load", program.place_count * sizeof(lmmc_tensor_t)
                                        + program.operand_count * sizeof(void *), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    memset(&verifier, 0, sizeof(verifier))
    verifier.program, verifier.buffers, verifier.on_meta.device = program, buffers, DEVICE_META
    verifier.views = <lmmc_tensor_t *>scratch.begin
    verifier.operands = <const lmmc_tensor_t **>(verifier.views + program.place_count)
    for i in range(program.place_count):
        status = status or in_context(verify_view(&verifier, i), "views[%ld]", i)
    i = 0
    while i < program.step_count and not status:
        status = in_context(verify_step(&verifier, &steps_of(program)[i]), "steps[%ld]", i)
        i += 1 + steps_of(program)[i].fused
    status = (status or verify_ends(&verifier)
              or verify_memory(program, buffers, buffer_count, file_size, budget))
    storage_release(scratch)
    return status
