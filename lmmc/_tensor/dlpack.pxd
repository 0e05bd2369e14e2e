from lmmc._tensor.tensor cimport Tensor


# From an object with __dlpack__, or a capsule.
cdef Tensor import_dlpack(source)
cdef object export_dlpack(Tensor tensor, bint versioned, bint is_copy)
