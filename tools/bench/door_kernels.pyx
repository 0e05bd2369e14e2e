# cython: boundscheck=False, wraparound=False
"""The same loops through lmmc's cimport door and through what Cython users would write without."""
from cython.parallel cimport prange

from lmmc.capi cimport *

import numpy as np

include "../../examples/cython/stencil.pyx"
include "../../examples/cython/smoothing.pyx"


cdef double ends_of_tensor(const lmmc_tensor_t *row) noexcept nogil:
    cdef const float *data = <const float *>row.data
    return data[0] + data[(row.dims[0] - 1) * row.strides[0]]


cdef double ends_of_memoryview(const float[:] row) noexcept nogil:
    return row[0] + row[row.shape[0] - 1]


cdef double ends_of_row(const lmmc_tensor_t *matrix, int64_t i) noexcept nogil:
    cdef lmmc_tensor_t row
    lmmc_tensor_select(matrix, 0, i, &row)
    return ends_of_tensor(&row)


def rows_by_lmmc(source: object) -> float:
    cdef lmmc_tensor_t matrix
    cdef int64_t i
    cdef double total = 0
    lmmc_from_object(source, &matrix)
    for i in prange(matrix.dims[0], nogil=True):
        total += ends_of_row(&matrix, i)
    lmmc_tensor_destroy(&matrix)
    return total


def rows_by_memoryview(const float[:, :] matrix) -> float:
    cdef int64_t i
    cdef double total = 0
    for i in prange(matrix.shape[0], nogil=True):
        total += ends_of_memoryview(matrix[i])
    return total


def sum_by_iterator(source: object) -> float:
    cdef lmmc_tensor_t tensor
    cdef const lmmc_tensor_t *operand = &tensor
    cdef lmmc_iter_t walk
    cdef int64_t i
    cdef double total = 0
    lmmc_from_object(source, &tensor)
    lmmc_iter_init(&operand, 1, LMMC_ORDER_MEMORY, &walk)
    while lmmc_iter_next(&walk):
        for i in range(walk.count):
            total += (<float *>(walk.data[0] + i * walk.strides[0]))[0]
    lmmc_tensor_destroy(&tensor)
    return total


def sum_by_pointer(const float[:, ::1] matrix) -> float:
    cdef const float *data = &matrix[0, 0]
    cdef int64_t i
    cdef double total = 0
    for i in range(matrix.shape[0] * matrix.shape[1]):
        total += data[i]
    return total


def relax_memoryview(const double[:, ::1] u):
    result = np.zeros_like(u)
    cdef double[:, ::1] v = result
    cdef int64_t i, j
    for i in range(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / 4
    return result


def smooth_lines(const number[:, :] x, number[:, :] y, double given):
    cdef number weight = given, level = 0
    cdef int64_t line, i
    for line in range(x.shape[0]):
        for i in range(x.shape[1]):
            y[line, i] = level = level + weight * (x[line, i] - level) if i else x[line, 0]


def smooth_memoryview(x, weight, dim):
    x = np.moveaxis(x, dim, -1)
    y = np.empty(x.shape, x.dtype)
    smooth_lines(x.reshape(-1, x.shape[x.ndim - 1]), y.reshape(-1, x.shape[x.ndim - 1]), weight)
    return np.moveaxis(y, -1, dim)
