"""Fourier transforms at sizes that the samples do not reach, against NumPy in double precision."""

import mpmath
import numpy as np
import pytest
from normwise import assert_near

import lmmc

from op_samples.table import LAPACK
from samples import tensor_of


@pytest.mark.parametrize("dtype", LAPACK)
@pytest.mark.parametrize("shape", [(37, 256), (6, 5, 211)])
def test_transforms_on_any_axis_and_layout(dtype, shape):
    rng = np.random.default_rng(0)
    real, imaginary = rng.standard_normal((2, *shape)).astype("float32").astype("float64")
    signal = real + 1j * imaginary if "complex" in dtype else real
    for name in "fft ifft irfft hfft".split() + ["rfft", "ihfft"] * (signal is real):
        ours, theirs = getattr(lmmc.fft, name), getattr(np.fft, name)
        for axis in range(len(shape)):
            for n in (None, 20, 301):
                assert_near(ours(tensor_of(signal, dtype, rng), n, axis), theirs(signal, n, axis))
    for name in ["fftn", "ifftn", "irfftn"] + ["rfftn"] * (signal is real):
        ours, theirs = getattr(lmmc.fft, name), getattr(np.fft, name)
        assert_near(ours(tensor_of(signal, dtype, rng), norm="ortho"), theirs(signal, norm="ortho"))


