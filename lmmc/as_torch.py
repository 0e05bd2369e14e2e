"""Runs a script, and all that it imports, with `torch` meaning lmmc."""

from __future__ import annotations

import multiprocessing.spawn
import os
import runpy
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec

from lmmc._errors import invalid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

__all__ = ["install"]


class Importer:
    """Gives lmmc's own module objects for `torch` and its submodules, so no class exists twice."""

    def find_spec(self, name: str, *_search: object) -> ModuleSpec | None:
        if name.partition(".")[0] != "torch":
            return None
        ours = name.replace("torch", "lmmc", 1)
        try:
            module = import_module(ours)
        except ModuleNotFoundError as failure:
            if failure.name != ours:
                raise
            if sys._getframe(2).f_globals["__name__"] == "importlib.util":  # it only asks
                return None
            message = f"No module named {name!r}: torch means lmmc here, and there is no {ours}"
            raise ModuleNotFoundError(message, name=name) from None
        return ModuleSpec(name, self, origin=module.__file__, loader_state=module)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python then makes a placeholder. It would overwrite the `__spec__` of a real module."""

    def exec_module(self, placeholder: ModuleType) -> None:
        assert placeholder.__spec__ is not None
        sys.modules[placeholder.__name__] = placeholder.__spec__.loader_state

    def __reduce__(self) -> tuple[Any, ...]:
        return install, ()


def install() -> None:
    """Makes `torch` mean lmmc from now on, in this process and in those of `multiprocessing`."""
    if any(isinstance(finder, Importer) for finder in sys.meta_path):
        return
    if "torch" in sys.modules:
        raise invalid("as_torch: PyTorch is imported already; call install() before that")
    importer, describe_parent = Importer(), multiprocessing.spawn.get_preparation_data
    sys.meta_path.insert(0, importer)
    # A child unpickles this before it imports the script, which a fork server must leave to it.
    multiprocessing.spawn.get_preparation_data = lambda name: (
        describe_parent(name) | {"as_torch": importer}
    )
    multiprocessing.set_forkserver_preload([])


def main() -> None:
    del sys.argv[0]
    if not sys.argv or sys.argv[0].startswith("-"):
        sys.exit(f"usage: python -m lmmc.as_torch SCRIPT [ARGS]\n\n{__doc__}")
    if not os.path.isfile(script := sys.argv[0]):
        sys.exit(f"lmmc.as_torch: there is no file {script!r}")
    if not sys.flags.safe_path:
        sys.path[0] = os.path.dirname(os.path.realpath(script))
    install()
    runpy.run_path(os.path.abspath(script), run_name="__main__")


if __name__ == "__main__":
    import_module("lmmc.as_torch").main()  # the script is about to take the name `__main__`
