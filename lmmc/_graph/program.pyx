"""A finished trace as the structs that the core runs, and the call into the core."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF
from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from lmmc._core.api cimport *
from lmmc._core.graph.executable cimport *
from lmmc._cpu.kernels cimport fail
from lmmc._core.tensor.shape cimport move_descriptor, set_header
from lmmc._graph.chains cimport build_chain, keep_bytes
from lmmc._graph.memory cimport set_layout
from lmmc._graph.primitive cimport Primitive
from lmmc._tensor.dispatch.calls cimport GIL_FREE_WORK
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, marks_of, watcher_for

from lmmc._errors import error
from lmmc._graph.arena import lay_out


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil

cdef int64_t MOST_BYTES = 1LL << 62


cdef enum:
    CHECKPOINT_WORK = 1 << 20
    # Taking the GIL back may mean a wait of 5 ms, so a run does it only this often.
    SIGNAL_MILLISECONDS = 100


# The context of a run from Python. One from C has none.
ctypedef struct Caller:
    PyObject *failures  # a list, for an exception to go to
    int64_t signals_due  # 0 until the first checkpoint


cdef lmmc_status_t stop_with(Caller *caller, failure) except? LMMC_STATUS_OK:
    if caller != NULL:
        (<list>caller.failures).append(failure)
    message = str(failure).encode(errors="replace")
    return fail(getattr(failure, "status", LMMC_STATUS_INVALID_ARGUMENT), "%s",
                <const char *>message)


cdef lmmc_status_t run_signal_handlers(Caller *caller) noexcept with gil:
    try:
        PyErr_CheckSignals()
    except BaseException as failure:
        return stop_with(caller, failure)
    return LMMC_STATUS_OK


cdef lmmc_status_t checkpoint(void *context) noexcept nogil:
    cdef Caller *caller = <Caller *>context
    cdef timespec clock
    clock_gettime(CLOCK_MONOTONIC, &clock)
    cdef int64_t due = caller.signals_due, now = clock.tv_sec * 1000 + clock.tv_nsec // 1000000
    if now < due:
        return LMMC_STATUS_OK
    caller.signals_due = now + SIGNAL_MILLISECONDS
    return run_signal_handlers(caller) if due else LMMC_STATUS_OK


cdef lmmc_status_t run_opaque(void *function, const lmmc_tensor_t **tensors, int64_t count,
                              void *context) noexcept nogil:
    if context == NULL and not Py_IsInitialized():
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "graph: a step needs Python, which has ended")
    return call_python(function, tensors, count, <Caller *>context)


cdef lmmc_status_t call_python(void *function, const lmmc_tensor_t **tensors, int64_t count,
                               Caller *caller) noexcept with gil:
    cdef Tensor tensor
    cdef int64_t i
    try:
        wrapped = []
        for i in range(count):
            tensor = new_tensor(None)
            if tensors[i].storage == NULL:  # wrapped memory, which outlasts the step
                check(lmmc_tensor_adopt(tensors[i].dtype, lmmc_tensor_shape(tensors[i]),
                                        tensors[i].strides, tensors[i].data, 0, NULL, NULL,
                                        &tensor.descriptor))
            else:
                check(lmmc_tensor_alias(tensors[i], &tensor.descriptor)
                      or lmmc_tensor_retain(&tensor.descriptor))
            wrapped.append(tensor)
        (<object>function)(wrapped)
    except BaseException as failure:
        return stop_with(caller, failure)
    return LMMC_STATUS_OK


cdef void release(void *program) noexcept nogil:
    if Py_IsInitialized():
        with gil:
            Py_DECREF(<object>program)


@cython.final
@cython.auto_pickle(False)
cdef class Program:
    def __cinit__(self, trace, list result_types):
        cdef Graph *graph = &self.graph
        cdef Py_ssize_t i
        self.kept, self.result_types = [trace], result_types
        offsets, arena_bytes = lay_out(trace)
        if arena_bytes > MOST_BYTES:
            raise error(LMMC_STATUS_ALLOCATION_FAILED, f"graph: needs {arena_bytes} bytes")
        results = [buffer for buffer in dict.fromkeys([view.buffer for view in trace.outputs])
                   if buffer.kind == "temporary"]
        self.homes = {buffer: (ARENA, offset) for buffer, offset in offsets.items()}
        for i, buffer in enumerate([view.buffer for view in trace.inputs] + results):
            self.homes[buffer] = (FIRST_INPUT + i, 0)

        graph.input_count, graph.output_count = len(trace.inputs), len(trace.outputs)
        graph.step_count, graph.result_count = len(trace.steps), len(results)
        graph.arena_bytes = arena_bytes
        graph.run_opaque, graph.checkpoint = run_opaque, checkpoint
        graph.release, graph.owner = release, <PyObject *>self
        graph.inputs = <Input *>keep_bytes(self.kept, graph.input_count * sizeof(Input))
        graph.steps = <Step *>keep_bytes(self.kept, graph.step_count * sizeof(Step))
        graph.result_bytes = <int64_t *>keep_bytes(self.kept, len(results) * sizeof(int64_t))
        graph.outputs = <Place *>keep_bytes(self.kept, graph.output_count * sizeof(Place))

        written = {view.buffer for step in trace.steps for view in step.outputs}
        for i, view in enumerate(trace.inputs):
            set_layout(&graph.inputs[i].layout, view, NULL)
            graph.inputs[i].is_written = view.buffer in written
            graph.inputs[i].is_dense = view.is_whole
        unchecked = 0
        for i, step in enumerate(trace.steps):
            self.lower(&graph.steps[i], step)
            graph.most_places = max(graph.most_places, graph.steps[i].count)
            work = max(view.numel for view in (*step.outputs, *step.reads))
            work = max(work, graph.steps[i].call.work)
            self.work = min(self.work + work, GIL_FREE_WORK)
            graph.steps[i].is_checkpoint = unchecked + work >= CHECKPOINT_WORK
            unchecked = 0 if graph.steps[i].is_checkpoint else unchecked + work
        for i, buffer in enumerate(results):
            graph.result_bytes[i] = buffer.nbytes
        for i, view in enumerate(trace.outputs):
            self.set_place(&graph.outputs[i], view)

    cdef int set_place(self, Place *place, view) except -1:
        cdef Tensor holder
        cdef Py_ssize_t offset
        if view is None:
            place.memory = ABSENT
        elif view.buffer.tensor is not None:
            holder, place.memory = view.buffer.tensor, FIXED
            set_layout(&place.view, view, <char *>holder.descriptor.data)
            place.view.storage = holder.descriptor.storage
            place.view.flags = holder.descriptor.flags & LMMC_READONLY
        elif view.buffer in self.homes:
            place.memory, offset = self.homes[view.buffer]
            set_layout(&place.view, view, <char *><Py_ssize_t>offset)
        else:  # the terms of a fused reduction, at an address that is only counted from
            place.memory = FIXED
            set_layout(&place.view, view, <char *>&self.graph)
        return 0

    cdef int set_number(self, Place *place, primitive, int position) except -1:
        cdef Primitive saved = primitive
        place.memory = FIXED
        set_header(&place.view, &saved.values[position], NULL, saved.value_dtypes[position], 0,
                   LMMC_READONLY)
        return 0

    cdef int lower(self, Step *out, step) except -1:
        cdef Py_ssize_t i
        views, call = [*step.outputs, *step.inputs], None
        if step.kind == "call":
            out.kind, call = STEP_CALL, step
        elif step.kind == "gather":
            out.kind = STEP_GATHER
        elif step.kind == "scatter":
            out.kind, out.accumulates = STEP_SCATTER, step.detail
        elif step.kind == "join":
            out.kind, (out.axis, out.stacks) = STEP_JOIN, step.detail
        elif step.kind == "opaque":
            out.kind, out.function = STEP_OPAQUE, <PyObject *>step.detail
            views = step.inputs + step.outputs[len(step.outputs) - len(step.detail.new_results):]
        else:
            build_chain(&out.chain, step.detail, self.kept)
            out.kind, call, views = places_of_fusion(step.detail)

        name = step.name.encode()
        self.kept.append(name)
        out.name, out.count = name, len(views)
        out.places = <Place *>keep_bytes(self.kept, len(views) * sizeof(Place))
        for i, view in enumerate(views):
            if view is None and call is not None:
                self.set_number(&out.places[i], call.detail, i - 1)
            else:
                self.set_place(&out.places[i], view)
        if call is not None:
            out.call = (<Primitive>call.detail).call
        return 0

    cdef list run(self, list tensors):
        """The caller has counted the tensors, and found that none needs a gradient."""
        cdef int64_t i, count = self.graph.input_count
        cdef lmmc_status_t status
        cdef list failures = []
        cdef Caller caller = Caller(<PyObject *>failures, 0)
        cdef list results = [new_tensor(None) if kind is Tensor else (<object>Tensor).__new__(kind)
                             for kind in self.result_types]
        for tensor in tensors:
            if marks_of(live("graph", tensor)) & SYMBOLIC:
                watcher_for("graph", SYMBOLIC)  # which says where such a tensor belongs
        # Owning copies, since another thread or an opaque step may destroy a tensor meanwhile.
        cdef lmmc_tensor_t *held = <lmmc_tensor_t *>PyMem_Malloc(
            (count + len(results)) * sizeof(lmmc_tensor_t) + count * sizeof(void *))
        if held == NULL:
            raise error(LMMC_STATUS_ALLOCATION_FAILED, "graph: no memory to list the tensors")
        cdef lmmc_tensor_t *outputs = held + count
        cdef const lmmc_tensor_t **inputs = <const lmmc_tensor_t **>(outputs + len(results))
        for i in range(count):
            lmmc_tensor_alias(&(<Tensor>tensors[i]).descriptor, &held[i])
            lmmc_tensor_retain(&held[i])
            inputs[i] = &held[i]
        if self.work < GIL_FREE_WORK:
            status = run_graph(&self.graph, inputs, outputs, &caller)
        else:
            with nogil:
                status = run_graph(&self.graph, inputs, outputs, &caller)
        for i in range(0 if status else len(results)):
            move_descriptor(&(<Tensor>results[i]).descriptor, &outputs[i])
        for i in range(count):
            lmmc_tensor_destroy(&held[i])
        PyMem_Free(held)
        if failures:
            raise failures.pop()
        check(status)
        return results


cdef tuple places_of_fusion(fusion):
    """The kind of step, its call if it has one, and its views."""
    result = fusion.links[-1].outputs[0]
    if fusion.tail is not None:
        views = [*fusion.tail.outputs, *fusion.tail.inputs, result, *fusion.leaves]
        return STEP_CHAIN_THEN_REDUCE, fusion.tail, views
    if fusion.head is None:
        return STEP_CHAIN, None, [result, *fusion.leaves]
    product = fusion.head.outputs[0]
    leaves = [result if view.buffer is product.buffer else view for view in fusion.leaves]
    views = [product.moved_to(result.buffer), *fusion.head.inputs, result, *leaves]
    return STEP_CALL_THEN_CHAIN, fusion.head, views
