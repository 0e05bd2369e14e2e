"""The norms over channels, which are axis 1. Half types compute in float32 and round once."""

from __future__ import annotations

from math import isqrt, prod, sqrt

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_int, as_real, check_floating, check_rank
from lmmc._ops._framework.extreme_values import headroom
from lmmc._ops._framework.outputs import deliver_all
from lmmc._ops._framework.precision import in_working_precision, working
from lmmc._ops._framework.registry import nn_and_top_function, nn_function
from lmmc._ops._framework.replays import to_update
from lmmc._ops.nn.layers import layer_norm
from lmmc._tensor.dispatch.attributes import both_results, primitive
from lmmc._tensor.dtypes import float64
from lmmc._tensor.tensor import Tensor


def softened(spread: Tensor, eps: float) -> Tensor:
    """sqrt(spread^2 + eps), without the square, which could leave the range."""
    return spread.hypot(sqrt(eps)) if eps >= 0 else (spread.square() + eps).sqrt()


class Moments:
    """The mean and the variance over some axes, by way of the offsets from the rounded mean.

    A large mean then costs no digits, and the offsets are all that a gradient saves. They are in
    units of a power of two, in which neither they nor their norm can overflow.
    """

    def __init__(self, x: Tensor, axes: tuple[int, ...]) -> None:
        self.count = prod(x.shape[axis] for axis in axes)
        self.unit = headroom(4 * isqrt(self.count))
        self.centre = x.detach().mean(axes, True, dtype=working(x.dtype))
        self.offsets = (self.centre / -self.unit).add(x, alpha=1 / self.unit)
        self.rest = self.offsets.mean(axes, True)  # of the mean, which `centre` had no digits for
        self.spread = self.offsets.norm(2, axes, True) / sqrt(self.count)

    def deviation(self, eps: float) -> Tensor:
        """sqrt(variance + eps), in the offsets' unit."""
        spread = softened(self.spread, eps / self.unit**2)
        return spread * (1 - (self.rest / spread).square()).sqrt()

    def mean_and_variance(self) -> tuple[Tensor, Tensor]:
        rest, spread = self.rest.detach() * self.unit, self.spread.detach() * self.unit
        return self.centre + rest, (spread - rest) * (spread + rest)


def has_kernel(input: Tensor) -> bool:
    """The primitive relies on float64 being quick, and wider than the input."""
    return input.is_cpu and input.dtype is not float64 and input.numel() > 0


def update(
    op: str, running: tuple[Tensor, ...], found: tuple[Tensor, ...], count: int, momentum: float
) -> None:
    """Moves a running mean and variance toward those found, or their means over the items."""
    moved = []
    for old, new in zip(running, (found[0], found[1] * (count / (count - 1))), strict=True):
        new = new.reshape(-1, len(old)).mean(0) if new.numel() > len(old) else new.flatten()
        moved.append(old.lerp(new, momentum).to(old.dtype))
    deliver_all(op, tuple(moved), running)


def check_channels(op: str, input: Tensor, **vectors: Tensor | None) -> None:
    check_floating(op, input)
    check_rank(op, input, 2)
    for name, vector in vectors.items():
        if vector is None:
            continue
        if not isinstance(vector, Tensor):
            raise wrong_type(op, f"a Tensor as {name}", vector)
        check_floating(op, vector)
        if vector.shape != input.shape[1:2]:
            raise mismatch(
                f"{op}: {name} must have an element for each of the {input.shape[1]} channels, "
                f"not the shape {(*vector.shape,)}"
            )


def by_channel(vector: Tensor, x: Tensor) -> Tensor:
    """So that it broadcasts along axis 1, in the dtype that x computes in."""
    return vector.to(working(x.dtype)).view(*vector.shape, *[1] * (x.ndim - 2))


def normalized(
    x: Tensor, mean: Tensor, deviation: Tensor, weight: Tensor | None, bias: Tensor | None
) -> Tensor:
    """(x - mean) / deviation * weight + bias, as one scale and shift of x."""
    scale = (1 if weight is None else by_channel(weight, x)) / deviation
    shift = (0 if bias is None else by_channel(bias, x)) - mean * scale
    return shift.addcmul(x, scale)


def by_running_statistics(
    op: str,
    input: Tensor,
    mean: Tensor | None,
    variance: Tensor | None,
    weight: Tensor | None,
    bias: Tensor | None,
    eps: float,
) -> Tensor:
    if mean is None or variance is None:
        raise invalid(f"{op}: outside training, it needs running_mean and running_var")
    deviation = (by_channel(variance, input) + eps).sqrt()
    return normalized(input, by_channel(mean, input), deviation, weight, bias).to(input.dtype)


