"""Runs a compiled graph. The graph is only read, and each run has memory of its own."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport name_of
from lmmc._core.execution cimport copy_into, execute_into
from lmmc._cpu.elementwise.fusion cimport *
from lmmc._cpu.index.advanced_index cimport execute_scatter, gather_into
from lmmc._core.ops.concat cimport *
from lmmc._cpu.kernels cimport OPS, dims_text, fail
from lmmc._core.ops.advanced_index cimport Selection, infer_selection
from lmmc._core.tensor.shape cimport *
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release


ctypedef struct Memory:
    char *data
    Storage *storage
    bint is_ours


ctypedef struct Run:
    const Graph *graph
    void *context
    Memory *memories
    int64_t ready  # how many of them are set
    lmmc_tensor_t *views  # of the step in hand, and at the end of the outputs
    const lmmc_tensor_t **tensors


cdef lmmc_status_t check_input(const Input *wanted, const lmmc_tensor_t *given,
                               int64_t position) noexcept nogil:
    cdef const lmmc_tensor_t *layout = &wanted.layout
    if not is_valid(given):
        return refuse_tensor("graph", given)
    if given.dtype != layout.dtype:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "graph: input %ld must be %s, not %s", position,
                    name_of(layout.dtype), name_of(given.dtype))
    if not has_shape(given, layout.ndim, layout.dims):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "graph: input %ld must have shape %s, not %s",
                    position, shape_text(layout), shape_text(given))
    if (wanted.is_written or not wanted.is_dense) and not has_strides_of(given, layout):
        return fail(LMMC_STATUS_NEEDS_COPY, "graph: input %ld must have strides %s, not %s",
                    position, dims_text(layout.strides, layout.ndim),
                    dims_text(given.strides, given.ndim))
    return check_writable("graph", given) if wanted.is_written else LMMC_STATUS_OK


cdef bint has_strides_of(const lmmc_tensor_t *tensor, const lmmc_tensor_t *layout) noexcept nogil:
    cdef int axis
    for axis in range(tensor.ndim):
        if broadcast_stride(tensor, axis) != broadcast_stride(layout, axis):
            return numel(tensor) == 0
    return True


cdef lmmc_status_t add_new_memory(Run *run, int64_t size) noexcept nogil:
    cdef Storage *storage = storage_new("graph", size, False)
    if storage == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    run.memories[run.ready] = Memory(storage.begin, storage, True)
    run.ready += 1
    return LMMC_STATUS_OK


cdef lmmc_status_t add_input(Run *run, const lmmc_tensor_t *layout,
                             const lmmc_tensor_t *given) noexcept nogil:
    """Every view in the graph assumes the traced strides, so an input with others is copied."""
    cdef lmmc_tensor_t copied
    if has_strides_of(given, layout):
        run.memories[run.ready] = Memory(<char *>given.data, <Storage *>given.storage, False)
        run.ready += 1
        return LMMC_STATUS_OK
    cdef lmmc_status_t status = add_new_memory(run, numel(given) * itemsize(given))
    if status:
        return status
    move_descriptor(&copied, layout)
    copied.data = run.memories[run.ready - 1].data
    return copy_into(given, &copied)


cdef inline const lmmc_tensor_t *locate(const Run *run, const Place *place,
                                        lmmc_tensor_t *view) noexcept nogil:
    if place.memory == ABSENT:
        return NULL
    if place.memory == FIXED:
        return &place.view
    move_descriptor(view, &place.view)
    view.data = run.memories[place.memory].data + <Py_ssize_t>place.view.data
    view.storage = <lmmc_storage_t *>run.memories[place.memory].storage
    return view


cdef lmmc_status_t run_call(const Step *step, const lmmc_tensor_t **tensors) noexcept nogil:
    cdef Call call = step.call
    cdef int i, arity = OPS[<int>call.op].arity
    for i in range(arity):
        call.inputs[i] = tensors[1 + i]
    if step.kind == STEP_CALL_THEN_CHAIN:
        return execute_then_chain(&call, tensors[0], &step.chain, tensors + 1 + arity)
    if step.kind == STEP_CHAIN_THEN_REDUCE:
        return execute_chain_then_reduce(&step.chain, tensors + 1 + arity, &call, tensors[0])
    return execute_into(&call, tensors[0])


cdef lmmc_status_t run_selection(const Step *step, const lmmc_tensor_t **tensors) noexcept nogil:
    cdef Selection selection
    cdef bint gathers = step.kind == STEP_GATHER
    cdef lmmc_status_t status = infer_selection(step.name, tensors[gathers], tensors + 2,
                                                step.count - 2, &selection)
    if gathers:
        return status or gather_into(&selection, tensors[0])
    selection.accumulates = step.accumulates
    return status or execute_scatter(&selection, tensors[1])


cdef lmmc_status_t run_step(Run *run, const Step *step) noexcept nogil:
    cdef Join join
    cdef int64_t i
    for i in range(step.count):
        run.tensors[i] = locate(run, &step.places[i], &run.views[i])
    if step.kind == STEP_CHAIN:
        return execute_chain(&step.chain, run.tensors)
    if step.kind == STEP_GATHER or step.kind == STEP_SCATTER:
        return run_selection(step, run.tensors)
    if step.kind == STEP_JOIN:
        start_join(&join, step.name, run.tensors + 1, step.count - 1, step.axis, step.stacks)
        return infer_join(&join) or execute_join_into(&join, run.tensors[0])
    if step.kind == STEP_OPAQUE:
        return run.graph.run_opaque(step.function, run.tensors, step.count, run.context)
    return run_call(step, run.tensors)


cdef lmmc_status_t hold_output(Run *run, const Place *place, const lmmc_tensor_t *const *inputs,
                               lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t view
    cdef const lmmc_tensor_t *found = locate(run, place, &view)
    if found.storage == NULL:  # a view of an input over wrapped memory, which nothing can hold
        return lmmc_tensor_clone(found, out)
    lmmc_tensor_alias(found, out)
    if FIRST_INPUT <= place.memory < FIRST_INPUT + run.graph.input_count:
        out.flags |= inputs[place.memory - FIRST_INPUT].flags & LMMC_READONLY
    return lmmc_tensor_retain(out)


cdef lmmc_status_t deliver_outputs(Run *run, const lmmc_tensor_t *const *inputs,
                                   lmmc_tensor_t *outputs) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i, held = 0
    while not status and held < run.graph.output_count:
        status = hold_output(run, &run.graph.outputs[held], inputs, &run.views[held])
        held += not status
    for i in range(held):
        if status:
            lmmc_tensor_destroy(&run.views[i])
        else:
            move_descriptor(&outputs[i], &run.views[i])
    return status


cdef Storage *start_run(Run *run, const Graph *graph) noexcept nogil:
    """One block holds the arena, and after it the run's tables."""
    cdef int64_t views = max(graph.most_places, graph.output_count)
    cdef int64_t memories = FIRST_INPUT + graph.input_count + graph.result_count
    cdef int64_t arena_bytes = round_up(graph.arena_bytes, ALIGNMENT)
    cdef Storage *block = storage_new("graph", arena_bytes + memories * sizeof(Memory)
                                      + views * (sizeof(lmmc_tensor_t) + sizeof(void *)), False)
    if block != NULL:
        run.graph, run.ready = graph, FIRST_INPUT
        run.views = <lmmc_tensor_t *>(block.begin + arena_bytes)
        run.tensors = <const lmmc_tensor_t **>(run.views + views)
        run.memories = <Memory *>(run.tensors + views)
        run.memories[ARENA] = Memory(block.begin, block, False)
    return block


