# LMMC_OP_CONTRACT takes operands whose axes come in groups, each of any number of axes:
#
#     (batch, rows, depth) and (batch, depth, columns) give (batch, rows, columns).
#
# Batch and depth axes broadcast. Any contraction is this op on permuted views.
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_dims_t, lmmc_status_t, lmmc_tensor_t


# The permutation that brings each operand's axes into their groups.
ctypedef struct Grouping:
    int64_t a[LMMC_MAX_RANK]
    int64_t b[LMMC_MAX_RANK]


cdef extern nogil:
    lmmc_status_t infer_product(Call *call, const op_facts_t *facts) noexcept
    lmmc_status_t group_paired_axes "lmmc_private_group_paired_axes"(
        const char *op, const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_dims_t axes_a,
        lmmc_dims_t axes_b, Grouping *out) noexcept
    # The sizes of the axes that a contraction sums over. False if they do not broadcast.
    bint broadcast_depth(const Call *call, int64_t *dims) noexcept
