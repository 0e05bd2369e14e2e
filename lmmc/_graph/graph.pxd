from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_MAX_RANK
from lmmc._graph.runner cimport Runner


cdef enum:
    SIGNATURE_WORDS = 3 + 2 * LMMC_MAX_RANK  # at most, with one more for the caller's use


cdef class Graph:
    cdef object tracer  # None once it is compiled
    cdef object trace
    cdef list inputs  # until then, each symbolic input with its first state
    cdef readonly Runner _runner
    cdef object result_treespec
    cdef list origins
    cdef list captured  # weakly, each with its state
    cdef object gradients  # a `Backward`, or None if no result needs one
    cdef object __weakref__

    cdef Graph finish(self, outputs, set older)
    cdef object run(self, list tensors)
    cdef object finished(self, list results, list tensors)


cdef dict first_positions(list tensors)
cdef int write_signature(tensor, int64_t *words) except -1
cdef bytes state_of(tensor)
cdef bint has_state(tensor, bytes state) except -1
