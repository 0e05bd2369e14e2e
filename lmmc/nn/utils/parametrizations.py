"""Ready-made parametrizations of a module's weight."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.replays import to_update
from lmmc._tensor.tensor import Tensor
from lmmc.nn.modules.module import Module
from lmmc.nn.utils._weights import weight_of
from lmmc.nn.utils.parametrize import register_parametrization
from lmmc.nn.utils.spectral_norm import PowerIteration
from lmmc.nn.utils.weight_norm import lengths_of, with_lengths

__all__ = ["orthogonal", "spectral_norm", "weight_norm"]

_FIRST_ITERATIONS = 15


class _WeightNorm(Module):
    def __init__(self, dim: int | None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return with_lengths(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return lengths_of(weight, self.dim), weight


class _RenameOlderKeys:
    """Lets a state dict from `nn.utils.weight_norm` load."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, module: Module, state: dict[str, Any], prefix: str, *others: Any) -> None:
        for i, part in enumerate("gv"):
            if (key := f"{prefix}{self.name}_{part}") in state:
                state[f"{prefix}parametrizations.{self.name}.original{i}"] = state.pop(key)


@typechecked
def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Any:
    """Learns the length of each of the weight's slices along `dim` apart from its direction."""
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module.register_load_state_dict_pre_hook(_RenameOlderKeys(name))
    return module


class _SpectralNorm(Module):
    def __init__(self, weight: Tensor, iteration: PowerIteration) -> None:
        super().__init__()
        self.iteration = iteration
        if weight.ndim > 1:
            for name, vector in zip(("_u", "_v"), iteration.start(weight), strict=True):
                self.register_buffer(name, vector)
            iteration.advance(iteration.as_matrix(weight), self._u, self._v, _FIRST_ITERATIONS)

    def forward(self, weight: Tensor) -> Tensor:
        iteration = self.iteration
        if weight.ndim == 1:
            return iteration.unit(weight)
        u, v = to_update(self._u), to_update(self._v)
        if self.training:
            iteration.advance(iteration.as_matrix(weight), u, v, iteration.count)
        return iteration.normalized(weight, u, v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


@typechecked
def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Any:
    """Divides the weight by its greatest singular value, whose estimate improves in training."""
    weight = weight_of("spectral_norm", module, name)
    iteration = PowerIteration(module, weight, n_power_iterations, eps, dim)
    return register_parametrization(module, name, _SpectralNorm(weight, iteration))


def _identity_for(matrix: Tensor) -> Tensor:
    return lmmc.eye(matrix.shape[-2], dtype=matrix.dtype, device=matrix.device)


def _orthonormal(matrix: Tensor) -> Tensor:
    """The Q of its QR factors, with the signs that leave orthonormal columns as they are."""
    q, r = lmmc.linalg.qr(matrix)
    signs = r.diagonal(0, -2, -1).sgn()
    return q * signs.masked_fill(signs == 0, 1).unsqueeze(-2)  # type: ignore[no-any-return]


class _Orthogonal(Module):
    """Works on the tall form of a matrix, and reads only its lower triangle."""

    def __init__(self, orthogonal_map: str, use_trivialization: bool) -> None:
        super().__init__()
        self.orthogonal_map, self.use_trivialization = orthogonal_map, use_trivialization
        self.register_buffer("base", None)

    def forward(self, x: Tensor) -> Tensor:
        if x.shape[-2] < x.shape[-1]:
            return self.forward(x.mT).mT
        rows, columns = x.shape[-2:]
        if self.orthogonal_map == "householder":
            reflectors = x.tril(-1)
            q = lmmc.linalg.householder_product(reflectors, 2 / (1 + reflectors.square().sum(-2)))
            # The diagonal holds only signs, which weight decay must not wear away.
            q = q * (1 - 2 * (x.diagonal(0, -2, -1) < 0)).unsqueeze(-2)
        else:
            lower = lmmc.nn.functional.pad(x.tril(), (0, rows - columns))
            skew, identity = lower - lower.mH, _identity_for(lower)
            if self.orthogonal_map == "cayley":
                q = lmmc.linalg.solve(identity - skew / 2, identity + skew / 2)[..., :columns]
            else:
                q = lmmc.linalg.matrix_exp(skew)[..., :columns]
        return q if self.base is None else self.base @ q

    def right_inverse(self, q: Tensor) -> Tensor:
        if q.shape[-2] < q.shape[-1]:
            return self.right_inverse(q.mT).mT
        rows, columns = q.shape[-2:]
        if self.use_trivialization:
            others = q.new_empty(*q.shape[:-1], rows - columns).normal_()
            self.base = _orthonormal(lmmc.cat([q, others], -1))
            return (-_identity_for(q)[:, :columns]).expand(q.shape).contiguous()
        if self.orthogonal_map != "householder":
            raise error(Status.NOT_IMPLEMENTED, "orthogonal: this map has no inverse")
        reflectors, factors = lmmc.geqrf(q)
        signs = reflectors.diagonal(0, -2, -1)
        signs.copy_(lmmc.where((signs < 0) != (factors == 0), -1, 1))  # a factor 0 reflects nothing
        return reflectors  # type: ignore[no-any-return]


@typechecked
def orthogonal(
    module: Module,
    name: str = "weight",
    orthogonal_map: str | None = None,
    *,
    use_trivialization: bool = True,
) -> Any:
    """Keeps the weight's rows or columns orthonormal, by matrix_exp, cayley or householder."""
    weight = weight_of("orthogonal", module, name)
    if weight.ndim < 2:
        raise mismatch(f"orthogonal: it needs matrices, not shape {tuple(weight.shape)}")
    if orthogonal_map is None:
        is_square = weight.shape[-2] == weight.shape[-1]
        orthogonal_map = "matrix_exp" if is_square or weight.is_complex() else "householder"
    if orthogonal_map not in ("matrix_exp", "cayley", "householder")[: 3 - weight.is_complex()]:
        raise invalid(f"orthogonal: there is no map {orthogonal_map!r} for {weight.dtype}")
    parametrization = _Orthogonal(orthogonal_map, use_trivialization)
    return register_parametrization(module, name, parametrization, unsafe=True)
