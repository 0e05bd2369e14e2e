from lmmc._core.ops.call cimport Call


# Those that the call's op has, by name. A pair, or a set of axes, is a tuple.
cdef dict attributes_of(const Call *call)
