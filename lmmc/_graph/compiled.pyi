from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, overload

from lmmc._graph.graph import Graph
from lmmc._typing import Module

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Module = TypeVar("_Module", bound=Module)

class CompiledFunction(Generic[_Parameters, _Result]):
    def __init__(self, function: Callable[_Parameters, _Result], cache_size: int) -> None: ...
    def __call__(self, *arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result: ...
    def __get__(self, instance: object, owner: object) -> Any: ...
    def graph(self, *arguments: _Parameters.args, **options: _Parameters.kwargs) -> Graph:
        """The graph for these arguments, traced if need be. It takes their tensors, depth first.

        If such a call runs eagerly, this raises a ValueError that says why.
        """

@overload
def compile(function: _Module, *, cache_size: int = 64, fullgraph: bool = False, disable: bool = False, **hints: Any) -> _Module: ...
@overload
def compile(function: Callable[_Parameters, _Result], *, cache_size: int = 64, fullgraph: bool = False, disable: bool = False, **hints: Any) -> CompiledFunction[_Parameters, _Result]:
    """The function, traced at its first call with each kind of argument, and run as a graph."""
@overload
def compile(*, cache_size: int = 64, fullgraph: bool = False, disable: bool = False, **hints: Any) -> Callable[[Callable[_Parameters, _Result]], CompiledFunction[_Parameters, _Result]]: ...
