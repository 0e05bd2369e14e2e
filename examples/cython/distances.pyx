"""`distances(a, b)` is the distance from each row of a to each row of b, on all the cores."""
from libc.math cimport sqrt

from lmmc.typed cimport *

from lmmc import Kernel


cdef lmmc_status_t from_point(double **operands, const int64_t *sizes) noexcept nogil:
    point, others, result = operands[0], operands[1], operands[2]
    cdef int64_t i, k, width = sizes[0]
    cdef double total
    for i in range(sizes[1]):
        total = 0
        for k in range(width):
            total += (point[k] - others[i * width + k]) ** 2
        result[i] = sqrt(total)
    return LMMC_STATUS_OK


distances = Kernel("distances", "(d),(m,d)->(m)", loop(from_point))
