from libc.stdint cimport int64_t

from lmmc._core.ops.selection cimport Pick, Selection
from lmmc._core.types cimport lmmc_iter_t, lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.index.picker cimport picker


cdef extern nogil:
    lmmc_status_t count_mask(Selection *selection, Pick *pick) noexcept
    void axes_of(const lmmc_tensor_t *tensor, int first, int count, lmmc_tensor_t *out) noexcept
    # Walks a mask together with the axes that it picks from.
    void walk_mask(const Selection *selection, const Pick *pick, lmmc_iter_t *walk) noexcept


cdef inline int64_t list_masked(const Selection *selection, const lmmc_iter_t *walk, int64_t first,
                                int64_t count, int64_t *offsets) noexcept nogil:
    """The byte offsets of the true places in part of `walk_mask`'s run. Gives their number."""
    cdef int64_t start = walk.data[1] - <char *>selection.tensor.data + first * walk.strides[1]
    return picker.list_true(offsets, walk.data[0] + first * walk.strides[0],
                            walk.strides[0], count, start, walk.strides[1])
