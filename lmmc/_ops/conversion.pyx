"""Copies and conversions, and writing whole tensors."""
from lmmc._core.api cimport *
from lmmc._tensor.arguments cimport check_device, keeps_order
from lmmc._tensor.construction cimport as_tensor
from lmmc._tensor.dispatch cimport assign
from lmmc._tensor.dispatch cimport copy as copied
from lmmc._tensor.dtypes cimport dtype as dtype_class
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.numbers cimport is_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, wrong_type
from lmmc._ops.registry import function, function_and_method, method


cdef inline Tensor converted(Tensor input, lmmc_dtype_t dtype, bint keep_order):
    if live("to", input).dtype == dtype and (keep_order
                                             or lmmc_tensor_is_contiguous(&input.descriptor)):
        return input
    return copied(input, dtype, keep_order)


@method
def to(Tensor input not None, target: DType | Device | Tensor | None = None, second: Any = None,
       /, *, dtype: DType | None = None, device: Device | None = None, copy: bool = False,
       non_blocking: bool = False, memory_format: memory_format | None = None) -> Tensor:
    """The tensor in another dtype, given as `to(dtype)`, `to(other)` or `to("cpu", dtype)`.

    It is the tensor itself if nothing has to change, unless `copy` is set.
    """
    if type(target) is dtype_class or isinstance(target, (Tensor, type)):
        if second is not None and not isinstance(second, bool):
            raise wrong_type("to", "a bool for non_blocking after the dtype", second)
        dtype = target.dtype if isinstance(target, Tensor) else target
    else:
        device = device if target is None else target
        dtype = dtype if second is None else second
    check_device(device)
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, input.descriptor.dtype)
    cdef bint keep_order = keeps_order(memory_format, True)
    return copied(input, wanted, keep_order) if copy else converted(input, wanted, keep_order)


@method
def cpu(Tensor input not None) -> Tensor:
    """The tensor itself."""
    return input


@function_and_method
def clone(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """A copy, with its axes nested in memory as the input's are unless `memory_format` says not."""
    return copied(input, LMMC_DTYPE_NONE, keeps_order(memory_format, True))


@method
def contiguous(Tensor input not None, memory_format: memory_format | None = None) -> Tensor:
    """The tensor itself if it is row-major without gaps, and otherwise a copy that is."""
    return converted(input, input.descriptor.dtype, keeps_order(memory_format, False))


@method
def copy_(Tensor input not None, src: Operand, non_blocking: bool = False) -> Tensor:
    """Writes `src`, broadcast and converted, into this tensor."""
    if isinstance(src, (list, tuple, range)):  # Python numbers go straight to the target's dtype
        src = as_tensor(src, live("copy", input).dtype)
    return assign(input, src if is_number(src) else as_tensor(src, LMMC_DTYPE_NONE))


@method
def fill_(Tensor input not None, value: Number | Tensor) -> Tensor:
    """Sets every element to a number, or to a 0-d tensor's value."""
    if isinstance(value, Tensor) and value.ndim:
        raise error(LMMC_STATUS_DIMENSION_MISMATCH,
                    f"fill_: the value must be 0-d, not of shape {tuple(value.shape)}")
    return assign(input, value)


@method
def zero_(Tensor input not None) -> Tensor:
    """Sets every element to zero."""
    return assign(input, 0)


@function
def promote_types(type1: DType, type2: DType) -> dtype:
    """The dtype that an op on tensors of these two dtypes gives."""
    cdef lmmc_dtype_t common
    check(lmmc_promote_types(parse_dtype(type1, LMMC_DTYPE_NONE),
                             parse_dtype(type2, LMMC_DTYPE_NONE), &common))
    return dtype_object(common)


@method.named("bool")
def to_bool(Tensor input not None) -> Tensor:
    """`to(lmmc.bool)`."""
    return converted(input, LMMC_BOOL, True)


@method.named("byte")
def to_uint8(Tensor input not None) -> Tensor:
    """`to(lmmc.uint8)`."""
    return converted(input, LMMC_UINT8, True)


@method.named("char")
def to_int8(Tensor input not None) -> Tensor:
    """`to(lmmc.int8)`."""
    return converted(input, LMMC_INT8, True)


@method.named("short")
def to_int16(Tensor input not None) -> Tensor:
    """`to(lmmc.int16)`."""
    return converted(input, LMMC_INT16, True)


@method.named("int")
def to_int32(Tensor input not None) -> Tensor:
    """`to(lmmc.int32)`."""
    return converted(input, LMMC_INT32, True)


@method.named("long")
def to_int64(Tensor input not None) -> Tensor:
    """`to(lmmc.int64)`."""
    return converted(input, LMMC_INT64, True)


@method.named("half")
def to_float16(Tensor input not None) -> Tensor:
    """`to(lmmc.float16)`."""
    return converted(input, LMMC_FLOAT16, True)


@method.named("bfloat16")
def to_bfloat16(Tensor input not None) -> Tensor:
    """`to(lmmc.bfloat16)`."""
    return converted(input, LMMC_BFLOAT16, True)


@method.named("float")
def to_float32(Tensor input not None) -> Tensor:
    """`to(lmmc.float32)`."""
    return converted(input, LMMC_FLOAT32, True)


@method.named("double")
def to_float64(Tensor input not None) -> Tensor:
    """`to(lmmc.float64)`."""
    return converted(input, LMMC_FLOAT64, True)


@method.named("cfloat")
def to_complex64(Tensor input not None) -> Tensor:
    """`to(lmmc.complex64)`."""
    return converted(input, LMMC_COMPLEX64, True)


@method.named("cdouble")
def to_complex128(Tensor input not None) -> Tensor:
    """`to(lmmc.complex128)`."""
    return converted(input, LMMC_COMPLEX128, True)
