"""Uniform numbers and permutations, straight from a NumPy bit generator into a new tensor."""
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.stdint cimport INT64_MAX, UINT64_MAX, int64_t, uint32_t, uint64_t

from lmmc._core.shape cimport numel
from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch cimport allocate
from lmmc._tensor.tensor cimport Tensor


cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"


# The start of the `bitgen_t` that NumPy documents for its capsule.
ctypedef struct Bits:
    void *state
    uint64_t (*next)(void *state) noexcept nogil


cdef enum:
    BLOCK = 256  # words, drawn together so that converting them vectorises


cdef Bits *bits_of(source) except NULL:
    return <Bits *>PyCapsule_GetPointer(source.capsule, "BitGenerator")


cdef Tensor shaped(str op, lmmc_dtype_t dtype, shape):
    cdef Ints dims
    name = op.encode()
    parse_ints(name, shape, &dims)
    return allocate(name, dtype, as_dims(&dims), False)


cdef inline uint64_t below(Bits *bits, uint64_t bound) noexcept nogil:
    """The high word of a random multiple of `bound`, drawn again where it would be favoured."""
    cdef uint128_t scaled = <uint128_t>bits.next(bits.state) * bound
    while <uint64_t>scaled < bound and <uint64_t>scaled < -bound % bound:
        scaled = <uint128_t>bits.next(bits.state) * bound
    return <uint64_t>(scaled >> 64)


cdef void fill_floats(Bits *bits, float *out, int64_t count, float start,
                      float span) noexcept nogil:
    cdef uint64_t words[BLOCK]
    cdef int64_t i, size
    while count > 0:
        size = min(count, 2 * BLOCK)
        for i in range((size + 1) // 2):
            words[i] = bits.next(bits.state)
        for i in range(size):
            out[i] = start + span * (<int>((<uint32_t *>words)[i] >> 8) * <float>(FLT_EPSILON / 2))
        out, count = out + size, count - size


def uniform(op: str, source: Any, shape: Sizes, is_double: bool, start: float = 0,
            span: float = 1) -> Tensor:
    """start + span * u in float32 or float64, where u is uniform in [0, 1)."""
    cdef Tensor result = shaped(op, LMMC_FLOAT64 if is_double else LMMC_FLOAT32, shape)
    cdef Bits *bits = bits_of(source)
    cdef double first = start, width = span
    cdef double *doubles = <double *>result.descriptor.data
    cdef int64_t i, count = numel(&result.descriptor)
    with source.lock, nogil:
        if result.descriptor.dtype == LMMC_FLOAT32:
            fill_floats(bits, <float *>doubles, count, first, width)
        else:
            for i in range(count):
                doubles[i] = <int64_t>(bits.next(bits.state) >> 11) * (DBL_EPSILON / 2)
                doubles[i] = first + width * doubles[i]
    return result


def integers(op: str, source: Any, shape: Sizes, low: int, high: int) -> Tensor:
    """Uniform in [low, high): int64, or uint64 if they would not fit."""
    cdef Tensor result = shaped(op, LMMC_UINT64 if high - 1 > INT64_MAX else LMMC_INT64, shape)
    cdef Bits *bits = bits_of(source)
    cdef uint64_t first = low & UINT64_MAX, bound = (high - low) & UINT64_MAX
    cdef uint64_t *out = <uint64_t *>result.descriptor.data
    cdef int64_t i
    with source.lock, nogil:
        for i in range(numel(&result.descriptor)):
            out[i] = first + (below(bits, bound) if bound else bits.next(bits.state))
    return result


def permutation(op: str, source: Any, count: int) -> Tensor:
    """The int64 numbers below `count`, in a uniformly random order."""
    cdef Tensor result = shaped(op, LMMC_INT64, (count,))
    cdef Bits *bits = bits_of(source)
    cdef int64_t *out = <int64_t *>result.descriptor.data
    cdef int64_t i, place
    with source.lock, nogil:
        for i in range(result.descriptor.dims[0]):
            place, out[i] = below(bits, i + 1), i
            out[i], out[place] = out[place], i
    return result
