"""Checking gradients against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid
from lmmc._ops._framework.registry import checked
from lmmc._ops.grad_modes import enable_grad
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor
from lmmc.autograd._backward import find_gradients


class GradcheckError(Error):
    """A gradient disagrees with finite differences."""

    __module__ = "lmmc.autograd"


def as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def needing_gradients(values: Sequence[Any]) -> list[Tensor]:
    return [value for value in values if isinstance(value, Tensor) and value.requires_grad]


def inexact_outputs(func: Callable[..., Any], inputs: Sequence[Any]) -> list[Tensor]:
    tensors = [output for output in as_tuple(func(*inputs)) if isinstance(output, Tensor)]
    return [each for each in tensors if each.is_floating_point() or each.is_complex()]


def as_reals(tensor: Tensor) -> Tensor:
    """A view with a last axis for the parts of a complex tensor."""
    tensor = tensor.rename(None) if any(tensor.names) else tensor
    return _ops.view_as_real(tensor) if tensor.is_complex() else tensor


def real_vector(tensors: Sequence[Tensor]) -> Tensor:
    parts = [as_reals(tensor.detach()).reshape(-1).cpu() for tensor in tensors]
    return _ops.cat([_ops.zeros(0, dtype=dtypes.float64, device="cpu"), *parts])


def places(reals: Tensor) -> Iterator[tuple[int, ...]]:
    return product(*map(range, reals.shape))


def numerical_columns(evaluate: Callable[[], Tensor], input: Tensor, eps: float) -> list[Tensor]:
    """The input itself is nudged, since the function may reach it other than as an argument."""
    reals, columns = as_reals(input.detach()), []
    for place in places(reals):
        original = reals.item(*place)
        try:
            reals[place] = original + eps
            above = evaluate()
            reals[place] = original - eps
            columns.append((above - evaluate()) / (2 * eps))
        finally:
            reals[place] = original
    return columns


def analytical_rows(output: Tensor, inputs: list[Tensor]) -> Iterator[Tensor]:
    for place in places(as_reals(output)):
        seed = output.new_zeros(output.shape)
        as_reals(seed)[place] = 1
        found = find_gradients(output, seed, True, False, inputs)
        pairs = zip(inputs, found, strict=True)
        yield real_vector([_ops.zeros_like(x) if grad is None else grad for x, grad in pairs])


def disagreement(
    func: Callable[..., Any], inputs: tuple[Any, ...], eps: float, atol: float, rtol: float
) -> str | None:
    variables, outputs = needing_gradients(inputs), inexact_outputs(func, inputs)
    if any(x.is_nested for x in (*variables, *outputs)):
        raise invalid("gradcheck: func must take and give dense tensors; nest them inside it")
    # Outputs that need no gradient are passed over, unless all are so: they must then be constant.
    checked = [i for i, output in enumerate(outputs) if output.requires_grad]
    rows = [row for i in checked for row in analytical_rows(outputs[i], variables)]

    def evaluate() -> Tensor:
        results = inexact_outputs(func, inputs)
        return real_vector([results[i] for i in checked] if checked else results)

    start = 0
    for position, input in enumerate(inputs):
        columns = numerical_columns(evaluate, input, eps) if needing_gradients([input]) else []
        if not columns:
            continue
        numerical = _ops.stack(columns, 1)
        analytical = _ops.zeros_like(numerical)
        if rows:
            analytical = _ops.stack(rows)[:, start : start + len(columns)]
        start += len(columns)
        if not _ops.allclose(analytical, numerical, rtol, atol):
            return (
                f"the Jacobian for input {position} is wrong; it has a row for each real number "
                f"in the outputs\nnumerical: {numerical}\nanalytical: {analytical}"
            )
    return None


@enable_grad()
@checked
def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Whether the gradients of `func(*inputs)` match central differences.

    The default tolerances suit float64 and complex128.
    """
    if not needing_gradients(as_tuple(inputs)):
        raise invalid("gradcheck: at least one input must require grad")
    fault = disagreement(func, as_tuple(inputs), eps, atol, rtol)
    if fault and raise_exception:
        raise error(Status.NUMERICAL_FAILURE, f"gradcheck: {fault}", GradcheckError)
    return fault is None


@enable_grad()
@checked
def gradgradcheck(
    func: Callable[..., Any],
    inputs: Any,
    grad_outputs: Any = None,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """`gradcheck` of the gradients themselves, at random `grad_outputs` unless they are given."""
    inputs = as_tuple(inputs)
    if grad_outputs is None:
        from lmmc._ops.random.generator import Generator  # which imports NumPy

        generator = Generator().manual_seed(0)  # the caller's stream is left where it was
        grad_outputs = [
            output.new_empty(output.shape).normal_(generator=generator).requires_grad_()
            for output in needing_gradients(as_tuple(func(*inputs)))
        ]

    def gradients(*values: Any) -> list[Tensor | None]:
        arguments, seeds = values[: len(inputs)], values[len(inputs) :]
        outputs = needing_gradients(as_tuple(func(*arguments)))
        return find_gradients(outputs, seeds, True, True, needing_gradients(arguments))

    values = (*inputs, *as_tuple(grad_outputs))
    return gradcheck(
        gradients, values, eps=eps, atol=atol, rtol=rtol, raise_exception=raise_exception
    )
