from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport (
    LMMC_OP_ALL, LMMC_OP_ANY, LMMC_OP_COUNT_NONZERO, lmmc_op_t, lmmc_status_t,
)


cdef extern nogil:
    lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept
    lmmc_status_t infer_scan(Call *call, const op_facts_t *facts) noexcept


cdef inline bint tests_truth(lmmc_op_t op) noexcept nogil:
    return op == LMMC_OP_ALL or op == LMMC_OP_ANY or op == LMMC_OP_COUNT_NONZERO
