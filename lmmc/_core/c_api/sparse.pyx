"""The C function for the sparse product."""
from libc.stdint cimport int64_t

from lmmc._core.c_api.ops cimport describe, produce
from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport *


cdef extern lmmc_status_t lmmc_sparse_matmul(const lmmc_tensor_t *offsets,
                                             const lmmc_tensor_t *indices,
                                             const lmmc_tensor_t *values, int64_t columns,
                                             int transposed, const lmmc_tensor_t *x,
                                             lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    describe(&call, LMMC_OP_SPARSE_MATMUL, offsets, indices, values)
    call.inputs[3] = x
    call.attrs.sparse.columns, call.attrs.sparse.transposed = columns, transposed != 0
    return produce(&call, out)
