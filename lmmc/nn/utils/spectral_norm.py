"""A weight over its greatest singular value, by a hook. `parametrizations` has the newer form."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_axis
from lmmc._ops._framework.replays import to_update
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules.module import Module
from lmmc.nn.utils._weights import WeightHook, weight_of


class PowerIteration:
    """Estimates the first singular vectors, u and v, of a weight whose rows lie along `dim`."""

    def __init__(
        self, module: Module, weight: Tensor, count: int, eps: float, dim: int | None
    ) -> None:
        if count < 1:
            raise invalid(f"spectral_norm: n_power_iterations must be positive, not {count}")
        dim = int(getattr(module, "transposed", False)) if dim is None else dim
        self.count, self.eps, self.dim = count, eps, as_axis("spectral_norm", dim, weight.ndim)

    def as_matrix(self, weight: Tensor) -> Tensor:
        return weight.movedim(self.dim, 0)[..., None].flatten(1)

    def unit(self, vector: Tensor) -> Tensor:
        return F.normalize(vector, dim=0, eps=self.eps)

    def start(self, weight: Tensor) -> list[Tensor]:
        return [self.unit(weight.new_empty(n).normal_()) for n in self.as_matrix(weight).shape]

    def advance(self, matrix: Tensor, u: Tensor, v: Tensor, count: int) -> None:
        """Finds u from v and then v from u. Given the adjoint, it does so in the other order."""
        for _ in range(count):
            u.copy_(self.unit(matrix.detach() @ v))
            v.copy_(self.unit(matrix.detach().mH @ u))

    def normalized(self, weight: Tensor, u: Tensor, v: Tensor) -> Tensor:
        # Copies, since another call may advance them before the gradient is found.
        return weight / lmmc.vdot(u.clone(), self.as_matrix(weight) @ v.clone())


class SpectralNorm(WeightHook):
    suffixes = ("orig", "u", "v")

    def __init__(self, name: str, iteration: PowerIteration) -> None:
        super().__init__(name)
        self.iteration = iteration

    def compute(self, module: Module, is_training: bool) -> Tensor:
        weight, u, v = self.parts(module)
        iteration, u, v = self.iteration, to_update(u), to_update(v)
        iteration.advance(iteration.as_matrix(weight).mH, v, u, iteration.count * is_training)
        return iteration.normalized(weight, u, v)


@typechecked
def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Any:
    """Learns `weight_orig`, and divides it by an estimate that each call in training improves."""
    weight = weight_of("spectral_norm", module, name)
    iteration = PowerIteration(module, weight, n_power_iterations, eps, dim)
    SpectralNorm(name, iteration).attach("spectral_norm", module, weight, *iteration.start(weight))
    setattr(module, name, weight.detach())  # until the first call, so that `init` reaches it
    return module


@typechecked
def remove_spectral_norm(module: Module, name: str = "weight") -> Any:
    """Makes the weight an ordinary parameter again, with its present value."""
    SpectralNorm.remove("remove_spectral_norm", module, name)
    return module
