"""Binds a program: gives its places addresses, infers its calls, and has its chains compiled."""
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from lmmc._core.backend cimport backend_of
from lmmc._core.graph.executable cimport ABSENT, FIXED, Operand, Task
from lmmc._core.graph.program cimport (
    FIRST_INPUT, NO_PLACE, STEP_CALL, UNSTORED, Place, Step, inputs_of, operands_of, outputs_of,
    places_of, start_step, steps_of,
)
from lmmc._core.ops.call cimport MAX_INPUTS, Call, is_elementwise
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.fusion cimport MOST_LINKS, Fusion, Link
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.device cimport DEVICE_COUNT, is_gpu
from lmmc._core.tensor.shape cimport numel, set_header
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef enum:
    CHECKPOINT_WORK = 1 << 20


cdef Storage no_memory[DEVICE_COUNT]  # a view has its device from its storage


ctypedef struct Binder:
    const Program *program
    const lmmc_tensor_t *const *held
    Executable *graph
    Operand *next  # the first that is still free


cdef Operand *add_operand(Binder *binder, int64_t number) noexcept nogil:
    """Until a run, a view that has no memory points at the program, and is only counted from."""
    cdef const Program *program = binder.program
    cdef Operand *operand = binder.next
    binder.next += 1
    operand.buffer = ABSENT
    if number == NO_PLACE:
        return operand
    cdef const Place *place = &places_of(program)[number]
    cdef int64_t held = place.buffer - FIRST_INPUT - program.input_count - program.made_count
    operand.buffer = FIXED if place.buffer == UNSTORED else place.buffer
    operand.offset = place.offset
    cdef Storage *storage = NULL
    if is_gpu(place.device):
        storage = &no_memory[<int>place.device]
        storage.device, binder.graph.uses_gpu = place.device, True
    set_header(&operand.view, <void *>program, <lmmc_storage_t *>storage, place.dtype, place.ndim,
               0)
    memcpy(operand.view.dims, place.dims, sizeof(place.dims))
    memcpy(operand.view.strides, place.strides, sizeof(place.strides))
    if held >= 0:
        operand.buffer = FIXED
        set_header(&operand.view, <char *>binder.held[held].data + place.offset,
                   binder.held[held].storage, place.dtype, place.ndim,
                   binder.held[held].flags & LMMC_READONLY)
    return operand


cdef lmmc_status_t bind_call(Binder *binder, const Step *step, Call *call) noexcept nogil:
    cdef const int64_t *places = operands_of(binder.program) + step.first
    cdef Operand *operand
    cdef int i
    start_step(call, step)
    if step.op == LMMC_OP_KERNEL:
        call.attrs.kernel.address = binder.graph.kernels[step.function]
    for i in range(call.result_count):
        add_operand(binder, places[i])
    for i in range(OPS[<int>step.op].arity):
        operand = add_operand(binder, places[call.result_count + i])
        if operand.buffer == ABSENT:
            operand.buffer, call.numbers = FIXED, call.numbers | 1u << i
            set_header(&operand.view, <void *>&step.numbers[i], NULL, step.number_dtypes[i], 0,
                       LMMC_READONLY)
        call.inputs[i] = &operand.view
    return infer(call)


cdef int source_of(int64_t place, int64_t *leaves, Fusion *fusion,
                   const int64_t *results) noexcept nogil:
    """What a link's `sources` holds for a place. A leaf that is new is added."""
    cdef int i
    for i in range(fusion.length - 1, -1, -1):
        if results[i] == place:
            return LMMC_MAX_OPERANDS + i
    for i in range(1, fusion.operands):
        if leaves[i] == place:
            return i
    leaves[fusion.operands] = place
    fusion.operands += 1
    return fusion.operands - 1


cdef lmmc_status_t bind_links(Binder *binder, const Step *steps, int count, Task *task,
                              Operand *scratch) noexcept nogil:
    """Adds the chain's operands. The links' own go to `scratch`, where their numbers must last."""
    cdef Binder aside = Binder(binder.program, binder.held, binder.graph, scratch)
    cdef Fusion fusion
    cdef int64_t leaves[LMMC_MAX_OPERANDS]
    cdef int64_t results[MOST_LINKS]
    cdef const int64_t *places
    cdef Link *link
    cdef lmmc_status_t status
    cdef int i, j
    fusion.length, fusion.operands = 0, 1
    places = operands_of(binder.program) + steps.first
    task.backend = backend_of(places_of(binder.program)[places[0]].device)
    for i in range(count):
        link, places = &fusion.links[i], operands_of(binder.program) + steps[i].first
        status = bind_call(&aside, &steps[i], &link.call)
        if status:
            return status
        for j in range(steps[i].count - 1):
            if places[1 + j] != NO_PLACE:
                link.sources[j] = source_of(places[1 + j], leaves, &fusion, results)
        leaves[0] = results[i] = places[0]
        link.stored, fusion.length = places_of(binder.program)[places[0]].dtype, i + 1
    for i in range(fusion.operands):
        fusion.dtypes[i] = add_operand(binder, leaves[i]).view.dtype
    task.chain = task.backend.bind_chain(&fusion)
    return LMMC_STATUS_OK if task.chain != NULL else LMMC_STATUS_ALLOCATION_FAILED


