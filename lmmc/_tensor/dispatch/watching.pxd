from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live


# A storage's marks. They are never taken off.
cdef enum:
    SYMBOLIC = 1  # its elements exist only while a graph runs
    DIFFERENTIATED = 2  # some tensor over it has needed a gradient
    INPUT = 4  # of a graph, and so symbolic


cdef class Watcher:
    # These stand in for the functions named `perform`. The call is inferred already.
    cdef object call(self, Call *call, like, Tensor out)
    cdef Tensor gather(self, Tensor x, list picks)
    cdef int scatter(self, const char *op, Tensor target, list picks, Tensor values,
                     bint accumulates) except -1
    cdef Tensor join(self, const char *op, tuple tensors, int64_t axis, bint stacks, like,
                     Tensor out)
    cdef object opaque(self, entry, tuple arguments, dict options)

    # These are only told. A view's descriptor may still be narrowed afterwards.
    cdef int viewed(self, Tensor view, Tensor source) except -1
    cdef int allocated(self, Tensor tensor) except -1
    cdef int before_reading(self, const char *op, Tensor tensor) except -1
    cdef int before_exporting(self, const char *op, Tensor tensor) except -1
    cdef int before_recording_write(self, Tensor target) except -1
    cdef bint needs_gradient(self, Tensor tensor) except -1
    # Of a tracer: it raises, since its trace has no place for what is about to be done.
    cdef int refuse_gradients(self) except -1


cdef int tracing_threads
cdef Watcher differentiator  # None until lmmc.autograd is imported

cdef Watcher thread_tracer()
# The caller keeps the tracer alive. None ends the thread's tracing.
cdef int set_thread_tracer(Watcher tracer) except -1
# The first watcher to take an op whose operands have these marks, if any does.
cdef Watcher watcher_for(const char *op, int marks)
# For what depends on where a tensor lies in its storage, which a graph does not know of an input.
cdef lmmc_tensor_t *placed(const char *op, Tensor tensor) except NULL
cdef int check_readable(const char *op, Tensor tensor, bint exports) except -1

# A watcher runs Python and waits for locks, so other threads may replace an input of a call that is
# already inferred. It counts the changes first, and checks them before it relies on the call.
cdef unsigned int changes_to_inputs(const Call *call) noexcept
cdef int check_unchanged(const Call *call, unsigned int changes) except -1


cdef inline int marks_of(const lmmc_tensor_t *tensor) noexcept:
    return 0 if tensor.storage == NULL else (<Storage *>tensor.storage).marks


cdef inline void add_mark(Tensor tensor, int mark) noexcept:
    if tensor.descriptor.storage != NULL:  # another thread may have destroyed it during an op
        (<Storage *>tensor.descriptor.storage).marks |= mark


cdef inline bint is_watched(Tensor tensor) noexcept:
    return marks_of(&tensor.descriptor) | tracing_threads


cdef inline lmmc_tensor_t *on_host(const char *op, Tensor tensor) except NULL:
    check(check_on_host(op, live(op, tensor)))
    return &tensor.descriptor


cdef inline lmmc_tensor_t *readable(const char *op, Tensor tensor) except NULL:
    """`live`, for whatever reads the elements without passing the dispatch point."""
    if is_watched(tensor):
        check_readable(op, tensor, False)
    return on_host(op, tensor)


cdef inline lmmc_tensor_t *exportable(const char *op, Tensor tensor) except NULL:
    """`readable`, for handing the memory to another library."""
    if is_watched(tensor):
        check_readable(op, tensor, True)
    return on_host(op, tensor)
