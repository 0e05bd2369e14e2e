"""Lists and dicts whose items are a module's children or parameters."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Self

from lmmc._arguments import typechecked
from lmmc._enums import Status
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops._framework.checks import as_int
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.module import Module
from lmmc.nn.modules.module._tree import bad_key
from lmmc.nn.parameter import Parameter


class _Container(Module):
    """Each item is an attribute, named by its key or its position."""

    def _keys(self) -> dict[str, None]:
        return self._names["_modules"]

    def _put(self, key: str, item: Any) -> None:
        self.add_module(key, item)

    def _remove(self, key: str) -> None:
        delattr(self, key)

    def _items(self) -> list[Any]:
        return [getattr(self, key) for key in self._keys()]

    def __len__(self) -> int:
        return len(self._keys())


class _OfParameters(_Container):
    """Tensors become parameters, and any other item is kept as it is."""

    def __init__(self) -> None:
        super().__init__()
        self._names["_items"] = {}

    def _keys(self) -> dict[str, None]:
        return self._names["_items"]

    def _kind_of(self, name: str) -> Any:
        return None if (kind := super()._kind_of(name)) == "_items" else kind

    def _put(self, key: str, item: Any) -> None:
        if not isinstance(key, str):
            raise wrong_type(self._get_name(), "a str as key", key)
        if key not in self._keys() and hasattr(self, key):
            raise bad_key(f"{self._get_name()}: the attribute {key!r} exists already")
        is_plain = isinstance(item, Tensor) and not isinstance(item, Parameter)
        setattr(self, key, Parameter(item) if is_plain else item)
        self._keys()[key] = None

    def _remove(self, key: str) -> None:
        del self._keys()[key]
        delattr(self, key)

    def extra_repr(self) -> str:
        lines = []
        for key, item in zip(self._keys(), self._items(), strict=True):
            if isinstance(item, Tensor):
                size = "x".join(map(str, item.shape))
                lines.append(f"  ({key}): Parameter containing: [{item.dtype} of size {size}]")
            else:
                lines.append(f"  ({key}): Object of type: {type(item).__name__}")
        return "\n".join(lines)


class _List(_Container):
    def _key_at(self, index: Any) -> str:
        position, count = as_int(self._get_name(), index), len(self)
        if not -count <= position < count:
            message = f"{self._get_name()}: index {position} is out of range for {count} items"
            raise error(Status.INDEX_OUT_OF_BOUNDS, message)
        return str(position % count)

    def _renumber(self, items: list[Any]) -> None:
        for key in list(self._keys()):
            self._remove(key)
        self.extend(items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(self._items()[index])
        return getattr(self, self._key_at(index))

    def __setitem__(self, index: int, item: Any) -> None:
        self._put(self._key_at(index), item)

    def __delitem__(self, index: int | slice) -> None:
        items = self._items()
        if not isinstance(index, slice):
            self._key_at(index)
        del items[index]
        self._renumber(items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items())

    def __iadd__(self, items: Iterable[Any]) -> Self:
        return self.extend(items)

    def append(self, item: Any) -> Self:
        """Adds an item at the end."""
        position = len(self)
        while str(position) in self._keys():  # a slice of a Sequential keeps its names
            position += 1
        self._put(str(position), item)
        return self

    def extend(self, items: Iterable[Any]) -> Self:
        """Adds items at the end."""
        if not isinstance(items, Iterable) or isinstance(items, Tensor):
            raise wrong_type(self._get_name(), "an iterable of items", items)
        for item in list(items) if items is self else items:
            self.append(item)
        return self

    def insert(self, index: int, item: Any) -> Self:
        """Adds an item before a position, and numbers all of them afresh."""
        index = as_int("insert", index)
        items = self.append(item)._items()
        items.insert(index, items.pop())
        self._renumber(items)
        return self

    def pop(self, key: int | slice = -1) -> Any:
        """Removes an item and gives it, and numbers the others afresh."""
        item = self[key]
        del self[key]
        return item


class Sequential(_List):
    """Calls modules in turn, each with the last one's result. A dict gives them names."""

    def __init__(self, *args: Module | Mapping[str, Module]) -> None:
        super().__init__()
        if len(args) == 1 and isinstance(args[0], Mapping):
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self.extend(args)

    def forward(self, input: Any) -> Any:
        for name in self._names["_modules"]:
            input = getattr(self, name)(input)
        return input

    def _key_at(self, index: Any) -> str:
        return list(self._keys())[int(super()._key_at(index))]

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return super().__getitem__(index)
        return type(self)(OrderedDict(list(self._modules.items())[index]))

    def __add__(self, other: Sequential) -> Sequential:
        return Sequential(*self, *other) if isinstance(other, Sequential) else NotImplemented

    def __mul__(self, count: int) -> Sequential:
        if operator.index(count) < 1:
            raise invalid(f"Sequential: it cannot be repeated {count} times")
        return Sequential(*self._items() * count)

    __rmul__ = __mul__


