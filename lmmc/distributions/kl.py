"""The Kullback-Leibler divergence, for the pairs of distributions that have a formula for it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, mismatch, wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.distributions._chances import weighted
from lmmc.distributions.bernoulli import Bernoulli
from lmmc.distributions.categorical import Categorical
from lmmc.distributions.distribution import Distribution
from lmmc.distributions.independent import Independent
from lmmc.distributions.normal import Normal
from lmmc.distributions.uniform import Uniform

__all__ = ["kl_divergence", "register_kl"]
__dir__ = __all__.copy

Formula: TypeAlias = Callable[[Any, Any], Tensor]
FORMULAS: dict[tuple[type, type], Formula] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    """A decorator that gives `kl_divergence` a formula for two classes and their subclasses."""
    for kind in type_p, type_q:
        if not (isinstance(kind, type) and issubclass(kind, Distribution)):
            raise wrong_type("register_kl", "a subclass of Distribution", kind)

    def register(formula: Formula) -> Formula:
        FORMULAS[type_p, type_q] = formula
        return formula

    return register


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The expectation, under `p`, of `p.log_prob` less `q.log_prob`."""
    for pair in itertools.product(type(p).__mro__, type(q).__mro__):
        if pair in FORMULAS:
            return FORMULAS[pair](p, q)
    message = f"kl_divergence: there is no formula for {type(p).__name__} and {type(q).__name__}"
    raise error(Status.NOT_IMPLEMENTED, message)


def _term(prob: Tensor, log_p: Tensor, log_q: Tensor) -> Tensor:
    """What `q` rules out and `p` does not is infinite, even if its probability underflows."""
    is_ruled_out = (log_q == -math.inf) & (log_p > -math.inf)
    return weighted(prob, log_p - log_q).masked_fill(is_ruled_out, math.inf)


@register_kl(Bernoulli, Bernoulli)
def _bernoullis(p: Bernoulli, q: Bernoulli) -> Tensor:
    one, zero = map(_term, p._both_probs(), p._both_log_probs(), q._both_log_probs())
    return one + zero


@register_kl(Categorical, Categorical)
def _categoricals(p: Categorical, q: Categorical) -> Tensor:
    if p.param_shape[-1] != q.param_shape[-1]:
        raise mismatch("kl_divergence: the numbers of categories differ")
    return _term(p.probs, p.logits, q.logits).sum(-1)


@register_kl(Normal, Normal)
def _normals(p: Normal, q: Normal) -> Tensor:
    # With `expm1`, the terms of nearly equal scales do not cancel to a negative number.
    log_ratio, z = (p.scale / q.scale).log(), (p.loc - q.loc) / q.scale
    return ((2 * log_ratio).expm1() + z * z) / 2 - log_ratio


@register_kl(Uniform, Uniform)
def _uniforms(p: Uniform, q: Uniform) -> Tensor:
    is_outside = (p.low < q.low) | (p.high > q.high)
    return ((q.high - q.low) / (p.high - p.low)).log().masked_fill(is_outside, math.inf)


@register_kl(Uniform, Normal)
def _uniform_normal(p: Uniform, q: Normal) -> Tensor:
    spread = (p.stddev / q.scale).square() + ((p.mean - q.loc) / q.scale).square()
    return (spread - 1) / 2 + q.entropy() - p.entropy()


@register_kl(Normal, Uniform)
def _normal_uniform(p: Normal, q: Uniform) -> Tensor:
    return p.loc.new_full(_ops.broadcast_shapes(p.batch_shape, q.batch_shape), math.inf)


@register_kl(Independent, Independent)
def _independents(p: Independent, q: Independent) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise mismatch("kl_divergence: the events have different numbers of axes")
    return p._summed(kl_divergence(p.base_dist, q.base_dist))
