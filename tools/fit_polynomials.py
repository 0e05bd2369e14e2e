"""Derive the polynomials and split constants of the transcendental kernels.

Usage: python tools/fit_polynomials.py > lmmc/_kernels/math/coefficients.h
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp  # type: ignore[import-untyped]
from numpy.typing import NDArray

Real: TypeAlias = Any  # An mpmath number.

SIGNIFICAND_BITS = {"f32": 24, "f64": 53}
SAMPLES = 400


@dataclass(frozen=True)
class Fit:
    """The polynomial P that minimises the largest |P(x) - target(x)| * weight(x)."""

    name: str
    meaning: str
    interval: tuple[float, float]
    terms: int
    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]  # Turns an error in P into a relative error in the result.


def fits(dtype: str) -> Iterator[Fit]:
    """Every polynomial that the kernels evaluate in `dtype`."""
    single = dtype == "f32"

    def normal_tail(centred: Real) -> Real:
        t = centred + 0.5
        a = 4 * t / (1 - t)
        return a * mp.ncdf(-a) * mp.exp(a * a / 2) / t

    def of_root(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
        return lambda square: function(mp.sqrt(square))

    yield Fit(
        "EXP",
        "exp(r) = 1 + r + r^2 P(r)",
        (-0.347, 0.347),
        5 if single else 10,
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
    )
    yield Fit(
        "LOG",
        "log((1 + s) / (1 - s)) = 2s + s^3 P(s^2)",
        (0, 0.1716**2),
        3 if single else 7,
        of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3),
        of_root(lambda s: s**3 / (2 * mp.atanh(s))),
    )
    yield Fit(
        "SIN",
        "sin(r) = r + r^3 P(r^2)",
        (0, 0.8**2),
        3 if single else 6,
        of_root(lambda r: (mp.sin(r) - r) / r**3),
        of_root(lambda r: r**3 / mp.sin(r)),
    )
    yield Fit(
        "COS",
        "cos(r) = 1 + r^2 P(r^2)",
        (0, 0.8**2),
        4 if single else 7,
        of_root(lambda r: (mp.cos(r) - 1) / r**2),
        of_root(lambda r: r**2 / mp.cos(r)),
    )
    yield Fit(
        "TANH",
        "tanh(a) = a + a^3 P(a^2)",
        (0, 0.625**2),
        5 if single else 11,
        of_root(lambda a: (mp.tanh(a) - a) / a**3),
        of_root(lambda a: a**3 / mp.tanh(a)),
    )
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
    yield Fit(
        "NORMAL_TAIL",
        "a Phi(-a) = exp(-a^2 / 2) t P(t - 1/2), t = a / (a + 4)",
        (-0.5, 0.29 if single else 0.41),
        10 if single else 23,
        normal_tail,
        lambda centred: 1 / normal_tail(centred),
    )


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
    basis = np.array([[fit.weight(x) * x**k for k in range(fit.terms)] for x in nodes])
    values = np.array([fit.weight(x) * fit.target(x) for x in nodes])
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
    yield "LN2", "log(2) as a short part and the rest", split(mp.ln2, [15 if single else 41])
    yield "HALF_PI", "pi / 2 as three parts", split(mp.pi / 2, [], full_parts=3)
    places = [11, 23, 35] if single else [32, 52, 85]
    yield "HALF_PI_SHORT", "pi / 2 as three short parts and the rest", split(mp.pi / 2, places)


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
    print('\n#include "../simd.h"')
    for dtype, bits in SIGNIFICAND_BITS.items():
        for name, meaning, parts in splits(dtype):
            print_array(dtype, name, f"{meaning}.", parts)
        for fit in fits(dtype):
            coefficients, error = solve(fit, bits)
            comment = f"{fit.meaning}, to {np.log2(1 / error):.1f} bits."
            print_array(dtype, fit.name, comment, coefficients)
    print("\n#endif")


if __name__ == "__main__":
    main()
