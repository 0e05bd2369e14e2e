# LMMC_OP_CONTRACT takes operands whose axes come in groups, each of any number of axes:
#
#     (batch, rows, depth) and (batch, depth, columns) give (batch, rows, columns).
#
# The call's `axis` is the first after the batch, and its `count` is the number of depth axes.
# Batch and depth axes broadcast. Any contraction is this op on permuted views.
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_dims_t, lmmc_status_t, lmmc_tensor_t


# The permutation that brings each operand's axes into their groups.
ctypedef struct Grouping:
    int64_t a[LMMC_MAX_RANK]
    int64_t b[LMMC_MAX_RANK]


cdef extern nogil:
    lmmc_status_t group_paired_axes "lmmc_private_group_paired_axes"(
        const char *op, const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_dims_t axes_a,
        lmmc_dims_t axes_b, Grouping *out) noexcept
    # The dtypes are inferred already.
    lmmc_status_t infer_contraction(Call *call) noexcept
    lmmc_status_t run_contraction(const Call *call, const lmmc_tensor_t *out) noexcept
