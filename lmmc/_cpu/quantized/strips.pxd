from libc.stdint cimport int64_t, uint16_t

from lmmc._core.ops.quantized cimport STRIP_ROWS, WORD_BYTES, Matrix
from lmmc._core.tensor.shape cimport itemsize
from lmmc._core.types cimport *
from lmmc._cpu.kernels cimport tile_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        INPUT_BLOCK

    ctypedef struct strip_t:
        char *codes
        uint16_t *scales
        int64_t columns, group_size, first_group

    ctypedef struct scale_search_t:
        float candidates[1][1]

    ctypedef struct input_block_t:
        pass

    ctypedef struct inputs_t:
        char *values
        input_block_t *blocks
        int64_t rows, row_stride, block_columns

    ctypedef struct coder_t:
        void (*observe)(scale_search_t *search, const float *weights,
                        int64_t columns) noexcept nogil
        void (*propose)(scale_search_t *search) noexcept nogil
        void (*measure)(scale_search_t *search, const float *weights,
                        int64_t columns) noexcept nogil
        void (*pick)(const scale_search_t *search, uint16_t *scales) noexcept nogil
        void (*encode)(const strip_t *strip, const float *weights) noexcept nogil
        void (*decode)(const strip_t *strip, float *weights) noexcept nogil

    ctypedef struct strip_multiplier_t:
        int64_t value_bytes
        bint (*prepare)(const inputs_t *to, const float *row, int64_t columns) noexcept nogil
        void (*multiply)(const strip_t *strip, const inputs_t *inputs, float *sums) noexcept nogil

    const coder_t *coders "active_kernels->quantized->coders"
    const strip_multiplier_t *strip_multipliers "active_kernels->quantized->multipliers"


cdef enum:
    CHUNK = 256  # the most columns of a strip that are staged at once
    CHUNK_FLOATS = CHUNK * STRIP_ROWS
    SCALE_BYTES = 2


# Room to widen a chunk of the last strip, which is stored with only the rows that it has.
ctypedef struct Widened:
    char codes[CHUNK_FLOATS]
    uint16_t scales[CHUNK_FLOATS]


cdef extern nogil:
    # Columns from the start of a word, and at most CHUNK of them if the strip is narrow.
    strip_t strip_at(const Matrix *matrix, int64_t strip, int64_t column, int64_t columns,
                     Widened *room) noexcept
    # Dequantizes part of the matrix into a tile.
    void expand_weights(const Matrix *matrix, int64_t row, int64_t column, int64_t rows,
                        int64_t columns, tile_t to, lmmc_dtype_t dtype) noexcept
    # These see a tensor as a matrix, all of whose axes but the last count as rows.
    void read_rows(const lmmc_tensor_t *tensor, int64_t row, int64_t column, int64_t rows,
                   int64_t columns, tile_t to, lmmc_dtype_t dtype) noexcept
    void write_rows(const lmmc_tensor_t *tensor, int64_t row, int64_t column, int64_t rows,
                    int64_t columns, tile_t source, lmmc_dtype_t dtype) noexcept


cdef inline int64_t strip_height(const Matrix *matrix, int64_t strip) noexcept nogil:
    return min(<int64_t>STRIP_ROWS, matrix.rows - strip * STRIP_ROWS)


cdef inline char *codes_at(const Matrix *matrix, int64_t strip, int64_t word) noexcept nogil:
    return matrix.codes + WORD_BYTES * (strip * STRIP_ROWS * matrix.words
                                        + word * strip_height(matrix, strip))


cdef inline uint16_t *scales_at(const Matrix *matrix, int64_t strip, int64_t group) noexcept nogil:
    return matrix.scales + strip * STRIP_ROWS * matrix.groups + group * strip_height(matrix, strip)


cdef inline tile_t by_columns(float *weights) noexcept nogil:
    """A strip of floats, as the kernels have it."""
    return tile_t(<char *>weights, sizeof(float), STRIP_ROWS * sizeof(float))


cdef inline char *address_of(const lmmc_tensor_t *tensor, int axes,
                             int64_t position) noexcept nogil:
    """At a row-major position on the first few axes."""
    cdef int64_t offset = 0
    cdef int axis
    for axis in range(axes - 1, 0, -1):
        offset += position % tensor.dims[axis] * tensor.strides[axis]
        position //= tensor.dims[axis]
    if axes:
        offset += position * tensor.strides[0]
    return <char *>tensor.data + offset * itemsize(tensor)
