from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport MAX_INPUTS, Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.types cimport lmmc_kernel_t, lmmc_status_t, lmmc_tensor_t


cdef enum:
    MOST_CORE_AXES = 4
    MOST_SIZES = 8
    UNKNOWN_SIZE = -1


# The axes that a signature names are an operand's core. The result comes after the inputs.
ctypedef struct Signature:
    int inputs, size_count
    int ranks[MAX_INPUTS + 1]
    int cores[MAX_INPUTS + 1][MOST_CORE_AXES]  # for each axis, its place in `sizes`
    int64_t sizes[MOST_SIZES]


cdef extern nogil:
    lmmc_status_t parse_signature "lmmc_private_parse_signature"(
        const lmmc_kernel_t *kernel, Signature *out) noexcept
    # The signature with all its sizes, and a view of each input that has its core last.
    lmmc_status_t bind_signature(const Call *call, Signature *out, lmmc_tensor_t *views) noexcept
    void move_axis_last(lmmc_tensor_t *view, int64_t axis) noexcept
    lmmc_status_t infer_kernel(Call *call, const op_facts_t *facts) noexcept


cdef inline const lmmc_kernel_t *kernel_of(const Call *call) noexcept nogil:
    return <const lmmc_kernel_t *>call.attrs.kernel.address
