cdef class Guards:
    cdef list guards
    cdef list pins  # mostly weak references, which end the guards when an object dies
    cdef set tensors  # the id of each tensor that a guard finds
    cdef Py_ssize_t given
    cdef bint has_expired
    cdef object dependent  # a graph, or the reason to run eagerly; it goes when they expire
    cdef long long last_use
    cdef object __weakref__

    cdef int pin(self, value) except -1
    cdef bint hold(self, list tensors, list objects) except -1
