"""Determinants from LU factors, multiplied in double precision with the power of two kept apart."""
from libc.float cimport DBL_EPSILON
from libc.math cimport M_LN2, NAN, fabs, frexp, hypot, isfinite, isnan, ldexp, log, sqrt
from libc.stdint cimport int32_t, int64_t

from lmmc._core.tensor.dtypes cimport convert, real_dtype, size_of
from lmmc._core.tensor.shape cimport numel
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport allocate
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import mismatch


cdef enum:
    PAST_THE_RANGE = 4096  # an exponent


ctypedef struct Scaled:  # (real + i imag) * 2 ** exponent, which starts as a complex128 does
    double real, imag
    int64_t exponent


cdef inline void normalise(Scaled *x) noexcept nogil:
    cdef double size = max(fabs(x.real), fabs(x.imag))
    cdef int shift
    if (size < 1e-100 or size > 1e100) and isfinite(size):
        frexp(size, &shift)
        x.real, x.imag = ldexp(x.real, -shift), ldexp(x.imag, -shift)
        x.exponent += shift


cdef inline void multiply(Scaled *x, const char *element, lmmc_dtype_t dtype) noexcept nogil:
    cdef Scaled y = Scaled(0, 0, 0)
    if dtype == LMMC_FLOAT64:
        y.real = (<const double *>element)[0]
    else:
        convert(&y, LMMC_COMPLEX128, element, dtype, 1)
    normalise(&y)
    if x.imag == 0 and y.imag == 0:  # or an infinity would meet those zeros
        x.real *= y.real
    else:
        x.real, x.imag = x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real
    x.exponent += y.exponent
    normalise(x)


cdef double take_logarithm(Scaled *x) noexcept nogil:
    """Of the magnitude. It leaves the sign."""
    cdef double size = hypot(x.real, x.imag)
    if x.imag == 0:
        x.real = NAN if isnan(size) else (x.real > 0) - (x.real < 0)
    else:
        x.real, x.imag = x.real / size, x.imag / size
    return log(size) + x.exponent * M_LN2


cdef void round_once(double *matrix, int64_t order, int64_t k, const double *element,
                     int parts) noexcept nogil:
    """A pivot that would move by more than its roundings has cancelled or moved, and stays."""
    cdef double *pivot = matrix + k * (order + 1) * parts
    cdef double real = 0, imag = 0
    cdef const double *left
    cdef const double *above
    cdef int64_t j
    for j in range(k):
        left, above = matrix + (j * order + k) * parts, matrix + (k * order + j) * parts
        if parts == 1:
            real += left[0] * above[0]
        else:
            real += left[0] * above[0] - left[1] * above[1]
            imag += left[0] * above[1] + left[1] * above[0]
    cdef double[2] again = [real, imag]
    cdef double movement = 0, size = 0
    for j in range(parts):
        again[j] = element[j] - again[j]
        movement += fabs(again[j] - pivot[j])
        size += fabs(pivot[j])
    for j in range(parts if movement < size * DBL_EPSILON * sqrt(order) else 0):
        pivot[j] = again[j]


def round_pivots_once(Tensor packed not None, Tensor pivots not None,
                      Tensor diagonals not None) -> None:
    """Elimination rounds a dominant diagonal at every step. This takes all its steps as one.

    It is for new factors in double precision, and the dense diagonals that they were made from.
    """
    cdef int64_t i, order = packed.descriptor.dims[packed.descriptor.ndim - 1]
    cdef int64_t count = numel(&diagonals.descriptor)
    cdef int parts = size_of(packed.descriptor.dtype) // sizeof(double)
    if diagonals.descriptor.dtype != packed.descriptor.dtype or (
            count != numel(&pivots.descriptor) or count * order != numel(&packed.descriptor)):
        raise mismatch("det: a matrix changed while in use")
    for i in range(count):
        if (<const int32_t *>pivots.descriptor.data)[i] == i % order + 1:
            round_once(<double *>packed.descriptor.data + i // order * order * order * parts, order,
                       i % order, <const double *>diagonals.descriptor.data + i * parts, parts)


def multiply_pivots(Tensor packed not None, Tensor pivots not None,
                    Tensor exponents: Tensor | None, dtype: DType,
                    as_logarithm: bool) -> tuple[Tensor, ...]:
    """For the new, dense results of an elimination, and any int64 exponent of two for each."""
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE), given = packed.descriptor.dtype
    cdef lmmc_dims_t batch = lmmc_dims(packed.descriptor.dims, packed.descriptor.ndim - 2)
    cdef Tensor values = allocate("det", code, batch, False)
    cdef lmmc_dtype_t real = real_dtype(code)
    cdef Tensor logarithms = allocate("det", real, batch, False) if as_logarithm else None
    cdef int64_t i, k, order = packed.descriptor.dims[packed.descriptor.ndim - 1]
    cdef int64_t step = size_of(given)
    if packed.descriptor.dims[packed.descriptor.ndim - 2] != order or (
            exponents is not None and numel(&exponents.descriptor) != numel(&values.descriptor)):
        raise mismatch("det: a matrix changed while in use")
    cdef const char *matrix = <const char *>packed.descriptor.data
    cdef const int32_t *rows = <const int32_t *>pivots.descriptor.data
    cdef Scaled x
    cdef double logarithm
    for i in range(numel(&values.descriptor)):
        x = Scaled(1, 0, 0 if exponents is None else (<int64_t *>exponents.descriptor.data)[i])
        for k in range(order):
            multiply(&x, matrix + (i * order * order + k * (order + 1)) * step, given)
            if rows[i * order + k] != k + 1:
                x.real, x.imag = -x.real, -x.imag
        if logarithms is None:
            x.exponent = max(min(x.exponent, PAST_THE_RANGE), -PAST_THE_RANGE)
            x.real, x.imag = ldexp(x.real, <int>x.exponent) + 0, ldexp(x.imag, <int>x.exponent) + 0
        else:
            logarithm = take_logarithm(&x)
            convert(<char *>logarithms.descriptor.data + i * size_of(real), real, &logarithm,
                    LMMC_FLOAT64, 1)
        convert(<char *>values.descriptor.data + i * size_of(code), code, &x, LMMC_COMPLEX128, 1)
    return (values,) if logarithms is None else (values, logarithms)
