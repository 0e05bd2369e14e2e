"""Fourier transforms and windows."""

from .table import COMPLEX, FLOATS, LAPACK, attr, call, samples

KINDS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
NORMS = [None, "backward", "forward", "ortho", "unit"]
WINDOWS = [f"{name}_window" for name in ("hann", "hamming", "blackman", "bartlett", "kaiser")]


def transform_samples(*suffixes):
    """Each result is a sum of tens of terms."""
    names = [f"fft.{kind}{suffix}" for kind in KINDS for suffix in suffixes]
    return samples(*names, dtypes=[*LAPACK, "int32", "bool"], finite=True, slack=4)


@transform_samples("")
def _(make):
    yield from (call(make(*shape)) for shape in [(8,), (7,), (1,), (2,), (3, 6), (0,), ()])
    yield from (call(make(3, 4, 5), n, dim) for n in (None, 1, 3, 8) for dim in (0, 1, -1))
    yield from (call(make(2, 5), norm=norm) for norm in NORMS)
    yield from [call(make(0), 2), call(make(4), 0), call(make(4), -1), call(make(4), dim=1)]


@transform_samples("2", "n")
def _(make):
    yield from (call(make(*shape)) for shape in [(4, 6), (3, 5), (2, 3, 4), (1, 2), (5,), ()])
    for s in [(2, 7), (6, 2), (-1, 3), (3, -1), (0, 2), (2,)]:
        yield from [call(make(3, 4, 5), s), call(make(3, 4, 5), s, (2, 0))]
    yield from (call(make(3, 4, 5), dim=dim) for dim in [1, (1, 0), (0, 2, 1), (), (1, 1), (0, 3)])
    yield from (call(make(3, 4), norm=norm) for norm in NORMS)
    yield call(make(3, 4), (2, 2, 2))


@samples("fft.fftshift", "fft.ifftshift")
def _(make):
    yield from (call(make(*shape)) for shape in [(5,), (4,), (3, 4), (0, 3), ()])
    yield from (call(make(3, 4, 5), dim) for dim in [0, -1, (2, 1), (), 3])


@samples("fft.fftfreq", "fft.rfftfreq", dtypes=[*FLOATS, "int64"])
def _(make):
    yield from (call(n) for n in (0, 1, 4, 5, -5))
    yield from (call(6, d, dtype=attr(make.dtype)) for d in (0.25, -5))


@samples(*WINDOWS, dtypes=["float32", "float64", "int64"])
def _(make):
    for length in (0, 1, 2, 7, 16, -1):
        yield call(length)
        yield call(length, False, dtype=attr(make.dtype))


@samples("hamming_window", "kaiser_window", dtypes=["float32"])
def _(make):
    yield call(9, True, 0.6)
    yield call(9, False, 0.6, 0.3)


@samples("stft", dtypes=LAPACK, finite=True, slack=4)
def _(make):
    def stft(*arguments, shape=(2, 20), **options):
        return call(make(*shape), *arguments, **{"return_complex": True} | options)

    yield from (stft(8, shape=shape) for shape in [(20,), (2, 20), (3,), (2, 2, 20)])
    yield from (stft(8, pad_mode=mode) for mode in ["constant", "replicate", "circular", "wrap"])
    yield from (stft(7, 3, onesided=onesided) for onesided in (False, True))
    yield from (stft(8, return_complex=choice) for choice in (False, None))
    yield from (stft(8, 2, 4, center=center, align_to_window=True) for center in (False, True))
    yield stft(8, 3, 5, make(5, low=0, high=1), normalized=True)
    yield stft(8, 3, 5, center=False)
    yield from [stft(0), stft(8, 0), stft(8, 2, 9), stft(8, window=make(5)), stft(32, center=False)]


@samples("istft", dtypes=[*COMPLEX, "float32"], finite=True, slack=4)
def _(make):
    real = "float64" if make.dtype == "complex128" else "float32"
    yield from (
        call(make(*shape), 8) for shape in [(5, 6), (2, 5, 6), (8, 6), (6, 6), (5,), (5, 0)]
    )
    yield from (call(make(5, 6), 8, 3, length=length) for length in (4, 17, 30))
    yield call(make(4, 6), 7, 2, 5, make(5, low=0.5, high=1, dtype=real), normalized=True)
    yield call(make(2, 8, 6), 8, return_complex=True, center=False)
    yield call(make(8, 6), 8, window=make(8, low=0.5, high=0.6), return_complex=True)
    yield call(make(5, 6), 8, return_complex=True)
    yield call(make(5, 6), 8, 2, 4, center=False)
    yield call(make(5, 6), 8, 5, 4)
