"""Sums, means and maxima of bags of embeddings."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, unknown_mode, wrong_type
from lmmc._ops._framework.checks import check_floating
from lmmc._ops._framework.extreme_values import weighted_by
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import nn_function
from lmmc._ops._framework.value_checks import require
from lmmc._ops.nn.composite_layers import as_indices
from lmmc._ops.nn.layers import embedding, padding_row
from lmmc._tensor.tensor import Tensor

OP = "embedding_bag"


def bags_of(input: Tensor, offsets: Tensor | None, has_last: bool) -> tuple[Tensor, int]:
    """Each index's bag, and the number of bags. That number stands for no bag."""
    if input.ndim == 2 and offsets is None:
        rows = _ops.arange(len(input), device=input.device)
        return rows.unsqueeze(1).expand(input.shape).reshape(-1), len(input)
    if input.ndim != 1 or not isinstance(offsets, Tensor) or offsets.ndim != 1:
        raise invalid(f"{OP}: expected a matrix of indices, or a vector with a vector of offsets")
    if len(offsets) < has_last:
        raise invalid(f"{OP}: include_last_offset needs at least one offset")
    offsets = as_indices(OP, offsets)
    bounds = _ops.cat((offsets, offsets.new_full((1,), len(input))))
    require(
        (offsets[:1] == 0).all() & (bounds[:-1] <= bounds[1:]).all(),
        invalid(f"{OP}: offsets must start at 0, never fall, and be at most {len(input)}"),
    )
    places = _ops.arange(len(input), device=input.device)
    return _ops.searchsorted(offsets[1:], places, right=True), len(offsets) - has_last


@nn_function
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The "sum", "mean" or "max" of each bag of rows, or 0 if it is empty. Gradients are dense."""
    check_floating(OP, weight)
    if mode not in ("sum", "mean", "max"):
        raise unknown_mode(f"{OP}: mode must be 'sum', 'mean' or 'max', not {mode!r}")
    if per_sample_weights is not None:
        if not isinstance(per_sample_weights, Tensor):
            raise wrong_type(OP, "a Tensor as per_sample_weights", per_sample_weights)
        check_floating(OP, per_sample_weights)
        if per_sample_weights.shape != input.shape:
            raise mismatch(
                f"{OP}: per_sample_weights must have the input's shape {(*input.shape,)}, "
                f"not {(*per_sample_weights.shape,)}"
            )
        if mode != "sum":
            raise unknown_mode(f"{OP}: per_sample_weights need the mode 'sum', not {mode!r}")
    bags, count = bags_of(input, offsets, include_last_offset)
    index = input.reshape(-1)
    rows = embedding(index, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq)
    if padding_idx is not None:
        bags = bags.masked_fill(index == padding_row(weight.shape, padding_idx), count)
    if per_sample_weights is not None:
        rows = weighted_by(in_working_precision(rows), per_sample_weights.reshape(-1, 1))
    zeros = rows.new_zeros(count + 1, rows.shape[1])
    if mode == "sum":
        return zeros.index_add_(0, bags, rows)[:count].to(weight.dtype)
    how = "mean" if mode == "mean" else "amax"
    results = zeros.index_reduce(0, bags, rows, how, include_self=False)
    return results[:count].clone()  # which may be written, though a gradient saves those