cdef inline bint is_link(lmmc_op_t op) noexcept nogil:
    return is_elementwise(op) or op == LMMC_OP_KERNEL


cdef lmmc_status_t bind_fused(Binder *binder, const Step *steps, Task *task) noexcept nogil:
    cdef int count = steps.fused + 1
    cdef bint has_head = not is_link(steps.op)
    cdef bint has_tail = not is_link(steps[count - 1].op)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    if has_head or has_tail:
        status = bind_call(binder, steps if has_head else &steps[count - 1], &task.call)
    task.chain_start = binder.next - task.operands
    cdef Storage *scratch = storage_new("graph", count * (MAX_INPUTS + 1) * sizeof(Operand), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    status = status or bind_links(binder, steps + has_head, count - has_head - has_tail, task,
                                  <Operand *>scratch.begin)
    storage_release(scratch)
    return status


cdef lmmc_status_t bind_task(Binder *binder, const Step *step, Task *task) noexcept nogil:
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    task.step, task.operands = step, binder.next
    if step.fused:
        status = bind_fused(binder, step, task)
    elif step.kind == STEP_CALL:
        status = bind_call(binder, step, &task.call)
    else:
        for i in range(step.count):
            add_operand(binder, operands_of(binder.program)[step.first + i])
    task.count = binder.next - task.operands
    return status


cdef int64_t work_of(const Task *task) noexcept nogil:
    cdef int64_t i, work = task.call.work
    for i in range(task.count):
        if task.operands[i].buffer != ABSENT:
            work = max(work, numel(&task.operands[i].view))
    return min(work, CHECKPOINT_WORK)


cdef Task *allocate_tables(const Program *program, int64_t *task_count) noexcept nogil:
    """The operands follow the tasks. A fused group has no more of them than its steps have."""
    cdef int64_t i = 0
    while i < program.step_count:
        task_count[0], i = task_count[0] + 1, i + 1 + steps_of(program)[i].fused
    cdef int64_t operands = program.input_count + program.output_count + program.operand_count
    return <Task *>calloc(1, 1 + task_count[0] * sizeof(Task) + operands * sizeof(Operand))


cdef lmmc_status_t bind_graph(const Program *program, const lmmc_tensor_t *const *held,
                              Executable *graph) noexcept nogil:
    graph.program = program
    graph.tasks = allocate_tables(program, &graph.task_count)
    if graph.tasks == NULL:
        return fail(LMMC_STATUS_ALLOCATION_FAILED, "graph: could not allocate its steps")
    cdef Binder binder = Binder(program, held, graph, <Operand *>(graph.tasks + graph.task_count))
    cdef const Step *step = steps_of(program)
    cdef lmmc_status_t status
    cdef int64_t i, checked = 0
    graph.inputs, graph.outputs = binder.next, binder.next + program.input_count
    for i in range(program.input_count):
        add_operand(&binder, inputs_of(program)[i].place)
    for i in range(program.output_count):
        add_operand(&binder, outputs_of(program)[i])
    for i in range(graph.task_count):
        status = bind_task(&binder, step, &graph.tasks[i])
        if status:
            return status
        graph.most_operands = max(graph.most_operands, graph.tasks[i].count)
        graph.work += work_of(&graph.tasks[i])
        if graph.work - checked >= CHECKPOINT_WORK:
            graph.tasks[i].is_checkpoint, checked = True, graph.work
        step += 1 + step.fused
    return LMMC_STATUS_OK


cdef void unbind_graph(Executable *graph) noexcept nogil:
    cdef int64_t i
    for i in range(0 if graph.tasks == NULL else graph.task_count):
        if graph.tasks[i].chain != NULL:
            graph.tasks[i].backend.release_chain(graph.tasks[i].chain)
    free(graph.tasks)
