cpdef object flatten(value, list tensors)
cpdef object rebuild(nesting, tensors)
