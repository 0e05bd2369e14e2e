"""New tensors: from data, uninitialised, or constant."""
cimport lmmc._tensor.construction as construction
cimport lmmc._tensor.dispatch.modes as modes
from lmmc._core.api cimport *
from lmmc._core.tensor.lifetime cimport allocate_on as allocate_descriptor
from lmmc._core.tensor.shape cimport has_shape
from lmmc._ops.gradients cimport detached, leaf_if
from lmmc._tensor.arguments cimport (
    Ints, as_dims, parse_device, parse_int, parse_ints, parse_sizes, to_tuple,
)
from lmmc._tensor.dispatch.calls cimport alias, assign, finish_allocating, on_device
from lmmc._tensor.dispatch.modes cimport default_float
from lmmc._tensor.dispatch.watching cimport check_readable, is_watched, thread_tracer
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.layouts cimport (
    PRESERVED, ROW_MAJOR, allocate_in_layout, parse_layout, set_strides,
)
from lmmc._tensor.numbers cimport default_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, take_over_privately

from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_number
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function, method
from lmmc._ops.inspection.storages import Storage


cdef lmmc_dtype_t result_dtype(const char *op, dtype, out,
                               lmmc_dtype_t default) except LMMC_DTYPE_NONE:
    if out is None:
        return default if dtype is None else parse_dtype(dtype, default)
    if not isinstance(out, Tensor):
        raise wrong_type(op.decode(), "a Tensor as out", out)
    cdef lmmc_dtype_t code = live(op, out).dtype
    if parse_dtype(dtype, code) != code:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{op.decode()}: dtype is {dtype}, but out is {out.dtype}")
    return code


cdef lmmc_device_t result_device(device, model) except? LMMC_DEVICE_CPU:
    return parse_device(device, (<Tensor>model).descriptor.device if isinstance(model, Tensor)
                        else LMMC_DEVICE_CPU)


cdef inline Tensor allocate_as(const char *op, like, lmmc_device_t device, lmmc_dtype_t dtype,
                               const Ints *dims, bint zeroed):
    cdef Tensor result = new_tensor(like)
    check(allocate_descriptor(op, device, dtype, as_dims(dims), zeroed, &result.descriptor))
    return finish_allocating(result)


cdef Tensor constant(const char *op, like, size, tuple sizes, value, lmmc_dtype_t dtype, device,
                     out):
    """A tensor of `like`'s class, filled with a number unless that is None."""
    cdef Ints dims
    cdef bint is_zero = type(value) is int and value == 0
    cdef lmmc_device_t place = LMMC_DEVICE_CPU
    if device is not None or like is not None or out is not None:
        place = result_device(device, like if out is None else out)
    parse_sizes(op, size, sizes, &dims)
    if (out is not None and has_shape(&(<Tensor>out).descriptor, dims.size, dims.data)
            and (<Tensor>out).descriptor.device == place):
        return out if value is None else assign(out, value)
    cdef Tensor result = allocate_as(op, like, place, dtype, &dims, is_zero)
    if value is not None and not is_zero:
        assign(result, value)
    return result if out is None else deliver(op.decode(), result, out)


cdef Tensor constant_as(const char *op, Tensor input, size, tuple sizes, value, dtype, device):
    return constant(op, input, size, sizes, value, parse_dtype(dtype, live(op, input).dtype),
                    device, None)


cdef Tensor shaped_like(const char *op, Tensor input, dtype, device, memory_format):
    return allocate_in_layout(op, input, result_device(device, input),
                              parse_dtype(dtype, LMMC_DTYPE_NONE),
                              parse_layout(op, memory_format, PRESERVED))


cdef Tensor strided(const char *op, like, size, stride, lmmc_dtype_t dtype, device):
    cdef Ints dims, strides, room
    parse_ints(op, size, &dims)
    parse_ints(op, stride, &strides)
    shape, steps = to_tuple(dims.data, dims.size), to_tuple(strides.data, strides.size)
    if dims.size != strides.size:
        raise mismatch(f"{op.decode()}: strides {steps} do not match shape {shape}")
    before = after = 0  # elements on each side of the first, as Python ints that cannot overflow
    for length, step in zip(shape, steps):
        if length < 0:
            raise invalid(f"{op.decode()}: shape {shape} has a negative size")
        before, after = before - min(step, 0) * (length - 1), after + max(step, 0) * (length - 1)
    before, count = (0, 0) if 0 in shape else (before, before + 1 + after)
    room.size, room.data[0] = 1, parse_int(op, count)
    cdef Tensor result = allocate_as(op, like, result_device(device, like), dtype, &room, False)
    check(lmmc_tensor_as_strided(&result.descriptor, as_dims(&dims), as_dims(&strides), before,
                                 &result.descriptor))
    return result


