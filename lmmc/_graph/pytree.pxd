cpdef object flatten(value, list tensors)
cpdef object rebuild(treespec, tensors)
cdef object outline(value, list tensors, list objects)

cpdef bint is_value(value) except -1
cpdef bint is_same_value(value, expected) except -1
cpdef bint is_compared_by_value(value) except -1
cpdef object native_base(kind)
