from lmmc._core.ops.call cimport MAX_INPUTS, Call, is_elementwise
from lmmc._core.ops.facts cimport FAMILY_CONV, FAMILY_PRODUCT, FAMILY_QUANTIZED, OPS
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
from lmmc._core.types cimport LMMC_MAX_OPERANDS, LMMC_OP_KERNEL, lmmc_dtype_t, lmmc_op_t


cdef enum:
    MOST_LINKS = 32


# One elementwise call in a fused group.
ctypedef struct Link:
    Call call  # inferred; of its inputs, only the bare numbers are set
    # For each other input, its position among the operands, or LMMC_MAX_OPERANDS plus its link's.
    int sources[MAX_INPUTS]
    lmmc_dtype_t stored  # to which its result is converted


# Elementwise calls for a backend to make into one kernel. The operands are the last link's result,
# and then whatever the links read that none of them gives.
ctypedef struct Fusion:
    int length, operands
    lmmc_dtype_t dtypes[LMMC_MAX_OPERANDS]
    Link links[MOST_LINKS]


cdef inline bint can_be_link(const Call *call) noexcept nogil:
    """An integer division must first look for a zero."""
    if call.op == LMMC_OP_KERNEL:
        return call.attrs.kernel.is_elementwise
    return is_elementwise(call.op) and not (OPS[<int>call.op].divides
                                            and kind_of(call.kernel_dtype) == KIND_INTEGER)


cdef inline bint takes_epilogue(lmmc_op_t op) noexcept nogil:
    return OPS[<int>op].family in (FAMILY_PRODUCT, FAMILY_CONV, FAMILY_QUANTIZED)