cdef inline Tensor new_copy(data, lmmc_dtype_t dtype):
    if isinstance(data, Tensor):
        if thread_tracer() is None and is_watched(data):
            check_readable("tensor", data, False)  # which warns if that loses a gradient
        data = detached(data)
    return construction.copy_of(data, dtype)


@function.final
def tensor(data: Any, dtype: DType | None = None, device: Device | None = None,
           requires_grad: bool = False) -> Tensor:
    """A copy of a number, an array or nested sequences. Python floats give the default dtype."""
    cdef Tensor result = new_copy(data, parse_dtype(dtype, LMMC_DTYPE_NONE))
    return leaf_if(requires_grad, on_device(result, result_device(device, result)))


@function.final
def as_tensor(data: Any, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """As `tensor`, but it shares the data's memory where dtype and alignment allow."""
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE)
    cdef Tensor result = (new_copy(data, code) if isinstance(data, (list, tuple))
                          else construction.as_tensor(data, code))
    return on_device(result, result_device(device, result))


@function
def get_default_dtype() -> dtype:
    """The dtype of Python floats, of new tensors and of integers' quotients: float32 at first."""
    return dtype_object(default_float())


@function
def set_default_dtype(d: DType, /) -> None:
    """Sets that dtype for every thread. With float64, complex numbers become complex128."""
    cdef lmmc_dtype_t code = parse_dtype(d, LMMC_DTYPE_NONE)
    if code not in (LMMC_FLOAT16, LMMC_BFLOAT16, LMMC_FLOAT32, LMMC_FLOAT64):
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"set_default_dtype: expected float16, bfloat16, float32 or float64, not {d}")
    modes.chosen_float = LMMC_DTYPE_NONE if code == LMMC_FLOAT32 else code


@function
def empty(size: Sizes, *sizes: int, out: Tensor | None = None, dtype: DType | None = None,
          device: Device | None = None, memory_format: memory_format | None = None,
          requires_grad: bool = False) -> Tensor:
    """A tensor of uninitialised elements."""
    if memory_format is not None and out is not None:
        raise invalid("empty: memory_format cannot go with out")
    cdef Tensor result = constant("empty", None, size, sizes, None,
                                  result_dtype("empty", dtype, out, default_float()), device, out)
    if memory_format is not None:
        set_strides("empty", &result.descriptor, parse_layout("empty", memory_format, ROW_MAJOR))
    return leaf_if(requires_grad, result)


