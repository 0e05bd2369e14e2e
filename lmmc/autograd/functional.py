"""Derivatives of a function at a point: whole matrices, and their products with a vector.

`inputs` and the function's result are each a tensor or a tuple of them, and answers nest alike.
With `create_graph`, an answer can itself be differentiated. A derivative that is missing because
an output does not depend on an input is zero, or with `strict` an error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from lmmc import _ops
from lmmc._arguments import check_callable, check_choice, check_flags
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops.grad_modes import enable_grad
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._backward import find_gradients

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]
__dir__ = __all__.copy

Tensors: TypeAlias = Tensor | tuple[Tensor, ...]
STRATEGIES = "reverse-mode", "forward-mode"


def _as_tuple(op: str, role: str, value: Any) -> tuple[Tensor, ...]:
    items = value if isinstance(value, tuple) and value else (value,)
    for item in items:
        if not isinstance(item, Tensor):
            raise wrong_type(op, f"a Tensor or a tuple of them as {role}", item)
    return items


def _nested_as(model: object, items: Sequence[Any]) -> Any:
    return tuple(items) if isinstance(model, tuple) else items[0]


class _Point:
    """A function's inputs and outputs, with the graph between them."""

    def __init__(
        self, op: str, func: Callable[..., Any], inputs: Tensors, create_graph: bool, strict: bool
    ) -> None:
        check_callable(op, func=func)
        check_flags(op, create_graph=create_graph, strict=strict)
        self.op, self.create_graph, self.strict = op, bool(create_graph), strict
        # Each gets a node of its own, since one tensor may be passed twice, or also be captured.
        self.inputs = [
            x.view_as(x) if create_graph and x.requires_grad else x.detach().requires_grad_()
            for x in _as_tuple(op, "inputs", inputs)
        ]
        self.result = func(*self.inputs)
        self.outputs = _as_tuple(op, "func's result", self.result)

    def vector(self, v: Tensors | None, models: Sequence[Tensor]) -> Sequence[Tensor]:
        if v is None:
            if len(models) != 1 or models[0].numel() != 1:
                raise invalid(f"{self.op}: v can be left out only where it has one element")
            return [_ops.ones_like(models[0])]
        parts = _as_tuple(self.op, "v", v)
        given, wanted = ([tuple(x.shape) for x in each] for each in (parts, models))
        if given != wanted:
            raise mismatch(f"{self.op}: v must have the shapes {wanted}, not {given}")
        return parts

    def backward(
        self,
        outputs: Sequence[Tensor],
        vector: Sequence[Tensor],
        inputs: Sequence[Tensor],
        is_last: bool = True,
    ) -> list[Tensor]:
        """The vector times the Jacobian of the outputs for the inputs."""
        pairs = [(y, v) for y, v in zip(outputs, vector, strict=True) if y.requires_grad]
        found: Sequence[Tensor | None] = [None] * len(inputs)
        if pairs:
            starts, seeds = zip(*pairs, strict=True)
            found = find_gradients(starts, seeds, True, self.create_graph or not is_last, inputs)
        if self.strict and (len(pairs) < len(outputs) or any(x is None for x in found)):
            raise invalid(
                f"{self.op}: an output, or its derivative, is independent of an input; "
                "strict=False gives zeros for that"
            )
        return [_ops.zeros_like(x) if g is None else g for x, g in zip(inputs, found, strict=True)]

    def forward(self, outputs: Sequence[Tensor], vector: Sequence[Tensor]) -> list[Tensor]:
        """The Jacobian times the vector. A backward pass is linear in its seed, with that slope."""
        seeds = [_ops.zeros_like(y).requires_grad_(y.requires_grad) for y in outputs]
        pulled = self.backward(outputs, seeds, self.inputs, is_last=False)
        live = [seed for seed in seeds if seed.requires_grad]
        found = iter(self.backward(pulled, vector, live) if live else ())
        return [next(found) if seed.requires_grad else seed for seed in seeds]

    def gradient(self) -> list[Tensor]:
        if not isinstance(self.result, Tensor) or self.result.numel() != 1:
            raise invalid(f"{self.op}: func must give one tensor of one element")
        return self.backward(self.outputs, self.vector(None, self.outputs), self.inputs, False)

    def blocks(self, output: Tensor) -> list[Tensor]:
        """The Jacobian of one output, for each input."""
        blocks = [x.new_zeros((output.numel(), *x.shape)) for x in self.inputs]
        for i in range(output.numel()):
            seed = output.new_zeros(output.shape)
            seed.view(-1)[i] = 1
            for block, row in zip(
                blocks, self.backward([output], [seed], self.inputs), strict=True
            ):
                block[i] = row
        return [block.view(output.shape + block.shape[1:]) for block in blocks]

    def with_value(self, model: object, product: Sequence[Tensor]) -> tuple[Any, Any]:
        values = [y if self.create_graph else y.detach() for y in self.outputs]
        return _nested_as(self.result, values), _nested_as(model, product)


@enable_grad()
def jacobian(
    func: Callable[..., Any],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """Block [i][j] has output i's axes and then input j's. The last two options are hints."""
    check_flags("jacobian", vectorize=vectorize)
    check_choice("jacobian", "strategy", strategy, STRATEGIES)
    at = _Point("jacobian", func, inputs, create_graph, strict)
    return _nested_as(at.result, [_nested_as(inputs, at.blocks(y)) for y in at.outputs])


@enable_grad()
def hessian(
    func: Callable[..., Any],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    """The Jacobian of a scalar function's gradient. The last two options are hints."""
    check_flags("hessian", vectorize=vectorize)
    check_choice("hessian", "outer_jacobian_strategy", outer_jacobian_strategy, STRATEGIES)
    at = _Point("hessian", func, inputs, create_graph, strict)
    return _nested_as(inputs, [_nested_as(inputs, at.blocks(g)) for g in at.gradient()])


@enable_grad()
def vjp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and `v` times its Jacobian."""
    at = _Point("vjp", func, inputs, create_graph, strict)
    return at.with_value(inputs, at.backward(at.outputs, at.vector(v, at.outputs), at.inputs))


@enable_grad()
def jvp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and its Jacobian times `v`. It takes two backward passes."""
    at = _Point("jvp", func, inputs, create_graph, strict)
    return at.with_value(at.result, at.forward(at.outputs, at.vector(v, at.inputs)))


@enable_grad()
def vhp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and `v` times its Hessian."""
    at = _Point("vhp", func, inputs, create_graph, strict)
    return at.with_value(inputs, at.backward(at.gradient(), at.vector(v, at.inputs), at.inputs))


@enable_grad()
def hvp(
    func: Callable[..., Any],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and its Hessian times `v`. `vhp` is usually equal, and faster."""
    at = _Point("hvp", func, inputs, create_graph, strict)
    return at.with_value(inputs, at.forward(at.gradient(), at.vector(v, at.inputs)))
