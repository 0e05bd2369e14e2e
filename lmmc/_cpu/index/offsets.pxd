from libc.stdint cimport int64_t

from lmmc._core.ops.selection cimport Selection
from lmmc._core.types cimport lmmc_tensor_t


# A pick in the form that the walk reads: integers, broadcast to the picks' shape.
ctypedef struct Index:
    lmmc_tensor_t values
    bint holds_offsets  # in bytes, made from a mask; otherwise it holds indices
    int64_t size, stride  # of the axis, the stride in bytes


cdef extern nogil:
    # Adds one index's bytes to the offsets of some places. False if it is out of bounds.
    bint add_index(const Index *index, int64_t first, int64_t count, int64_t *offsets) noexcept
    # Moves the picked elements to or from `even`, which has the selection's shape and overlaps
    # nothing. Returns false, partly done, if an index is out of bounds.
    bint move_picked(const Selection *selection, const Index *indices, const lmmc_tensor_t *even,
                     bint gathers) noexcept
