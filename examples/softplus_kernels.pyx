# cython: freethreading_compatible=True
"""softplus and its gradient, as nogil kernels over float64 tensors of any rank and strides."""
from libc.math cimport exp, fabs, log1p

from lmmc.capi cimport *

ctypedef double (*Formula)(double x, double grad) noexcept nogil


cdef double softplus(double x, double _grad) noexcept nogil:
    return max(x, 0) + log1p(exp(-fabs(x)))


cdef double softplus_gradient(double x, double grad) noexcept nogil:
    return grad / (1 + exp(-x))


cdef inline double *at(lmmc_iter_t *walk, int operand, int64_t i) noexcept nogil:
    return <double *>(walk.data[operand] + i * walk.strides[operand])


cdef void fill_runs(Formula formula, lmmc_iter_t *walk) noexcept nogil:
    cdef int64_t i
    while lmmc_iter_next(walk):
        for i in range(walk.count):
            at(walk, 0, i)[0] = formula(at(walk, 1, i)[0], at(walk, 2, i)[0])


cdef object mapped(Formula formula, x, grad):
    cdef lmmc_tensor_t tensors[3]
    cdef const lmmc_tensor_t *operands[3]
    cdef lmmc_iter_t walk
    cdef int i, held = 0
    result = x.new_empty(x.shape)
    try:
        for operand in (result, x, grad):
            lmmc_from_object(operand, &tensors[held])
            operands[held] = &tensors[held]
            held += 1
            if tensors[held - 1].dtype != LMMC_FLOAT64:
                raise TypeError(f"expected float64, not {operand.dtype}")
        with nogil:
            lmmc_check(lmmc_iter_init(operands, 3, LMMC_ORDER_MEMORY, &walk))
            fill_runs(formula, &walk)
        return result
    finally:
        for i in range(held):
            lmmc_tensor_destroy(&tensors[i])


def forward(x):
    return mapped(softplus, x, x)


def backward(x, grad):
    return mapped(softplus_gradient, x, grad)
