"""The order of the butterflies, and the range of every value on the way.

A polynomial is a 16 by 16 matrix. One pass runs the first four layers down each column, and another
the rest along each row, with all 16 values in registers. A scalar pass takes a column or row in
each turn of its loop, and a vector pass one in each lane.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

SIDE = 16

Factor = tuple[int, ...]  # a constant for each column, or for each row


@dataclass(frozen=True)
class Range:
    low: int
    high: int

    @staticmethod
    def below(bound: int) -> "Range":
        return Range(1 - bound, bound - 1)

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def __add__(self, other: "Range") -> "Range":
        return Range(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Range") -> "Range":
        return Range(self.low - other.high, self.high - other.low)


@dataclass(frozen=True)
class Ring:
    scheme: str
    q: int
    root: int
    layers: int
    width: int  # bits in a coefficient; R is 2^width
    forward_gives: int  # the seam's bounds on magnitudes
    inverse_takes: int
    inverse_gives: int

    def zeta(self, i: int) -> int:
        return pow(self.root, int(f"{i:0{self.layers}b}"[::-1], 2), self.q)


MLKEM = Ring("mlkem", 3329, 17, 7, 16, 8 * 3329, 4 * 3329, 7 * 3329)
MLDSA = Ring("mldsa", 8380417, 1753, 8, 32, 10 * 8380417, 8380417, 2**22 + 2**21)


def signed(value: int, modulus: int) -> int:
    return (value + modulus // 2) % modulus - modulus // 2


class Pass(ABC):
    """Collects the arithmetic of one turn, and the constants that it loads."""

    q_register = "a4"

    def __init__(
        self,
        ring: Ring,
        by_rows: bool,
        bits: int,
        values: Sequence[str],
        temporaries: Sequence[str],
        twiddle_registers: Sequence[Sequence[str]],
    ) -> None:
        self.ring, self.by_rows, self.limit, self.values = ring, by_rows, 2 ** (bits - 1), values
        self.layers = range(4, ring.layers) if by_rows else range(4)
        self.temporaries, self.twiddle_registers = cycle(temporaries), cycle(twiddle_registers)
        self.loaded: dict[Sequence[str], Factor] = {}
        self.ranges: dict[str, Range] = {}
        self.code: list[str] = []
        self.table: list[Factor] = []

    @abstractmethod
    def emit(self, operation: str, out: str, a: str, b: str) -> None:
        """Takes the scalar name of the operation."""

    @abstractmethod
    def load_constant(self, register: str) -> None:
        """Loads the entry that is about to join the table."""

    @abstractmethod
    def loop(self, source: str, table: str) -> list[str]:
        """The whole pass, from the polynomial at `source` to that at a0, which both keep."""

    @abstractmethod
    def table_lines(self) -> list[str]:
        """The table, in the order that the loop reads."""

    def forms(self, constant: int) -> tuple[int, ...]:
        """What multiply() needs of a constant."""
        r, q = 2**self.ring.width, self.ring.q
        value = signed(constant * r, q)
        return value, signed(value * pow(q, -1, r), r)

    def multiply(self, out: str, a: str, factor: Factor, home: str, spare: str) -> None:
        """By Montgomery's method. Overwrites `home` and `spare`; `out` and `a` are among them."""
        value, companion = self.twiddle(factor)
        halves = [("mul", spare, a, companion), ("mulh", home, a, value)]
        for half in halves if a == home else reversed(halves):
            self.emit(*half)
        self.emit("mulh", spare, spare, self.q_register)
        self.emit("sub", out, home, spare)
        r, largest = 2**self.ring.width, max(abs(self.forms(each)[0]) for each in factor)
        bound = (self.ranges[a].magnitude * largest + self.ring.q * r // 2) // r
        self.ranges[out] = Range(-bound, bound)

    def twiddle(self, factor: Factor) -> Sequence[str]:
        for registers, held in self.loaded.items():
            if held == factor:
                return registers
        registers = next(self.twiddle_registers)
        self.loaded[registers] = factor
        entries = zip(*map(self.forms, factor), strict=True)
        for register, entry in zip(registers, entries, strict=True):
            self.load_constant(register)
            self.table.append(entry)
        return registers

    def combine(self, operation: str, out: str, a: str, b: str) -> None:
        x, y = self.ranges[a], self.ranges[b]
        self.ranges[out] = x + y if operation == "add" else x - y
        assert self.ranges[out].magnitude < self.limit
        self.emit(operation, out, a, b)

    def scale(self, register: str, constant: int) -> None:
        self.multiply(register, register, (constant,) * SIDE, register, next(self.temporaries))

    def butterflies(self, layer: int) -> Iterator[tuple[str, str, Factor]]:
        distance = SIDE // 2 >> layer % 4
        for i in range(SIDE):
            if not i & distance:
                starts = [SIDE * n + i if self.by_rows else SIDE * i + n for n in range(SIDE)]
                zetas = tuple(self.ring.zeta(256 + start >> 8 - layer) for start in starts)
                yield self.values[i], self.values[i + distance], zetas

    def before_forward(self) -> None:  # noqa: B027
        """A chance to move the values by multiples of q."""

    def forward(self, taken: Range) -> Range:
        self.ranges |= dict.fromkeys(self.values, taken)
        self.before_forward()
        for layer in self.layers:
            for a, b, zetas in self.butterflies(layer):
                product = next(self.temporaries)
                self.multiply(product, b, zetas, b, product)
                self.combine("sub", b, a, product)
                self.combine("add", a, a, product)
        return self.stored(self.ring.forward_gives if self.by_rows else 2 ** (self.ring.width - 1))

    def inverse(self, taken: Range) -> Range:
        """Reduces only what would overflow. The last layer also multiplies by R / 2^layers."""
        ring = self.ring
        self.ranges |= dict.fromkeys(self.values, taken)
        for layer in reversed(self.layers):
            scale = 2 ** (ring.width - ring.layers) if layer == 0 else 1
            for a, b, zetas in self.butterflies(layer):
                while self.ranges[a].magnitude + self.ranges[b].magnitude >= self.limit:
                    self.scale(max(a, b, key=lambda each: self.ranges[each].magnitude), 1)
                difference = next(self.temporaries)
                self.combine("sub", difference, a, b)
                self.combine("add", a, a, b)
                factor = tuple(scale * pow(zeta, -1, ring.q) for zeta in zetas)
                self.multiply(b, difference, factor, b, difference)
                if layer == 0:
                    self.scale(a, scale)
        if not self.by_rows:
            return self.stored(ring.inverse_gives)
        # One large value here would make the next pass reduce all of its own.
        bound = 2 ** (ring.width - 2)
        for register in self.values:
            if self.ranges[register].magnitude >= bound:
                self.scale(register, 1)
        return self.stored(bound)

    def stored(self, bound: int) -> Range:
        ranges = [self.ranges[register] for register in self.values]
        hull = Range(min(each.low for each in ranges), max(each.high for each in ranges))
        assert hull.magnitude < bound
        return hull


def data(bits: int, numbers: Sequence[int]) -> list[str]:
    directive, count = {16: ".half", 32: ".word", 64: ".dword"}[bits], 256 // bits
    digits = [f"{number % 2**bits:#0{bits // 4 + 2}x}" for number in numbers]
    return [f"{directive} {', '.join(digits[i : i + count])}" for i in range(0, len(digits), count)]
