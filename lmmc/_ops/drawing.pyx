"""The basic distributions, straight from a NumPy bit generator into a new tensor."""
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport M_SQRT2
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from lmmc._core.api cimport *
from lmmc._core.dtypes cimport compute_dtype, is_signed, kind_of, real_dtype, size_of
from lmmc._core.native cimport DTYPE_COUNT, KIND_COMPLEX, KIND_FLOAT
from lmmc._core.shape cimport numel
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch cimport allocate, binary, unary
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, unsupported, wrong_type
from lmmc._tensor.limits import finfo


cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"


# The start of the `bitgen_t` that NumPy documents for its capsule.
ctypedef struct Bits:
    void *state
    uint64_t (*next)(void *state) noexcept nogil


cdef enum:
    WORDS = 64
    BLOCK = 2 * WORDS  # floats. Converting a constant number of them vectorises.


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


cdef void fill_floats(Bits *bits, float *out, int64_t count, float start, float span,
                      float end) noexcept nogil:
    cdef uint64_t words[WORDS]
    cdef float values[BLOCK]
    cdef float value
    cdef int64_t i, size
    memset(words, 0, sizeof(words))
    while count > 0:
        size = min(count, BLOCK)
        for i in range((size + 1) // 2):
            words[i] = bits.next(bits.state)
        for i in range(BLOCK):
            value = start + span * (<int>((<uint32_t *>words)[i] >> 8) * <float>(FLT_EPSILON / 2))
            values[i] = value if value < end else start
        memcpy(out, values, size * sizeof(float))
        out, count = out + size, count - size


cdef void fill_doubles(Bits *bits, double *out, int64_t count, double start, double span,
                       double end) noexcept nogil:
    cdef int64_t i
    cdef double value
    for i in range(count):
        value = start + span * (<int64_t>(bits.next(bits.state) >> 11) * (DBL_EPSILON / 2))
        out[i] = value if value < end else start


cdef Tensor fill(Tensor result, source, double start, double span, double end):
    """Each real becomes start + span * u for a uniform u in [0, 1), unless that rounds to `end`."""
    cdef Bits *bits = bits_of(source)
    cdef lmmc_dtype_t part = real_dtype(result.descriptor.dtype)
    cdef int64_t count = numel(&result.descriptor) * (1 + (part != result.descriptor.dtype))
    with source.lock, nogil:
        if part == LMMC_FLOAT32:
            fill_floats(bits, <float *>result.descriptor.data, count, start, span, end)
        else:
            fill_doubles(bits, <double *>result.descriptor.data, count, start, span, end)
    return result


cdef Tensor full_precision_like(str op, Tensor like):
    cdef lmmc_tensor_t *model = &like.descriptor
    if kind_of(model.dtype) < KIND_FLOAT:
        raise unsupported(op, like.dtype)
    return allocate(op.encode(), compute_dtype(model.dtype), lmmc_tensor_shape(model), False)


def fractions(op: str, source: Any, shape: Sizes, is_double: bool, is_open: bool = False) -> Tensor:
    """Uniform in [0, 1) or in (0, 1), in float32 or float64."""
    cdef double start = (DBL_EPSILON if is_double else FLT_EPSILON) / 4 if is_open else 0
    return fill(shaped(op, LMMC_FLOAT64 if is_double else LMMC_FLOAT32, shape), source, start, 1, 1)


def uniform(op: str, source: Any, Tensor like not None, low: float, high: float) -> Tensor:
    """In [low, high), for each real and imaginary part, in `like`'s shape and dtype."""
    cdef Tensor result = fill(full_precision_like(op, like), source, low, high - low, high)
    if result.descriptor.dtype == like.descriptor.dtype:
        return result
    result = result.to(like.dtype)
    return result.masked_fill_(result >= high, low)


def normal(op: str, source: Any, Tensor like not None, std: float) -> Tensor:
    """Of mean 0, in `like`'s shape, by inverting the distribution on the vector kernels."""
    cdef Tensor result = full_precision_like(op, like), reals = result
    cdef bint is_complex = kind_of(result.descriptor.dtype) == KIND_COMPLEX
    cdef double step = DBL_EPSILON
    if real_dtype(result.descriptor.dtype) == LMMC_FLOAT32:
        step = FLT_EPSILON
    fill(result, source, step / 2 - 1, 2, 1)  # symmetric about 0, and short of both ends
    if is_complex:
        reals = result.view(-1).view(result.dtype.to_real())
    unary(LMMC_OP_ERFINV, reals, reals)
    binary(LMMC_OP_MUL, reals, std if is_complex else std * M_SQRT2, reals)
    return result


cdef tuple whole_range(lmmc_dtype_t dtype):
    """The half-open range in which the dtype holds every integer."""
    cdef object one = 1
    if kind_of(dtype) >= KIND_FLOAT:
        limit = round(2 / finfo(dtype_object(dtype)).eps)
        return -limit, limit + 1
    if dtype == LMMC_BOOL:
        return 0, 2
    limit = one << (8 * size_of(dtype) - is_signed(dtype))
    return -limit if is_signed(dtype) else 0, limit


cdef list WHOLE_RANGES = [code and whole_range(code) for code in range(DTYPE_COUNT)]


cdef int check_holds(str op, Tensor like, low, high) except -1:
    least, stop = WHOLE_RANGES[<int>live("dtype", like).dtype]
    if low < least or high > stop:
        raise error(LMMC_STATUS_OUT_OF_RANGE,
                    f"{op}: {like.dtype} cannot hold all of [{low}, {high})")
    return 0


def integers(op: str, source: Any, Tensor like not None, low: Any, high: Any) -> Tensor:
    """Uniform in [low, high), as 64-bit integers in `like`'s shape. Its dtype must hold them.

    With no `high`, they go up to the greatest that it holds.
    """
    if high is None:
        high = WHOLE_RANGES[<int>live("dtype", like).dtype][1]
    for end in (low, high):
        if not PyIndex_Check(end):
            raise wrong_type(op, "an int", end)
    low, high = PyNumber_Index(low), PyNumber_Index(high)
    if low >= high:
        raise invalid(f"{op}: low must be less than high, but they are {low} and {high}")
    check_holds(op, like, low, high)
    cdef lmmc_dtype_t dtype = LMMC_UINT64 if like.descriptor.dtype == LMMC_UINT64 else LMMC_INT64
    cdef Tensor result = allocate(op.encode(), dtype, lmmc_tensor_shape(&like.descriptor), False)
    cdef Bits *bits = bits_of(source)
    cdef uint64_t first = PyLong_AsUnsignedLongLongMask(low)
    cdef uint64_t bound = PyLong_AsUnsignedLongLongMask(high) - first
    cdef uint64_t *out = <uint64_t *>result.descriptor.data
    cdef int64_t i
    with source.lock, nogil:
        for i in range(numel(&result.descriptor)):
            out[i] = first + (below(bits, bound) if bound else bits.next(bits.state))
    return result


def permutation(op: str, source: Any, Tensor like not None, count: int) -> Tensor:
    """The numbers below `count`, in a uniformly random order and in `like`'s dtype."""
    check_holds(op, like, 0, count)
    cdef Tensor result = shaped(op, LMMC_INT64, (count,))
    cdef Bits *bits = bits_of(source)
    cdef int64_t *out = <int64_t *>result.descriptor.data
    cdef int64_t i, place
    with source.lock, nogil:
        for i in range(result.descriptor.dims[0]):
            place, out[i] = below(bits, i + 1), i
            out[i], out[place] = out[place], i
    return result.to(like.dtype)
