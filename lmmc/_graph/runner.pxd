from lmmc._core.graph.executable cimport Executable


cdef class Runner:
    cdef Executable graph
    cdef readonly bytes program
    cdef list held  # the tensors that the program's last buffers stand for
    cdef list functions  # of its opaque steps
    cdef list result_types

    cdef list run(self, list tensors)


# Lets its runs call Python, and makes its counts those of this object.
cdef void hand_to_python(Executable *graph, owner) noexcept
cdef list run_from_python(const Executable *graph, list tensors, list result_types)
