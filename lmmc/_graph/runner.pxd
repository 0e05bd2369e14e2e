from lmmc._core.graph.executable cimport Executable


cdef class Runner:
    cdef Executable graph
    cdef readonly bytes program
    cdef list held  # the tensors that the program's last buffers stand for
    cdef list functions  # of its opaque steps
    cdef list result_types

    cdef list run(self, list tensors)
