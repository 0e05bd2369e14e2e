"""Derive the polynomials and split constants of the transcendental kernels.

Usage: python tools/fit_polynomials.py > lmmc/_cpu/simd/math/coefficients.h
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp  # type: ignore[import-untyped]
from numpy.typing import NDArray

Real: TypeAlias = Any  # An mpmath number.
Function: TypeAlias = Callable[[Real], Real]
Interval: TypeAlias = tuple[float, float]

SIGNIFICAND_BITS = {"f32": 24, "f64": 53}
SAMPLES = 400


@dataclass(frozen=True)
class Fit:
    """The polynomial P that minimises the largest |P(x) - target(x)| * weight(x)."""

    name: str
    meaning: str
    interval: Interval
    terms: int
    target: Function
    weight: Function  # Turns an error in P into a relative error in the result.


def of_root(function: Function) -> Function:
    return lambda square: function(mp.sqrt(square))


def relative_fit(name: str, meaning: str, interval: Interval, terms: int, target: Function) -> Fit:
    """For a polynomial that is a factor of the result."""
    return Fit(name, meaning, interval, terms, target, lambda x: 1 / abs(target(x)))


def odd_fit(name: str, reach: float, terms: int) -> Fit:
    """For an odd function of mpmath's whose slope at zero is 1."""
    function = getattr(mp, name)
    return Fit(
        name.upper(),
        f"{name}(a) = a + a^3 P(a^2)",
        (0, reach**2),
        terms,
        of_root(lambda a: (function(a) - a) / a**3),
        of_root(lambda a: a**3 / function(a)),
    )


def exp2_fit(name: str, terms: int) -> Fit:
    return Fit(
        name,
        "2^r = 1 + r P(r)",
        (-0.5, 0.5),
        terms,
        lambda r: (2**r - 1) / r,
        lambda r: abs(r) / 2**r,
    )


def elementary_fits(single: bool) -> Iterator[Fit]:
    yield Fit(
        "EXP",
        "exp(r) = 1 + r + r^2 P(r)",
        (-0.347, 0.347),
        5 if single else 10,
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
    )
    yield exp2_fit("EXP2", 6 if single else 11)
    yield Fit(
        "LOG",
        "log((1 + s) / (1 - s)) = 2s + s^3 P(s^2)",
        (0, 0.1716**2),
        3 if single else 7,
        of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3),
        of_root(lambda s: s**3 / (2 * mp.atanh(s))),
    )
    yield odd_fit("sin", 0.8, 3 if single else 6)
    yield Fit(
        "COS",
        "cos(r) = 1 + r^2 P(r^2)",
        (0, 0.8**2),
        4 if single else 7,
        of_root(lambda r: (mp.cos(r) - 1) / r**2),
        of_root(lambda r: r**2 / mp.cos(r)),
    )
    yield odd_fit("tan", 0.8, 7 if single else 15)
    yield Fit(
        "SINC",
        "sinc(r) = 1 + r^2 P(r^2)",
        (0, 0.25),
        4 if single else 8,
        of_root(lambda r: (mp.sincpi(r) - 1) / r**2),
        of_root(lambda r: r**2 / mp.sincpi(r)),
    )
    yield odd_fit("asin", 0.5, 5 if single else 12)
    yield odd_fit("atan", 1, 9 if single else 21)
    yield odd_fit("sinh", 1, 4 if single else 7)
    yield odd_fit("tanh", 0.625, 5 if single else 11)


