"""Decorators that make a plain function one of lmmc's, or one of Tensor's methods, or both.

They take options, as in `@function_and_method.also("fix").in_place`. The stubs and the reference
are generated from these decorators, and from the signatures and docstrings under them.
"""

from __future__ import annotations

from lmmc._ops.outputs import write_back
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False  # importing typing would take longer than all of lmmc
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

FUNCTIONS: dict[str, dict[str, object]] = {"lmmc": {}, "lmmc.linalg": {}, "lmmc.fft": {}}


def in_place_form(compute: Callable[..., Tensor]) -> Callable[..., Tensor]:
    name = f"{compute.__name__}_"

    def in_place(input: Tensor, *arguments: Any, **options: Any) -> Tensor:
        return write_back(name, input, compute(input, *arguments, **options))

    in_place.__name__, in_place.__doc__ = name, f"`{compute.__name__}`, in place."
    return in_place


class Registrar:
    def __init__(self, module: str, is_method: bool = False) -> None:
        self.module, self.is_method = module, is_method
        self.name = ""
        self.aliases: tuple[str, ...] = ()
        self.has_in_place_form = False

    def changed(self, **options: object) -> Registrar:
        result = Registrar(self.module)
        vars(result).update(vars(self), **options)
        return result

    def also(self, *aliases: str) -> Registrar:
        return self.changed(aliases=aliases)

    def named(self, name: str) -> Registrar:
        """For a name that the defining module needs for something else."""
        return self.changed(name=name)

    @property
    def in_place(self) -> Registrar:
        """Adds the method `name_`, which writes the result back to the input."""
        return self.changed(has_in_place_form=True)

    def __call__(self, target: Function) -> Function:
        if self.name:
            target.__name__ = self.name
        for name in (target.__name__, *self.aliases):
            if self.module:
                FUNCTIONS[self.module][name] = target
            if self.is_method:
                setattr(Tensor, name, target)
            if self.has_in_place_form:
                setattr(Tensor, f"{name}_", in_place_form(target))
        return target


function = Registrar("lmmc")
method = Registrar("", is_method=True)
function_and_method = Registrar("lmmc", is_method=True)
linalg_function = Registrar("lmmc.linalg")
fft_function = Registrar("lmmc.fft")


def attribute(getter: Function) -> Function:
    """A read-only property of Tensor."""
    setattr(Tensor, getter.__name__, property(getter))
    return getter
