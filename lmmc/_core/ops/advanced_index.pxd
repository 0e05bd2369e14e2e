from libc.stdint cimport int64_t, uint32_t

from lmmc._cpu.index.picker cimport picker
from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_iter_t, lmmc_status_t, lmmc_tensor_t


cdef enum:
    MASK_CHUNKS = 32


# One entry of an index that is a tensor.
ctypedef struct Pick:
    const lmmc_tensor_t *by
    int axis  # the first that it takes
    int64_t trues  # if it is a mask


# Which elements an index picks: for indexing, what a Call is for the other ops.
ctypedef struct Selection:
    const char *op
    const lmmc_tensor_t *tensor
    int count
    Pick picks[LMMC_MAX_RANK]
    uint32_t picked_axes  # a bit for each
    # A scatter adds its values, which then have the tensor's dtype.
    bint accumulates

    # The result's shape, in which the picks' broadcast shape is `pick_ndim` axes from `pick_axis`.
    int ndim, pick_axis, pick_ndim
    int64_t dims[LMMC_MAX_RANK]
    int64_t work

    # A mask that is the only pick is read in chunks. Each starts at this place in the result.
    bint is_lone_mask
    int64_t chunk_size
    int64_t chunk_starts[MASK_CHUNKS + 1]


cdef extern nogil:
    # Reads masks, since the shape depends on them, but not integer indices.
    lmmc_status_t infer_selection "lmmc_private_infer_selection"(
        const char *op, const lmmc_tensor_t *tensor, const lmmc_tensor_t *const *indices, int count,
        Selection *out) noexcept
    void axes_of(const lmmc_tensor_t *tensor, int first, int count, lmmc_tensor_t *out) noexcept
    # Walks a mask together with the axes that it picks from.
    void walk_mask(const Selection *selection, const Pick *pick, lmmc_iter_t *walk) noexcept


cdef inline int64_t list_masked(const Selection *selection, const lmmc_iter_t *walk, int64_t first,
                                int64_t count, int64_t *offsets) noexcept nogil:
    """The byte offsets of the true places in part of `walk_mask`'s run. Gives their number."""
    cdef int64_t start = walk.data[1] - <char *>selection.tensor.data + first * walk.strides[1]
    return picker.list_true(offsets, walk.data[0] + first * walk.strides[0],
                            walk.strides[0], count, start, walk.strides[1])