def error_function_fits(single: bool) -> Iterator[Fit]:
    knee = 2 if single else 4

    def normal_tail(centred: Real) -> Real:
        t = centred + 0.5
        a = 4 * t / (1 - t)
        return a * mp.ncdf(-a) * mp.exp(a * a / 2) / t

    def scaled_erfc(t: Real) -> Real:
        a = knee * t / (1 - t)
        return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)

    def erfinv_ratio(w: Real) -> Real:
        a = mp.sqrt(-mp.expm1(-w))
        return mp.erfinv(a) / a

    def far_erfinv(s: Real) -> Real:
        return mp.erfinv(mp.sqrt(-mp.expm1(-s * s)))

    yield Fit(
        "ERF",
        "erf(a) = a + a P(a^2)",
        (0, 1),
        7 if single else 12,
        of_root(lambda a: mp.erf(a) / a - 1),
        of_root(lambda a: a / mp.erf(a)),
    )
    yield Fit(
        "LOG_ERFC",
        "erf(1 + d) = 1 - exp(P(d))",
        (0, 3 if single else 5),
        7 if single else 18,
        lambda d: mp.log(mp.erfc(1 + d)),
        lambda d: mp.erfc(1 + d) / mp.erf(1 + d),
    )
    yield relative_fit(
        "NORMAL_TAIL",
        "a Phi(-a) = exp(-a^2 / 2) t P(t - 1/2), t = a / (a + 4)",
        (-0.5, 0.29 if single else 0.41),
        10 if single else 23,
        normal_tail,
    )
    yield Fit(
        "ERFC",
        f"(1 + 2a) exp(a^2) erfc(a) = 1 + t P(t - 1/2), t = a / (a + {knee})",
        (-0.5, 0.34 if single else 0.375),
        10 if single else 22,
        lambda d: (scaled_erfc(d + 0.5) - 1) / (d + 0.5),
        lambda d: (d + 0.5) / scaled_erfc(d + 0.5),
    )
    yield Fit(
        "ERFINV",
        "erfinv(a) = a + a P(w - 3/2), w = -log(1 - a^2)",
        (-1.5, 3.5),
        10 if single else 22,
        lambda d: erfinv_ratio(d + 1.5) - 1,
        lambda d: 1 / erfinv_ratio(d + 1.5),
    )
    centre = 3 if single else 4
    yield Fit(
        "ERFINV_TAIL",
        f"erfinv(a) = s + P(s - {centre}), s = sqrt(-log(1 - a^2))",
        (2.236 - centre, 1 if single else 2.01),
        9 if single else 29,
        lambda d: far_erfinv(d + centre) - (d + centre),
        lambda d: 1 / (d + centre),
    )


def power_fits() -> Iterator[Fit]:
    """Both precisions of pow compute in float64."""
    yield relative_fit(
        "SHORT_LOG2",
        "log2((1 + s) / (1 - s)) = s P(s^2)",
        (0, 0.1716**2),
        5,
        of_root(lambda s: 2 * mp.atanh(s) / mp.ln2 / s),
    )
    yield exp2_fit("SHORT_EXP2", 6)
    yield Fit(
        "PRECISE_LOG",
        "log((1 + s) / (1 - s)) = 2s + 2s^3 / 3 + s^5 P(s^2)",
        (0, 0.1716**2),
        7,
        of_root(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5),
        of_root(lambda s: s**5 / (2 * mp.atanh(s))),
    )


def digamma_zero() -> Real:
    return mp.findroot(mp.digamma, 1.5)


