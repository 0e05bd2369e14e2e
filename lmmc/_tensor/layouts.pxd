from lmmc._core.types cimport lmmc_device_t, lmmc_dims_t, lmmc_dtype_t, lmmc_tensor_t
from lmmc._tensor.tensor cimport Tensor


# A `memory_format`. The value of a channels-last one is the rank that it is for.
ctypedef enum Layout:
    ROW_MAJOR
    PRESERVED
    CHANNELS_LAST = 4
    CHANNELS_LAST_3D = 5


cdef int parse_any_layout(const char *op, memory_format) except -1
cdef bint has_layout(const lmmc_tensor_t *tensor, Layout layout) noexcept
# Gives a shape the strides of a layout. It refuses PRESERVED, and a rank that does not suit.
cdef int set_strides(const char *op, lmmc_tensor_t *tensor, Layout layout) except -1
# Checks a shape, and gives it the strides of a layout. `out` has no memory.
cdef int describe_layout(const char *op, lmmc_tensor_t *out, lmmc_dtype_t dtype, lmmc_dims_t dims,
                         Layout layout) except -1
cdef Tensor allocate_in_layout(const char *op, Tensor like, lmmc_device_t device,
                               lmmc_dtype_t dtype, Layout layout)
cdef Tensor copy_in_layout(const char *op, Tensor x, lmmc_dtype_t dtype, Layout layout)

# Lists the axes that step, innermost first, and gives their number.
cdef int axes_by_stride(const lmmc_tensor_t *tensor, int *order) noexcept
# Whether each axis steps past all those inside it, so that no element occurs twice.
cdef bint is_nested(const lmmc_tensor_t *tensor) noexcept
# Of a tensor that is not nested: the shortest of the axes that run into each other.
cdef int tangled_axis(const lmmc_tensor_t *tensor) noexcept


cdef inline Layout parse_layout(const char *op, memory_format, Layout default) except <Layout>-1:
    return default if memory_format is None else <Layout>parse_any_layout(op, memory_format)
