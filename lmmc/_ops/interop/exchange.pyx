"""Sharing memory with NumPy, and with whatever speaks the buffer protocol or DLPack."""
from cpython.buffer cimport PyObject_CheckBuffer
from cpython.pycapsule cimport PyCapsule_CheckExact
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport check_on_host, gpu_index, is_cuda, is_gpu
from lmmc._core.tensor.dlpack cimport (
    DEVICE_CPU, DEVICE_CUDA, DEVICE_OPENCL, MAJOR_VERSION, MINOR_VERSION,
)
from lmmc._core.tensor.dtypes cimport is_float8, name_of, size_of
from lmmc._ops.gradients cimport detached, has_gradient, leaf_if
from lmmc._tensor.arguments cimport parse_device, parse_int
from lmmc._tensor.buffers cimport import_buffer
from lmmc._tensor.construction cimport as_tensor, copy_of, view_of
from lmmc._tensor.dispatch.calls cimport copy as copied, on_device
from lmmc._tensor.dispatch.modes cimport default_float
from lmmc._tensor.dispatch.watching cimport check_readable, exportable, is_watched
from lmmc._tensor.dlpack cimport export_dlpack, import_dlpack
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.numbers cimport is_ndarray, is_numpy_scalar
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor

from enum import Enum, IntEnum
from importlib import import_module

from lmmc import _errors
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops._framework.registry import attribute, function, method
from lmmc._tensor.device import gpu_module


class CopyError(_errors.BufferError, _errors.ValueError):
    """The Array API names both for a `from_dlpack` that needs a copy and may not make it."""


class ExporterError(_errors.TypeError, AttributeError):
    """The Array API names AttributeError for what has no `__dlpack__`."""


class DeviceType(IntEnum):
    CPU = DEVICE_CPU
    CUDA = DEVICE_CUDA
    OPENCL = DEVICE_OPENCL


@function.final
def from_numpy(ndarray: Array) -> Tensor:
    """A tensor over the array's memory, read-only if the array is. It keeps the array alive."""
    if not is_ndarray(ndarray):
        raise wrong_type("from_numpy", "a NumPy array", ndarray)
    return import_buffer(ndarray, False)


@method.named("numpy").also("to_numpy")
def to_numpy(Tensor input not None, *, force: bool = False) -> Array:
    """A NumPy array over the tensor's memory, which it keeps alive.

    bfloat16 and float8 need ml_dtypes. One that requires grad or is on a GPU needs `force`.
    """
    import numpy
    if force:
        input = detached(input)
        input = input.cpu() if is_gpu(input.descriptor.device) else input
    elif has_gradient(input):  # even under no_grad, since the array may outlast the block
        raise error(LMMC_STATUS_INVALID_ARGUMENT, "numpy: the tensor requires grad; use "
                                                  "tensor.detach().numpy()", _errors.BufferError)
    cdef lmmc_dtype_t dtype = exportable("numpy", input).dtype
    if dtype != LMMC_BFLOAT16 and not is_float8(dtype):
        return numpy.asarray(memoryview(input))
    name = name_of(dtype).decode()
    try:
        ml_dtypes = import_module("ml_dtypes")
    except ImportError:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"numpy: NumPy has no {name}; install "
                                                   "ml_dtypes, or call float() first") from None
    bits = input.view(dtype_object(LMMC_UINT8 if is_float8(dtype) else LMMC_UINT16))
    return to_numpy(bits).view(getattr(ml_dtypes, name))


