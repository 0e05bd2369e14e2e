"""The bottom of the stack of watchers, which runs each op."""
cimport cython
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._tensor.dispatch.calls cimport perform, perform_gather, perform_scatter
from lmmc._tensor.dispatch.concat cimport perform_join
from lmmc._tensor.dispatch.watching cimport thread_tracer, tracing_threads
from lmmc._tensor.tensor cimport Tensor


@cython.final
@cython.auto_pickle(False)
cdef class Engine(Watcher):
    cdef object call(self, Call *call, like, Tensor out):
        return perform(call, like, out)

    cdef Tensor gather(self, Tensor x, list picks):
        return perform_gather(x, picks)

    cdef int scatter(self, const char *op, Tensor target, list picks, Tensor values,
                     bint accumulates) except -1:
        return perform_scatter(op, target, picks, values, accumulates)

    cdef Tensor join(self, const char *op, tuple tensors, int64_t axis, bint stacks, like,
                     Tensor out):
        return perform_join(op, tensors, axis, stacks, like, out)

    cdef object opaque(self, entry, tuple arguments, dict options):
        return entry.run_unwatched(arguments, options)


cdef Engine engine = Engine()


cdef Watcher below_gradients():
    return (thread_tracer() or engine) if tracing_threads else engine
