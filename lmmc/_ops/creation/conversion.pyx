"""Copies, conversions and the dtypes that they give, and writing whole tensors."""
from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport kind_of
from lmmc._tensor.arguments cimport parse_device
from lmmc._tensor.construction cimport as_values_for
from lmmc._tensor.dispatch.calls cimport assign, on_device
from lmmc._tensor.dtypes cimport dtype as dtype_class, dtype_object, parse_dtype
from lmmc._tensor.layouts cimport (
    PRESERVED, ROW_MAJOR, Layout, allocate_in_layout, copy_in_layout, has_layout, parse_layout,
)
from lmmc._tensor.numbers cimport default_dtype, is_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, invalid, wrong_type
from lmmc._ops._framework.registry import function, function_and_method, method

# The X in PyTorch's "torch.XTensor", in the order of lmmc_dtype_t.
cdef list TYPE_NAMES = [f"torch.{name}Tensor" for name in (
    "", "Bool", "Char", "Short", "Int", "Long", "Byte", "UInt16", "UInt32", "UInt64", "Half",
    "BFloat16", "Float", "Double", "ComplexFloat", "ComplexDouble", "Float8_e4m3fn",
    "Float8_e5m2")]


cdef Tensor converted(const char *op, Tensor input, lmmc_dtype_t dtype, memory_format):
    cdef Layout layout = parse_layout(op, memory_format, PRESERVED)
    if live(op, input).dtype == dtype and (layout == PRESERVED
                                           or has_layout(&input.descriptor, layout)):
        return input
    return copy_in_layout(op, input, dtype, layout)


cdef object given_once(str name, by_position, by_keyword):
    if by_position is not None and by_keyword is not None:
        raise error(LMMC_STATUS_WRONG_TYPE, f"to: the {name} is given twice")
    return by_keyword if by_position is None else by_position


cdef Tensor to_any(Tensor input, target, second, third, fourth, dtype, device, copy, memory_format,
                   tensor):
    if tensor is not None:
        if target is not None or dtype is not None or not isinstance(tensor, Tensor):
            raise error(LMMC_STATUS_WRONG_TYPE, "to: tensor must be a Tensor, and the only target")
        target = tensor
    if type(target) is dtype_class or isinstance(target, (Tensor, type)):
        if fourth is not None:
            raise wrong_type("to", "no argument after copy", fourth)
        dtype = given_once("dtype", target.dtype if isinstance(target, Tensor) else target, dtype)
        third, fourth = second, third
        if isinstance(target, Tensor):
            device = given_once("device", target.device, device)
    else:
        device, dtype = given_once("device", target, device), given_once("dtype", second, dtype)
    for flag in (third, fourth):
        if flag is not None and not isinstance(flag, bool):
            raise wrong_type("to", "bools for non_blocking and copy after the dtype", flag)
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, input.descriptor.dtype)
    cdef lmmc_device_t place = parse_device(device, input.descriptor.device)
    if place != input.descriptor.device:
        return assign(allocate_in_layout("to", input, place, wanted,
                                         parse_layout("to", memory_format, PRESERVED)), input)
    if copy or fourth:
        return copy_in_layout("to", input, wanted, parse_layout("to", memory_format, PRESERVED))
    return converted("to", input, wanted, memory_format)


@method
def to(Tensor input not None, target: DType | Device | Tensor | None = None, second: Any = None,
       third: bool | None = None, fourth: bool | None = None, /, *, dtype: DType | None = None,
       device: Device | None = None, copy: bool = False, non_blocking: bool = False,
       memory_format: memory_format | None = None, tensor: Tensor | None = None) -> Tensor:
    """The tensor in another dtype or place: `to(dtype)`, `to(other)` or `to(device, dtype)`.

    `non_blocking` and `copy` may follow. Without `copy`, it is the tensor itself if nothing has
    to change.
    """
    return to_any(input, target, second, third, fourth, dtype, device, copy, memory_format, tensor)


@to.add_shortcut
def to_target(Tensor input not None, target):
    if type(target) is dtype_class:
        return converted("to", input, (<dtype_class>target).code, None)
    return to_any(input, target, None, None, None, None, None, False, None, None)


@method
def type_as(Tensor input not None, Tensor other not None) -> Tensor:
    """`to(other)`."""
    return on_device(converted("type_as", input, live("type_as", other).dtype, None),
                     other.descriptor.device)


@method.named("type")
def to_type(Tensor input not None, dtype: Any = None, non_blocking: bool = False, *,
            memory_format: memory_format | None = None) -> Any:
    """Its type's name, such as "torch.FloatTensor"; or `to` such a type, its name or a dtype."""
    if dtype is None:
        parse_layout("type", memory_format, PRESERVED)
        name = TYPE_NAMES[<int>live("type", input).dtype]
        return name if input.is_cpu else name.replace(".", f".{input.device.type}.")
    if isinstance(dtype, type):
        dtype = getattr(dtype, "_name", dtype)  # of `FloatTensor` and its kin
    if dtype is Tensor:
        dtype = dtype_object(default_dtype(0.0))
    elif isinstance(dtype, str):
        kind = dtype.split(".")[1] if dtype.count(".") == 2 else "cpu"
        if (name := dtype.replace(f".{kind}.", ".")) not in TYPE_NAMES:
            raise invalid(f"type: {dtype!r} is no name such as 'torch.FloatTensor'")
        dtype = dtype_object(<lmmc_dtype_t><int>TYPE_NAMES.index(name) or default_dtype(0.0))
        input = input if input.device.type == kind else input.to(kind)
    return converted("type", input, parse_dtype(dtype, LMMC_DTYPE_NONE), memory_format)


