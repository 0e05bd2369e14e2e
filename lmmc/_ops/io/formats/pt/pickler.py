"""Pickles an object as PyTorch would have, had its tensors been PyTorch's."""

import io
import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lmmc import _errors
from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._ops.inspection.storages import Storage, elements_of  # type: ignore[import-not-found]
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.io.formats.pt import names
from lmmc._ops.io.formats.pt.names import Global
from lmmc._ops.io.formats.pt.storages import View, lay_out
from lmmc._ops.io.formats.unsupported import Unsupported
from lmmc._tensor import dtypes
from lmmc._tensor.attributes import Size, layout, memory_format
from lmmc._tensor.device import device
from lmmc._tensor.tensor import Tensor

# The pickler in C writes only names that it can import. This is the same one in Python.
PYTHON_PICKLER: Any = pickle._Pickler


class PicklingError(_errors.ValueError, pickle.PicklingError):
    """An object, such as a lambda, has no name by which a pickle could find it."""


class Call(NamedTuple):
    function: object
    arguments: object


class Reference(NamedTuple):
    """To a storage."""

    facts: tuple[Any, ...]


class Later(NamedTuple):
    """What is known only once all tensors have been seen, such as where one lies in its storage."""

    find: Callable[[], object]


def name_of(value: object) -> Global:
    return Global("torch", str(value).removeprefix("lmmc."))


class Pickling:
    """To mix into a pickler."""

    memo: dict[int, Any]
    write: Callable[[bytes], object]
    memoize: Callable[[object], None]

    def __init__(self, protocol: int) -> None:
        self.file = io.BytesIO()
        super().__init__(self.file, protocol)  # type: ignore[call-arg]
        self.views: list[View] = []
        self.gaps: list[tuple[int, Later]] = []
        self.open_tensors: set[int] = set()

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        kind = type(obj)
        if kind is Global:
            self.write(pickle.GLOBAL + f"{obj.module}\n{obj.name}\n".encode())
        elif kind is Call:
            self.save(obj.function)
            self.save(obj.arguments)
            self.write(pickle.REDUCE)
        elif kind is Reference:
            self.save(obj.facts)
            self.write(pickle.BINPERSID)
        elif kind is Later:
            self.gaps.append((self.file.tell(), obj))
        elif id(obj) in self.memo or (stand_in := self.stand_in(obj)) is None:
            super().save(obj, save_persistent_id)  # type: ignore[misc]
        elif id(obj) in self.open_tensors:
            raise invalid("save: the attributes of a tensor lead back to that tensor")
        else:
            self.open_tensors.add(id(obj))
            self.save(stand_in)
            self.open_tensors.remove(id(obj))
            self.memoize(obj)

    def stand_in(self, obj: Any) -> object:
        """What to write for it, or None if it needs no translation."""
        kind = type(obj)
        if issubclass(kind, Composite):
            return Call(names.COMPOSITE, Composite.__reduce__(obj)[1])
        if issubclass(kind, Tensor):
            return self.tensor(obj) if kind.__reduce_ex__ is Tensor.__reduce_ex__ else None
        if kind in (dtypes.dtype, memory_format):
            return name_of(obj)
        if kind is Size:
            return Call(Global("torch", "Size"), (tuple(obj),))
        if kind is device:
            return Call(Global("torch", "device"), (str(obj),))
        if kind is layout:
            return Call(names.LAYOUT, (str(name_of(obj)),))
        if kind is bytes and not obj:  # which pickle writes in a way that PyTorch refuses
            return Call(names.ENCODE, ("", "latin1"))
        if kind is Storage:
            return self.storage(elements_of(obj))
        if issubclass(kind, Unsupported):
            if obj.format != "pt":
                message = f"save: .pt cannot hold {obj.dtype}; .{obj.format} can"
                raise error(Status.UNSUPPORTED_DTYPE, message)
            return self.dense(obj.raw, False, Global("torch", obj.dtype))
        return Global("torch", "Tensor") if obj is Tensor else None

    def storage(self, elements: Tensor) -> Later:
        self.views.append(view := View(elements))
        return Later(lambda: Reference(view.reference))

    def dense(self, tensor: Tensor, requires_grad: bool, dtype: Global | None = None) -> Call:
        shape = tuple(tensor.shape)
        if tensor.is_meta:
            stride = tuple(map(abs, tensor.stride()))
            return Call(names.META_TENSOR, (tensor.dtype, shape, stride, requires_grad))
        self.views.append(view := View(tensor, is_untyped=dtype is not None))

        def arguments() -> tuple[Any, ...]:
            place = Reference(view.reference), view.offset, shape, view.stride
            named = [dtype or tensor.dtype] * view.is_untyped
            return *place, requires_grad, OrderedDict(), *named

        function = Later(lambda: names.TENSOR_WITH_DTYPE if view.is_untyped else names.TENSOR)
        return Call(function, Later(arguments))

    def tensor(self, tensor: Tensor) -> Call:
        kind, state = type(tensor), tensor.__getstate__()
        plain = Tensor.as_subclass(tensor, Tensor).detach()
        special = kind.__name__ if kind.__module__ == names.PARAMETERS else None
        if special == "Parameter":
            hooks: object = OrderedDict()
            arguments = self.dense(plain, False), tensor.requires_grad, hooks
            if state is None:
                return Call(names.PARAMETER, arguments)
            return Call(names.PARAMETER_WITH_STATE, (*arguments, state))
        if special == "Buffer":
            kind, state = Tensor, {**vars(tensor), names.IS_BUFFER: True}
        call = self.dense(plain, tensor.requires_grad)
        if kind is Tensor and state is None:
            return call
        return Call(names.SUBCLASS, (call.function, kind, call.arguments, state))


def pickled(obj: object, module: Any, protocol: int) -> Callable[[], Iterator[tuple[str, Any]]]:
    """What gives the archive's members. It copies each storage, if it must, only in its turn."""
    base = PYTHON_PICKLER if module in (None, pickle) else module.Pickler
    if not (isinstance(base, type) and issubclass(base, PYTHON_PICKLER)):
        raise invalid("save: pickle_module must be pickle, or extend its Python code as dill does")
    kind = type("Pickler", (Pickling, base), {})
    pickler, filler = kind(protocol), kind(protocol)
    try:
        pickler.save(obj)  # unlike `dump`, this makes no frames, whose lengths the gaps would break
    except pickle.PicklingError as cause:
        raise error(Status.INVALID_ARGUMENT, f"save: {cause}", PicklingError) from None
    except RecursionError:
        raise invalid("save: the object is nested too deeply to pickle") from None
    makers = lay_out(pickler.views)
    filler.fast = True  # it must leave the memo to the other
    filler.write(pickle.PROTO + bytes([protocol]))
    body, reached = pickler.file.getvalue(), 0
    for position, later in pickler.gaps:
        filler.write(body[reached:position])
        filler.save(later.find())
        reached = position
    filler.write(body[reached:] + pickle.STOP)
    data = filler.file.getvalue()

    def members() -> Iterator[tuple[str, Any]]:
        yield from (("data.pkl", data), ("byteorder", b"little"))
        for key, make in enumerate(makers):
            yield f"data/{key}", make().cpu()
        yield "version", b"3\n"

    return members
