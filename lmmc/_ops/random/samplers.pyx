"""The basic distributions, straight from a NumPy bit generator into a tensor."""
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport M_SQRT2
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport check_output_fits
from lmmc._core.tensor.device cimport DEVICE_META, is_gpu
from lmmc._core.tensor.dtypes cimport (
    DTYPE_COUNT, KIND_COMPLEX, KIND_FLOAT, compute_dtype, is_signed, kind_of, real_dtype, size_of,
)
from lmmc._core.tensor.shape cimport is_contiguous, numel
from lmmc._core.tensor.storage cimport mark_written
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch.calls cimport alias, allocate_on, assign, binary, unary
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, unsupported, wrong_type
from lmmc._ops._framework.checks import as_real
from lmmc._ops._framework.through_host import count_host_op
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


cdef lmmc_device_t drawing_device(str op, Tensor like) except? LMMC_DEVICE_CPU:
    """A GPU's numbers are drawn on the host, so that a seed gives the same on every device."""
    if not is_gpu(like.descriptor.device):
        return like.descriptor.device
    count_host_op(op, like)
    return LMMC_DEVICE_CPU


cdef Tensor shaped(str op, Tensor like, lmmc_dtype_t dtype, shape):
    cdef Ints dims
    name = op.encode()
    parse_ints(name, shape, &dims)
    return allocate_on(name, drawing_device(op, like), dtype, as_dims(&dims), False)


cdef inline uint64_t below(Bits *bits, uint64_t bound) noexcept nogil:
    """The high word of a random multiple of `bound`, drawn again where it would be favoured."""
    cdef uint128_t scaled = <uint128_t>bits.next(bits.state) * bound
    while <uint64_t>scaled < bound and <uint64_t>scaled < -bound % bound:
        scaled = <uint128_t>bits.next(bits.state) * bound
    return <uint64_t>(scaled >> 64)


cdef void fill_below(Bits *bits, uint64_t *out, int64_t count, uint64_t first,
                     uint32_t bound) noexcept nogil:
    """As `below`, with half a word for each."""
    cdef uint32_t favoured = -bound % bound
    cdef uint64_t word, low, high
    cdef int64_t done = 0
    while done < count:
        word = bits.next(bits.state)
        low, high = (word & UINT32_MAX) * bound, (word >> 32) * bound
        out[done] = first + (low >> 32)
        done += <uint32_t>low >= favoured
        if done < count:
            out[done] = first + (high >> 32)
            done += <uint32_t>high >= favoured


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
    if result.descriptor.device == DEVICE_META:
        return result
    with source.lock, nogil:
        if part == LMMC_FLOAT32:
            fill_floats(bits, <float *>result.descriptor.data, count, start, span, end)
        else:
            fill_doubles(bits, <double *>result.descriptor.data, count, start, span, end)
    return result


cdef Tensor room_for(str op, Tensor target, lmmc_dtype_t dtype):
    """Where to draw numbers of this dtype for `target`: its own memory if that suits."""
    name = op.encode()
    cdef lmmc_device_t device = drawing_device(op, target)
    cdef lmmc_tensor_t *model = (live(name, target) if target.descriptor.device
                                 else readable(name, target))
    check(check_output_fits(name, model.dtype, lmmc_tensor_shape(model), model))
    if model.device == device and model.dtype == dtype and is_contiguous(model):
        mark_written(model)
        return alias(target)  # since other threads may destroy the target meanwhile
    return allocate_on(name, device, dtype, lmmc_tensor_shape(model), False)


cdef Tensor room_for_reals(str op, Tensor target):
    if kind_of(target.descriptor.dtype) < KIND_FLOAT:
        raise unsupported(op, target.dtype)
    return room_for(op, target, compute_dtype(target.descriptor.dtype))


cdef inline Tensor stored(Tensor target, Tensor drawn):
    return target if drawn.descriptor.storage == target.descriptor.storage else assign(target,
                                                                                       drawn)


