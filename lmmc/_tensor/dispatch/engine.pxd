from lmmc._tensor.dispatch.watching cimport Watcher


# The watcher below the differentiator: the thread's tracer, or else the engine.
cdef Watcher below_gradients()
