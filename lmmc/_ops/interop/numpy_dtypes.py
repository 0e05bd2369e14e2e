"""The dtypes that LAPACK and the FFT take, with their counterparts and their precision."""

from lmmc._tensor.dtypes import complex64, complex128, float32, float64

REAL_OF = {float32: float32, float64: float64, complex64: float32, complex128: float64}
COMPLEX_OF = {float32: complex64, float64: complex128, complex64: complex64, complex128: complex128}
DOUBLE_OF = {float32: float64, float64: float64, complex64: complex128, complex128: complex128}
EPSILON = {float32: 2**-23, float64: 2**-52, complex64: 2**-23, complex128: 2**-52}
