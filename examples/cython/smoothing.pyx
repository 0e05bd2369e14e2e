"""`smooth(x, weight, dim=-1)` is a running average, in which each new element has that weight."""
from lmmc.typed cimport *

from lmmc import Kernel

ctypedef fused number:
    float
    double
    double complex


cdef lmmc_status_t run(number **operands, const int64_t *sizes) noexcept nogil:
    x, y = operands[0], operands[2]
    cdef number weight = operands[1][0], level = 0
    for i in range(sizes[0]):
        y[i] = level = level + weight * (x[i] - level) if i else x[0]
    return LMMC_STATUS_OK


smooth = Kernel("smooth", "(n),()->(n)", loop(run[float]), loop(run[double]),
                loop(run["double complex"]))
