"""How tracing and differentiation attach to the dispatch point.

Watchers stack in a fixed order, and each hands the op on to the next:

1. the differentiator, if an operand's storage is marked for it;
2. the thread's tracer, if it has one, which records the op in place of running it;
3. the engine.

The mark is on the storage, so it covers every view. An op that nothing watches pays one load for
each operand.
"""
from cpython.object cimport PyObject

from lmmc._core.ops.facts cimport OPS
from lmmc._tensor.free_threading cimport shared_add
from lmmc._tensor.tensor cimport tensor_with
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot

from lmmc._errors import invalid


cdef extern from *:
    """
    THREAD_SLOT(tracer_slot, NULL)
    """
    pthread_key_t tracer_slot


cdef class Watcher:
    cdef object call(self, Call *call, like, Tensor out):
        raise NotImplementedError

    cdef Tensor gather(self, Tensor x, list picks):
        raise NotImplementedError

    cdef int scatter(self, const char *op, Tensor target, list picks, Tensor values,
                     bint accumulates) except -1:
        raise NotImplementedError

    cdef Tensor join(self, const char *op, tuple tensors, int64_t axis, bint stacks, like,
                     Tensor out):
        raise NotImplementedError

    cdef object opaque(self, entry, tuple arguments, dict options):
        raise NotImplementedError

    cdef int viewed(self, Tensor view, Tensor source) except -1:
        return 0

    cdef int allocated(self, Tensor tensor) except -1:
        return 0

    cdef int before_reading(self, const char *op, Tensor tensor) except -1:
        return 0

    cdef int before_exporting(self, const char *op, Tensor tensor) except -1:
        return self.before_reading(op, tensor)

    cdef bint needs_gradient(self, Tensor tensor) except -1:
        return False

    cdef int before_recording_write(self, Tensor target) except -1:
        return 0

    cdef int refuse_gradients(self) except -1:
        return 0


tracing_threads, differentiator = 0, None


cdef inline PyObject *this_threads_tracer() noexcept:
    return <PyObject *>read_slot(tracer_slot) if tracing_threads else NULL


cdef Watcher thread_tracer():
    cdef PyObject *tracer = this_threads_tracer()
    return None if tracer == NULL else <Watcher>tracer


cdef int set_thread_tracer(Watcher tracer) except -1:
    cdef bint was_tracing = this_threads_tracer() != NULL
    write_slot(tracer_slot, NULL if tracer is None else <PyObject *>tracer)
    shared_add(&tracing_threads, (tracer is not None) - was_tracing)
    return 0


cdef Watcher watcher_for(const char *op, int marks):
    cdef PyObject *tracer = this_threads_tracer()
    if tracer == NULL and marks & SYMBOLIC:
        raise invalid(f"{op.decode()}: a symbolic tensor has no elements, and ops take it only "
                      "inside its compiled function or its `with graph:` block, in that thread; "
                      "return it from there, and use the result of a run")
    if marks & DIFFERENTIATED:
        return differentiator
    return None if tracer == NULL else <Watcher>tracer


cdef int check_readable(const char *op, Tensor tensor, bint exports) except -1:
    cdef Watcher watcher = watcher_for(op, marks_of(&tensor.descriptor))
    if watcher is None:
        return 0
    return watcher.before_exporting(op, tensor) if exports else watcher.before_reading(op, tensor)


cdef unsigned int changes_to_inputs(const Call *call) noexcept:
    cdef unsigned int changes = 0
    cdef int i
    for i in range(OPS[<int>call.op].arity):
        if not call.numbers >> i & 1:
            changes += tensor_with(call.inputs[i]).changes
    return changes


cdef int check_unchanged(const Call *call, unsigned int changes) except -1:
    if changes_to_inputs(call) != changes:
        raise invalid(f"{OPS[<int>call.op].name.decode()}: an operand was given another shape or "
                      "other memory while the op was being recorded")
    return 0


cdef lmmc_tensor_t *placed(const char *op, Tensor tensor) except NULL:
    if marks_of(&tensor.descriptor) & INPUT:
        raise invalid(f"{op.decode()}: a graph's input may lie anywhere in its storage, so a trace "
                      "cannot depend on that; use a clone of it")
    return live(op, tensor)


def current_tracer():
    return thread_tracer()


def is_tracing():
    """Whether this thread is recording a graph."""
    return this_threads_tracer() != NULL
