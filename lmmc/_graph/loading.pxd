from lmmc._core.graph.executable cimport Executable


cdef class LoadedGraph:
    cdef Executable *graph
    cdef void (*release)(void *graph) noexcept nogil  # the core's own
    cdef list result_types
    cdef object nesting
