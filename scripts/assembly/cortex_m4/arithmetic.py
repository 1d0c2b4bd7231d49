"""Butterflies and products by constants, with the bounds of their results.

Each kind defines the macros `forward a, b` (Cooley and Tukey's), `inverse a, b` (Gentleman and
Sande's) and `times a`, which multiply by the constant last loaded. r0 to r7 are left for data.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from scripts.assembly.cortex_m4.thumb import macro
from scripts.generate_tables import centered


def load_immediate(register: str, value: int) -> list[str]:
    high, low = divmod(value % 2**32, 2**16)
    return [f"movw {register}, #{low}", *([f"movt {register}, #{high}"] if high else [])]


@dataclass(frozen=True)
class Arithmetic(ABC):
    q: int

    bits: ClassVar[int]  # of a coefficient
    load_constant: ClassVar[str]  # the start of an instruction, up to its address

    @abstractmethod
    def macros(self) -> list[str]: ...

    @abstractmethod
    def setup(self) -> list[str]: ...

    @abstractmethod
    def encode(self, constant: int) -> list[int]:
        """The words that `load_constant` reads."""

    @abstractmethod
    def product_bound(self, constant: int, bound: int) -> int: ...


class Plantard(Arithmetic):
    """Two 16-bit coefficients in a word, and the improved Plantard product of Huang and others.

    With p = a z / q mod 2^32, the quotient (p q - a z) / 2^32 is exact, and is -a z / 2^32 mod q.
    The top half of p alone gives it, once `rounding` makes up for the bottom half and for a z.
    """

    bits = 16
    load_constant = "ldr zeta,"

    @property
    def rounding(self) -> int:
        return 2**15 + self.q // 2

    def macros(self) -> list[str]:
        return [
            "zeta .req r10\nq .req r11\nrounding .req lr\n",
            macro(
                "product out, in, other",  # Overwrites the last two.
                r"smulwb \other, zeta, \in",
                r"smulwt \in, zeta, \in",
                r"smlabb \other, \other, q, rounding",
                r"smlabb \in, \in, q, rounding",
                r"pkhtb \out, \in, \other, asr #16",
            ),
            macro("times a", r"product \a, \a, spare"),
            macro(
                "forward a, b",
                r"product spare, \b, spare",
                r"ssub16 \b, \a, spare",
                r"sadd16 \a, \a, spare",
            ),
            macro(
                "inverse a, b",
                r"ssub16 spare, \a, \b",
                r"sadd16 \a, \a, \b",
                r"product \b, spare, \b",
            ),
            macro(
                "forward_within a",
                r"smulwt spare, zeta, \a",
                r"smlabb spare, spare, q, rounding",
                r"pkhtb spare, spare, spare, asr #16",
                r"pkhbt \a, \a, \a, lsl #16",
                r"ssax \a, \a, spare",
            ),
            macro(
                "inverse_within a",
                r"ssax \a, \a, \a",
                r"smulwt spare, zeta, \a",
                r"smlabb spare, spare, q, rounding",
                r"pkhbt \a, \a, spare",
            ),
        ]

    def setup(self) -> list[str]:
        return [*load_immediate("q", self.q), *load_immediate("rounding", self.rounding)]

    def encode(self, constant: int) -> list[int]:
        return [centered(-constant << 32, self.q) * pow(self.q, -1, 2**32)]

    def product_bound(self, constant: int, bound: int) -> int:
        slack = bound * (self.q // 2) // 2**16 + 1
        assert self.q + slack <= self.rounding < 2**16 - slack
        return self.q // 2


class Barrett(Arithmetic):
    """One 32-bit coefficient in a word: a z - q round(a ratio / 2^32), with ratio near 2^32 z / q.

    The sum of a forward butterfly rides in its multiplications, so it takes four instructions.
    """

    bits = 32
    load_constant = "ldrd zeta, ratio,"

    def macros(self) -> list[str]:
        return [
            "zeta .req r10\nratio .req r11\nq .req lr\n",
            macro(
                "times a", r"smmulr spare, \a, ratio", r"mul \a, \a, zeta", r"mls \a, spare, q, \a"
            ),
            macro(
                "forward a, b",
                r"smmulr spare, \b, ratio",
                r"mls \b, \b, zeta, \a",
                r"mla \b, spare, q, \b",
                r"rsb \a, \b, \a, lsl #1",
            ),
            macro("inverse a, b", r"add \a, \b", r"sub \b, \a, \b, lsl #1", r"times \b"),
        ]

    def setup(self) -> list[str]:
        return load_immediate("q", self.q)

    def encode(self, constant: int) -> list[int]:
        zeta = centered(constant, self.q)
        return [zeta, ((zeta << 32) + self.q // 2) // self.q]

    def product_bound(self, constant: int, bound: int) -> int:
        zeta, ratio = self.encode(constant)
        return (2**31 * self.q + bound * abs((zeta << 32) - ratio * self.q)) >> 32
