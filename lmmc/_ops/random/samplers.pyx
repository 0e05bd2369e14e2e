"""The basic distributions, straight from a stream of bits into a tensor."""
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.stdint cimport uint64_t

from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport check_output_fits
from lmmc._core.tensor.device cimport DEVICE_META, is_gpu
from lmmc._core.tensor.dtypes cimport (
    DTYPE_COUNT, KIND_FLOAT, compute_dtype, is_signed, kind_of, size_of,
)
from lmmc._core.tensor.random cimport draw_integers, draw_normal, draw_permutation, draw_uniform
from lmmc._core.tensor.shape cimport is_contiguous
from lmmc._core.tensor.storage cimport mark_written
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch.calls cimport alias, allocate_on, assign, binary
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, unsupported, wrong_type
from lmmc._ops._framework.checks import as_real
from lmmc._ops._framework.through_host import count_host_op
from lmmc._tensor.limits import finfo


cdef lmmc_generator_t *generator_of(source) except NULL:
    return <lmmc_generator_t *><char *><bytearray?>source.position


def first_position(seed: int) -> bytearray:
    """PCG64's state and its increment, in 16 little-endian bytes each."""
    cdef lmmc_generator_t generator = lmmc_generator(seed)
    return bytearray((<char *>&generator)[:sizeof(generator)])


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


cdef Tensor fill(Tensor result, source, double start, double span, double end):
    cdef lmmc_generator_t *generator = generator_of(source)
    if result.descriptor.device != DEVICE_META:
        with source.lock, nogil:
            draw_uniform(generator, &result.descriptor, start, span, end)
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
    """Fills with normal numbers."""
    cdef double centre = as_real(op, mean), deviation = as_real(op, std)
    if not deviation >= 0:
        raise invalid(f"{op}: std must be 0 or more, not {std}")
    cdef Tensor drawn = room_for_reals(op, target)
    cdef lmmc_generator_t *generator = generator_of(source)
    if drawn.descriptor.device != DEVICE_META:
        with source.lock, nogil:
            draw_normal(generator, &drawn.descriptor, deviation)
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
    cdef lmmc_generator_t *generator = generator_of(source)
    cdef uint64_t first = PyLong_AsUnsignedLongLongMask(low)
    cdef uint64_t bound = PyLong_AsUnsignedLongLongMask(high) - first
    if result.descriptor.device == DEVICE_META:
        return target
    with source.lock, nogil:
        draw_integers(generator, &result.descriptor, first, bound)
    return stored(target, result)


def permutation(op: str, source: Any, Tensor like not None, count: int) -> Tensor:
    """The numbers below `count`, in a uniformly random order and in `like`'s dtype."""
    check_holds(op, like, 0, count)
    cdef Tensor result = shaped(op, like, LMMC_INT64, (count,))
    cdef lmmc_generator_t *generator = generator_of(source)
    if result.descriptor.device == DEVICE_META:
        return result.to(like.dtype)
    with source.lock, nogil:
        draw_permutation(generator, &result.descriptor)
    return result.to(like)
