from libc.stdint cimport int64_t

from lmmc._core.call cimport Call
from lmmc._core.native cimport tile_t
from lmmc._core.plan cimport Plan
from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t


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
    Plan batch


cdef extern nogil:
    lmmc_status_t multiply_packed(const Product *product, const Call *call) noexcept


cdef inline tile_t matrix_at(const Product *product, char *const *data, int which) noexcept nogil:
    return tile_t(data[which], product.matrices[which].row_stride,
                  product.matrices[which].column_stride)
