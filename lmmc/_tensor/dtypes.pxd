from lmmc._core.types cimport lmmc_dtype_t


cdef class dtype:
    cdef lmmc_dtype_t code


cdef dtype dtype_object(lmmc_dtype_t code)
cdef lmmc_dtype_t parse_dtype(value, lmmc_dtype_t default) except <lmmc_dtype_t>-1
