from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_dtype_t, lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.conv.im2col cimport Convolution


cdef extern nogil:
    lmmc_status_t run_convolution(const Call *call, const lmmc_tensor_t *out) noexcept
    # All but the weight's and the bias's values, for a convolution or either of its adjoints.
    Convolution describe_convolution(const Call *call, const lmmc_tensor_t *input,
                                     const lmmc_tensor_t *weight,
                                     const lmmc_tensor_t *output) noexcept
    lmmc_status_t convolve(const Convolution *convolution) noexcept
    # The tensor itself, if it is row-major in this dtype, or else a copy that is. Destroy it.
    lmmc_status_t dense_form(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                             lmmc_tensor_t *dense) noexcept
