from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Epilogue
from lmmc._core.ops.conv_options cimport Slide
from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.conv.images cimport Region
from lmmc._cpu.conv.kernels cimport images_t, walk_t
from lmmc._cpu.conv.staging cimport Staging
from lmmc._cpu.kernels cimport tile_t


ctypedef struct Convolution:
    images_t input, output
    Slide slides[2]
    int64_t groups, work
    lmmc_dtype_t compute
    const char *weight  # dense, in the dtype of the computation
    const char *bias  # likewise, or null
    const Epilogue *epilogue  # or null


# The matrix with a column for each window of the batch, and a row for each tap of a group's
# channels. It is never whole: a block of columns is staged for a chunk of channels at a time.
ctypedef struct Patches:
    const Convolution *convolution
    int64_t channels, filters  # in a group
    int64_t taps, chunk_channels, slab_depth
    int64_t stretch  # columns that no block crosses: those of a row, an image or the batch
    int64_t block_columns, stretch_blocks, blocks
    Staging staging
    int64_t *offsets  # of a chunk's taps, in memory that the user provides
    int64_t offsets_bytes


ctypedef struct Block:
    int64_t first, columns
    Region windows  # the least box that holds them
    walk_t walk  # at the first of them


cdef extern nogil:
    Patches plan_patches(const Convolution *convolution, int64_t panel_columns) noexcept
    Block block_at(const Patches *patches, int64_t index) noexcept
    void stage_chunk(const Patches *patches, char *buffer, Block *block, int64_t first_channel,
                     int64_t channels) noexcept
    # Images as a matrix of channels by row-major positions. Gives the tile from a channel and a
    # position, and cuts `count` down to the positions that it reaches at one stride.
    tile_t run_at(const images_t *images, int64_t channel, int64_t position,
                  int64_t *count) noexcept
    # Copies part of that matrix into a tile.
    void read_positions(tile_t to, lmmc_dtype_t dtype, const images_t *images, int64_t channel,
                        int64_t channels, int64_t position, int64_t count) noexcept
    # Whether a multiplier can take that part where it lies. If so, sets `tile` to it.
    bint find_positions(tile_t *tile, lmmc_dtype_t dtype, const images_t *images, int64_t channel,
                        int64_t position, int64_t count) noexcept
