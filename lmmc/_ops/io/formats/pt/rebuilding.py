"""What the names of PyTorch's in a pickle mean here. Each function distrusts its arguments."""

import functools
import io
import pickle
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._ops.inspection.storages import Storage  # type: ignore[import-not-found]
from lmmc._ops.io.formats.options import SAFE_GLOBALS, SAFE_IN_BLOCK, Options
from lmmc._ops.io.formats.pt import names
from lmmc._ops.io.formats.pt.names import DTYPE_OF, LACKING, Global
from lmmc._ops.io.formats.pt.refusals import are_sizes, check_attributes, refusal
from lmmc._ops.io.formats.pt.unpickler import Unpickler, set_state
from lmmc._ops.io.formats.streams import MAX_RANK
from lmmc._ops.io.formats.unsupported import Unsupported, unsupported
from lmmc._ops.io.pickling import as_instance
from lmmc._tensor import dtypes
from lmmc._tensor.attributes import Size, layout, memory_format
from lmmc._tensor.device import CPU, device
from lmmc._tensor.tensor import Tensor

VALUES = {
    Global("torch", name): value
    for name, value in {
        **dtypes.BY_NAME,
        **memory_format.__members__,
        "Tensor": Tensor,
    }.items()
}
NOT_READ = {
    Global("torch._utils", "_rebuild_sparse_tensor"): "sparse",
    Global("torch._utils", "_rebuild_nested_tensor"): "nested",
    Global("torch._utils", "_rebuild_qtensor"): "quantized",
}
# A few tensors cost a pass over their elements, and a view can have any number of those.
FREE_BYTES, PASSES_PER_BYTE = 2**24, 64


class Container(Protocol):
    """A checkpoint in either of its formats."""

    is_big_endian: bool

    def pickle(self, is_trusted: bool) -> bytes: ...

    def size_of(self, key: str) -> int: ...

    def read(self, key: str) -> Tensor:
        """A storage's bytes, which may be mapped at any address."""


def parse_reference(reference: Any) -> tuple[str, Global, str, int]:
    """The key, type, device and size in bytes of the storage that a pickle refers to."""
    match reference:
        case ("storage", kind, str(key), str(location), count, *view) if (
            are_sizes((count,)) and len(key) + len(location) < 200 and len(view) < 2
        ):
            if view and view[0] is not None:
                raise invalid("it has views of storages, as PyTorch wrote them before 0.4")
            if type(kind) is Global and kind in DTYPE_OF:
                return key, kind, location, count * DTYPE_OF[kind].itemsize
    raise invalid("it refers to something other than a storage of a dtype that lmmc has")


def check_layout(size: Any, stride: Any, requires_grad: Any) -> None:
    if not (are_sizes(size) and are_sizes(stride) and len(size) == len(stride)):
        raise invalid("a tensor's sizes and strides are not two like tuples of counts")
    if len(size) > MAX_RANK:
        raise invalid(f"a tensor has rank {len(size)}; the limit is {MAX_RANK}")
    if type(requires_grad) is not bool:
        raise invalid("a tensor's requires_grad is not a bool")


