"""Has the core bind a trace's program, and runs that from Python."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF
from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from lmmc._core.api cimport *
from lmmc._core.graph.executable cimport run_graph
from lmmc._core.graph.lowering cimport bind_graph, unbind_graph
from lmmc._core.graph.program cimport Program
from lmmc._core.tensor.shape cimport move_descriptor
from lmmc._graph.encoding cimport encoded
from lmmc._runtime.error cimport fail
from lmmc._tensor.dispatch.calls cimport GIL_FREE_WORK
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, marks_of, watcher_for
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, new_tensor_of

from struct import pack

from lmmc._errors import error


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil


cdef enum:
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


cdef lmmc_status_t run_opaque(void *runner, int64_t function, const lmmc_tensor_t **tensors,
                              int64_t count, void *context) noexcept nogil:
    if context == NULL and not Py_IsInitialized():
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "graph: a step needs Python, which has ended")
    return call_python(runner, function, tensors, count, <Caller *>context)


cdef lmmc_status_t call_python(void *runner, int64_t function, const lmmc_tensor_t **tensors,
                               int64_t count, Caller *caller) noexcept with gil:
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
        (<Runner>runner).functions[function](wrapped)
    except BaseException as failure:
        return stop_with(caller, failure)
    return LMMC_STATUS_OK


cdef void release(void *runner) noexcept nogil:
    if Py_IsInitialized():
        with gil:
            Py_DECREF(<object>runner)


cdef void hand_to_python(Executable *graph, owner) noexcept:
    while graph != NULL:
        graph.run_opaque, graph.checkpoint = run_opaque, checkpoint
        graph.release, graph.owner = release, <PyObject *>owner
        graph = graph.next


cdef list run_from_python(const Executable *graph, list tensors, list result_types):
    """The caller has counted the tensors, and found that none needs a gradient."""
    cdef int64_t i, count = graph.program.input_count
    cdef lmmc_status_t status
    cdef list failures = []
    cdef Caller caller = Caller(<PyObject *>failures, 0)
    cdef list results = [new_tensor_of(<type>kind) for kind in result_types]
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
    if graph.work < GIL_FREE_WORK:
        status = run_graph(graph, inputs, outputs, &caller)
    else:
        with nogil:
            status = run_graph(graph, inputs, outputs, &caller)
    for i in range(0 if status else len(results)):
        move_descriptor(&(<Tensor>results[i]).descriptor, &outputs[i])
    for i in range(count):
        lmmc_tensor_destroy(&held[i])
    PyMem_Free(held)
    if failures:
        raise failures.pop()
    check(status)
    return results


@cython.final
@cython.auto_pickle(False)
cdef class Runner:
    def __cinit__(self, trace, list result_types):
        self.held, self.functions, self.result_types = [], [], result_types
        cdef list kernels = []
        self.program = encoded(trace, self.held, self.functions, kernels)
        addresses = pack(f"{len(kernels)}q", *kernels)
        self.graph.kernels = <const int64_t *><const char *>addresses  # only binding reads them
        hand_to_python(&self.graph, self)
        room = bytearray(len(self.held) * sizeof(void *))
        cdef const lmmc_tensor_t **held = <const lmmc_tensor_t **><char *>room
        cdef Py_ssize_t i
        for i in range(len(self.held)):
            held[i] = &(<Tensor>self.held[i]).descriptor
        check(bind_graph(<const Program *><const char *>self.program, held, &self.graph))

    def __dealloc__(self):
        unbind_graph(&self.graph)

    cdef list run(self, list tensors):
        return run_from_python(&self.graph, tensors, self.result_types)
