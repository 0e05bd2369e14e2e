from lmmc._core.ops.call cimport MAX_INPUTS, Call
from lmmc._core.types cimport LMMC_MAX_OPERANDS, lmmc_dtype_t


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
