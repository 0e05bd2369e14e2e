"""Limits on gradients. `foreach` is only a hint."""

from __future__ import annotations

from collections.abc import Iterable

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_real, as_tensors
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.value_checks import require
from lmmc._tensor.tensor import Tensor


def listed(op: str, tensors: Tensor | Iterable[Tensor]) -> list[Tensor]:
    return [tensors] if isinstance(tensors, Tensor) else list(as_tensors(op, list(tensors)))


def gradients(op: str, parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    """Each once, though its parameter may be listed twice."""
    return [x.grad.detach() for x in dict.fromkeys(listed(op, parameters)) if x.grad is not None]


@typechecked
def get_total_norm(
    tensors: Tensor | Iterable[Tensor],
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """The norm of all the elements as one vector, in float32 at least."""
    order = lmmc.inf if norm_type == "inf" else as_real("get_total_norm", norm_type)
    norms = [
        lmmc.linalg.vector_norm(x.detach(), order, dtype=working(x.dtype))
        for x in listed("get_total_norm", tensors)
        if x.numel()
    ]
    if not norms:
        return lmmc.tensor(0.0)
    parts = lmmc.stack([norm.to(norms[0].device) for norm in norms])
    total = lmmc.linalg.vector_norm(parts, order or 1)  # order 0 counts, and counts add up
    if error_if_nonfinite:
        require(total.isfinite(), invalid("get_total_norm: the norm is not finite"))
    return total


def scale_down(op: str, grads: list[Tensor], max_norm: float, total_norm: Tensor) -> None:
    if not max_norm >= 0:
        raise invalid(f"{op}: max_norm must not be negative, as {max_norm} is")
    factor = (max_norm / (total_norm.detach() + 1e-6)).clamp(max=1)
    for grad in grads:
        grad.mul_(factor.to(grad.device))


@typechecked
def clip_grads_with_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    total_norm: Tensor,
    foreach: bool | None = None,
) -> None:
    """`clip_grad_norm_`, for a norm that is known already."""
    op = "clip_grads_with_norm_"
    scale_down(op, gradients(op, parameters), max_norm, total_norm)


@typechecked
def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients alike so that their total norm is within a limit. Gives the old norm."""
    grads = gradients("clip_grad_norm_", parameters)
    total = get_total_norm(grads, norm_type, error_if_nonfinite)
    scale_down("clip_grad_norm_", grads, max_norm, total)
    return total


@typechecked
def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to within `clip_value` of zero."""
    if not clip_value >= 0:
        raise invalid(f"clip_grad_value_: the limit must not be negative, as {clip_value} is")
    for grad in gradients("clip_grad_value_", parameters):
        grad.clamp_(-clip_value, clip_value)
