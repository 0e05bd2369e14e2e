"""A step length that meets the strong Wolfe conditions.

This is Algorithms 3.5 and 3.6 of Nocedal and Wright's Numerical Optimization, with cubic
interpolation.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from lmmc._tensor.tensor import Tensor

DECREASE, CURVATURE = 1e-4, 0.9
MARGIN = 0.1  # the part of a bracket, at each end, where a trial gains little


class Point(NamedTuple):
    """What was found at a distance `t` along the line."""

    t: float
    loss: float
    slope: float
    grad: Tensor


def cubic_minimum(a: Point, b: Point, low: float, high: float) -> float:
    """Of the cubic through two points, within bounds; or their middle, if it has none."""
    if a.t != b.t:
        d1 = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.t - b.t)
        if 0 <= (square := d1 * d1 - a.slope * b.slope) < math.inf:
            d2 = math.copysign(math.sqrt(square), b.t - a.t)
            if divisor := b.slope - a.slope + 2 * d2:
                return min(max(b.t - (b.t - a.t) * (b.slope + d2 - d1) / divisor, low), high)
    return (low + high) / 2


def strong_wolfe(
    evaluate: Callable[[float], Point], start: Point, t: float, resolution: float, trials: int
) -> Point:
    """An acceptable point, or the best one in so many trials. It first tries the distance `t`."""
    best, far, was_marginal = start, None, False
    for _ in range(trials):
        point, former = evaluate(t), best
        # In this form, a loss of NaN counts as too far.
        if not (point.loss <= start.loss + DECREASE * t * start.slope and point.loss <= best.loss):
            far = point
        elif abs(point.slope) <= -CURVATURE * start.slope:
            return point
        else:
            best = point
            if point.slope * (1 if far is None else far.t - former.t) >= 0:
                far = former
        if far is None:
            t = cubic_minimum(former, best, t + 0.01 * (t - former.t), 10 * t)
            continue
        low, high = sorted((best.t, far.t))
        if high - low < resolution:
            break
        t, margin = cubic_minimum(best, far, low, high), MARGIN * (high - low)
        is_marginal = not low + margin <= t <= high - margin
        if is_marginal and (was_marginal or t in (low, high)):
            t, is_marginal = min(max(t, low + margin), high - margin), False
        was_marginal = is_marginal
    return best
