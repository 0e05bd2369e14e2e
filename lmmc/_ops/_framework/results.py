"""The named tuples that ops return, as PyTorch's `return_types` has them."""

from __future__ import annotations

from operator import itemgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TYPES: dict[str, type[Result]] = {}


class Result(tuple["Any", ...]):
    __slots__ = ()
    _fields: tuple[str, ...] = ()

    def __repr__(self) -> str:
        fields = ",\n".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{self.__module__}.{type(self).__name__}(\n{fields})"


def named_result(op: str, fields: str) -> Any:
    """A tuple class that is made from one tuple. `namedtuple` would take ten times as long."""
    names = tuple(fields.split())
    members: dict[str, object] = {name: property(itemgetter(i)) for i, name in enumerate(names)}
    members |= {"__module__": "lmmc.return_types", "__slots__": ()}
    TYPES[op] = type(op, (Result,), members | {"_fields": names, "__match_args__": names})
    return TYPES[op]
