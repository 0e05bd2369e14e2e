from libc.stdint cimport int64_t
from libc.stdio cimport FILE

from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# As `set_printoptions` names them. None is above 2^30, and `sci_mode` is -1 to go by the values.
ctypedef struct PrintOptions:
    int precision, edgeitems, linewidth, sci_mode
    double threshold


cdef extern nogil:
    # The nested brackets, for a tensor that has elements, on any device.
    lmmc_status_t print_values "lmmc_private_print_values"(
        const lmmc_tensor_t *tensor, const PrintOptions *options, FILE *stream) noexcept
