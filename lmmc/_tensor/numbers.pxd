from libc.stdint cimport int32_t, int64_t, uint8_t

from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.types cimport *


cdef lmmc_dtype_t from_ml_dtypes(numpy_dtype) except <lmmc_dtype_t>-1
cdef bint is_numpy_scalar(value) except -1
cdef bint is_ndarray(value) except -1
cdef bint is_number(value) except -1
cdef object builtin_number(const char *op, value)
cdef lmmc_dtype_t parse_number(const char *op, value, Scalar *out,
                               lmmc_dtype_t target) except LMMC_DTYPE_NONE
cdef lmmc_dtype_t default_dtype(number) except LMMC_DTYPE_NONE
cdef int write_any_number(const char *op, void *element, lmmc_dtype_t dtype, value) except -1
cdef object read_any_number(const void *element, lmmc_dtype_t dtype)


cdef inline int write_number(const char *op, void *element, lmmc_dtype_t dtype, value) except -1:
    if type(value) is float and dtype == LMMC_FLOAT32:
        (<float *>element)[0] = <double>value
    elif type(value) is float and dtype == LMMC_FLOAT64:
        (<double *>element)[0] = value
    else:
        write_any_number(op, element, dtype, value)
    return 0


cdef inline object read_number(const void *element, lmmc_dtype_t dtype):
    if dtype == LMMC_FLOAT32:
        return (<const float *>element)[0]
    if dtype == LMMC_FLOAT64:
        return (<const double *>element)[0]
    if dtype == LMMC_INT64:
        return (<const int64_t *>element)[0]
    if dtype == LMMC_INT32:
        return (<const int32_t *>element)[0]
    if dtype == LMMC_UINT8:
        return (<const uint8_t *>element)[0]
    return read_any_number(element, dtype)
