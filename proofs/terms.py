"""Polynomials over the integers, each with an interval that should hold its value.

An interval is only a proposal. Whoever relies on one has the solver prove it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

Monomial = tuple[int, ...]  # the numbers of its atoms, in order
Polynomial = dict[Monomial, int]
Key = frozenset[tuple[Monomial, int]]


class Term:
    """A polynomial that is not constant. Constants are plain integers."""

    __slots__ = ("high", "low", "polynomial")

    def __init__(self, polynomial: Polynomial, low: int, high: int) -> None:
        self.polynomial, self.low, self.high = polynomial, low, high

    def __add__(self, other: Number) -> Number:
        return combine(((1, self), (1, other)))

    def __sub__(self, other: Number) -> Number:
        return combine(((1, self), (-1, other)))

    def __rsub__(self, other: Number) -> Number:
        return combine(((-1, self), (1, other)))

    def __neg__(self) -> Number:
        return self * -1

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, int):
            return combine(((other, self),))
        product: Polynomial = {}
        for left, a in self.polynomial.items():
            for right, b in other.polynomial.items():
                monomial = tuple(sorted(left + right))
                product[monomial] = product.get(monomial, 0) + a * b
        return number(product, *product_range([span(self), span(other)]))

    __radd__ = __add__
    __rmul__ = __mul__


Number = int | Term


def number(polynomial: Polynomial, low: int, high: int) -> Number:
    polynomial = {monomial: c for monomial, c in polynomial.items() if c}
    return Term(polynomial, low, high) if any(polynomial) else polynomial.get((), 0)


def polynomial_of(x: Number) -> Polynomial:
    return {(): x} if isinstance(x, int) else x.polynomial


def span(x: Number) -> tuple[int, int]:
    return (x, x) if isinstance(x, int) else (x.low, x.high)


def product_range(factors: Iterable[tuple[int, int]]) -> tuple[int, int]:
    low = high = 1
    for a, b in factors:
        corners = (low * a, low * b, high * a, high * b)
        low, high = min(corners), max(corners)
    return low, high


def combine(parts: Iterable[tuple[int, Number]]) -> Number:
    """The sum of weight times part."""
    total: Polynomial = {}
    low = high = 0
    for weight, part in parts:
        for monomial, c in polynomial_of(part).items():
            total[monomial] = total.get(monomial, 0) + weight * c
        a, b = span(part)
        low += weight * (a if weight > 0 else b)
        high += weight * (b if weight > 0 else a)
    return number(total, low, high)


def trailing_zeros(x: Number) -> int:
    """How many times 2 divides every coefficient."""
    return min(c & -c for c in polynomial_of(x).values()).bit_length() - 1


def shifted_down(x: Number, bits: int) -> Number:
    """x / 2^bits, which must divide every coefficient."""
    low, high = span(x)
    return number(
        {m: c >> bits for m, c in polynomial_of(x).items()}, -(-low >> bits), high >> bits
    )


def clipped(x: Number, low: int, high: int) -> Number:
    return x if isinstance(x, int) else Term(x.polynomial, max(x.low, low), min(x.high, high))


def reduced(x: Number, modulus: int) -> Number:
    """A congruent polynomial with the smallest coefficients. Its interval means nothing."""
    half = modulus // 2
    return number({m: (c + half) % modulus - half for m, c in polynomial_of(x).items()}, 0, 0)


def key_of(x: Number) -> Key:
    return frozenset(polynomial_of(x).items())


def atoms_of(x: Number) -> list[int]:
    return [atom for monomial in polynomial_of(x) for atom in monomial]


def evaluate(x: Number, values: Sequence[int]) -> int:
    return sum(c * prod(values[atom] for atom in m) for m, c in polynomial_of(x).items())
