"""The loss of connectionist temporal classification, by the forward algorithm in float64."""

from __future__ import annotations

from math import inf

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_int, check_floating
from lmmc._ops._framework.registry import nn_function
from lmmc._ops._framework.value_checks import has_values, require
from lmmc._ops.nn.composite_layers import as_indices
from lmmc._ops.nn.losses import MEAN, as_reduction, reduced
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

OP = "ctc_loss"


def as_lengths(name: str, given: Tensor | Sequence[int], logs: Tensor, most: int) -> Tensor:
    """A column, with a length for each item of the batch."""
    if not isinstance(given, Tensor):
        listed = given if isinstance(given, list | tuple) else [given]
        given = _ops.tensor([as_int(OP, length) for length in listed], dtype=dtypes.int64)
    if given.numel() != logs.shape[1]:
        raise mismatch(f"{OP}: expected {logs.shape[1]} {name}, not {given.numel()}")
    lengths = as_indices(OP, given).reshape(-1, 1).to(logs.device)
    are_in_range = (lengths >= 0) & (lengths <= most)
    require(are_in_range.all(), invalid(f"{OP}: {name} must be from 0 to {most}"))
    return lengths


def padded_labels(targets: Tensor, lengths: Tensor, steps: int, blank: int) -> Tensor:
    """A row for each target, with at least one blank after it."""
    width = min(targets.shape[-1], steps + 1)  # any longer target is as impossible as that
    if has_values(lengths) and len(lengths):
        width = min(width, int(lengths.max()))
    places = _ops.arange(width, device=targets.device)
    if targets.ndim == 1:
        require(
            lengths.sum() == len(targets),
            mismatch(f"{OP}: target_lengths must add up to the {len(targets)} targets"),
        )
        targets = targets[(lengths.cumsum(0) - lengths + places).clamp(max=len(targets) - 1)]
    elif len(targets) != len(lengths):
        raise mismatch(f"{OP}: expected {len(lengths)} rows of targets, not {len(targets)}")
    labels = targets[:, :width].where(places < lengths, blank)
    return _ops.cat((labels, labels.new_full((len(labels), 1), blank)), 1)


def log_likelihoods(logs: Tensor, labels: Tensor, lengths: Tensor, blank: int) -> Tensor:
    """For each row and each count, the log-probability of spelling that many of its labels."""
    steps, columns = len(logs), labels.shape[1]
    # Past its end, an input is certain to give blanks.
    is_over = _ops.arange(steps, device=logs.device).view(steps, 1, 1) >= lengths
    is_last = _ops.arange(columns, device=logs.device) == columns - 1  # which rolls to the front
    of_blanks = logs[:, :, blank, None].double().masked_fill(is_over, 0)
    of_labels = logs.gather(2, labels.expand(steps, -1, -1)).double()
    of_labels = of_labels.masked_fill(is_over | is_last, -inf)
    is_repeat = labels == labels.roll(1, 1)  # it can follow only a blank
    # The paths that end at each label, and at the blank before it.
    at_label = of_labels.new_full(labels.shape, -inf)
    at_blank = at_label.masked_fill(is_last.roll(1), 0)
    before = at_blank
    for of_blank, of_label in zip(of_blanks.unbind(), of_labels.unbind(), strict=True):
        at_label = at_label.logaddexp(at_blank.where(is_repeat, before)) + of_label
        at_blank = before + of_blank
        before = at_blank.logaddexp(at_label.roll(1, 1))
    return before


@nn_function
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Minus the log-probability of all the paths that spell each target, with time on axis 0."""
    how = as_reduction(OP, None, None, reduction)
    check_floating(OP, log_probs)
    if log_probs.ndim not in (2, 3) or targets.ndim not in (1, 2):
        raise mismatch(
            f"{OP}: expected log_probs of 2 or 3 axes and targets of 1 or 2, not the shapes "
            f"{(*log_probs.shape,)} and {(*targets.shape,)}"
        )
    logs = log_probs if log_probs.ndim == 3 else log_probs.unsqueeze(1)
    if not 0 <= (blank := as_int(OP, blank)) < logs.shape[2]:
        raise invalid(f"{OP}: blank {blank} is none of the {logs.shape[2]} classes")
    durations = as_lengths("input_lengths", input_lengths, logs, len(logs))
    lengths = as_lengths("target_lengths", target_lengths, logs, targets.shape[-1])
    targets = as_indices(OP, targets) if targets.numel() else targets.long()
    labels = padded_labels(targets.to(logs.device), lengths, len(logs), blank)
    likelihoods = log_likelihoods(logs, labels, durations, blank)
    losses = -likelihoods.gather(1, lengths.clamp(max=labels.shape[1] - 1))
    losses = losses.masked_fill(losses == inf, 0 if zero_infinity else inf)  # it has no slope
    if how == MEAN:
        losses = losses / lengths.clamp(min=1)
    return reduced(losses.view(log_probs.shape[1:-1]), how).to(log_probs.dtype)