@pytest.mark.parametrize("dtype", LAPACK)
def test_batches_of_short_signals(dtype, isa):
    """Every radix, alone and mixed, with a last vector that is not full."""
    rng = np.random.default_rng(1)
    for length in (2, 3, 4, 5, 6, 8, 9, 10, 16, 25, 30, 64, 90, 400, 4096):
        shape = (2, 75, length) if length < 400 else (9, length)
        real, imaginary = rng.standard_normal((2, *shape)).astype("float32").astype("float64")
        signal = real + 1j * imaginary if "complex" in dtype else real
        for name in "fft ifft irfft".split() + ["rfft"] * (signal is real):
            ours, theirs = getattr(lmmc.fft, name), getattr(np.fft, name)
            for given, layout in [(signal, None), (signal[..., : length // 3 + 1], rng)]:
                result = ours(tensor_of(given, dtype, layout), length, norm="ortho")
                assert_near(result, theirs(given, length, norm="ortho"), 3)


def test_a_signal_is_untouched_by_its_neighbours(isa):
    signals = lmmc.tensor(np.random.default_rng(2).standard_normal((21, 60)).astype("float32"))
    alone = lmmc.fft.rfft(signals[3:])
    signals[4] = np.nan
    together = lmmc.fft.rfft(signals)
    assert together[4].isnan().all()
    assert together[5:].equal(alone[2:])


def test_a_real_spectrum_may_reach_the_greatest_float(isa):
    impulses = lmmc.zeros(8, 4)
    impulses[:, 0] = greatest = lmmc.finfo(lmmc.float32).max
    assert lmmc.fft.rfft(impulses).tolist() == [[greatest] * 3] * 8


@pytest.mark.parametrize("name", "fft ifft rfft irfft hfft ihfft".split())
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_an_infinite_signal_is_in_a_batch_as_it_is_alone(name, dtype, isa):
    transform = getattr(lmmc.fft, name)
    for length in (2, 8, 12, 30):
        signals = lmmc.eye(9, 30, dtype=getattr(lmmc, dtype))
        signals.diagonal()[:4] = np.inf
        together = transform(signals, length)
        assert (together[0] == np.inf).all()
        for signal, result in zip(signals[:4], together, strict=False):
            if not result.isfinite().all():
                np.testing.assert_array_equal(result, transform(signal, length))


@pytest.mark.parametrize("shape", [(64,), (9, 64), (9, 49)])
def test_a_scaled_transform_overflows_only_if_its_result_does(shape):
    signal = np.random.default_rng(0).uniform(1e38, 3e38, shape).astype("float32")
    for name, norm in [("ifft", None), ("irfft", None), ("irfftn", None), ("rfftn", "forward")]:
        expected = getattr(np.fft, name)(signal.astype("float64"), norm=norm)
        assert_near(getattr(lmmc.fft, name)(lmmc.tensor(signal), norm=norm), expected)


def test_a_window_hides_what_it_gives_no_weight():
    signal, options = lmmc.ones(8), {"win_length": 4, "center": False, "return_complex": True}
    signal[0] = np.nan
    assert_near(signal.stft(8, **options)[:, 0], np.fft.rfft([0, 0, 1, 1, 1, 1, 0, 0]))


@pytest.mark.parametrize("beta", [699, 800, 1e6])
def test_a_sharp_kaiser_window(beta):
    heights = [mpmath.sqrt(1 - (mpmath.mpf(i) / 20) ** 2) * beta for i in range(-20, 21)]
    expected = [float(mpmath.besseli(0, x) / mpmath.besseli(0, beta)) for x in heights]
    ours = lmmc.kaiser_window(41, False, beta, dtype=lmmc.float64)
    np.testing.assert_allclose(ours, expected, 1e-12, 1e-300)


def test_exact_transforms_have_no_negative_zeros():
    spectra = lmmc.fft.rfft(-lmmc.ones(8, 8))
    assert spectra.tolist() == [[-8, 0, 0, 0, 0]] * 8
    assert not spectra.imag.signbit().any()
    assert not lmmc.fft.ifft(lmmc.ones(8, 8, dtype=lmmc.complex64)).imag.signbit().any()


@pytest.mark.parametrize("shape", [(30011, 18), (3, 33, 4001), (20011, 14)])
def test_a_large_batch_has_the_same_bits_on_any_number_of_threads(shape):
    signal = np.random.default_rng(0).standard_normal(shape).astype("float32")
    threads, results = lmmc.get_num_threads(), []
    try:
        for count in (1, 3):
            lmmc.set_num_threads(count)
            results.append(lmmc.fft.fftn(lmmc.tensor(signal)))
    finally:
        lmmc.set_num_threads(threads)
    assert results[0].equal(results[1])
    assert_near(results[0], np.fft.fftn(signal.astype("float64")))


def test_stft_takes_any_false_value_for_false():
    spectra = lmmc.ones(32).stft(8, onesided=np.False_, return_complex=np.False_)
    assert spectra.shape == (8, 17, 2)


def test_refusals_name_the_op_and_the_fault():
    with pytest.raises(lmmc.Error, match="stft: pad_mode must be"):
        lmmc.ones(8).stft(4, pad_mode="mirror", return_complex=True)
    with pytest.raises(lmmc.Error, match=r"fft\.fftfreq.*real number"):
        lmmc.fft.fftfreq(4, "wide")


def test_an_empty_batch():
    assert lmmc.fft.fft(lmmc.ones(0, 4)).shape == (0, 4)
    assert lmmc.fft.irfft2(lmmc.ones(0, 3, 4)).shape == (0, 3, 6)


def test_non_finite_signals_give_no_warning():
    assert not lmmc.fft.fft(lmmc.tensor([np.inf, -np.inf, 1, 2]))[:3].isfinite().any()


@pytest.mark.parametrize("hop", [64, 100])
def test_istft_undoes_stft(hop):
    signal = np.random.default_rng(0).standard_normal((2, 4000)).astype("float32")
    options = {"n_fft": 400, "hop_length": hop, "window": lmmc.hann_window(400)}
    spectra = lmmc.tensor(signal).stft(**options, return_complex=True)
    assert_near(spectra.istft(**options, length=4000), signal)


@pytest.mark.parametrize("size", [3, 1e30])
def test_istft_with_a_window_whose_square_may_overflow(size):
    signal = np.random.default_rng(0).standard_normal(64).astype("float32")
    window = (lmmc.hann_window(16) * size).requires_grad_()
    spectra = lmmc.tensor(signal).stft(16, window=window.detach(), return_complex=True)
    again = spectra.requires_grad_().istft(16, window=window)
    assert_near(again.detach(), signal)
    (again * again.detach()).sum().backward()
    # The signal is of degree 1 in the spectra, and -1 in the window.
    energy = pytest.approx(signal @ signal, 1e-5)
    assert (spectra.grad.conj() * spectra).real.sum().item() == energy
    assert -(window.grad @ window).item() == energy


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_windows_are_rounded_once(dtype):
    def assert_rounded(ours, expected):
        rounding = np.finfo(dtype)
        np.testing.assert_allclose(
            ours.double(), expected, rounding.eps / 2, rounding.smallest_subnormal + 1e-15
        )

    for name in ("hann", "hamming", "blackman", "bartlett"):
        window = getattr(lmmc, f"{name}_window")(101, False, dtype=getattr(lmmc, dtype))
        assert_rounded(window, getattr(np, "hanning" if name == "hann" else name)(101))
    assert_rounded(lmmc.kaiser_window(101, False, dtype=getattr(lmmc, dtype)), np.kaiser(101, 12))
