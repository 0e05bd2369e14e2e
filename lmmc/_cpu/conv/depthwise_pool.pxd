from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.conv.im2col cimport Convolution


cdef extern nogil:
    # For floats, and one input channel in each group.
    lmmc_status_t convolve_planes(const Convolution *convolution) noexcept
    lmmc_status_t run_max_pool(const Call *call, const lmmc_tensor_t *out) noexcept
