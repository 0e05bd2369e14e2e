from libc.stdint cimport int64_t, uint32_t

from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_tensor_t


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
    bint is_uncounted  # a mask has no values, so the size that it gives is not known
    int64_t chunk_size
    int64_t chunk_starts[MASK_CHUNKS + 1]
