"""Prints include/aether/simd/polynomials.h, which clang-format then lays out.

Each polynomial interpolates its function at Chebyshev's points, which comes within a fraction of a
bit of the best fit. The functions are summed from their Taylor series in long decimal numbers.
"""

import math
import struct
from collections.abc import Callable
from decimal import Decimal, getcontext
from itertools import count
from typing import NamedTuple

getcontext().prec = 420  # erfc(26) is what is left of 1 - erf(26) after 295 digits have cancelled.
ONE = Decimal(1)


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """The sum whose term k is term k - 1 times ratio(k)."""
    total = term = first
    for k in count(1):
        term *= ratio(k)
        if total + term == total:
            break
        total += term
    return total


def atan_tail(z: Decimal) -> Decimal:
    return series(-ONE / 3, lambda k: -z * (2 * k + 1) / (2 * k + 3))


def asin_tail(z: Decimal) -> Decimal:
    return series(ONE / 6, lambda k: z * (2 * k + 1) ** 2 / ((2 * k + 2) * (2 * k + 3)))


ROOT_PI = (3 + 3 * asin_tail(ONE / 4) / 4).sqrt()


def erf_over_x(z: Decimal) -> Decimal:
    return (-z).exp() * series(2 / ROOT_PI, lambda k: 2 * z / (2 * k + 1))


def erfc_tail(t: Decimal) -> Decimal:
    x = 3 * (1 + t) / (1 - t)
    return (1 - x * erf_over_x(x * x)) * (x * x).exp() * (1 + 2 * x) - 1


class Fit(NamedTuple):
    name: str
    meaning: str
    function: Callable[[Decimal], Decimal]
    low: float
    high: float
    float_terms: int
    double_terms: int


FITS = [
    Fit("ExpTail", "(exp(r) - 1 - r) / r^2",
        lambda r: series(ONE / 2, lambda k: r / (k + 2)), -0.3467, 0.3467, 6, 11),
    Fit("AtanhTail", "2 (atanh(s) - s) / s^3 for z = s^2",
        lambda z: -2 * atan_tail(-z), 0, 0.02944, 3, 7),
    Fit("AtanhSecondTail", "2 (atanh(s) - s - s^3 / 3) / s^5 for z = s^2",
        lambda z: (-2 * atan_tail(-z) - 2 * ONE / 3) / z, 0, 0.02944, 4, 8),
    Fit("SinTail", "(sin(r) - r) / r^3 for z = r^2",
        lambda z: series(-ONE / 6, lambda k: -z / ((2 * k + 2) * (2 * k + 3))), 0, 0.618, 4, 7),
    Fit("CosTail", "(cos(r) - 1 + r^2 / 2) / r^4 for z = r^2",
        lambda z: series(ONE / 24, lambda k: -z / ((2 * k + 3) * (2 * k + 4))), 0, 0.618, 3, 6),
    Fit("AsinTail", "(asin(s) - s) / s^3 for z = s^2", asin_tail, 0, 0.25, 6, 13),
    Fit("AtanTail", "(atan(t) - t) / t^3 for z = t^2", atan_tail, 0, 0.1716, 5, 11),
    Fit("ErfTail", "erf(x) / x - 1 for z = x^2", lambda z: erf_over_x(z) - 1, 0, 1, 7, 13),
    Fit("ErfcTail", "erfc(x) exp(x^2) (1 + 2 x) - 1 for t = (x - 3) / (x + 3)",
        erfc_tail, -0.7143, 0.7932, 11, 23),
    Fit("RoughCbrt", "cbrt(m)", lambda m: m ** (ONE / 3), 0.5, 4, 10, 10),
]  # fmt: skip


def interpolate(fit: Fit, terms: int) -> list[Decimal]:
    """The coefficients, lowest first, from Newton's divided differences."""
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    points = [
        Decimal(middle + radius * math.cos(math.pi * (k + 0.5) / terms)) for k in range(terms)
    ]
    differences = [fit.function(point) for point in points]
    for order in range(1, terms):
        for k in reversed(range(order, terms)):
            differences[k] = (differences[k] - differences[k - 1]) / (points[k] - points[k - order])
    result: list[Decimal] = []
    for point, difference in zip(reversed(points), reversed(differences), strict=True):
        result = [
            a - point * b for a, b in zip([difference, *result], [*result, Decimal(0)], strict=True)
        ]
    return result


def as_float(value: Decimal) -> str:
    significand, exponent = struct.unpack("f", struct.pack("f", float(value)))[0].hex().split("p")
    return f"{significand.rstrip('0')}p{exponent}F"


def main() -> None:
    print(
        "#pragma once\n\n// Written by tools/fit_polynomials.py. Coefficients stand lowest first.\n"
    )
    print("namespace aether::detail {\n")
    for fit in FITS:
        floats = ", ".join(as_float(c) for c in interpolate(fit, fit.float_terms))
        doubles = ", ".join(float(c).hex() for c in interpolate(fit, fit.double_terms))
        print(f"/// {fit.meaning}, from {fit.low} to {fit.high}.\nstruct {fit.name} {{")
        print(f"static constexpr float floats[] = {{{floats}}};")
        print(f"static constexpr double doubles[] = {{{doubles}}};\n}};\n")
    print("}  // namespace aether::detail")


if __name__ == "__main__":
    main()