@function
def empty_strided(size: Shape, stride: Shape, *, dtype: DType | None = None,
                  device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """`empty`, with any strides, over just enough memory."""
    cdef lmmc_dtype_t code = parse_dtype(dtype, default_float())
    return leaf_if(requires_grad, strided("empty_strided", None, size, stride, code, device))


@function
def zeros(size: Sizes, *sizes: int, out: Tensor | None = None, dtype: DType | None = None,
          device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """A tensor of zeros."""
    cdef lmmc_dtype_t code = result_dtype("zeros", dtype, out, default_float())
    return leaf_if(requires_grad, constant("zeros", None, size, sizes, 0, code, device, out))


@zeros.add_shortcut
def zeros_of_size(size):
    return constant("zeros", None, size, (), 0, default_float(), None, None)


@function
def ones(size: Sizes, *sizes: int, out: Tensor | None = None, dtype: DType | None = None,
         device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """A tensor of ones."""
    cdef lmmc_dtype_t code = result_dtype("ones", dtype, out, default_float())
    return leaf_if(requires_grad, constant("ones", None, size, sizes, 1, code, device, out))


@function
def full(size: Sizes, fill_value: Number | Tensor, *, out: Tensor | None = None,
         dtype: DType | None = None, device: Device | None = None,
         requires_grad: bool = False) -> Tensor:
    """A tensor of one value, whose type gives the default dtype."""
    fill_value = as_number("full", fill_value)
    cdef lmmc_dtype_t code = result_dtype("full", dtype, out, default_dtype(fill_value))
    return leaf_if(requires_grad, constant("full", None, size, (), fill_value, code, device, out))


@function
def scalar_tensor(s: Number, *, dtype: DType | None = None, device: Device | None = None,
                  requires_grad: bool = False) -> Tensor:
    """A 0-d tensor, which has the default dtype whatever the number's type."""
    return leaf_if(requires_grad, constant("scalar_tensor", None, (), (),
                                           as_number("scalar_tensor", s),
                                           parse_dtype(dtype, default_float()), device, None))


@function
def empty_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
               memory_format: memory_format | None = None, requires_grad: bool = False) -> Tensor:
    """`empty`, with the input's shape, dtype and order in memory."""
    return leaf_if(requires_grad, shaped_like("empty_like", input, dtype, device, memory_format))


@function
def zeros_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
               memory_format: memory_format | None = None, requires_grad: bool = False) -> Tensor:
    """`zeros`, with the input's shape, dtype and order in memory."""
    result = assign(shaped_like("zeros_like", input, dtype, device, memory_format), 0)
    return leaf_if(requires_grad, result)


@function
def ones_like(Tensor input not None, *, dtype: DType | None = None, device: Device | None = None,
              memory_format: memory_format | None = None, requires_grad: bool = False) -> Tensor:
    """`ones`, with the input's shape, dtype and order in memory."""
    result = assign(shaped_like("ones_like", input, dtype, device, memory_format), 1)
    return leaf_if(requires_grad, result)


@function
def full_like(Tensor input not None, fill_value: Number | Tensor, *, dtype: DType | None = None,
              device: Device | None = None, memory_format: memory_format | None = None,
              requires_grad: bool = False) -> Tensor:
    """`full`, with the input's shape, dtype and order in memory."""
    result = assign(shaped_like("full_like", input, dtype, device,
                    memory_format), as_number("full_like", fill_value))
    return leaf_if(requires_grad, result)


@function
def eye(n: int, m: int | None = None, *, out: Tensor | None = None, dtype: DType | None = None,
        device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal; square by default."""
    cdef Tensor result = constant("eye", None, (n, n if m is None else m), (), 0,
                                  result_dtype("eye", dtype, out, default_float()),
                                  getattr(out, "device", None) if device is None else device, None)
    assign(result.diagonal(), 1)
    return leaf_if(requires_grad, deliver("eye", result, out))


cdef Tensor in_class_of(Tensor input, Tensor fresh, device):
    cdef Tensor result = new_tensor(input)
    take_over_privately(result, on_device(fresh, result_device(device, input)))
    return result


@method.named("new_tensor")
def new_tensor_method(Tensor input not None, data: Any, *, dtype: DType | None = None,
                      device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """`lmmc.tensor`, in this tensor's dtype by default."""
    cdef lmmc_dtype_t code = parse_dtype(dtype, live("new_tensor", input).dtype)
    return leaf_if(requires_grad, in_class_of(input, new_copy(data, code), device))


@method
def new(Tensor input not None, *args: Any, size: Shape | None = None,
        device: Device | None = None) -> Tensor:
    """`Tensor(*args)` in this tensor's dtype; but a view, given a tensor or a storage."""
    cdef lmmc_dtype_t code = live("new", input).dtype
    result_device(device, input)
    if size is not None:
        if args:
            raise wrong_type("new", "nothing along with size", args[0])
        return constant_as("new", input, size, (), 0, None, device)
    if len(args) == 1 and isinstance(args[0], (Tensor, Storage)):
        if isinstance(args[0], Tensor) and args[0].requires_grad and args[0].dtype is input.dtype:
            return alias(args[0])
        return input.new_empty(0).set_(args[0])
    return in_class_of(input, construction.from_constructor_arguments("new", args, code), device)


@method
def new_empty(Tensor input not None, size: Sizes, *sizes: int, dtype: DType | None = None,
              device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """`lmmc.empty`, in this tensor's dtype by default."""
    return leaf_if(requires_grad, constant_as("new_empty", input, size, sizes, None, dtype, device))


@method
def new_zeros(Tensor input not None, size: Sizes, *sizes: int, dtype: DType | None = None,
              device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """`lmmc.zeros`, in this tensor's dtype by default."""
    return leaf_if(requires_grad, constant_as("new_zeros", input, size, sizes, 0, dtype, device))


@method
def new_ones(Tensor input not None, size: Sizes, *sizes: int, dtype: DType | None = None,
             device: Device | None = None, requires_grad: bool = False) -> Tensor:
    """`lmmc.ones`, in this tensor's dtype by default."""
    return leaf_if(requires_grad, constant_as("new_ones", input, size, sizes, 1, dtype, device))


@method
def new_full(Tensor input not None, size: Sizes, fill_value: Number | Tensor, *,
             dtype: DType | None = None, device: Device | None = None,
             requires_grad: bool = False) -> Tensor:
    """`lmmc.full`, in this tensor's dtype by default."""
    fill_value = as_number("new_full", fill_value)
    result = constant_as("new_full", input, size, (), fill_value, dtype, device)
    return leaf_if(requires_grad, result)


@method
def new_empty_strided(Tensor input not None, size: Shape, stride: Shape, *,
                      dtype: DType | None = None, device: Device | None = None,
                      requires_grad: bool = False) -> Tensor:
    """`lmmc.empty_strided`, in this tensor's dtype by default."""
    cdef lmmc_dtype_t code = parse_dtype(dtype, live("new_empty_strided", input).dtype)
    return leaf_if(requires_grad, strided("new_empty_strided", input, size, stride, code, device))