def gamma_and_bessel_fits() -> Iterator[Fit]:
    """These too compute in float64."""
    zero = digamma_zero()

    def stirling_rest(x: Real) -> Real:
        return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2

    def scaled_i0(a: Real) -> Real:
        return mp.besseli(0, a) * mp.exp(-a) * mp.sqrt(a)

    yield relative_fit(
        "LGAMMA_NEAR_1",
        "lgamma(1 + r) = r P(r)",
        (-0.5, 0.5),
        29,
        lambda r: mp.loggamma(1 + r) / r,
    )
    yield relative_fit(
        "LGAMMA_NEAR_2",
        "lgamma(2 + r) = r P(r)",
        (-0.5, 0.5),
        19,
        lambda r: mp.loggamma(2 + r) / r,
    )
    yield Fit(
        "STIRLING",
        "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x",
        (0, 1 / 64),
        6,
        of_root(lambda v: stirling_rest(1 / v) / v),
        of_root(lambda v: v / mp.loggamma(1 / v)),
    )
    yield relative_fit(
        "DIGAMMA",
        "digamma(x) = (x - its zero) P(x - 3/2)",
        (-0.5, 0.5),
        23,
        lambda d: mp.digamma(1.5 + d) / (1.5 + d - zero),
    )
    yield Fit(
        "DIGAMMA_TAIL",
        "digamma(x) = log(x) - 1 / 2x - P(1 / x^2) / x^2",
        (0, 1 / 64),
        6,
        of_root(lambda v: (-mp.log(v) - v / 2 - mp.digamma(1 / v)) / v**2),
        of_root(lambda v: v**2 / mp.digamma(1 / v)),
    )
    yield Fit(
        "TRIGAMMA_TAIL",
        "trigamma(x) = 1 / x + 1 / 2x^2 + P(1 / x^2) / x^3",
        (0, 1 / 64),
        6,
        of_root(lambda v: (mp.psi(1, 1 / v) - v - v**2 / 2) / v**3),
        of_root(lambda v: v**2),
    )
    yield Fit(
        "I0",
        "I0(a) = 1 + a^2 P(a^2)",
        (0, 64),
        15,
        of_root(lambda a: (mp.besseli(0, a) - 1) / a**2),
        of_root(lambda a: a**2 / mp.besseli(0, a)),
    )
    yield relative_fit(
        "I0_TAIL",
        "I0(a) = exp(a) P(1 / a - 1/16) / sqrt(a)",
        (1 / 720 - 1 / 16, 1 / 16),
        23,
        lambda d: scaled_i0(1 / (d + 1 / 16)),
    )


def fits(dtype: str) -> Iterator[Fit]:
    """Every polynomial that the kernels evaluate in `dtype`."""
    yield from elementary_fits(dtype == "f32")
    yield from error_function_fits(dtype == "f32")
    if dtype == "f64":
        yield from power_fits()
        yield from gamma_and_bessel_fits()


def rounded(value: Real, bits: int) -> Real:
    """`value` rounded to a significand of `bits` bits."""
    with mp.workprec(bits):
        return +value


