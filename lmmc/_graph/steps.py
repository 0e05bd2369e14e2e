"""What a trace is made of: steps that read and write views of buffers.

A view op is no step. It only changes which part of a buffer a later step names, so views and writes
through them mean in a graph just what they mean eagerly.
"""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from lmmc._tensor.dtypes import dtype as DType
    from lmmc._tensor.tensor import Tensor


class Buffer:
    """A block of memory. Views of a captured tensor or a constant count from `tensor`'s address."""

    __slots__ = ("device", "kind", "name", "nbytes", "tensor")

    def __init__(
        self,
        kind: Literal["input", "captured", "constant", "temporary"],
        nbytes: int,
        device: int,
        tensor: Tensor | None = None,
        name: str = "",
    ) -> None:
        self.kind, self.nbytes, self.tensor, self.name = kind, nbytes, tensor, name
        self.device = device  # its number, which is 0 for the CPU

    @property
    def is_external(self) -> bool:
        """Whether it outlasts a run. Any two such buffers may turn out to be the same memory."""
        return self.kind == "input" or self.kind == "captured"


class View(NamedTuple):
    buffer: Buffer
    offset: int  # in bytes
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # 0 on an axis of size 1

    @property
    def numel(self) -> int:
        return prod(self.shape)

    @property
    def is_dense(self) -> bool:
        """Whether its elements are adjacent, in some order of its axes."""
        expected = 1
        for stride, size in sorted(zip(self.strides, self.shape, strict=True)):
            if size != 1 and stride != expected:
                return False
            expected *= size
        return True

    @property
    def is_whole(self) -> bool:
        """Whether it has each byte of the buffer once."""
        if not self.is_dense:
            return self.buffer.nbytes == 0
        return self.offset == 0 and self.numel * self.dtype.itemsize == self.buffer.nbytes

    def moved_to(self, buffer: Buffer) -> View:
        return View(buffer, *self[1:])


class Step:
    """An input is None for a bare number, which `detail` holds, or for an axis kept whole.

    | kind | inputs | detail |
    |---|---|---|
    | call | the op's | a `Primitive` |
    | gather | source, picks | |
    | scatter | values, picks | whether it accumulates |
    | join | the parts | the axis, and whether it is a new one |
    | check | one bool | the error to raise unless it is true |
    | opaque | the tensors among its arguments | an `OpaqueCall` |
    | fused | all that its parts read from elsewhere | a `Fusion` |
    """

    __slots__ = ("defines", "detail", "inputs", "kind", "name", "outputs")

    def __init__(
        self,
        kind: Literal["call", "gather", "scatter", "join", "check", "opaque", "fused"],
        name: str,
        inputs: list[View | None],
        outputs: list[View],
        defines: bool,
        detail: Any = None,
    ) -> None:
        self.kind, self.name, self.inputs, self.outputs = kind, name, inputs, outputs
        self.defines = defines  # it fills new buffers, and does not write into older ones
        self.detail = detail

    @property
    def reads(self) -> list[View]:
        return [view for view in self.inputs if view is not None]

    def with_operands(self) -> list[tuple[Step, list[View | None]]]:
        """It, or its fused parts, each with its outputs and then its inputs."""
        parts = self.detail.parts if self.kind == "fused" else [self]
        listed = [(part, [*part.outputs, *part.inputs]) for part in parts]
        if self.kind != "fused" or self.detail.head is None:
            return listed
        # A product is written where the chain's result goes, and is finished there.
        product, result = parts[0].outputs[0].buffer, parts[-1].outputs[0].buffer
        return [
            (part, [v.moved_to(result) if v and v.buffer is product else v for v in views])
            for part, views in listed
        ]

    @property
    def can_fail(self) -> bool:
        """Whether values may make it raise, as an index out of bounds or a zero divisor does."""
        if self.kind != "call" or self.name == "kernel":
            return self.kind != "join"
        if self.detail.is_link or self.detail.is_reduction:
            return False
        dtypes = (view.dtype for view in self.reads)
        return not all(dtype.is_floating_point or dtype.is_complex for dtype in dtypes)


class Fusion(NamedTuple):
    """Elementwise steps that run as one kernel. Only the last one's result may have memory."""

    head: Step | None  # a product, whose result they overwrite
    links: list[Step]
    tail: Step | None  # a reduction of their result
    leaves: list[View]  # what the links read that no link gives

    @property
    def parts(self) -> list[Step]:
        return [part for part in (self.head, *self.links, self.tail) if part is not None]


class Trace(NamedTuple):
    inputs: list[View]
    steps: list[Step]
    outputs: list[View]
