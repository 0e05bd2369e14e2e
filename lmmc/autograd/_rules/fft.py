"""Gradients of the Fourier transforms. Each is linear, and its adjoint is its inverse, rescaled."""

from __future__ import annotations

from functools import partial

from lmmc import fft
from lmmc._ops._framework.checks import as_axis, as_ints
from lmmc._ops.fft.stft import coverage_by, frame_window, framing, in_unit
from lmmc._ops.fft.transforms import transformed_axes
from lmmc._ops.linalg.matrices import zero_padded
from lmmc.autograd._rules.table import gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes

ADJOINT_NORMS = {None: "forward", "backward": "forward", "forward": "backward", "ortho": "ortho"}
INVERSES = {"fft": "ifft", "rfft": "irfft", "ihfft": "hfft"}
INVERSES |= {inverse: kind for kind, inverse in INVERSES.items()}


def with_mirrored_scaled(half: Tensor, axis: int, length: int, factor: float) -> Tensor:
    """Scales the terms of half a spectrum that also stand for a term of the other half."""
    weights = half.new_ones(half.size(axis))
    weights[1 : (length + 1) // 2] = factor
    return half * weights.view(-1, *[1] * (half.ndim - 1 - axis))


def fitted(grad: Tensor, shape: Sequence[int], axes: Sequence[int]) -> Tensor:
    """Cuts what the transform had padded, and pads what it had cut."""
    for axis in axes:
        if grad.size(axis) > shape[axis]:
            grad = grad.narrow(axis, 0, shape[axis])
        elif grad.size(axis) < shape[axis]:
            grad = zero_padded(grad.movedim(axis, -1), 0, shape[axis]).movedim(-1, axis)
    return grad


def through_transform(
    kind: str,
    grad: Tensor,
    shape: Sequence[int],
    axes: Sequence[int],
    last_length: int | None,
    norm: str | None,
) -> Tensor:
    inverse, norm = getattr(fft, f"{INVERSES[kind]}n"), ADJOINT_NORMS[norm]
    if kind in ("rfft", "ihfft"):
        length = shape[axes[-1]] if last_length is None or last_length == -1 else last_length
        lengths = [*[-1] * (len(axes) - 1), length]
        whole = inverse(with_mirrored_scaled(grad, axes[-1], length, 0.5), lengths, axes, norm)
    else:
        whole = inverse(grad, None, axes, norm)
        if kind in ("irfft", "hfft"):
            whole = with_mirrored_scaled(whole, axes[-1], grad.size(axes[-1]), 2)
    return fitted(whole, shape, axes)


def declare(kind: str) -> None:
    through = partial(through_transform, kind)

    def along_one(
        grad: Tensor, input_shape: Sequence[int], n: int | None, dim: int, norm: str | None
    ) -> Tensor:
        return through(grad, input_shape, [as_axis(kind, dim, grad.ndim)], n, norm)

    def along_many(
        grad: Tensor, input_shape: Sequence[int], s: Axes, dim: Axes, norm: str | None
    ) -> Tensor:
        lengths = None if s is None else as_ints(kind, s)
        axes = transformed_axes(kind, grad.ndim, lengths, dim)
        return through(grad, input_shape, axes, lengths[-1] if lengths else None, norm)

    gradient(f"fft.{kind}", input=along_one)
    gradient(f"fft.{kind}2", input=along_many)
    gradient(f"fft.{kind}n", input=along_many)


for kind in INVERSES:
    declare(kind)


def through_istft(
    grad: Tensor,
    input: Tensor,
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: Tensor | None,
    center: bool,
    normalized: bool,
    return_complex: bool,
    result: Tensor,
    needs: Set[str],
) -> dict[str, Tensor]:
    frame, hop, width = framing("istft", n_fft, hop_length, win_length)
    taper, unit = in_unit(frame_window("istft", input, window, width, frame))
    coverage, start = coverage_by(taper, input.size(-1), hop), frame // 2 if center else 0
    kept = min(grad.size(-1), len(coverage) - start)
    of_sum = grad[..., :kept] / coverage[start : start + kept].conj() / unit

    def in_frames(samples: Tensor) -> Tensor:
        return zero_padded(samples, start, len(coverage)).unfold(-1, frame, hop)

    kind, norm = "ifft" if return_complex else "irfft", "ortho" if normalized else None
    spectra, of_tapered = input.mT, in_frames(of_sum)
    gradients = {}
    if "input" in needs:
        of_frames, last = of_tapered * taper.conj(), [input.ndim - 1]
        gradients["input"] = through_transform(kind, of_frames, spectra.shape, last, frame, norm).mT
    if "window" in needs:
        frames = getattr(fft, kind)(spectra, frame, norm=norm)
        of_squares = -in_frames(of_sum * result[..., :kept].conj())
        of_taper = of_tapered * frames.conj() / unit + 2 * of_squares * taper.conj()
        gradients["window"] = of_taper.narrow(-1, (frame - width) // 2, width)
    return gradients


gradient("istft", jointly=through_istft)