def by_own_statistics(
    op: str,
    input: Tensor,
    axes: tuple[int, ...],
    mean: Tensor | None,
    variance: Tensor | None,
    weight: Tensor | None,
    bias: Tensor | None,
    momentum: float,
    eps: float,
) -> Tensor:
    if (mean is None) != (variance is None):
        raise invalid(f"{op}: running_mean and running_var must be given together")
    if (count := prod(input.shape[axis] for axis in axes)) == 1:
        raise invalid(
            f"{op}: training needs more than 1 value per channel, but the input has the shape "
            f"{(*input.shape,)}"
        )
    if mean is None and 0 not in axes:
        return by_groups(input, input.shape[1], 1, weight, bias, eps)
    if has_kernel(input):
        groups = 0 if 0 in axes else input.shape[1]
        result, table = both_results("channel_norm", input, weight, bias, groups=groups, eps=eps)
        found = table.unbind()
    else:
        moments = Moments(input, axes)
        result = normalized(moments.offsets, moments.rest, moments.deviation(eps), weight, bias)
        found = moments.mean_and_variance()
    if mean is not None and variance is not None and input.numel():
        update(op, (mean.detach(), variance.detach()), found, count, momentum)
    return result.to(input.dtype)


def by_groups(
    input: Tensor, groups: int, size: int, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    if has_kernel(input):
        return primitive("channel_norm", input, weight, bias, groups=groups, eps=eps)
    grouped = input.unflatten(1, (groups, size))
    is_learning = weight is not None and weight.requires_grad and _ops.is_grad_enabled()
    # layer_norm is quicker, but it is for rows, and a weight's gradient would save its result too.
    if input.is_contiguous() and not is_learning:
        x = layer_norm(in_working_precision(grouped), grouped.shape[2:], eps=eps).flatten(1, 2)
        if weight is None and bias is None:
            return x.to(input.dtype)
        mean, deviation = x.new_zeros(()), x.new_ones(())
    else:
        moments = Moments(grouped, tuple(range(2, grouped.ndim)))
        x = moments.offsets.flatten(1, 2)
        mean, deviation = (
            each.expand(*grouped.shape[:3], *each.shape[3:]).flatten(1, 2)
            for each in (moments.rest, moments.deviation(eps))
        )
    return normalized(x, mean, deviation, weight, bias).to(input.dtype)


@nn_function
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    """Normalises each channel by the running statistics, or in training by the whole batch's."""
    op, mean, variance = "batch_norm", running_mean, running_var
    check_channels(op, input, running_mean=mean, running_var=variance, weight=weight, bias=bias)
    momentum, eps = as_real(op, momentum), as_real(op, eps)
    if eps < 0 or (training and eps == 0):
        raise invalid(f"{op}: eps must be positive, or outside training 0, not {eps}")
    if not training:
        return by_running_statistics(op, input, mean, variance, weight, bias, eps)
    mean, variance = (each if each is None else to_update(each) for each in (mean, variance))
    axes = (0, *range(2, input.ndim))
    return by_own_statistics(op, input, axes, mean, variance, weight, bias, momentum, eps)


@nn_function
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    """`batch_norm`, with statistics of its own for each item of the batch."""
    op, mean, variance = "instance_norm", running_mean, running_var
    check_channels(op, input, running_mean=mean, running_var=variance, weight=weight, bias=bias)
    momentum, eps = as_real(op, momentum), as_real(op, eps)
    if not use_input_stats:
        return by_running_statistics(op, input, mean, variance, weight, bias, eps)
    mean, variance = (each if each is None else to_update(each) for each in (mean, variance))
    axes = tuple(range(2, input.ndim))
    return by_own_statistics(op, input, axes, mean, variance, weight, bias, momentum, eps)


@nn_and_top_function
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    """Normalises each group of adjacent channels, in each item of the batch."""
    check_channels("group_norm", input, weight=weight, bias=bias)
    groups, channels = as_int("group_norm", num_groups), input.shape[1]
    if groups < 1 or channels % groups:
        raise mismatch(f"group_norm: cannot split {channels} channels into {groups} equal groups")
    return by_groups(input, groups, channels // groups, weight, bias, as_real("group_norm", eps))


@nn_function
def local_response_norm(
    input: Tensor, size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """Divides by (k + alpha * the mean square of the `size` nearest channels) ** beta."""
    op = "local_response_norm"
    check_floating(op, input)
    check_rank(op, input, 3)
    size, alpha = as_int(op, size), as_real(op, alpha)
    if size < 1 or alpha < 0:
        raise invalid(f"{op}: expected size >= 1 and alpha >= 0, not {size} and {alpha}")
    x, (batch, channels, *space) = in_working_precision(input), input.shape
    before, after = (min(reach // 2, channels) for reach in (size, size - 1))
    left, right = x.new_zeros(batch, before, *space), x.new_zeros(batch, after + 1, *space)
    padded = _ops.cat((left, x * sqrt(alpha / size), right), 1)
    windows = padded.unfold(1, before + 1 + after, 1)[:, :channels]
    root = softened(windows.norm(2, -1), as_real(op, k))
    return (x / root * root ** (1 - 2 * as_real(op, beta))).to(input.dtype)
