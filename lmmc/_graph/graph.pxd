from lmmc._graph.program cimport Program


cdef class Graph:
    cdef object tracer  # None once it is compiled
    cdef object trace
    cdef list inputs  # until then, each symbolic input with its first state
    cdef Program program
    cdef object result_nesting
    cdef list origins
    cdef list captured
    cdef object __weakref__

    cdef bint captures_hold(self) except -1
    cdef object run(self, list tensors)


cdef bytes signature_of(tensor)
