from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport same_bits, size_of
from lmmc._core.tensor.shape cimport magnitude, round_up
from lmmc._core.tensor.storage cimport ALIGNMENT
from lmmc._core.types cimport lmmc_dtype_t, lmmc_tensor_t
from lmmc._cpu.conv.kernels cimport (
    CHANNEL_AXIS, COLUMN_AXIS, IMAGE_AXIS, IMAGE_RANK, OVERRUN_BYTES, ROW_AXIS, images_t,
)


# A box within a batch of images.
ctypedef struct Region:
    int64_t first[IMAGE_RANK]
    int64_t dims[IMAGE_RANK]


# A batch cut into `count` boxes, all but the last on each axis having the same extents.
ctypedef struct Boxes:
    int64_t dims[IMAGE_RANK]
    int64_t extents[IMAGE_RANK]
    int64_t count


cdef extern nogil:
    # A missing batch or row axis has size 1.
    images_t images_of(const lmmc_tensor_t *tensor, int64_t channel_axis) noexcept
    images_t dense_images(char *data, lmmc_dtype_t dtype, const int64_t *dims) noexcept
    # Converts between any two layouts. `source` gives the dims.
    void copy_images(const images_t *to, const images_t *source) noexcept
    # Boxes of about `budget` elements, or more if `least` says so, with rows as long as may be.
    Boxes cut_into_boxes(const int64_t *dims, const int64_t *least, int64_t budget) noexcept
    Region box_at(const Boxes *boxes, int64_t index) noexcept


cdef inline images_t cropped(const images_t *images, const Region *region) noexcept nogil:
    cdef images_t part = images[0]
    cdef int axis
    for axis in range(IMAGE_RANK):
        part.data += region.first[axis] * part.strides[axis]
        part.dims[axis] = region.dims[axis]
    return part


cdef inline bint is_usable(const images_t *images, lmmc_dtype_t dtype) noexcept nogil:
    """Whether a kernel of this dtype can take the images as they lie."""
    return same_bits(images.dtype, dtype) and (images.strides[COLUMN_AXIS] == size_of(dtype)
                                               or images.dims[COLUMN_AXIS] == 1)


cdef inline bint has_even_planes(const images_t *images) noexcept nogil:
    """Whether each row carries on from the one before, at the stride of the columns."""
    return (images.dims[ROW_AXIS] == 1 or images.strides[ROW_AXIS]
            == images.dims[COLUMN_AXIS] * images.strides[COLUMN_AXIS])


cdef inline int64_t fewest_channels(const images_t *images) noexcept nogil:
    """To read at once: a cache line's worth, if the channels lie closer than the columns."""
    if magnitude(images.strides[CHANNEL_AXIS]) < magnitude(images.strides[COLUMN_AXIS]):
        return ALIGNMENT // size_of(images.dtype)
    return 1


cdef inline int64_t buffer_bytes(int64_t rows, int64_t row_bytes) noexcept nogil:
    """With room for a kernel's overrun. An absurd size is capped at one that no allocator gives,
    and that can still be summed over buffers and threads."""
    cdef int64_t cap = <int64_t>1 << 50
    return round_up(min(saturating_product(rows, row_bytes), cap), ALIGNMENT) + OVERRUN_BYTES


cdef inline int64_t images_bytes(const images_t *dense) noexcept nogil:
    return buffer_bytes(dense.dims[IMAGE_AXIS], dense.strides[IMAGE_AXIS])
