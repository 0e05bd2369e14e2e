"""The C functions that rank, search and count."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._core.ops.call cimport Call
from lmmc._runtime.error cimport fail


cdef lmmc_status_t ranking(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
                           int64_t k, int descending) noexcept nogil:
    describe(call, op, x, NULL, NULL)
    call.attrs.sort.axis, call.attrs.sort.k, call.attrs.sort.descending = axis, k, descending != 0
    return LMMC_STATUS_OK


cdef lmmc_status_t search(Call *call, const lmmc_tensor_t *sequence, const lmmc_tensor_t *values,
                          int right) noexcept nogil:
    describe(call, LMMC_OP_SEARCHSORTED, sequence, values, NULL)
    call.attrs.sort.right = right != 0
    return LMMC_STATUS_OK


cdef lmmc_status_t statistic(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                             int64_t axis) noexcept nogil:
    if op not in (LMMC_OP_KTHVALUE, LMMC_OP_MEDIAN, LMMC_OP_NANMEDIAN, LMMC_OP_MODE):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "op %d (%s) is not an order statistic",
                    op, lmmc_op_name(op))
    return ranking(call, op, x, axis, k, False)


cdef lmmc_status_t counting(Call *call, const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                            int64_t bins) noexcept nogil:
    cdef lmmc_op_t op = LMMC_OP_BINCOUNT if weights == NULL else LMMC_OP_WEIGHTED_BINCOUNT
    describe(call, op, x, weights, NULL)
    call.attrs.sort.bins = bins
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_argsort(const lmmc_tensor_t *x, int64_t axis, int descending,
                                       lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ranking(&call, LMMC_OP_ARGSORT, x, axis, 0, descending) or produce(&call, out)


cdef extern lmmc_status_t lmmc_argsort_into(const lmmc_tensor_t *x, int64_t axis, int descending,
                                            const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ranking(&call, LMMC_OP_ARGSORT, x, axis, 0, descending) or store(&call, out)


cdef extern lmmc_status_t lmmc_topk(const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
                                    lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ranking(&call, LMMC_OP_TOPK, x, axis, k, largest) or produce(&call, out)


cdef extern lmmc_status_t lmmc_topk_into(const lmmc_tensor_t *x, int64_t k, int64_t axis,
                                         int largest, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return ranking(&call, LMMC_OP_TOPK, x, axis, k, largest) or store(&call, out)


cdef extern lmmc_status_t lmmc_order_statistic(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                               int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, op, x, k, axis) or produce(&call, out)


cdef extern lmmc_status_t lmmc_order_statistic_into(lmmc_op_t op, const lmmc_tensor_t *x, int64_t k,
                                                    int64_t axis,
                                                    const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, op, x, k, axis) or store(&call, out)


cdef extern lmmc_status_t lmmc_searchsorted(const lmmc_tensor_t *sequence,
                                            const lmmc_tensor_t *values, int right,
                                            lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return search(&call, sequence, values, right) or produce(&call, out)


cdef extern lmmc_status_t lmmc_searchsorted_into(const lmmc_tensor_t *sequence,
                                                 const lmmc_tensor_t *values, int right,
                                                 const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return search(&call, sequence, values, right) or store(&call, out)


cdef extern lmmc_status_t lmmc_bincount(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                        int64_t bins, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return counting(&call, x, weights, bins) or produce(&call, out)


cdef extern lmmc_status_t lmmc_bincount_into(const lmmc_tensor_t *x, const lmmc_tensor_t *weights,
                                             int64_t bins, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return counting(&call, x, weights, bins) or store(&call, out)
