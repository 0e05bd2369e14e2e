from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.tensor.shape cimport size_from_end
from lmmc._core.types cimport lmmc_status_t


cdef enum:
    NO_REDUCTION, MEAN_REDUCTION, SUM_REDUCTION

cdef enum:
    QUERY, KEY, VALUE, MASK  # attention's inputs


cdef extern nogil:
    lmmc_status_t infer_nn(Call *call, const op_facts_t *facts) noexcept


cdef inline int64_t group_size(const Call *call, int which) noexcept nogil:
    """How many neighbouring heads of the query share one of the key's or the value's."""
    cdef int64_t heads = size_from_end(call.inputs[<int>QUERY], 2)
    cdef int64_t shared = size_from_end(call.inputs[which], 2)
    if call.attrs.nn.groups_heads and 0 < shared < heads and heads % shared == 0:
        return heads // shared
    return 1


cdef inline int class_axis(int ndim) noexcept nogil:
    return ndim > 1
