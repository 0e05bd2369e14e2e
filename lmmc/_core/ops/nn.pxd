from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport MAX_OPTIONS, Call
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.types cimport LMMC_BOOL, LMMC_READONLY, lmmc_status_t, lmmc_tensor_t


# What the calls hold besides their inputs:
#   layer_norm, rms_norm   count: how many of the last axes; parameter: eps
#   attention              parameter: the scale; options: is it causal, may heads be grouped
#   embedding              options, for the gradient: the padding row or -1, is it by frequency
#   nll_loss, nll_spread   options: the target to ignore, the reduction, the classes (to spread)
cdef enum:
    NO_REDUCTION, MEAN_REDUCTION, SUM_REDUCTION


cdef extern nogil:
    lmmc_status_t infer_layer(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_layer(const Call *call, const lmmc_tensor_t *out) noexcept


# Room for the bare number that stands for an absent operand.
ctypedef struct Absent:
    int64_t zero
    lmmc_tensor_t descriptor


cdef inline void set_optional(Call *call, int position, const lmmc_tensor_t *tensor,
                              Absent *absent) noexcept nogil:
    call.inputs[position] = tensor
    if tensor == NULL:
        absent.zero = 0
        set_header(&absent.descriptor, &absent.zero, NULL, LMMC_BOOL, 0, LMMC_READONLY)
        call.inputs[position] = &absent.descriptor
        call.numbers |= 1u << position


cdef inline const lmmc_tensor_t *optional(const Call *call, int position) noexcept nogil:
    if call.numbers >> position & 1:
        return NULL
    return call.inputs[position]


cdef inline void set_options(Call *call, int64_t first, int64_t second,
                             int64_t third) noexcept nogil:
    cdef int i
    call.options[0], call.options[1], call.options[2] = first, second, third
    for i in range(3, MAX_OPTIONS):
        call.options[i] = 0
