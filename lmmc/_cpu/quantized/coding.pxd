from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # For choose_scales, encode_weights and dequantize, whose outputs are contiguous.
    void run_coding(const Call *call, const lmmc_tensor_t *out) noexcept
    lmmc_status_t look_up_quantized(const Call *call, const lmmc_tensor_t *out) noexcept
