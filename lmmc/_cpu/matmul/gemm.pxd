from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Epilogue
from lmmc._core.tensor.iterator cimport Iter
from lmmc._core.types cimport LMMC_UINT32, LMMC_UINT64, lmmc_dtype_t, lmmc_status_t
from lmmc._cpu.kernels cimport tile_t


cdef enum:
    C, A, B  # the operands of C = A @ B

# Products with multiply-adds as numerous as this repay threads.
cdef enum:
    PARALLEL_PRODUCT = 1 << 19


ctypedef struct Product:
    int64_t rows, columns, depth
    tile_t matrices[3]  # their strides; `batch` has their addresses
    lmmc_dtype_t dtypes[3]  # as stored
    lmmc_dtype_t compute
    Iter batch


cdef extern nogil:
    # Whether it has so few columns, and such depth, that it is best taken as dot products.
    bint suits_dots(const Product *product) noexcept
    # Roughly how long `multiply_packed` takes over one matrix by panels, in multiply-adds.
    double panel_cost(const Product *product) noexcept
    lmmc_status_t multiply_packed(const Product *product, Epilogue *epilogue) noexcept


cdef inline tile_t matrix_at(const Product *product, char *const *data, int which) noexcept nogil:
    return tile_t(data[which], product.matrices[which].row_stride,
                  product.matrices[which].column_stride)


cdef inline lmmc_dtype_t total_dtype(const Product *product) noexcept nogil:
    """What a reduction computes in, which sums integers only at their widest."""
    return LMMC_UINT64 if product.compute == LMMC_UINT32 else product.compute
