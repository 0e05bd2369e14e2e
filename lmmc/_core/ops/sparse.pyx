"""The shapes of the sparse products. A runner checks the offsets and indices as it reads them."""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.tensor.dtypes cimport compute_dtype, name_of, promote
from lmmc._core.tensor.shape cimport check_shape, has_shape, shape_text
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef lmmc_status_t check_positions(const char *op, const char *name, const lmmc_tensor_t *part,
                                   int64_t least) noexcept nogil:
    if part.dtype not in (LMMC_INT32, LMMC_INT64):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the %s must be int32 or int64, not %s",
                    op, name, name_of(part.dtype))
    if part.ndim != 1 or part.dims[0] < least:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: the %s must be a vector of %ld or more, not of shape %s",
                    op, name, least, shape_text(part))
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_sparse_product(const char *op, Call *call, int64_t rows) noexcept nogil:
    cdef const lmmc_tensor_t *dense = call.inputs[3]
    cdef int64_t count, columns = call.attrs.sparse.columns
    if not has_shape(call.inputs[2], 1, call.inputs[1].dims):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: %ld indices have values of shape %s",
                    op, call.inputs[1].dims[0], shape_text(call.inputs[2]))
    if call.attrs.sparse.transposed:
        rows, columns = columns, rows
    if dense.ndim not in (1, 2) or dense.dims[0] != columns:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: cannot multiply shapes (%ld, %ld) and %s",
                    op, rows, columns, shape_text(dense))
    set_shape(call, dense.ndim, dense.dims)
    call.dims[0] = rows
    return check_shape(op, call.kernel_dtype, lmmc_dims(call.dims, call.ndim), &count)


cdef lmmc_status_t infer_sampled_product(const char *op, Call *call, int64_t rows) noexcept nogil:
    cdef const lmmc_tensor_t *a = call.inputs[2]
    cdef const lmmc_tensor_t *b = call.inputs[3]
    if (a.ndim not in (1, 2) or b.ndim != a.ndim or a.dims[0] != rows
            or (a.ndim == 2 and a.dims[1] != b.dims[1])):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: cannot sample %ld rows from shape %s times the transpose of shape %s",
                    op, rows, shape_text(a), shape_text(b))
    set_shape(call, 1, call.inputs[1].dims)
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_sparse(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *dense = call.inputs[3]
    cdef int i
    cdef lmmc_status_t status = (check_positions(facts.name, "offsets", call.inputs[0], 1)
                                 or check_positions(facts.name, "indices", call.inputs[1], 0))
    if status:
        return status
    for i in range(facts.arity):
        call.input_dtypes[i] = call.inputs[i].dtype
    call.result_dtype = promote(call.inputs[2].dtype, dense.dtype)
    if call.result_dtype == LMMC_BOOL:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for bool", facts.name)
    call.kernel_dtype, call.is_flat = compute_dtype(call.result_dtype), False
    cdef int64_t rows = call.inputs[0].dims[0] - 1
    call.work = saturating_product(max(rows, call.inputs[1].dims[0]),
                                   max(dense.dims[1], 1) if dense.ndim == 2 else 1)
    if call.op == LMMC_OP_SPARSE_MATMUL:
        return infer_sparse_product(facts.name, call, rows)
    return infer_sampled_product(facts.name, call, rows)
