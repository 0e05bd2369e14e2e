from libc.stdint cimport int64_t

from lmmc._cpu.matmul.gemm cimport Product


cdef enum:
    TINY_DEPTH = 32
    FEW_FACTORS = 96  # elements of A, which do not repay packing B


cdef extern nogil:
    bint is_tiny "is_small_product"(const Product *product) noexcept
    void multiply_tiny(const Product *product, int64_t work) noexcept