def byte_swapped(raw: Tensor, dtype: dtypes.dtype) -> Tensor:
    width = dtype.to_real().itemsize
    return raw.view(len(raw) // width, width).flip(1).reshape(-1) if width > 1 else raw


def make_size(sizes: Any) -> Size:
    if not isinstance(sizes, tuple | list) or not all(type(size) is int for size in sizes):
        raise invalid("a Size holds something other than ints")
    return Size(sizes)


def make_layout(name: Any) -> layout:
    if type(name) is not str or name.removeprefix("torch.") not in layout.__members__:
        raise error(Status.NOT_IMPLEMENTED, "it has a layout that lmmc lacks")
    return layout[name.removeprefix("torch.")]


def is_small(value: Any, depth: int) -> bool:
    """Whether it is like a little JSON, which a message could safely show."""
    if type(value) in (tuple, list, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        return depth > 0 and len(value) <= MAX_RANK and all(is_small(v, depth - 1) for v in items)
    if type(value) is int:
        return value.bit_length() <= 64
    return type(value) in (bool, float, type(None)) or (type(value) is str and len(value) < 1000)


def find_value(name: Global) -> Any:
    """What a pickle may name, but not call."""
    if name in DTYPE_OF or name in LACKING:
        return name
    if (names.in_lmmc(name.module), name.name) == (names.PARAMETERS, "Parameter"):
        return import_module(names.PARAMETERS).Parameter
    if kind := NOT_READ.get(name):
        raise error(Status.NOT_IMPLEMENTED, f"lmmc does not read PyTorch's {kind} tensors")
    return VALUES.get(name)


class Rebuilder:
    """Makes the objects of one checkpoint. It reads each storage once."""

    def __init__(self, container: Container, options: Options) -> None:
        self.container, self.options = container, options
        self.bytes: dict[str, Tensor] = {}  # by key
        self.storages: dict[tuple[str, Global], Any] = {}
        self.elements: dict[tuple[str, dtypes.dtype, bool, bool], Tensor] = {}
        self.origins: dict[int, tuple[str, Global]] = {}  # by the id of a storage
        self.spare_bytes = FREE_BYTES

    def storage(self, reference: Any) -> Any:
        match reference:
            case ("module", kind, _, _):  # the legacy format stores a class with its source
                return kind
        key, kind, location, size = parse_reference(reference)
        if size != (stored := self.container.size_of(key)):
            raise invalid(f"the storage {key!r} should have {size:,} bytes, but has {stored:,}")
        if key not in self.bytes:
            self.bytes[key] = self.read(key, kind, location, size)
            self.spare_bytes += PASSES_PER_BYTE * size
        elif size and (key, kind) not in self.storages:
            raise invalid(f"it gives the storage {key!r} two dtypes")
        if (key, kind) not in self.storages:
            self.storages[key, kind] = self.bytes[key].view(DTYPE_OF[kind]).storage()
            self.origins[id(self.storages[key, kind])] = key, kind
        return self.storages[key, kind]

    def read(self, key: str, kind: Global, location: str, size: int) -> Tensor:
        if self.options.wants_only_shapes:
            return _ops.empty(size, dtype=dtypes.uint8, device="meta")
        raw, dtype = self.container.read(key), DTYPE_OF[kind]
        if self.container.is_big_endian:
            raw = byte_swapped(raw, dtype)
        elif raw.data_ptr() % (dtypes.complex128 if kind == names.UNTYPED else dtype).itemsize:
            raw = raw.clone()
        return self.options.placed(self.options.protected(raw), location)

    def elements_of(self, storage: Any, dtype: dtypes.dtype | None, marks: Any) -> Tensor:
        """A vector over a storage. It is the storage that gets conjugated or negated, and only
        once, since its views may be any number and of any size."""
        if type(storage) is not Storage or id(storage) not in self.origins:
            raise invalid("a tensor has no storage")
        if marks is not None and (type(marks) is not dict or not marks.keys() <= {"conj", "neg"}):
            raise invalid("a tensor has marks other than conj and neg")
        key, kind = self.origins[id(storage)]
        dtype = dtype or DTYPE_OF[kind]
        conj, neg = ((marks or {}).get(mark) is True for mark in ("conj", "neg"))
        if (key, dtype, conj, neg) not in self.elements:
            raw = self.bytes[key]
            raw = raw[: len(raw) - len(raw) % dtype.itemsize]
            if self.container.is_big_endian and kind == names.UNTYPED:
                raw = byte_swapped(raw, dtype)
            vector = raw.view(dtype)
            vector = vector.conj() if conj else vector
            vector = -vector if neg else vector
            self.elements[key, dtype, conj, neg] = self.options.protected(vector)
        return self.elements[key, dtype, conj, neg]

    def tensor(
        self,
        storage: Any,
        offset: Any,
        size: Any,
        stride: Any,
        requires_grad: Any = False,
        _hooks: Any = None,
        marks: Any = None,
        *,
        dtype: dtypes.dtype | None = None,
    ) -> Tensor:
        check_layout(size, stride, requires_grad)
        if not are_sizes((offset,)):
            raise invalid("a tensor's offset is not a count")
        vector = self.elements_of(storage, dtype, marks)
        if 0 in size:
            offset = 0
        elif offset + sum((n - 1) * step for n, step in zip(size, stride, strict=True)) >= len(
            vector
        ):
            raise invalid(f"a tensor of shape {size} reaches past the end of its storage")
        return self.leaf(vector.as_strided(size, stride, offset), requires_grad)

    def charge(self, tensor: Tensor) -> None:
        self.spare_bytes -= 0 if tensor.is_meta else tensor.nbytes
        if self.spare_bytes < 0 and self.options.weights_only:
            raise refusal("has tensors that would be far larger than what it stores")

    def leaf(self, tensor: Tensor, requires_grad: bool) -> Tensor:
        """One that repeats its elements gets memory of its own in order to require grad."""
        if requires_grad and not tensor.is_contiguous():
            self.charge(tensor)
        return tensor.detach().requires_grad_(requires_grad)

    def tensor_with_dtype(self, *arguments: Any) -> Tensor | Unsupported:
        *view, dtype = arguments[:7]
        if type(dtype) is dtypes.dtype and len(view) == 6:
            return self.tensor(*view, *arguments[7:], dtype=dtype)
        if type(dtype) is not Global or dtype not in LACKING or len(arguments) != 7:
            raise invalid("a tensor has no dtype")
        if self.container.is_big_endian and LACKING[dtype].itemsize > 1:
            raise error(Status.UNSUPPORTED_DTYPE, f"it has big-endian {dtype.name}")
        bits = self.tensor(*view[:4], dtype=LACKING[dtype])
        name = f"data/{self.origins[id(view[0])][0]}"
        return unsupported("pt", name, dtype.name, tuple(bits.shape), bits)

    def meta_tensor(self, dtype: Any, size: Any, stride: Any, requires_grad: Any) -> Tensor:
        check_layout(size, stride, requires_grad)
        if type(dtype) is not dtypes.dtype:
            raise invalid("a tensor has no dtype that lmmc has")
        tensor = _ops.empty_strided(size, stride, dtype=dtype, device="meta")
        return tensor.requires_grad_(requires_grad)

    def parameter(self, data: Any, requires_grad: Any, _hooks: Any, state: Any = None) -> Any:
        if isinstance(data, Unsupported):
            return data
        if not isinstance(data, Tensor) or type(requires_grad) is not bool:
            raise invalid("a parameter has no tensor, or its requires_grad is not a bool")
        data = self.leaf(data, requires_grad)
        return self.with_state(
            import_module(names.PARAMETERS).Parameter(data, requires_grad), state
        )

    def subclass(self, function: Any, kind: Any, arguments: Any, state: Any) -> Any:
        makers = self.tensor, self.tensor_with_dtype, self.meta_tensor
        if type(function) is not type(self.tensor) or function not in makers:
            raise invalid("a subclass of Tensor is not made from a dense tensor")
        if type(arguments) is not tuple:
            raise invalid("a tensor's arguments are not a tuple")
        if isinstance(tensor := function(*arguments), Unsupported):
            return tensor
        if kind is Tensor and type(state) is dict and state.get(names.IS_BUFFER) is True:
            kind = import_module(names.PARAMETERS).Buffer
        result = as_instance(tensor.detach(), kind, "load").requires_grad_(tensor.requires_grad)
        return self.with_state(result, state)

    def composite(self, kind: Any, facts: Any, parts: Any) -> Any:
        """Such as quantized weights. To check one may take a pass over its parts."""
        if type(parts) is not dict or not all(isinstance(p, Tensor) for p in parts.values()):
            raise invalid("the parts of a tensor are not dense tensors")
        if not is_small(facts, 3):
            raise invalid("the facts about a tensor are far larger than any has")
        for part in parts.values():
            self.charge(part)
        return _ops.rebuild_composite(kind, facts, parts)

    def with_state(self, tensor: Tensor, state: Any) -> Tensor:
        if state is not None:
            is_ours = type(tensor) is Tensor or type(tensor).__module__ == names.PARAMETERS
            if self.options.weights_only and is_ours:
                check_attributes(type(tensor), state)
            set_state(tensor, state)
        return tensor

    def device(self, kind: Any, index: Any = None) -> device:
        if type(kind) is not str or len(kind) > 100 or not (index is None or are_sizes((index,))):
            raise invalid("a device is not a name and an index")
        try:
            return device(kind, index)
        except Error as cause:
            self.options.warn(f"a device becomes the cpu: {cause}")
            return CPU

    def functions(self) -> dict[Global, Callable[..., Any]]:
        return {
            Global("torch._utils", "_rebuild_tensor"): self.tensor,
            names.TENSOR: self.tensor,
            names.TENSOR_WITH_DTYPE: self.tensor_with_dtype,
            names.META_TENSOR: self.meta_tensor,
            names.PARAMETER: self.parameter,
            names.PARAMETER_WITH_STATE: self.parameter,
            names.SUBCLASS: self.subclass,
            names.LAYOUT: make_layout,
            Global("torch", "Size"): make_size,
            Global("torch", "device"): self.device,
            names.COMPOSITE: self.composite,
        }


def trusting_unpickler(base: Any, functions: dict[Global, Callable[..., Any]]) -> Any:
    """A class that finds any name, but those of PyTorch's in lmmc."""

    class Trusting(base):  # type: ignore[misc]
        def find_class(self, module: str, name: str) -> Any:
            wanted = Global(module, name)
            if (found := functions.get(wanted) or find_value(wanted)) is not None:
                return found
            if names.in_lmmc(module) == module:
                return super().find_class(module, name)
            try:
                return functools.reduce(
                    getattr, name.split("."), import_module(names.in_lmmc(module))
                )
            except (ImportError, AttributeError):
                raise error(
                    Status.NOT_IMPLEMENTED, f"it needs {wanted}, which lmmc lacks"
                ) from None

    return Trusting


def rebuild(container: Container, options: Options) -> Any:
    rebuilder, data = Rebuilder(container, options), container.pickle(not options.weights_only)
    file, functions = io.BytesIO(data), rebuilder.functions()
    decoding = {"encoding": options.encoding, "errors": options.errors}
    unpickler: Any
    if options.weights_only:
        trusted = dict((*SAFE_GLOBALS.items(), *SAFE_IN_BLOCK.get()))
        unpickler = Unpickler(file, len(data), functions, find_value, trusted, **decoding)
        unpickler.persistent_load = rebuilder.storage
    else:
        kind = trusting_unpickler((options.pickle_module or pickle).Unpickler, functions)
        kind.persistent_load = rebuilder.storage
        unpickler = kind(file, **decoding)
    try:
        return unpickler.load()
    except (pickle.UnpicklingError, EOFError) as cause:
        if isinstance(cause, Error):
            raise
        raise invalid(f"its pickle is damaged: {cause}") from None
    finally:  # a class is freed late, and a pickle can keep a function
        vars(rebuilder).clear()
