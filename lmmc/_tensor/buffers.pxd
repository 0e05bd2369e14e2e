from lmmc._tensor.tensor cimport Tensor


cdef int export_buffer(Tensor tensor, Py_buffer *buffer, int flags) except -1
# Byte-swapped or misaligned memory is copied if `may_copy`, and refused otherwise.
cdef Tensor import_buffer(source, bint may_copy)
