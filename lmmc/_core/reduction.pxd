from libc.stdint cimport int64_t

from lmmc._core.call cimport Call
from lmmc._core.native cimport op_facts_t
from lmmc._core.plan cimport Plan
from lmmc._core.types cimport lmmc_dtype_t, lmmc_op_t, lmmc_status_t, lmmc_tensor_t


# The operands of both plans. Only a sum of products has the last.
cdef enum:
    OUTPUT, INPUT, WEIGHTS


ctypedef struct Reduction:
    lmmc_op_t op
    lmmc_dtype_t compute
    lmmc_dtype_t dtypes[3]  # as stored
    Plan kept  # leads to each output, and to the first of its inputs
    Plan reduced  # leads from there over the rest; its data pointers need not be set


# Computes elements of a dense input that has no memory: `count`, from the one at `place`.
ctypedef struct Source:
    void (*compute)(const Source *source, char *to, const char *place, int64_t count) noexcept nogil
    int64_t cost


cdef extern nogil:
    lmmc_status_t infer_reduction(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_reduction(const Call *call, const lmmc_tensor_t *out) noexcept
    lmmc_status_t reduce_by_plan(Reduction *reduction) noexcept
    # The bits that `run_reduction` would give. Where the runs would be short, it does nothing and
    # gives LMMC_STATUS_NEEDS_COPY.
    lmmc_status_t reduce_from(const Call *call, const Source *source,
                              const lmmc_tensor_t *out) noexcept