@function.final
def frombuffer(buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0,
               requires_grad: bool = False) -> Tensor:
    """A vector over a buffer's bytes: `count` elements, or all, from `offset` bytes in."""
    from pickle import PickleBuffer  # the standard way to see any contiguous buffer as bytes
    cdef lmmc_dtype_t code = parse_dtype(dtype, default_float())
    cdef int64_t elements = parse_int("frombuffer", count), start = parse_int("frombuffer", offset)
    try:
        raw = PickleBuffer(buffer).raw()
    except TypeError:
        raise wrong_type("frombuffer", "an object with the buffer protocol", buffer) from None
    except BufferError as cause:
        raise error(LMMC_STATUS_NEEDS_COPY, f"frombuffer: {cause}") from None
    except ValueError as cause:  # as from a closed map
        raise invalid(f"frombuffer: {cause}") from None
    if not 0 <= start <= len(raw):
        raise invalid(f"frombuffer: offset {start} is outside a buffer of {len(raw)} bytes")
    available, spare = divmod(len(raw) - start, size_of(code))
    if elements > available or (elements < 0 and spare):
        raise invalid(f"frombuffer: the {len(raw) - start} bytes from offset {start} do not make "
                      f"{'whole' if elements < 0 else elements} elements of {dtype_object(code)}")
    stop = None if elements < 0 else start + elements * size_of(code)
    cdef Tensor result = import_buffer(raw[start:stop], False)
    check(lmmc_tensor_reinterpret(&result.descriptor, code, &result.descriptor))
    result._base = buffer
    return leaf_if(requires_grad, result)


def is_raw_bytes(obj: Any) -> bool:
    """Whether it is a buffer that says nothing of its elements, as bytes and a map are."""
    if not PyObject_CheckBuffer(obj) or hasattr(obj, "dtype"):
        return False
    with memoryview(obj) as view:
        is_typed = hasattr(view.obj, "typecode") or hasattr(view.obj, "dtype")
        return view.format == "B" and view.ndim == 1 and not is_typed


cdef Tensor shared_or_copied(obj, dtype, copy):
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE)
    if PyCapsule_CheckExact(obj):
        obj = import_dlpack(obj, copy is not False)
    elif is_raw_bytes(obj):
        obj = frombuffer(obj, dtype=dtype)
    if copy is None and not isinstance(obj, (list, tuple)):
        return as_tensor(obj, code)
    if copy is None or copy:
        return copy_of(obj, code)
    cdef Tensor result = None if is_numpy_scalar(obj) else view_of(obj)
    if result is None or (code and code != result.descriptor.dtype):
        raise error(LMMC_STATUS_NEEDS_COPY,
                    f"asarray: copy is False, but this {type(obj).__name__} cannot be shared"
                    + (f" as {dtype_object(code)}" if code else ""))
    return result


@function.final
def asarray(obj: Any, *, dtype: DType | None = None, device: Device | None = None,
            copy: bool | None = None, requires_grad: bool | None = None) -> Tensor:
    """`as_tensor`, where `copy` forces or forbids a copy. Raw bytes go to `frombuffer`."""
    cdef Tensor result = shared_or_copied(obj, dtype, copy)
    cdef lmmc_device_t place = parse_device(device, result.descriptor.device)
    if copy is False and place != result.descriptor.device:
        raise error(LMMC_STATUS_NEEDS_COPY, f"asarray: a move to {device} needs a copy", CopyError)
    result = on_device(result, place)
    if requires_grad is None or requires_grad == has_gradient(result):
        return result
    return leaf_if(requires_grad, detached(result))


def mark_read_only(Tensor tensor not None) -> None:
    """For a tensor that nothing else holds yet."""
    tensor.descriptor.flags |= LMMC_READONLY


cdef object moved_to_cpu(source, copy):
    """A capsule from an exporter on another device, which only that can copy from."""
    try:
        return source.__dlpack__(max_version=(MAJOR_VERSION, MINOR_VERSION),
                                 dl_device=(DeviceType.CPU, 0), copy=copy)
    except TypeError:  # it is from before these arguments
        return source
    except (BufferError, ValueError) as cause:
        raise error(LMMC_STATUS_NEEDS_COPY, f"from_dlpack: {cause}", CopyError) from cause


