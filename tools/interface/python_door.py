"""Every name that a Python program can reach without writing an underscore first."""

import enum
import importlib
import inspect
import pkgutil
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

import lmmc

from .c_door import output
from .snapshots import Facts

Found = Iterator[tuple[str, str]]

FAMILIES = ("lmmc.nn.", "lmmc.optim.", "lmmc.utils.", "lmmc.distributions.")
MODULE_DUNDERS = {"__version__", "__array_api_version__", "__array_namespace_info__"}
# A module in lmmc.nn with no `__all__` offers these, and those that its package takes from it.
ONLY_AT_HOME = """LazyModuleMixin NonDynamicallyQuantizableLinear
    consume_prefix_in_state_dict_if_present register_module_forward_hook
    register_module_forward_pre_hook register_module_full_backward_hook
    register_module_full_backward_pre_hook""".split()
# Other special methods are called by position alone, and it is enough that they exist.
TAKE_KEYWORDS = {"__array__", "__array_namespace__", "__dlpack__"}
# These are no operations, or come from the interpreter or Cython, and not alike in every version.
INCIDENTAL = re.compile(
    r"__(annotate|(release_)?buffer|class|get(attribute|newargs|state)|init|new|reduce|replace"
    r"|repr|setstate|sizeof|str)\w*__"
)


class Text(str):
    """Stands for a default in a signature."""

    __repr__ = str.__str__


def path_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")


def signature(function: Any, is_method: bool = False) -> str:
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if isinstance(default, type) and default is not parameter.empty:
            default = Text(path_of(default))
        elif callable(default) and hasattr(default, "__name__") and default is not parameter.empty:
            default = Text(default.__name__)  # its repr may hold an address
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    if is_method and parameters[0].kind != inspect.Parameter.VAR_POSITIONAL:
        del parameters[0]
    return f"def{inspect.Signature(parameters)}"


def own_members(kind: type) -> dict[str, Any]:
    """With those of its bases, as far as they are lmmc's."""
    bases = [base for base in reversed(kind.__mro__) if base.__module__.split(".")[0] == "lmmc"]
    return {name: member for base in bases for name, member in vars(base).items()}


def members(path: str, kind: type) -> Found:
    for name, member in sorted(own_members(kind).items()):
        if name.startswith("_") and name not in TAKE_KEYWORDS:
            if name.endswith("__") and callable(member) and not INCIDENTAL.fullmatch(name):
                yield f"{path}.{name}", ""
        elif isinstance(member, staticmethod | classmethod):
            yield f"{path}.{name}", signature(getattr(kind, name))
        elif callable(member):
            yield f"{path}.{name}", signature(member, True)
        else:
            yield f"{path}.{name}", "attribute"
            if isinstance(member, property) and member.fset:
                yield f"{path}.{name} can be set", ""
    if hasattr(kind, "_fields"):
        yield f"{path} unpacks as", ", ".join(kind._fields)


def is_public(kind: type) -> bool:
    if not re.fullmatch(r"lmmc(\.[a-zA-Z]\w*)+", path_of(kind)):
        return False
    return kind.__name__ in public_names(sys.modules[kind.__module__])


def class_facts(path: str, kind: type) -> Found:
    yield path, "class"
    for base in set(kind.__mro__) - {kind, Exception, BaseException, object}:
        if base.__module__ == "builtins" or issubclass(base, Exception):
            yield f"{path} derives from {path_of(base)}", ""
    if issubclass(kind, enum.Enum):
        yield from ((f"{path}.{member.name}", repr(member.value)) for member in kind)
        return
    constructor = own_members(kind).get("__init__")
    if inspect.isfunction(constructor):
        yield f"{path}()", signature(constructor, True)
    inherited: set[tuple[str, str]] = set()
    # Layers and their like have many members from a base, which are recorded once, with that.
    for base in filter(is_public, kind.__mro__[1:] if path.startswith(FAMILIES) else ()):
        yield f"{path} derives from {path_of(base)}", ""
        inherited.update(members(path, base))
    yield from (fact for fact in members(path, kind) if fact not in inherited)


