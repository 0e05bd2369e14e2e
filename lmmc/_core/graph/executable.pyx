"""Runs a bound graph. The graph is only read, and each run has memory of its own."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of
from lmmc._core.execution.advanced_index cimport execute_scatter, gather_into
from lmmc._core.execution.calls cimport check_output_fits, copy_into, execute_into
from lmmc._core.execution.concat cimport execute_join_into
from lmmc._core.graph.program cimport (
    ARENA, FIRST_INPUT, STEP_CALL, STEP_CHECK, STEP_CONCAT, STEP_GATHER, STEP_SCATTER, Input, Made,
    inputs_of, made_by, text_of,
)
from lmmc._core.ops.advanced_index cimport infer_selection
from lmmc._core.ops.concat cimport Join, infer_join, start_join
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.dtypes cimport name_of
from lmmc._core.tensor.shape cimport (
    broadcast_stride, check_writable, has_shape, is_valid, itemsize, move_descriptor, numel,
    refuse_tensor, round_up, set_header, shape_text,
)
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, storage_new, storage_release
from lmmc._runtime.budget cimport set_thread_budget
from lmmc._runtime.error cimport dims_text, fail, in_context


ctypedef struct Memory:
    char *data
    Storage *storage
    bint is_ours


ctypedef struct Run:
    const Executable *graph
    void *context
    Memory *memories
    int64_t ready  # how many of them are set
    lmmc_tensor_t *views  # of the step in hand, and at the end of the outputs
    const lmmc_tensor_t **tensors


cdef lmmc_status_t check_input(const Executable *graph, const lmmc_tensor_t *given,
                               int64_t position) noexcept nogil:
    cdef const Input *wanted = &inputs_of(graph.program)[position]
    cdef const lmmc_tensor_t *layout = &graph.inputs[position].view
    if not is_valid(given):
        return refuse_tensor("graph", given)
    if given.device != layout.device:
        return refuse_devices("graph", layout.device, given.device)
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


cdef bint fits(const Executable *graph, const lmmc_tensor_t *const *inputs) noexcept nogil:
    cdef const lmmc_tensor_t *layout
    cdef int64_t i
    for i in range(graph.program.input_count):
        layout = &graph.inputs[i].view
        if not (is_valid(inputs[i]) and inputs[i].dtype == layout.dtype
                and has_shape(inputs[i], layout.ndim, layout.dims)):
            return False
    return True


cdef lmmc_status_t choose_graph(const Executable **graph,
                                const lmmc_tensor_t *const *inputs) noexcept nogil:
    cdef bint has_others = graph[0].next != NULL
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    while graph[0].next != NULL and not fits(graph[0], inputs):
        graph[0] = graph[0].next
    for i in range(graph[0].program.input_count):
        status = status or check_input(graph[0], inputs[i], i)
    if status and has_others and not fits(graph[0], inputs):
        return in_context(status, "no saved graph takes these inputs, nor does the last")
    return status


cdef bint has_strides_of(const lmmc_tensor_t *tensor, const lmmc_tensor_t *layout) noexcept nogil:
    cdef int axis
    for axis in range(tensor.ndim):
        if broadcast_stride(tensor, axis) != broadcast_stride(layout, axis):
            return numel(tensor) == 0
    return True


cdef lmmc_status_t add_new_memory(Run *run, Made made) noexcept nogil:
    cdef lmmc_device_t device = <lmmc_device_t>made.device
    cdef Storage *storage = NULL
    cdef lmmc_status_t status = backend_of(device).allocate("graph", device, made.bytes, False,
                                                            &storage)
    if status:
        return status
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
    cdef lmmc_status_t status = add_new_memory(run, Made(numel(given) * itemsize(given),
                                                         given.device))
    if status:
        return status
    move_descriptor(&copied, layout)
    copied.data = run.memories[run.ready - 1].data
    copied.storage = <lmmc_storage_t *>run.memories[run.ready - 1].storage
    return copy_into(given, &copied)


cdef inline const lmmc_tensor_t *locate(const Run *run, const Operand *operand,
                                        lmmc_tensor_t *view) noexcept nogil:
    if operand.buffer == ABSENT:
        return NULL
    if operand.buffer == FIXED:
        return &operand.view
    move_descriptor(view, &operand.view)
    view.data = run.memories[operand.buffer].data + operand.offset
    view.storage = <lmmc_storage_t *>run.memories[operand.buffer].storage
    return view


cdef lmmc_status_t run_call(const Run *run, const Task *task) noexcept nogil:
    """Several results are always new, so they lie side by side in the run's views."""
    cdef Call call = task.call
    cdef int i
    for i in range(OPS[<int>call.op].arity):
        call.inputs[i] = run.tensors[call.result_count + i]
    if task.chain == NULL:
        return execute_into(&call, run.tensors[0])
    return task.backend.run_chain(task.chain, run.tensors + task.chain_start, &call, run.tensors[0])


cdef lmmc_status_t run_selection(const Step *step, const char *name,
                                 const lmmc_tensor_t **tensors) noexcept nogil:
    cdef Selection selection
    cdef bint gathers = step.kind == STEP_GATHER
    cdef lmmc_status_t status = infer_selection(name, tensors[gathers], tensors + 2, step.count - 2,
                                                &selection)
    if gathers:  # a loaded graph's mask may pick another count than it says
        return status or check_output_fits(name, tensors[1].dtype, lmmc_dims(
            selection.dims, selection.ndim), tensors[0]) or gather_into(&selection, tensors[0])
    selection.accumulates = step.accumulates
    return status or execute_scatter(&selection, tensors[1])


