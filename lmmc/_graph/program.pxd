from lmmc._core.graph.executable cimport Graph, Place, Step


cdef class Program:
    cdef Graph graph
    cdef list kept  # all that the graph points to
    cdef dict homes  # for each buffer that has no fixed address, its memory and its offset there
    cdef list result_types
    cdef long long work

    cdef list run(self, list tensors)
    cdef int set_place(self, Place *place, view) except -1
    cdef int set_number(self, Place *place, primitive, int position) except -1
    cdef int lower(self, Step *out, step) except -1
