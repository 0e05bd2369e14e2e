from libc.stdint cimport int64_t

from lmmc._core.types cimport (
    LMMC_MAX_RANK, lmmc_device_t, lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t,
)


# One concatenation: what a Call is for the ops that have few inputs.
ctypedef struct Join:
    const char *op
    const lmmc_tensor_t *const *inputs
    int64_t count
    int64_t axis  # of the result; inference makes it non-negative
    bint stacks  # the axis is a new one

    # What `infer_join` works out.
    lmmc_device_t device
    lmmc_dtype_t dtype
    int64_t work
    int ndim
    int64_t dims[LMMC_MAX_RANK]


cdef extern nogil:
    lmmc_status_t infer_join "lmmc_private_infer_join"(Join *join) noexcept


cdef inline void start_join(Join *join, const char *op, const lmmc_tensor_t *const *inputs,
                            int64_t count, int64_t axis, bint stacks) noexcept nogil:
    join.op, join.inputs, join.count, join.axis, join.stacks = op, inputs, count, axis, stacks
