"""Decorators that make a plain function one of lmmc's, or one of Tensor's methods, or both.

They take options, as in `@function_and_method.also("fix").in_place`. The stubs and the reference
are generated from these decorators, and from the signatures and docstrings under them. So is a
catalog, which lets an op have its entry before its module is imported.
"""

from __future__ import annotations

from lmmc._ops._framework.entry import Entry
from lmmc._ops._framework.outputs import in_place_form
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False  # importing typing would take longer than all of lmmc
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    Function = TypeVar("Function", bound=Callable[..., Any])

FUNCTIONS: dict[str, dict[str, Entry]] = {
    module: {} for module in ("lmmc", "lmmc.linalg", "lmmc.fft", "lmmc.nn.functional")
}
METHODS: dict[str, Entry] = {}


class Registrar:
    def __init__(self, module: str, is_method: bool = False) -> None:
        self.module, self.is_method = module, is_method
        self.name = ""
        self.aliases: tuple[str, ...] = ()
        self.has_in_place_form = False
        self.is_opaque = self.is_host_only = self.is_top_level = False
        self.is_overridable = True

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

    @property
    def opaque(self) -> Registrar:
        """For an op that reads values: a graph runs it whole, and its gradient goes by its name."""
        return self.changed(is_opaque=True)

    @property
    def delegated(self) -> Registrar:
        """For an opaque op that NumPy, SciPy or a factorization computes."""
        return self.opaque

    @property
    def on_host(self) -> Registrar:
        """For an opaque op whose code takes only the host's tensors. See `run_off_host`."""
        return self.changed(is_opaque=True, is_host_only=True)

    @property
    def final(self) -> Registrar:
        """For a function that takes its argument as data, and so lets no type override it."""
        return self.changed(is_overridable=False)

    def entry(self, source: str, names: Sequence[str]) -> Entry:
        """The entry under these names, the first being its own. It is made if it is new."""
        functions = FUNCTIONS[self.module] if self.module else METHODS
        entry = functions.get(names[0])
        if entry is None:
            entry = Entry(names[0], self.module, source)
            entry.is_overridable = self.is_overridable
            for name in names:
                functions[name] = entry
                if self.is_top_level:
                    FUNCTIONS["lmmc"][name] = entry
                if self.is_method:
                    METHODS[name] = entry
                    setattr(Tensor, name, entry)
        return entry

    def __call__(self, target: Function) -> Function:
        names = (self.name or target.__name__, *self.aliases)
        entry = self.entry(target.__module__, names)
        entry.bind(target)
        entry.is_opaque, entry.is_host_only = self.is_opaque, self.is_host_only
        if self.has_in_place_form:
            in_place = method.entry(target.__module__, [f"{name}_" for name in names])
            in_place.bind(in_place_form(entry))
        return entry  # type: ignore[return-value]


function: Registrar = Registrar("lmmc")
method: Registrar = Registrar("", is_method=True)
function_and_method: Registrar = Registrar("lmmc", is_method=True)
linalg_function: Registrar = Registrar("lmmc.linalg")
fft_function: Registrar = Registrar("lmmc.fft")
nn_function: Registrar = Registrar("lmmc.nn.functional")
nn_and_top_function: Registrar = nn_function.changed(is_top_level=True)


def add_entries(catalog: dict[str, list[tuple[str, ...]]]) -> None:
    """For ops whose modules are not imported yet. A decorator is "function" or "function.final"."""
    registrars = {name: each for name, each in globals().items() if isinstance(each, Registrar)}
    registrars |= {f"{name}.final": each.final for name, each in registrars.items()}
    for source, definitions in catalog.items():
        for definition in definitions:
            registrars[definition[0]].entry(source, definition[1:])


def checked(target: Function) -> Function:
    """For a public function that is no op, but should refuse bad arguments as the ops do."""
    entry = Entry(target.__name__, target.__module__, target.__module__)
    entry.__qualname__ = target.__qualname__
    entry.bind(target)
    return entry  # type: ignore[return-value]


def overridable(target: Function) -> Function:
    """`checked`, and its arguments' `__torch_function__` is asked."""
    entry: Any = checked(target)
    entry.is_overridable = True
    return entry  # type: ignore[no-any-return]


def attribute(getter: Function) -> Function:
    """A read-only property of Tensor."""
    entry: Any = getter
    if getter.__annotations__["return"] == "Tensor":  # then it is an op, such as `T`
        entry = Entry(getter.__name__, "", getter.__module__)
        entry.bind(getter)
        entry.is_overridable = True
    setattr(Tensor, getter.__name__, property(entry))
    return getter
