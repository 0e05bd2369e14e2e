# Views of batches of matrices. A view that cannot be made is invalid, and the next op refuses it.
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.tensor.shape cimport size_from_end


cdef inline int64_t rows_of(const lmmc_tensor_t *matrices) noexcept nogil:
    return size_from_end(matrices, 1)


cdef inline int64_t columns_of(const lmmc_tensor_t *matrices) noexcept nogil:
    return size_from_end(matrices, 0)


cdef inline lmmc_tensor_t *valid_if(lmmc_status_t status, lmmc_tensor_t *view) noexcept nogil:
    if status:
        view.data, view.ndim, view.flags, view.dtype = NULL, 0, 0, LMMC_DTYPE_NONE
    return view


cdef inline lmmc_tensor_t *part(const lmmc_tensor_t *tensor, int64_t begin, int64_t end,
                                lmmc_tensor_t *out) noexcept nogil:
    """Of its last axis."""
    return valid_if(lmmc_tensor_slice(tensor, -1, begin, end, 1, out), out)


cdef inline lmmc_tensor_t *block(const lmmc_tensor_t *matrices, int64_t top, int64_t bottom,
                                 int64_t left, int64_t right, lmmc_tensor_t *out) noexcept nogil:
    return valid_if(lmmc_tensor_slice(part(matrices, left, right, out), -2, top, bottom, 1, out),
                    out)


cdef inline lmmc_tensor_t *transposed(const lmmc_tensor_t *matrices,
                                      lmmc_tensor_t *out) noexcept nogil:
    return valid_if(lmmc_tensor_transpose(matrices, -2, -1, out), out)


cdef inline lmmc_tensor_t *diagonals(const lmmc_tensor_t *matrices,
                                     lmmc_tensor_t *out) noexcept nogil:
    cdef int rows = matrices.ndim - 2
    if transposed(matrices, out).data != NULL:
        out.ndim, out.dims[rows] = rows + 1, min(out.dims[rows], out.dims[rows + 1])
        out.strides[rows] += out.strides[rows + 1]
    return out


cdef inline lmmc_status_t conjugate(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil:
    """A copy if it is complex, and otherwise a view."""
    if kind_of(tensor.dtype) == KIND_COMPLEX:
        return lmmc_unary(LMMC_OP_CONJ, tensor, out)
    return lmmc_tensor_alias(tensor, out)


cdef inline lmmc_status_t clear_below(const lmmc_tensor_t *matrices) noexcept nogil:
    """The diagonals."""
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef lmmc_tensor_t column
    cdef int64_t j, rows = rows_of(matrices)
    for j in range(min(rows - 1, columns_of(matrices))):
        status = status or lmmc_tensor_fill(block(matrices, j + 1, rows, j, j + 1, &column), 0)
    return status
