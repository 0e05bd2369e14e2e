from lmmc._core.types cimport lmmc_status_t
from lmmc._cpu.matmul.gemm cimport Product


cdef extern nogil:
    bint splits_k(const Product *product) noexcept
    lmmc_status_t multiply_split_k(const Product *product) noexcept
