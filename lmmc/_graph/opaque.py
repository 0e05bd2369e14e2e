"""Ops that a graph runs whole, by calling back into Python: the delegated and the random ones.

They have no inference apart from execution. So a trace learns the shapes of their results, and
which arguments they write, by running them once on stand-ins.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lmmc._errors import mismatch
from lmmc._graph.pytree import flatten, rebuild
from lmmc._tensor.tensor import Tensor

if TYPE_CHECKING:
    from lmmc._ops._framework.entry import Entry


class OpaqueCall:
    def __init__(self, entry: Entry, treespec: Any) -> None:
        self.entry, self.treespec = entry, treespec
        self.name = f"{entry.__module__}.{entry.__name__}".removeprefix("lmmc.")
        self.result_treespec: Any = None
        self.result_count = 0
        self.new_results: list[int] = []  # the positions of those that are not arguments

    @classmethod
    def of(
        cls, entry: Entry, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> tuple[OpaqueCall, list[Tensor]]:
        tensors: list[Tensor] = []
        return cls(entry, flatten((arguments, options), tensors)), tensors

    def rehearse(self, stand_ins: list[Tensor]) -> list[Tensor]:
        """A random op draws from a generator of its own, so that tracing moves no other."""
        arguments, options = rebuild(self.treespec, iter(stand_ins))
        code = self.entry.__wrapped__.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if "generator" in names:
            from lmmc._ops.random.generator import Generator

            position = names.index("generator")
            if position < min(code.co_argcount, len(arguments)):
                arguments = (*arguments[:position], Generator(), *arguments[position + 1 :])
            else:
                options["generator"] = Generator()
        results: list[Tensor] = []
        self.result_treespec = flatten(self.entry.run_unwatched(arguments, options), results)
        self.result_count = len(results)
        return results

    def result_from(self, tensors: list[Tensor]) -> Any:
        return rebuild(self.result_treespec, iter(tensors))

    def __call__(self, tensors: list[Tensor]) -> None:
        """Takes the arguments' tensors, and then room for the new results."""
        remaining = iter(tensors)
        results: list[Tensor] = []
        flatten(self.entry.run_unwatched(*rebuild(self.treespec, remaining)), results)
        if len(results) != self.result_count:
            raise mismatch(
                f"{self.name}: its number of results depends on the data; call it outside the "
                "compiled function"
            )
        for position, room in zip(self.new_results, remaining, strict=True):
            result = results[position]
            if result.shape != room.shape or result.dtype is not room.dtype:
                raise mismatch(
                    f"{self.name}: its result depends on the data, and has shape "
                    f"{tuple(result.shape)} where the trace has {tuple(room.shape)}; call it "
                    "outside the compiled function"
                )
            room.copy_(result)