def fractions(op: str, source: Any, Tensor like not None, shape: Sizes, is_double: bool,
              is_open: bool = False) -> Tensor:
    """Uniform in [0, 1) or in (0, 1), in float32 or float64. They are on the host, or on meta."""
    cdef double start = (DBL_EPSILON if is_double else FLT_EPSILON) / 4 if is_open else 0
    cdef Tensor result = shaped(op, like, LMMC_FLOAT64 if is_double else LMMC_FLOAT32, shape)
    return fill(result, source, start, 1, 1)


def uniform(op: str, source: Any, Tensor target not None, low: float, high: float) -> Tensor:
    """Fills each real and imaginary part from [low, high)."""
    cdef Tensor drawn = fill(room_for_reals(op, target), source, low, high - low, high)
    if drawn.descriptor.dtype != target.descriptor.dtype:
        drawn = drawn.to(target.dtype)
        drawn.masked_fill_(drawn >= high, low)
    return stored(target, drawn)


def normal(op: str, source: Any, Tensor target not None, mean: float, std: float) -> Tensor:
    """Fills with normal numbers, by inverting the distribution on the vector kernels."""
    cdef double centre = as_real(op, mean), deviation = as_real(op, std)
    if not deviation >= 0:
        raise invalid(f"{op}: std must be 0 or more, not {std}")
    cdef Tensor drawn = room_for_reals(op, target), reals = drawn
    cdef bint is_complex = kind_of(drawn.descriptor.dtype) == KIND_COMPLEX
    cdef double step = DBL_EPSILON
    if real_dtype(drawn.descriptor.dtype) == LMMC_FLOAT32:
        step = FLT_EPSILON
    fill(drawn, source, step / 2 - 1, 2, 1)  # symmetric about 0, and short of both ends
    if is_complex:
        reals = drawn.view(-1).view(drawn.dtype.to_real())
    unary(LMMC_OP_ERFINV, reals, reals)
    binary(LMMC_OP_MUL, reals, deviation * (1 if is_complex else M_SQRT2), reals)
    if centre:
        binary(LMMC_OP_ADD, drawn, centre, drawn)
    return stored(target, drawn)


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


def integers(op: str, source: Any, Tensor target not None, low: Any, high: Any) -> Tensor:
    """Fills from [low, high), or with no `high` up to the greatest that the dtype holds."""
    if high is None:
        high = WHOLE_RANGES[<int>live("dtype", target).dtype][1]
    for end in (low, high):
        if not PyIndex_Check(end):
            raise wrong_type(op, "an int", end)
    low, high = PyNumber_Index(low), PyNumber_Index(high)
    if low >= high:
        raise invalid(f"{op}: low must be less than high, but they are {low} and {high}")
    check_holds(op, target, low, high)
    cdef bint is_unsigned = target.descriptor.dtype == LMMC_UINT64
    cdef Tensor result = room_for(op, target, LMMC_UINT64 if is_unsigned else LMMC_INT64)
    cdef Bits *bits = bits_of(source)
    cdef uint64_t first = PyLong_AsUnsignedLongLongMask(low)
    cdef uint64_t bound = PyLong_AsUnsignedLongLongMask(high) - first
    cdef uint64_t *out = <uint64_t *>result.descriptor.data
    cdef int64_t i
    if result.descriptor.device == DEVICE_META:
        return target
    with source.lock, nogil:
        if 0 < bound <= UINT32_MAX:
            fill_below(bits, out, numel(&result.descriptor), first, bound)
        else:
            for i in range(numel(&result.descriptor)):
                out[i] = first + (below(bits, bound) if bound else bits.next(bits.state))
    return stored(target, result)


def permutation(op: str, source: Any, Tensor like not None, count: int) -> Tensor:
    """The numbers below `count`, in a uniformly random order and in `like`'s dtype."""
    check_holds(op, like, 0, count)
    cdef Tensor result = shaped(op, like, LMMC_INT64, (count,))
    cdef Bits *bits = bits_of(source)
    cdef int64_t *out = <int64_t *>result.descriptor.data
    cdef int64_t i, place
    if result.descriptor.device == DEVICE_META:
        return result.to(like.dtype)
    with source.lock, nogil:
        for i in range(result.descriptor.dims[0]):
            place, out[i] = below(bits, i + 1), i
            out[i], out[place] = out[place], i
    return result.to(like)