def public_names(module: types.ModuleType) -> list[str]:
    """Without what it only imports, or shares with its neighbours."""
    names = [name for name in dir(module) if not name.startswith("_") or name in MODULE_DUNDERS]
    if hasattr(module, "__all__"):
        return sorted({*module.__all__, *MODULE_DUNDERS.intersection(names)})
    if not module.__name__.startswith("lmmc.nn."):
        return names
    offered = {*dir(sys.modules[module.__name__.rpartition(".")[0]]), *ONLY_AT_HOME}
    homes = {name: getattr(getattr(module, name), "__module__", None) for name in names}
    return [name for name in names if homes[name] == module.__name__ and name in offered]


def is_borrowed(member: object) -> bool:
    """Such as an annotation, or a function of `multiprocessing`. Each Python has its own."""
    home = getattr(member, "__module__", None) or ""
    return home.partition(".")[0] in ("multiprocessing", "types", "typing")


def module_facts(module: types.ModuleType) -> Found:
    yield module.__name__, "module"
    for name in public_names(module):
        path, member = f"{module.__name__}.{name}", getattr(module, name)
        if isinstance(member, types.ModuleType):
            yield path, "module"
        elif is_borrowed(member):
            yield path, "from Python"
        elif isinstance(member, type) and path == path_of(member):
            yield from class_facts(path, member)
        elif isinstance(member, type):
            yield path, path_of(member)
        elif callable(member):
            yield path, signature(member)
        elif isinstance(member, str | lmmc.Generator):
            yield path, f"a {path_of(type(member))}"
        else:
            yield path, repr(member)


def public_modules() -> list[types.ModuleType]:
    names = ["lmmc", *(module.name for module in pkgutil.walk_packages(lmmc.__path__, "lmmc."))]
    return [importlib.import_module(name) for name in names if not re.search(r"\.(_|lib)", name)]


class Identity(lmmc.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: lmmc.Tensor, contexts: list[Any]) -> lmmc.Tensor:
        contexts.append(ctx)
        return x.clone()


def samples() -> dict[str, object]:
    """Objects whose classes have no public name, or that set attributes of their own."""
    x, leaf, xp = lmmc.ones(2), lmmc.ones(2, requires_grad=True), lmmc.array_api
    contexts: list[Any] = []
    custom = Identity.apply(leaf, contexts)
    try:
        x.view(3)
    except lmmc.Error as raised:
        error = raised
    return {
        "lmmc.Error": error,
        "lmmc.Generator": lmmc.Generator(),
        "lmmc.Tensor.flat": x.flat,
        "lmmc.Tensor.grad_fn": leaf.exp().grad_fn,
        "lmmc.Tensor.register_hook()": leaf.register_hook(abs),
        "lmmc.Tensor.storage()": x.storage(),
        "lmmc.array_api.unique_all()": xp.unique_all(x),
        "lmmc.array_api.unique_counts()": xp.unique_counts(x),
        "lmmc.array_api.unique_inverse()": xp.unique_inverse(x),
        "lmmc.autograd.Function.apply().grad_fn": custom.grad_fn,
        "lmmc.autograd.function.FunctionCtx": contexts[0],
        "lmmc.compile()": lmmc.compile(abs),
        "lmmc.finfo": lmmc.finfo(),
        "lmmc.iinfo": lmmc.iinfo(lmmc.int8),
        "lmmc.ndenumerate()": lmmc.ndenumerate(x),
        "lmmc.nditer()": lmmc.nditer(x),
        "lmmc.no_grad": lmmc.no_grad(),
    }


def facts() -> Facts:
    found = {name: text for module in public_modules() for name, text in module_facts(module)}
    for path, sample in samples().items():
        if found.get(path) != "class":
            found.update(members(path, type(sample)))
        names = [name for name in getattr(sample, "__dict__", ()) if not name.startswith("_")]
        found.update({f"{path}.{name}": "attribute" for name in names})
    found.update({f"lmmc.memory_stats()[{key!r}]": "" for key in lmmc.memory_stats()})
    usage = output(sys.executable, "-m", "lmmc", "--help")
    found.update({f"python -m lmmc {option}": "" for option in re.findall(r"--\w+", usage)})
    return dict(sorted(found.items()))
