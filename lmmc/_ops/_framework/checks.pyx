"""Reading and refusing arguments, for the ops that are written in Python."""
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t

from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, KIND_INTEGER, kind_of, name_of, widens
from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport (
    Ints, is_small_int, parse_any_int, parse_any_ints, read_small_int_or_tuple, to_tuple,
)
from lmmc._tensor.dispatch.watching cimport differentiator
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.numbers cimport builtin_number, is_numpy_scalar
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, missing_axis, unsupported, wrong_type


cdef int read_ints(str op, values, Ints *out) except -1:
    return 0 if read_small_int_or_tuple(values, out) else parse_any_ints(op.encode(), values, out)


cdef int64_t checked_axis(str op, int64_t axis, int ndim) except -1:
    cdef int64_t count = max(ndim, 1)
    if not -count <= axis < count:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    f"{op}: axis {axis} is out of range for rank {ndim}")
    return axis + count if axis < 0 else axis


def as_int(op: str, value: Any) -> int:
    """A plain int of at most 64 bits, from anything that is one."""
    return value if is_small_int(<PyObject *>value) else parse_any_int(op.encode(), value)


def as_ints(op: str, values: Any) -> tuple[int, ...]:
    """A tuple of up to 16 ints, from one int or a sequence."""
    cdef Ints ints
    read_ints(op, values, &ints)
    return to_tuple(ints.data, ints.size)


def as_axis(op: str, dim: Any, ndim: int) -> int:
    """A non-negative axis. As in PyTorch, a 0-d tensor answers to axes 0 and -1."""
    return checked_axis(op, as_int(op, dim), ndim)


def as_axes(op: str, dims: Any, ndim: int) -> tuple[int, ...]:
    """Distinct non-negative axes in the order given, from one int or a sequence."""
    cdef Ints axes
    cdef uint32_t seen = 0
    cdef int i
    read_ints(op, dims, &axes)
    for i in range(axes.size):
        axes.data[i] = checked_axis(op, axes.data[i], ndim)
        if seen >> axes.data[i] & 1:
            raise invalid(f"{op}: axis {axes.data[i]} is named twice")
        seen |= 1u << axes.data[i]
    return to_tuple(axes.data, axes.size)


cdef int refuse_gradient(str op, Tensor value) except -1:
    """For an argument that is about to become a plain number."""
    if value.requires_grad and differentiator.needs_gradient(value):
        raise error(LMMC_STATUS_WRONG_TYPE, f"{op}: a tensor that requires grad cannot stand for a "
                                            "number, which has no gradient; detach it")
    return 0


def as_number(op: str, value: Any) -> Any:
    """A Python number, from one, or from a NumPy scalar or a tensor of one element."""
    if type(value) is float or type(value) is int:
        return value
    if isinstance(value, Tensor) and value.numel() == 1:
        refuse_gradient(op, value)
        return value.item()
    if isinstance(value, (int, float, complex)) and not is_numpy_scalar(value):
        return value
    return builtin_number(op.encode(), value)


def as_real(op: str, value: Any) -> float:
    """A float, from any real number."""
    cdef double real
    if isinstance(value, Tensor):
        refuse_gradient(op, value)
    try:
        real = value
    except (TypeError, OverflowError, ValueError) as failure:
        if isinstance(failure, ValueError) and isinstance(value, Tensor):
            raise  # it says why this tensor has no one value
        raise wrong_type(op, "a real number", value) from None
    return real


def check_whole(op: str, value: Any, dtype: DType) -> None:
    """Refuses a setting whose fraction would be lost on tensors of an integer dtype."""
    if kind_of(parse_dtype(dtype, LMMC_DTYPE_NONE)) == KIND_INTEGER:
        if not isinstance(value, int) and as_number(op, value).real % 1 > 0:
            raise invalid(f"{op}: {dtype} would lose the fraction of {value}; give a whole number, "
                          "or convert with .float()")


def check_floating(op: str, Tensor input not None) -> None:
    """Refuses bool, integer and complex tensors."""
    if kind_of(input.descriptor.dtype) != KIND_FLOAT:
        raise unsupported(op, input.dtype)


def check_inexact(op: str, Tensor input not None) -> None:
    """Refuses bool and integer tensors."""
    if kind_of(input.descriptor.dtype) < KIND_FLOAT:
        raise unsupported(op, input.dtype)


def check_rank(op: str, Tensor input not None, least: int) -> None:
    """Refuses a tensor with too few axes."""
    if input.descriptor.ndim < least:
        raise missing_axis(f"{op}: needs rank {least} or more, not shape {tuple(input.shape)}")


def broadcasts(shape: Sequence[int], wider: Sequence[int]) -> bool:
    """Whether the first shape can be expanded to the second."""
    pairs = zip(reversed(shape), reversed(wider))
    return len(shape) <= len(wider) and all([size in (1, other) for size, other in pairs])


def check_one_device(op: str, tensors: Sequence[Tensor]) -> None:
    """Refuses tensors on different devices. One element on the host counts as a number."""
    cdef lmmc_device_t device = LMMC_DEVICE_CPU
    cdef Tensor tensor
    for tensor in tensors:
        device = device or tensor.descriptor.device
    for tensor in tensors:
        if not goes_to(&tensor.descriptor, device):
            check(refuse_devices(op.encode(), device, tensor.descriptor.device))


def as_tensors(op: str, tensors: Any) -> Any:
    """The list or tuple itself, if it holds nothing but tensors."""
    if not isinstance(tensors, (list, tuple)):
        raise wrong_type(op, "a list or tuple of tensors", tensors)
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise wrong_type(op, "a Tensor", tensor)
    return tensors


def as_wider_dtype(op: str, Tensor input not None, dtype: DType) -> DType:
    """A dtype to compute in, which must be of the input's kind and hold all its values."""
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, LMMC_DTYPE_NONE)
    cdef lmmc_dtype_t stored = live(op.encode(), input).dtype
    if not widens(stored, wanted) or kind_of(wanted) != kind_of(stored):
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"{op}: {name_of(wanted).decode()} "
                    f"is not a wider form of {name_of(stored).decode()}")
    return dtype_object(wanted)