@method
def cpu(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to("cpu")`."""
    input = on_device(input, LMMC_DEVICE_CPU)
    if memory_format is None:
        return input
    return converted("cpu", input, input.descriptor.dtype, memory_format)


@function_and_method
def clone(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """A copy, with its axes nested in memory as the input's are unless `memory_format` says not."""
    return copy_in_layout("clone", input, LMMC_DTYPE_NONE,
                          parse_layout("clone", memory_format, PRESERVED))


@method
def contiguous(Tensor input not None, memory_format: memory_format | None = None) -> Tensor:
    """The tensor itself if it `is_contiguous`, and otherwise a copy that is."""
    cdef Layout layout = parse_layout("contiguous", memory_format, ROW_MAJOR)
    if has_layout(live("contiguous", input), layout):
        return input
    if layout == PRESERVED:
        raise invalid("contiguous: preserve_format names no layout to copy into")
    return copy_in_layout("contiguous", input, LMMC_DTYPE_NONE, layout)


@method
def copy_(Tensor input not None, src: Operand, non_blocking: bool = False) -> Tensor:
    """Writes `src`, broadcast and converted, into this tensor."""
    return assign(input, src if is_number(src) else as_values_for(src, live("copy", input).dtype))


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


cdef object promoted(lmmc_dtype_t a, lmmc_dtype_t b):
    cdef lmmc_dtype_t common
    check(lmmc_promote_types(a, b, &common))
    return dtype_object(common)


@function
def promote_types(type1: DType, type2: DType) -> dtype:
    """The dtype that an op on tensors of these two dtypes gives."""
    return promoted(parse_dtype(type1, LMMC_DTYPE_NONE), parse_dtype(type2, LMMC_DTYPE_NONE))


cdef lmmc_dtype_t dtype_of(operand) except LMMC_DTYPE_NONE:
    if isinstance(operand, Tensor):
        return live("result_type", operand).dtype
    if not is_number(operand):
        raise wrong_type("result_type", "a Tensor or a number", operand)
    return default_dtype(operand)


@function
def result_type(tensor: Tensor | Number, other: Tensor | Number) -> dtype:
    """The dtype that arithmetic on two tensors or numbers gives."""
    if not isinstance(tensor, Tensor):
        tensor, other = other, tensor
    cdef lmmc_dtype_t first = dtype_of(tensor), second = dtype_of(other)
    if not isinstance(other, Tensor) and kind_of(second) <= kind_of(first):
        return dtype_object(first)  # a number counts only by its kind
    return promoted(first, second)


@function
def can_cast(from_: DType, to: DType) -> bool:
    """Whether a result may be stored in `to`: not if that is of a lower kind."""
    if from_ is None or to is None:
        raise wrong_type("can_cast", "a dtype", None)
    return kind_of(parse_dtype(from_, LMMC_DTYPE_NONE)) <= kind_of(parse_dtype(to, LMMC_DTYPE_NONE))


@method.named("bool")
def to_bool(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.bool)`."""
    return converted("bool", input, LMMC_BOOL, memory_format)


@method.named("byte")
def to_uint8(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.uint8)`."""
    return converted("byte", input, LMMC_UINT8, memory_format)


@method.named("char")
def to_int8(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.int8)`."""
    return converted("char", input, LMMC_INT8, memory_format)


@method.named("short")
def to_int16(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.int16)`."""
    return converted("short", input, LMMC_INT16, memory_format)


@method.named("int")
def to_int32(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.int32)`."""
    return converted("int", input, LMMC_INT32, memory_format)


@method.named("long")
def to_int64(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.int64)`."""
    return converted("long", input, LMMC_INT64, memory_format)


@method.named("half")
def to_float16(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.float16)`."""
    return converted("half", input, LMMC_FLOAT16, memory_format)


@method.named("bfloat16")
def to_bfloat16(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.bfloat16)`."""
    return converted("bfloat16", input, LMMC_BFLOAT16, memory_format)


@method.named("float")
def to_float32(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.float32)`."""
    return converted("float", input, LMMC_FLOAT32, memory_format)


@method.named("double")
def to_float64(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.float64)`."""
    return converted("double", input, LMMC_FLOAT64, memory_format)


@method.named("cfloat")
def to_complex64(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.complex64)`."""
    return converted("cfloat", input, LMMC_COMPLEX64, memory_format)


@method.named("cdouble")
def to_complex128(Tensor input not None, *, memory_format: memory_format | None = None) -> Tensor:
    """`to(lmmc.complex128)`."""
    return converted("cdouble", input, LMMC_COMPLEX128, memory_format)
