from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_status_t
from lmmc._cpu.matmul.gemm cimport Product


cdef extern nogil:
    bint has_few_rows(const Product *product) noexcept
    lmmc_status_t multiply_few_rows(const Product *product, int64_t work) noexcept
