"""Fills tensors with first values, in place and without recording gradients."""

from __future__ import annotations

import math

import lmmc
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_int, as_real, check_floating, check_inexact
from lmmc._ops._framework.precision import working
from lmmc._ops._framework.registry import checked
from lmmc._ops.random.generator import Generator
from lmmc._tensor.tensor import Tensor

__all__ = [
    "calculate_gain", "constant_", "dirac_", "eye_", "kaiming_normal_", "kaiming_uniform_",
    "normal_", "ones_", "orthogonal_", "sparse_", "trunc_normal_", "uniform_", "xavier_normal_",
    "xavier_uniform_", "zeros_",
]  # fmt: skip

_GAINS = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4, "linear": 1, "sigmoid": 1}
_GAINS |= {f"conv{kind}{rank}d": 1 for kind in ("", "_transpose") for rank in (1, 2, 3)}


@checked
def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on weights that makes up for a nonlinearity. `param` is leaky_relu's slope."""
    slope = 0.01 if param is None else as_real("calculate_gain", param)
    if nonlinearity == "leaky_relu":
        return math.sqrt(2) / math.hypot(1, slope)
    if nonlinearity not in _GAINS:
        raise invalid(f"calculate_gain: no gain is known for {nonlinearity!r}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise mismatch(f"fans need at least two axes, not shape {tuple(tensor.shape)}")
    field = math.prod(tensor.shape[2:])
    return tensor.shape[1] * field, tensor.shape[0] * field


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if not isinstance(mode, str) or mode.lower() not in ("fan_in", "fan_out"):
        raise invalid(f"the mode must be fan_in or fan_out, not {mode!r}")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def _xavier_deviation(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_calculate_fan_in_and_fan_out(tensor)), 1))


def _kaiming_deviation(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    return calculate_gain(nonlinearity, a) / math.sqrt(max(_calculate_correct_fan(tensor, mode), 1))


def _check_rank(tensor: Tensor, *ranks: int) -> None:
    if tensor.ndim not in ranks:
        raise mismatch(f"needs {' or '.join(map(str, ranks))} axes, not {tensor.ndim}")


@checked
def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform in [a, b)."""
    with lmmc.no_grad():
        return tensor.uniform_(a, b, generator=generator)


@checked
def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Normal."""
    with lmmc.no_grad():
        return tensor.normal_(mean, std, generator=generator)


@checked
def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Normal, given that it lies in [a, b]."""
    from statistics import NormalDist

    check_floating("trunc_normal_", tensor)
    mean, std, a, b = (as_real("trunc_normal_", value) for value in (mean, std, a, b))
    if not (std > 0 and a <= b):
        raise invalid(f"trunc_normal_: needs std > 0 and a <= b, not {std}, {a} and {b}")
    low, high = (NormalDist(mean, std).cdf(bound) for bound in (a, b))
    if high - low < 1e-9 and min(abs(a - mean), abs(b - mean)) > 5 * std:
        raise invalid(f"trunc_normal_: [{a}, {b}] lies too far out in the tail to draw from")
    # In float64 and short of the ends, where the inverse of the distribution is infinite.
    low, high = (min(max(2 * chance - 1, 2**-53 - 1), 1 - 2**-53) for chance in (low, high))
    drawn = tensor.new_empty(tensor.shape, dtype=lmmc.float64)
    drawn.uniform_(low, high, generator=generator).erfinv_().mul_(std * math.sqrt(2)).add_(mean)
    with lmmc.no_grad():
        return tensor.copy_(drawn.clamp_(a, b))


@checked
def constant_(tensor: Tensor, val: float) -> Tensor:
    """One value throughout."""
    with lmmc.no_grad():
        return tensor.fill_(val)


@checked
def ones_(tensor: Tensor) -> Tensor:
    """Ones."""
    return constant_(tensor, 1)


@checked
def zeros_(tensor: Tensor) -> Tensor:
    """Zeros."""
    return constant_(tensor, 0)


@checked
def eye_(tensor: Tensor) -> Tensor:
    """The identity matrix."""
    _check_rank(tensor, 2)
    ones_(zeros_(tensor).detach().diagonal())
    return tensor


@checked
def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """The filters of a convolution that passes on as many of each group's channels as it can."""
    _check_rank(tensor, 3, 4, 5)
    if as_int("dirac_", groups) < 1 or tensor.shape[0] % groups:
        raise invalid(f"dirac_: {tensor.shape[0]} filters do not make {groups} groups")
    if zeros_(tensor).numel():
        centres = tensor.detach()[:, :, *(size // 2 for size in tensor.shape[2:])]
        ones_(centres.unflatten(0, (groups, -1)).diagonal(0, 1, 2))
    return tensor


@checked
def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform about zero, with the variance 2 gain^2 / (fan_in + fan_out)."""
    bound = math.sqrt(3) * _xavier_deviation(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


@checked
def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Normal about zero, with the variance 2 gain^2 / (fan_in + fan_out)."""
    return normal_(tensor, 0, _xavier_deviation(tensor, gain), generator)


@checked
def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Uniform about zero, with the variance gain^2 / fan."""
    bound = math.sqrt(3) * _kaiming_deviation(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


@checked
def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal about zero, with the variance gain^2 / fan."""
    return normal_(tensor, 0, _kaiming_deviation(tensor, a, mode, nonlinearity), generator)


@checked
def orthogonal_(tensor: Tensor, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """A random matrix with orthonormal rows or columns, times the gain. Later axes are one."""
    check_inexact("orthogonal_", tensor)
    rows, columns = tensor.shape[0], _calculate_fan_in_and_fan_out(tensor)[0]
    tall = tensor.new_empty(max(rows, columns), min(rows, columns), dtype=working(tensor.dtype))
    q, r = lmmc.linalg.qr(tall.normal_(generator=generator))
    q *= r.diagonal().sgn() * as_real("orthogonal_", gain)  # or some would be likelier than others
    with lmmc.no_grad():
        return tensor.copy_((q if rows >= columns else q.T).reshape(tensor.shape))


@checked
def sparse_(
    tensor: Tensor, sparsity: float, std: float = 0.01, generator: Generator | None = None
) -> Tensor:
    """Normal, with the fraction `sparsity` of each column zero."""
    _check_rank(tensor, 2)
    if not isinstance(sparsity, int | float):
        raise wrong_type("sparse_", "a float as sparsity", sparsity)
    if not 0 <= sparsity <= 1:
        raise invalid(f"sparse_: the sparsity must be from 0 to 1, not {sparsity}")
    keys = tensor.new_empty(tensor.shape, dtype=lmmc.float32).uniform_(generator=generator)
    rows = keys.argsort(0)[: math.ceil(sparsity * len(tensor))]
    with lmmc.no_grad():
        return normal_(tensor, 0, std, generator).scatter_(0, rows, 0)
