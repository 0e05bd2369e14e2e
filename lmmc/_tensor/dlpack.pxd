from lmmc._tensor.dispatch.calls cimport copy
from lmmc._tensor.tensor cimport Tensor


# From an object with __dlpack__, or a capsule. What cannot be shared is copied if `may_copy`.
cdef Tensor import_dlpack(source, bint may_copy)
# `copy` forces or forbids a copy. If it is None, only a reversed view is copied.
cdef object export_dlpack(Tensor tensor, bint versioned, copy, stream)
