from lmmc._core.tensor.storage cimport Storage
from lmmc._runtime.builtins cimport counter_read
from lmmc._tensor.dispatch.watching cimport differentiator
from lmmc._tensor.tensor cimport Tensor


cdef inline int announce_export(Tensor tensor) except -1:
    """For a new export. If more than it and the tensor hold the memory, an op may have saved it."""
    cdef Storage *storage = <Storage *>tensor.descriptor.storage
    if differentiator is not None and storage != NULL and counter_read(&storage.count) > 2:
        (<object>differentiator).exported(tensor)
    return 0