cdef lmmc_status_t run_graph(const Graph *graph, const lmmc_tensor_t *const *inputs,
                             lmmc_tensor_t *outputs, void *context) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef Run run
    cdef int64_t i
    for i in range(graph.input_count):
        status = status or check_input(&graph.inputs[i], inputs[i], i)
    if status:
        return status
    cdef Storage *block = start_run(&run, graph)
    if block == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    run.context = context
    for i in range(graph.input_count):
        status = status or add_input(&run, &graph.inputs[i].layout, inputs[i])
    for i in range(graph.result_count):
        status = status or add_new_memory(&run, graph.result_bytes[i])
    for i in range(graph.step_count):
        status = status or run_step(&run, &graph.steps[i])
        if graph.steps[i].is_checkpoint and context != NULL:
            status = status or graph.checkpoint(context)
    status = status or deliver_outputs(&run, inputs, outputs)
    for i in range(run.ready):
        if run.memories[i].is_ours:
            storage_release(run.memories[i].storage)
    storage_release(block)
    return status


cdef extern int64_t lmmc_graph_input_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0 if graph == NULL else (<const Graph *>graph).input_count


cdef extern int64_t lmmc_graph_output_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0 if graph == NULL else (<const Graph *>graph).output_count


cdef extern lmmc_status_t lmmc_graph_run(const lmmc_graph_t *graph,
                                         const lmmc_tensor_t *const *inputs, int64_t input_count,
                                         lmmc_tensor_t *outputs,
                                         int64_t output_count) noexcept nogil:
    cdef const Graph *known = <const Graph *>graph
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    if graph == NULL or (input_count and inputs == NULL) or (output_count and outputs == NULL):
        return refuse_null("graph")
    if input_count != known.input_count or output_count != known.output_count:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "graph: it takes %ld tensors and gives %ld, not %ld and %ld",
                    known.input_count, known.output_count, input_count, output_count)
    for i in range(input_count):
        if outputs <= inputs[i] < outputs + output_count:
            status = status or check_not_owning_input("graph", inputs[i], inputs[i])
    return status or run_graph(known, inputs, outputs, NULL)


cdef extern void lmmc_graph_release(lmmc_graph_t *graph) noexcept nogil:
    if graph != NULL:
        (<Graph *>graph).release((<Graph *>graph).owner)
