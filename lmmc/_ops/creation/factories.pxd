from lmmc._core.types cimport LMMC_DEVICE_CPU, LMMC_DTYPE_NONE, lmmc_device_t, lmmc_dtype_t


# What a factory makes: `dtype`, or `out`'s, or the default. The first two must agree.
cdef lmmc_dtype_t result_dtype(const char *op, dtype, out,
                               lmmc_dtype_t default) except LMMC_DTYPE_NONE
# `device`, or else that of the model if that is a Tensor, or else the CPU.
cdef lmmc_device_t result_device(device, model) except? LMMC_DEVICE_CPU
