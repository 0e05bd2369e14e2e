from lmmc._core.types cimport LMMC_DTYPE_NONE, lmmc_dtype_t


# What a factory makes: `dtype`, or `out`'s, or the default. The first two must agree.
cdef lmmc_dtype_t result_dtype(const char *op, dtype, out,
                               lmmc_dtype_t default) except LMMC_DTYPE_NONE
