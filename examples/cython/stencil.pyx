"""One step of heat's spread over a plate, with the edges held at zero."""
from lmmc.typed cimport *


def relax(plate):
    u = ConstFloat64(plate, 2)
    v = Float64(shape=u.shape)
    cdef int64_t i, j
    for i in range(1, u.tensor.dims[0] - 1):
        for j in range(1, u.tensor.dims[1] - 1):
            v.row(i)[j] = (u.row(i-1)[j] + u.row(i+1)[j] + u.row(i)[j-1] + u.row(i)[j+1]) / 4
    return v.to_object()
