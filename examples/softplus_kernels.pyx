# cython: freethreading_compatible=True
"""softplus and its gradient, as kernels over float64 tensors of any rank and strides."""
from libc.math cimport exp, fabs, log1p

from lmmc.typed cimport *

from lmmc import Kernel


cdef lmmc_status_t softplus(double **operands, const int64_t *sizes) noexcept nogil:
    x, result = operands[0], operands[1]
    for i in range(sizes[0]):
        result[i] = max(x[i], 0) + log1p(exp(-fabs(x[i])))
    return LMMC_STATUS_OK


cdef lmmc_status_t softplus_gradient(double **operands, const int64_t *sizes) noexcept nogil:
    x, grad, result = operands[0], operands[1], operands[2]
    for i in range(sizes[0]):
        result[i] = grad[i] / (1 + exp(-x[i]))
    return LMMC_STATUS_OK


forward = Kernel("softplus", "()->()", loop(softplus))
backward = Kernel("softplus_gradient", "(),()->()", loop(softplus_gradient))
