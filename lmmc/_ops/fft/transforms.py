"""Discrete Fourier transforms."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, unsupported
from lmmc._ops._framework.checks import as_axes, as_axis, as_int, as_ints
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import fft_function
from lmmc._ops.fft.one_axis import transform
from lmmc._ops.interop.numpy_dtypes import COMPLEX_OF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes

    Steps: TypeAlias = Sequence[tuple[int, int]]  # each axis, with the signal's length along it
    Kind: TypeAlias = Callable[[Tensor, Steps, float, bool], Tensor]

# For each `norm`, the power of the signal's size that scales a transform, and its inverse.
SCALING = {None: (0, -1), "backward": (0, -1), "forward": (-1, 0), "ortho": (-0.5, -0.5)}


def complex_to_complex(input: Tensor, steps: Steps, scale: float, is_inverse: bool) -> Tensor:
    for axis, length in reversed(steps):
        input = transform("ifft" if is_inverse else "fft", input, axis, length, scale)
        scale = 1.0
    return input


def real_to_half(input: Tensor, steps: Steps, scale: float, is_inverse: bool) -> Tensor:
    """A real signal's transform is Hermitian, so half of the last axis tells it all."""
    axis, length = steps[-1]
    half = complex_to_complex(transform("rfft", input, axis, length, scale), steps[:-1], 1.0, False)
    return half.conj_physical_() if is_inverse else half


def half_to_real(input: Tensor, steps: Steps, scale: float, is_inverse: bool) -> Tensor:
    half = (input if is_inverse else input.conj()).to(COMPLEX_OF[input.dtype])
    if len(steps) > 1:  # the scale comes first, or a step's result could overflow
        half, scale = complex_to_complex(half, steps[:-1], scale, True), 1.0
    return transform("irfft", half, *steps[-1], scale)


