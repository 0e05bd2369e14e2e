"""The short-time Fourier transform, and its inverse."""

from __future__ import annotations

from math import frexp

from lmmc import _ops
from lmmc._errors import invalid, mismatch, missing_axis, unknown_mode, unsupported, wrong_type
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.extreme_values import weighted_by
from lmmc._ops._framework.registry import function_and_method
from lmmc._ops.fft.transforms import fft, ifft, irfft, rfft
from lmmc._ops.interop.numpy_dtypes import REAL_OF
from lmmc._ops.linalg.matrices import zero_padded
from lmmc._tensor.tensor import Tensor

LEAST_COVERAGE = 1e-11  # of a sample by the squared windows, below which it cannot be recovered


def framing(
    op: str, n_fft: int, hop_length: int | None, win_length: int | None
) -> tuple[int, int, int]:
    """The three lengths, with their defaults."""
    frame = as_int(op, n_fft)
    hop = frame // 4 if hop_length is None else as_int(op, hop_length)
    width = frame if win_length is None else as_int(op, win_length)
    if hop < 1 or not 0 < width <= frame:
        raise invalid(
            f"{op}: expected hop_length > 0 and 0 < win_length <= n_fft, "
            f"but they are {hop}, {width} and {frame}"
        )
    return frame, hop, width


def frame_window(op: str, input: Tensor, window: Tensor | None, width: int, frame: int) -> Tensor:
    """The window, in the middle of a frame."""
    if window is None:
        window = _ops.ones(width, dtype=REAL_OF[input.dtype], device=input.device)
    if not isinstance(window, Tensor):
        raise wrong_type(op, "a Tensor as the window", window)
    if window.shape != (width,):
        raise mismatch(f"{op}: the window must have shape ({width},), not {tuple(window.shape)}")
    return zero_padded(window, (frame - width) // 2, frame)


def extended(signal: Tensor, margin: int, mode: str) -> Tensor:
    if mode not in ("constant", "reflect", "circular", "replicate"):
        raise unknown_mode(
            f"stft: pad_mode must be 'constant', 'reflect', 'circular' or 'replicate', not {mode!r}"
        )
    length = signal.size(-1)
    if mode == "constant":
        return zero_padded(signal, margin, length + 2 * margin)
    if mode == "reflect" and margin < length:
        before = signal[..., 1 : margin + 1].flip(-1)
        after = signal[..., length - margin - 1 : -1].flip(-1)
    elif mode == "circular" and margin <= length:
        before, after = signal[..., length - margin :], signal[..., :margin]
    elif mode == "replicate" and length:
        shape = (*signal.shape[:-1], margin)
        before, after = signal[..., :1].expand(shape), signal[..., -1:].expand(shape)
    else:
        raise invalid(f"stft: cannot pad {length} samples by {margin} with pad_mode {mode!r}")
    return _ops.cat((before, signal, after), -1)


@function_and_method
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    """The transforms of windowed frames of a signal, as frequencies by frames."""
    if input.dtype not in REAL_OF:
        raise unsupported("stft", input.dtype)
    if input.ndim not in (1, 2):
        raise mismatch(f"stft: expected a signal or a batch, not shape {tuple(input.shape)}")
    frame, hop, width = framing("stft", n_fft, hop_length, win_length)
    taper = frame_window("stft", input, window, width, frame)
    is_complex = input.is_complex() or taper.is_complex()
    if return_complex is None and not is_complex:
        raise invalid("stft: a real signal needs return_complex, which is usually True")
    if onesided and is_complex:
        raise invalid("stft: the transform of a complex signal cannot be onesided")
    if center and align_to_window is not None:
        raise invalid("stft: align_to_window needs center=False")

    signal = extended(input, frame // 2, pad_mode) if center else input
    if signal.size(-1) < frame:
        raise mismatch(f"stft: {signal.size(-1)} samples do not fill a frame of {frame}")
    if align_to_window:
        signal = zero_padded(signal, (frame - width) // 2, signal.size(-1) + frame - width)
    transform = fft if is_complex or (onesided is not None and not onesided) else rfft
    frames = signal.unfold(-1, frame, hop)
    if window is not None or width < frame:
        frames = weighted_by(frames, taper)
    spectra = transform(frames, norm="ortho" if normalized else None).mT
    return spectra if return_complex is None or return_complex else _ops.view_as_real(spectra)


def overlap_add(frames: Tensor, hop: int) -> Tensor:
    """The sum of frames that start `hop` apart, adding one hop's worth of every frame at a time."""
    *batch, count, frame = frames.shape
    pieces = frames.split(hop, -1)
    rows = frames.new_zeros(*batch, count + len(pieces) - 1, hop)
    for first, piece in enumerate(pieces):
        rows[..., first : first + count, : piece.size(-1)].add_(piece)
    return rows.flatten(-2)[..., : frame + hop * (count - 1)]


def in_unit(taper: Tensor) -> tuple[Tensor, float]:
    """A window whose square cannot overflow, and the power of two that it was divided by."""
    unit = 1 if taper.is_meta else 2.0 ** max(frexp(taper.abs().max().item())[1] - 1, 0)
    return taper / unit, unit


def coverage_by(taper: Tensor, count: int, hop: int) -> Tensor:
    """The weight that `count` frames give each sample, windowed once each way."""
    return overlap_add((taper * taper).expand(count, -1), hop)


@function_and_method.opaque
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    """The signal whose `stft` is nearest to the input, cut or padded to `length`."""
    if not input.is_complex():
        raise unsupported("istft", input.dtype)
    if input.ndim not in (2, 3) or not input.numel():
        raise missing_axis(f"istft: expected frequencies by frames, not shape {tuple(input.shape)}")
    frame, hop, width = framing("istft", n_fft, hop_length, win_length)
    if hop > width:
        raise invalid(f"istft: a hop of {hop} leaves gaps between windows of {width}")
    taper, unit = in_unit(frame_window("istft", input, window, width, frame))
    bins, count = input.shape[-2:]
    if onesided is None:
        onesided = bins != frame
    if bins != (frame // 2 + 1 if onesided else frame):
        raise mismatch(f"istft: {bins} frequencies do not fit n_fft={frame}, {onesided=}")
    if return_complex and onesided:
        raise invalid("istft: a onesided transform has no complex signal")
    if taper.is_complex() and not return_complex:
        raise invalid("istft: a complex window needs return_complex")

    start = frame // 2 if center else 0
    covered = frame + hop * (count - 1)
    length = covered - 2 * start if length is None else as_int("istft", length)
    if length < 1:
        raise invalid(f"istft: the signal would have {length} samples")
    kept = slice(start, start + length)
    coverage = coverage_by(taper, count, hop)[kept]
    if not input.is_meta and coverage.abs().min().item() * unit * unit < LEAST_COVERAGE:
        raise invalid("istft: the windows give some samples no weight, so they are lost")
    transform = ifft if return_complex else irfft
    frames = transform(input.mT, frame, norm="ortho" if normalized else None)
    signal = overlap_add(frames * taper, hop)[..., kept] / coverage
    return zero_padded(signal if unit == 1 else signal / unit, 0, length)