@function.final
def from_dlpack(source: Any, /, *, device: Device | None = None,
                copy: bool | None = None) -> Tensor:
    """A tensor over the memory of a DLPack exporter or capsule, or a copy if that cannot be.

    `copy` forces or forbids a copy. With `device="cpu"`, an exporter on a GPU is asked for one.
    """
    cdef lmmc_device_t place = parse_device(device, LMMC_DEVICE_CPU)
    if place != LMMC_DEVICE_CPU and not is_gpu(place):
        raise error(LMMC_STATUS_NOT_IMPLEMENTED, f"from_dlpack: cannot import memory to {device}")
    if not PyCapsule_CheckExact(source):
        if not hasattr(source, "__dlpack__"):
            raise error(LMMC_STATUS_WRONG_TYPE, "from_dlpack: expected an object with __dlpack__, "
                        f"or a capsule, not {type(source).__name__}", ExporterError)
        if device is not None and not place and not is_cpu(source.__dlpack_device__()):
            source = moved_to_cpu(source, copy)
    cdef Tensor result = imported(source, copy)
    if device is None or result.descriptor.device == place:
        return result
    if copy is False:
        raise error(LMMC_STATUS_NEEDS_COPY, f"from_dlpack: a move to {device} needs a copy",
                    CopyError)
    return on_device(result, place)


cdef Tensor imported(source, copy):
    if copy:
        return copied(import_dlpack(source, True), LMMC_DTYPE_NONE, True)
    try:
        return import_dlpack(source, False)
    except Error as refusal:
        if refusal.status != LMMC_STATUS_NEEDS_COPY or getattr(source, "requires_grad", False):
            raise
        if copy is not None:
            raise error(refusal.status, str(refusal), CopyError) from refusal.__cause__
    return import_dlpack(source, True)


cdef (int64_t, int64_t) parse_pair(name, pair) except *:
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise wrong_type("__dlpack__", f"two ints as {name}", pair)
    first, second = pair
    if type(first) is not int and isinstance(first, Enum):
        first = first.value
    return parse_int("__dlpack__", first), parse_int("__dlpack__", second)


cdef bint is_cpu(device) except -1:
    cdef int64_t kind, index
    kind, index = parse_pair("dl_device", device)
    return kind == DEVICE_CPU and index == 0


@method
def __dlpack__(Tensor input not None, *, stream: Any = None,
               max_version: tuple[int, int] | None = None, dl_device: tuple[int, int] | None = None,
               copy: bool | None = None) -> Any:
    """A DLPack capsule: versioned if `max_version` allows, and otherwise legacy.

    A reversed view goes as a read-only copy, unless `copy` is False. On CUDA, `stream` is made to
    wait for the work that is queued.
    """
    ours = __dlpack_device__(input)
    wanted = ours if dl_device is None else parse_pair("dl_device", dl_device)
    if wanted != ours and is_cpu(wanted) and copy is not False:
        input, copy = input.cpu(), True
    elif wanted != ours:
        raise error(LMMC_STATUS_NOT_IMPLEMENTED, f"__dlpack__: cannot export to device {dl_device}",
                    _errors.BufferError)
    elif ours[0] == DeviceType.OPENCL:
        raise error(LMMC_STATUS_NOT_IMPLEMENTED, "__dlpack__: OpenCL's memory cannot be shared; "
                    "copy the tensor with cpu()", _errors.BufferError)
    if stream is not None and not (type(stream) is int and (  # -1 asks for no waiting
            stream == -1 or is_cuda(input.descriptor.device) and 0 < stream < 2**64)):
        raise invalid(f"__dlpack__: {input.device} has no stream {stream!r}")
    cdef int64_t major = 0 if max_version is None else parse_pair("max_version", max_version)[0]
    return export_dlpack(input, major >= MAJOR_VERSION, copy, stream)


@method
def __dlpack_device__(Tensor input not None) -> tuple[int, int]:
    """DLPack's name for its device."""
    cdef lmmc_device_t device = input.descriptor.device
    if is_gpu(device):
        return DeviceType.CUDA if is_cuda(device) else DeviceType.OPENCL, gpu_index(device)
    check(check_on_host("__dlpack_device__", &input.descriptor))
    return DeviceType.CPU, 0


@attribute
def __cuda_array_interface__(Tensor input not None) -> dict[str, Any]:
    """How Numba and CuPy find its memory. Only a tensor on CUDA has this."""
    if not is_cuda(input.descriptor.device):
        raise AttributeError("only a tensor on CUDA has __cuda_array_interface__")
    if is_watched(input):
        check_readable("__cuda_array_interface__", input, True)
    return gpu_module("exchange").interface_of(input)
