"""Decorators that make a plain function one of lmmc's, or one of Tensor's methods, or both.

Each takes aliases, as in `@method.also("absolute_")`. The stubs and the reference are generated
from these decorators, and from the signatures and docstrings under them.
"""

from __future__ import annotations

from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False  # importing typing would take longer than all of lmmc
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

FUNCTIONS: dict[str, object] = {}


class Registrar:
    def __init__(
        self, as_function: bool, as_method: bool, name: str = "", aliases: tuple[str, ...] = ()
    ) -> None:
        self.as_function, self.as_method = as_function, as_method
        self.name, self.aliases = name, aliases

    def also(self, *aliases: str) -> Registrar:
        return Registrar(self.as_function, self.as_method, aliases=aliases)

    def named(self, name: str) -> Registrar:
        """For a name that the defining module needs for something else."""
        return Registrar(self.as_function, self.as_method, name)

    def __call__(self, target: Function) -> Function:
        if self.name:
            target.__name__ = self.name
        for name in (target.__name__, *self.aliases):
            if self.as_function:
                FUNCTIONS[name] = target
            if self.as_method:
                setattr(Tensor, name, target)
        return target


function = Registrar(as_function=True, as_method=False)
method = Registrar(as_function=False, as_method=True)
function_and_method = Registrar(as_function=True, as_method=True)


def attribute(getter: Function) -> Function:
    """A read-only property of Tensor."""
    setattr(Tensor, getter.__name__, property(getter))
    return getter