class ModuleList(_List):
    """A list of modules."""

    @typechecked
    def __init__(self, modules: Iterable[Module | None] | None = None) -> None:
        super().__init__()
        self.extend(() if modules is None else modules)

    def __add__(self, other: Iterable[Module]) -> ModuleList:
        return ModuleList([*self, *other])

    def _shown_children(self) -> list[tuple[str, str]]:
        lines = []
        for text, run in groupby(super()._shown_children(), operator.itemgetter(1)):
            first, *rest = (name for name, _ in run)
            if rest:
                first, text = f"{first}-{rest[-1]}", f"{len(rest) + 1} x {text}"
            lines.append((first, text))
        return lines


class ParameterList(_OfParameters, _List):
    """A list of parameters."""

    @typechecked
    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)


class _Dict(_Container):
    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise bad_key(key)
        return getattr(self, key)

    def __setitem__(self, key: str, item: Any) -> None:
        self._put(key, item)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys())

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._keys())

    def __contains__(self, key: object) -> bool:
        return key in self._keys()

    def keys(self) -> Iterable[str]:
        """The keys, in the order in which they were added."""
        return self._keys().keys()

    def values(self) -> list[Any]:
        """The items."""
        return self._items()

    def items(self) -> list[tuple[str, Any]]:
        """Each key with its item."""
        return list(zip(self._keys(), self._items(), strict=True))

    def pop(self, key: str) -> Any:
        """Removes an item and gives it."""
        item = self[key]
        self._remove(key)
        return item

    def clear(self) -> None:
        """Removes every item."""
        for key in list(self):
            self._remove(key)

    def update(self, items: Any) -> None:
        """Adds the items of a mapping, or pairs of a key and an item."""
        if not isinstance(items, Iterable):
            raise wrong_type(self._get_name(), "a mapping, or pairs", items)
        for pair in items.items() if isinstance(items, Mapping | _Dict) else items:
            if not (isinstance(pair, list | tuple) and len(pair) == 2):
                raise wrong_type(self._get_name(), "a pair of a key and an item", pair)
            self._put(*pair)


class ModuleDict(_Dict):
    """A dict of modules."""

    @typechecked
    def __init__(self, modules: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.update(() if modules is None else modules)


class ParameterDict(_OfParameters, _Dict):
    """A dict of parameters."""

    @typechecked
    def __init__(self, parameters: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.update(() if parameters is None else parameters)

    def update(self, items: Any) -> None:
        """Adds items. A plain dict's go in by their sorted keys, which is PyTorch's order."""
        if type(items) is dict:
            items = {key: items[key] for key in sorted(items, key=str)}
        super().update(items)

    def get(self, key: str, default: Any = None) -> Any:
        """The item, or else the default."""
        return self[key] if key in self else default

    def setdefault(self, key: str, default: Any = None) -> Any:
        """The item, after adding the default if there was none."""
        if key not in self:
            self[key] = default
        return self[key]

    def popitem(self) -> tuple[str, Any]:
        """Removes the last item, and gives it with its key."""
        key = next(reversed(self), "")
        return key, self.pop(key)

    def copy(self) -> ParameterDict:
        """Another dict of the same parameters."""
        return ParameterDict(self)

    def __or__(self, other: ParameterDict) -> ParameterDict:
        return ParameterDict(self.items() + other.items())