def any_to_complex(input: Tensor, steps: Steps, scale: float, is_inverse: bool) -> Tensor:
    if not steps:
        return input.to(COMPLEX_OF[input.dtype], copy=True)
    if input.is_complex():
        return complex_to_complex(input, steps, scale, is_inverse)
    half = real_to_half(input, steps, scale, is_inverse)
    last, length = steps[-1]
    mirrored = half.narrow(last, 1, (length - 1) // 2).flip(last)
    for axis, _ in steps[:-1]:
        mirrored = mirrored.flip(axis).roll(1, axis)
    return _ops.cat((half, mirrored.conj_physical_()), last)


def default_length(kind: Kind, size: int) -> int:
    return 2 * (size - 1) if kind is half_to_real else size


def run(
    op: str, kind: Kind, is_inverse: bool, input: Tensor, steps: Steps, norm: str | None
) -> Tensor:
    if input.dtype not in COMPLEX_OF:
        if input.is_floating_point():
            raise unsupported(op, input.dtype)
        input = in_working_precision(input)
    if kind is real_to_half and input.is_complex():
        raise unsupported(op, input.dtype)
    if not (norm is None or isinstance(norm, str)) or norm not in SCALING:
        raise invalid(f"{op}: norm must be 'backward', 'forward' or 'ortho', not {norm!r}")
    size = 1.0
    for axis, length in steps:
        if length < 1:
            raise invalid(f"{op}: cannot transform {length} points along axis {axis}")
        size *= length
    return kind(input, steps, size ** SCALING[norm][is_inverse], is_inverse)


def lacks_axes(op: str) -> Error:
    return error(Status.INDEX_OUT_OF_BOUNDS, f"{op}: a 0-d tensor has no axis to transform")


def along_one(
    op: str,
    kind: Kind,
    is_inverse: bool,
    input: Tensor,
    n: int | None,
    dim: int,
    norm: str | None,
    out: Tensor | None,
) -> Tensor:
    if input.ndim == 0:
        raise lacks_axes(op)
    axis = as_axis(op, dim, input.ndim)
    length = default_length(kind, input.size(axis)) if n is None else as_int(op, n)
    return deliver(op, run(op, kind, is_inverse, input, ((axis, length),), norm), out)


def transformed_axes(
    op: str, ndim: int, lengths: Sequence[int] | None, dim: Axes
) -> tuple[int, ...]:
    if dim is None:
        dim = tuple(range(-(ndim if lengths is None else len(lengths)), 0))
    return as_axes(op, dim, ndim)


def along_many(
    op: str,
    kind: Kind,
    is_inverse: bool,
    input: Tensor,
    s: Axes,
    dim: Axes,
    norm: str | None,
    out: Tensor | None,
) -> Tensor:
    lengths = None if s is None else as_ints(op, s)
    axes = transformed_axes(op, input.ndim, lengths, dim)
    if axes and input.ndim == 0:
        raise lacks_axes(op)
    if not axes and kind is not any_to_complex:
        raise invalid(f"{op}: expected at least one axis")
    if lengths is not None and len(lengths) != len(axes):
        raise invalid(f"{op}: the lengths {lengths} do not pair with the axes {axes}")
    steps = []
    for axis, length in zip(axes, lengths or [-1] * len(axes), strict=True):
        if length == -1:
            size = input.size(axis)
            length = default_length(kind, size) if axis == axes[-1] else size
        steps.append((axis, length))
    return deliver(op, run(op, kind, is_inverse, input, steps, norm), out)


@fft_function.delegated
def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The discrete Fourier transform along an axis, which is cut or padded to `n`."""
    return along_one("fft.fft", any_to_complex, False, input, n, dim, norm, out)


@fft_function.delegated
def fft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`fft` over two axes, by default the last."""
    return along_many("fft.fft2", any_to_complex, False, input, s, dim, norm, out)


@fft_function.delegated
def fftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`fft` over several axes, by default all."""
    return along_many("fft.fftn", any_to_complex, False, input, s, dim, norm, out)


@fft_function.delegated
def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `fft`."""
    return along_one("fft.ifft", any_to_complex, True, input, n, dim, norm, out)


@fft_function.delegated
def ifft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`ifft` over two axes, by default the last."""
    return along_many("fft.ifft2", any_to_complex, True, input, s, dim, norm, out)


@fft_function.delegated
def ifftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`ifft` over several axes, by default all."""
    return along_many("fft.ifftn", any_to_complex, True, input, s, dim, norm, out)


@fft_function.delegated
def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`fft` of a real signal, without the negative frequencies."""
    return along_one("fft.rfft", real_to_half, False, input, n, dim, norm, out)


@fft_function.delegated
def rfft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`rfft` over two axes, by default the last. Only the last of them is halved."""
    return along_many("fft.rfft2", real_to_half, False, input, s, dim, norm, out)


@fft_function.delegated
def rfftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`rfft` over several axes, by default all. Only the last of them is halved."""
    return along_many("fft.rfftn", real_to_half, False, input, s, dim, norm, out)


@fft_function.delegated
def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `rfft`, with `n` points: an even number by default."""
    return along_one("fft.irfft", half_to_real, True, input, n, dim, norm, out)


@fft_function.delegated
def irfft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`irfft` over two axes, by default the last. Only the last of them is halved."""
    return along_many("fft.irfft2", half_to_real, True, input, s, dim, norm, out)


@fft_function.delegated
def irfftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`irfft` over several axes, by default all. Only the last of them is halved."""
    return along_many("fft.irfftn", half_to_real, True, input, s, dim, norm, out)


@fft_function.delegated
def hfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real `fft` of a Hermitian signal of `n` points, given its first half."""
    return along_one("fft.hfft", half_to_real, False, input, n, dim, norm, out)


@fft_function.delegated
def hfft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`hfft` over two axes, by default the last. Only the last of them is halved."""
    return along_many("fft.hfft2", half_to_real, False, input, s, dim, norm, out)


@fft_function.delegated
def hfftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`hfft` over several axes, by default all. Only the last of them is halved."""
    return along_many("fft.hfftn", half_to_real, False, input, s, dim, norm, out)


@fft_function.delegated
def ihfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `hfft`."""
    return along_one("fft.ihfft", real_to_half, True, input, n, dim, norm, out)


@fft_function.delegated
def ihfft2(
    input: Tensor,
    s: Axes = None,
    dim: Axes = (-2, -1),
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`ihfft` over two axes, by default the last. Only the last of them is halved."""
    return along_many("fft.ihfft2", real_to_half, True, input, s, dim, norm, out)


@fft_function.delegated
def ihfftn(
    input: Tensor,
    s: Axes = None,
    dim: Axes = None,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`ihfft` over several axes, by default all. Only the last of them is halved."""
    return along_many("fft.ihfftn", real_to_half, True, input, s, dim, norm, out)
