from typing import Any, Self

from lmmc._graph.steps import Trace
from lmmc._tensor.tensor import Tensor
from lmmc._typing import Device, DType, Shape

class Graph:
    """Ops recorded on symbolic tensors, to be compiled and run."""
    def __enter__(self) -> Self: ...
    def __exit__(self, *failure: object) -> None: ...
    def input(self, shape: Shape, dtype: DType | None = None, name: str | None = None, device: Device | None = None) -> Tensor:
        """A symbolic tensor, float32 by default, for the next argument of a run."""
    def compile(self, outputs: Any = None) -> Self:
        """Ends the recording, and gives the graph. A run returns what is nested like `outputs`."""
    def __call__(self, *inputs: Tensor) -> Any:
        """Runs it on a tensor for each input, of the declared shape and dtype."""
    def _trace(self) -> Trace: ...
    def _results(self, tensor: Tensor) -> Any: ...
    @property
    def backward(self) -> Graph | None: ...
    def to_dot(self) -> str:
        """The graph in Graphviz's language, with a box around each group of fused ops."""