cdef lmmc_status_t run_check(const Step *step, const char *message,
                             const lmmc_tensor_t *condition) noexcept nogil:
    cdef lmmc_tensor_t on_host
    cdef char holds = False
    set_header(&on_host, &holds, NULL, LMMC_BOOL, 0, 0)
    cdef lmmc_status_t status = copy_into(condition, &on_host)
    return status if status or holds else fail(step.failure, "%s", message)


cdef lmmc_status_t run_task(Run *run, const Task *task) noexcept nogil:
    cdef const Step *step = task.step
    cdef Join join
    cdef int64_t i
    for i in range(task.count):
        run.tensors[i] = locate(run, &task.operands[i], &run.views[i])
    if task.chain != NULL and task.chain_start == 0:
        return task.backend.run_chain(task.chain, run.tensors, NULL, NULL)
    if step.kind == STEP_CALL:
        return run_call(run, task)
    cdef const char *text = text_of(run.graph.program) + step.text
    if step.kind == STEP_GATHER or step.kind == STEP_SCATTER:
        return run_selection(step, text, run.tensors)
    if step.kind == STEP_CONCAT:
        start_join(&join, text, run.tensors + 1, step.count - 1, step.axis, step.stacks)
        return infer_join(&join) or execute_join_into(&join, run.tensors[0])
    if step.kind == STEP_CHECK:
        return run_check(step, text, run.tensors[0])
    return run.graph.run_opaque(run.graph.owner, step.function, run.tensors, step.count,
                                run.context)


cdef lmmc_status_t run_within_budget(Run *run, const Task *task) noexcept nogil:
    if not run.graph.budget:
        return run_task(run, task)
    if not set_thread_budget(run.graph.budget):
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "graph: could not allocate its thread's state")
    cdef lmmc_status_t status = run_task(run, task)
    set_thread_budget(0)
    return status


cdef lmmc_status_t hold_output(Run *run, const Operand *operand, const lmmc_tensor_t *const *inputs,
                               lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t view
    cdef const lmmc_tensor_t *found = locate(run, operand, &view)
    if found.storage == NULL:  # a view of an input over wrapped memory, which nothing can hold
        return lmmc_tensor_clone(found, out)
    lmmc_tensor_alias(found, out)
    if FIRST_INPUT <= operand.buffer < FIRST_INPUT + run.graph.program.input_count:
        out.flags |= inputs[operand.buffer - FIRST_INPUT].flags & LMMC_READONLY
    return lmmc_tensor_retain(out)


cdef lmmc_status_t deliver_outputs(Run *run, const lmmc_tensor_t *const *inputs,
                                   lmmc_tensor_t *outputs) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i, held = 0
    while not status and held < run.graph.program.output_count:
        status = hold_output(run, &run.graph.outputs[held], inputs, &run.views[held])
        held += not status
    for i in range(held):
        if status:
            lmmc_tensor_destroy(&run.views[i])
        else:
            move_descriptor(&outputs[i], &run.views[i])
    return status


cdef Storage *start_run(Run *run, const Executable *graph) noexcept nogil:
    """One block holds the arena, and after it the run's tables."""
    cdef int64_t views = max(graph.most_operands, graph.program.output_count)
    cdef int64_t memories = FIRST_INPUT + graph.program.input_count + graph.program.made_count
    cdef int64_t arena_bytes = round_up(graph.program.arena_bytes, ALIGNMENT)
    cdef Storage *block = storage_new("graph", arena_bytes + memories * sizeof(Memory)
                                      + views * (sizeof(lmmc_tensor_t) + sizeof(void *)), False)
    if block != NULL:
        run.graph, run.ready = graph, FIRST_INPUT
        run.views = <lmmc_tensor_t *>(block.begin + arena_bytes)
        run.tensors = <const lmmc_tensor_t **>(run.views + views)
        run.memories = <Memory *>(run.tensors + views)
        run.memories[ARENA] = Memory(block.begin, block, False)
    return block


cdef lmmc_status_t run_graph(const Executable *graph, const lmmc_tensor_t *const *inputs,
                             lmmc_tensor_t *outputs, void *context) noexcept nogil:
    cdef lmmc_status_t status = choose_graph(&graph, inputs)
    cdef Run run
    cdef int64_t i
    if status:
        return status
    cdef Storage *block = start_run(&run, graph)
    if block == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    run.context = context
    for i in range(graph.program.input_count):
        status = status or add_input(&run, &graph.inputs[i].view, inputs[i])
    for i in range(graph.program.made_count):
        status = status or add_new_memory(&run, made_by(graph.program)[i])
    for i in range(graph.task_count):
        status = status or run_within_budget(&run, &graph.tasks[i])
        if graph.tasks[i].is_checkpoint and context != NULL:
            status = status or graph.checkpoint(context)
    status = status or deliver_outputs(&run, inputs, outputs)
    for i in range(run.ready):
        if run.memories[i].is_ours:
            storage_release(run.memories[i].storage)
    storage_release(block)
    return status