def minimax(basis: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Minimise max |basis @ x - values| by Lawson's reweighted least squares."""
    orthonormal, triangle = np.linalg.qr(basis)
    emphasis = np.ones(len(values))
    for _ in range(100):
        weighted = orthonormal.T * emphasis
        solution = np.linalg.solve(weighted @ orthonormal, weighted @ values)
        emphasis *= np.abs(orthonormal @ solution - values)
        emphasis = emphasis / emphasis.max() + 1e-9
    return np.asarray(np.linalg.solve(triangle, solution), dtype=np.float64)


def solve(fit: Fit, bits: int) -> tuple[list[Real], float]:
    """The coefficients of `fit`, constant term first, and the relative error that they leave."""
    low, high = fit.interval
    nodes = [low + (high - low) * mp.sinpi((i + 0.5) / (2 * SAMPLES)) ** 2 for i in range(SAMPLES)]
    weighted = [(x, fit.weight(x)) for x in nodes]
    basis = np.array([[weight * x**k for k in range(fit.terms)] for x, weight in weighted])
    values = np.array([weight * fit.target(x) for x, weight in weighted])
    coefficients = np.array([mp.zero] * fit.terms)

    def residual() -> NDArray[np.float64]:
        return np.array(values - basis @ coefficients, dtype=np.float64)

    def refine(first: int) -> None:
        # The residual is exact, so a correction found in float64 gains digits beyond float64.
        coefficients[first:] += minimax(basis[:, first:].astype(np.float64), residual())

    refine(0)
    refine(0)
    for k in range(fit.terms):  # The later coefficients make up for the rounding of each one.
        refine(k)
        coefficients[k] = rounded(coefficients[k], bits)
    return list(coefficients), float(np.abs(residual()).max())


def splits(dtype: str) -> Iterator[tuple[str, str, list[Real]]]:
    """Constants as sums of ever smaller parts, each with its name and meaning."""

    def split(value: Real, places: list[int], full_parts: int = 1) -> list[Real]:
        parts: list[Real] = []
        for place in places:  # A part that ends at this binary place.
            parts.append(mp.nint((value - sum(parts)) * 2**place) / 2**place)
        for _ in range(full_parts):
            parts.append(rounded(value - sum(parts), SIGNIFICAND_BITS[dtype]))
        return parts

    single = dtype == "f32"
    for name, meaning, value in [("LN2", "log(2)", mp.ln2), ("LOG10_2", "log10(2)", mp.log10(2))]:
        place = 15 if single else 42
        short = mp.floor(value * 2**place) / 2**place
        parts = [short, *split(value - short, [])]
        yield name, f"{meaning} as a short part and a positive rest", parts
    yield "LOG2_E", "log2(e) as two parts", split(1 / mp.ln2, [], full_parts=2)
    yield "LOG10_E", "log10(e) as two parts", split(1 / mp.ln10, [], full_parts=2)
    yield "HALF_PI", "pi / 2 as three parts", split(mp.pi / 2, [], full_parts=3)
    places = [11, 23, 35] if single else [32, 52, 85]
    yield "HALF_PI_SHORT", "pi / 2 as three short parts and the rest", split(mp.pi / 2, places)
    if not single:
        yield "TWO_THIRDS", "2 / 3 as two parts", split(mp.mpf(2) / 3, [], full_parts=2)
        meaning = "The positive zero of digamma, less 1, as two parts"
        yield "DIGAMMA_ZERO", meaning, split(digamma_zero() - 1, [], full_parts=2)


def eta_ratio_series(terms: int) -> list[Real]:
    """The Taylor coefficients of eta / m, where eta^2 / 2 = m - log(1 + m)."""
    m = [mp.zero, mp.one]  # from m m' = eta (1 + m)
    for n in range(2, terms + 1):
        m.append(m[n - 1] / (n + 1) - sum(m[k] * m[n + 1 - k] for k in range(2, n)) / 2)
    ratio = [mp.one]
    for n in range(1, terms):
        ratio.append(-sum(m[k + 1] * ratio[n - k] for k in range(1, n + 1)))
    return ratio


def print_array(dtype: str, name: str, comment: str, values: list[Real]) -> None:
    """Print a C array whose literals convert to `values` exactly."""
    literals = (f"{float(v):.8e}f," if dtype == "f32" else f"{float(v):.16e}," for v in values)
    print(f"\n/* {comment} */\nstatic const {dtype} {name}_{dtype}[] = {{")
    print(textwrap.indent(textwrap.fill(" ".join(literals), 96), "    "))
    print("};")


def main() -> None:
    """Print coefficients.h."""
    mp.prec = 256
    print("/* Generated by tools/fit_polynomials.py. Polynomials start at the constant term. */")
    print("#ifndef LMMC_MATH_COEFFICIENTS_H\n#define LMMC_MATH_COEFFICIENTS_H")
    print('\n#include "_cpu/simd/simd.h"')
    for dtype, bits in SIGNIFICAND_BITS.items():
        for name, meaning, parts in splits(dtype):
            print_array(dtype, name, f"{meaning}.", parts)
        for fit in fits(dtype):
            coefficients, error = solve(fit, bits)
            comment = f"{fit.meaning}, to {np.log2(1 / error):.1f} bits."
            print_array(dtype, fit.name, comment, coefficients)
    meaning = "eta / (lambda - 1) = P(eta), where eta^2 / 2 = lambda - 1 - log(lambda)."
    print_array("f64", "ETA_RATIO", meaning, eta_ratio_series(31))
    print("\n#endif")


if __name__ == "__main__":
    main()
