from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# Each works in place on column-major matrices, in LAPACK's conventions. The batches of the other
# operands broadcast to theirs.
cdef extern nogil:
    # Into packed L and U, listing the row from 1 that each was swapped with.
    lmmc_status_t eliminate "lmmc_private_eliminate"(
        const lmmc_tensor_t *a, const lmmc_tensor_t *pivots) noexcept
    lmmc_status_t swap_rows "lmmc_private_swap_rows"(
        const lmmc_tensor_t *x, const lmmc_tensor_t *pivots, bint undoes) noexcept
    # From the right-hand side into the solution. The triangle may lie in any way.
    lmmc_status_t substitute "lmmc_private_substitute"(
        const lmmc_tensor_t *x, const lmmc_tensor_t *a, bint upper, bint is_unit) noexcept
    # From the upper triangle into U. If there is none, its diagonal has NaN from the first minor
    # that is not positive definite.
    lmmc_status_t factor_cholesky "lmmc_private_factor_cholesky"(const lmmc_tensor_t *a) noexcept
    # Into R with Q's reflectors below it, listing their scales.
    lmmc_status_t find_reflectors "lmmc_private_find_reflectors"(
        const lmmc_tensor_t *a, const lmmc_tensor_t *tau) noexcept
    # Times Q or its adjoint. The first columns of the identity become Q's with less work.
    lmmc_status_t reflect "lmmc_private_reflect"(
        const lmmc_tensor_t *x, const lmmc_tensor_t *packed, const lmmc_tensor_t *tau, bint adjoint,
        bint from_identity) noexcept
