"""One round of Keccak-f[1600] as operations on values. Lane x + 5y is the standard's (x, y)."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scripts.assembly.riscv import LOAD
from scripts.assembly.riscv_keccak.allocation import values_in

# Kept inverted where there is no and-not, so that chi needs one NOT in a row rather than five.
COMPLEMENTED = (1, 2, 8, 12, 17, 20)

Lane = tuple[str, ...]  # One value, or two on RV32: low and high, or the even and odd bits.


@dataclass(frozen=True)
class Isa:
    bits: int
    zbb: bool = False
    vector: bool = False

    @property
    def parts(self) -> int:
        return 64 // self.bits

    def is_complemented(self, lane: int) -> bool:
        return not self.zbb and lane in COMPLEMENTED


def pi_cycle() -> Iterator[tuple[int, int, int]]:
    """Follows pi through all lanes but the first: each, where it goes, and its rotation by rho."""
    x, y = 1, 0
    for t in range(24):
        source, (x, y) = x + 5 * y, (y, (2 * x + 3 * y) % 5)
        yield source, x + 5 * y, (t + 1) * (t + 2) // 2 % 64


def plan_chi(given: Sequence[bool], wanted: Sequence[bool]) -> list[tuple[bool, bool, bool]]:
    """For each a ^ (~b & c) of a row, which of a, b and c to take inverted, with the fewest NOTs.

    An inverted b makes the term an AND. An inverted c makes it an OR, and inverts the result.
    """

    def nots(plan: Sequence[tuple[bool, bool, bool]]) -> int:
        uses = (((x + i) % 5, flag) for x in range(5) for i, flag in enumerate(plan[x]))
        return len({lane for lane, flag in uses if flag != given[lane]})

    options = [[(flag, True, False), (not flag, False, True)] for flag in wanted]
    return list(min(itertools.product(*options), key=nots))


class Rounds:
    """`code` turns `inputs` into `outputs` by `count` rounds, assigning each value once.

    Scalar code finds the address of the round constants at `constants_slot`(sp), and its first at
    the macro's argument `constant` from there. Vector code has that address in `constants`.
    """

    def __init__(self, isa: Isa, count: int = 1, constants_slot: int = 0) -> None:
        self.isa = isa
        self.lines: dict[str, str] = {}
        self.names = (f"{'v' if isa.vector else 't'}{i}" for i in itertools.count(100))
        self.code: list[str] = []
        state = [tuple(itertools.islice(self.names, isa.parts)) for _ in range(25)]
        self.inputs = [value for lane in state for value in lane]
        for i in range(count):
            state = self.round(state, self.constant(constants_slot, i))
        self.outputs = [value for lane in state for value in lane]

    def round(self, state: list[Lane], constant: Lane) -> list[Lane]:
        isa = self.isa
        inverted = [isa.is_complemented(i) for i in range(25)]

        # The last rows come first, since on RV32 they are still in registers.
        self.parity = [self.xor(*reversed(state[x::5])) for x in range(5)]
        self.effect = [
            self.xor(self.rotate(self.parity[(x + 1) % 5], 1), self.parity[x - 1]) for x in range(5)
        ]
        self.mixed = [self.xor(state[i], self.effect[i % 5]) for i in range(25)]
        odd = [sum(inverted[x::5]) % 2 == 1 for x in range(5)]
        flags = [inverted[i] ^ odd[(i + 1) % 5] ^ odd[(i - 1) % 5] for i in range(25)]

        self.moved, moved_flags = list(self.mixed), list(flags)
        for source, target, bits in pi_cycle():
            self.moved[target] = self.rotate(self.mixed[source], bits)
            moved_flags[target] = flags[source]

        self.result: list[Lane] = []
        for row in (slice(i, i + 5) for i in range(0, 25, 5)):
            self.result += self.chi(self.moved[row], moved_flags[row], inverted[row])
        self.result[0] = self.xor(self.result[0], constant)
        self.code += self.in_order(self.by_rows() if isa.bits == 32 else self.by_steps())
        return self.result

    def emit(self, mnemonic: str, *operands: str | int) -> str:
        value = next(self.names)
        self.lines[value] = f"{mnemonic} " + ", ".join(map(str, (value, *operands)))
        return value

    def logic(self, name: str, *lanes: Lane) -> Lane:
        mnemonic = f"v{name}.{'v' * len(lanes)}" if self.isa.vector else name
        return tuple(self.emit(mnemonic, *values) for values in zip(*lanes, strict=True))

    def xor(self, total: Lane, *others: Lane) -> Lane:
        for other in others:
            total = self.logic("xor", total, other)
        return total

    def funnel(self, high: str, low: str, bits: int) -> str:
        """`high` shifted left, and filled from the top of `low`."""
        left, right = ("vsll.vi", "vsrl.vi") if self.isa.vector else ("slli", "srli")
        pieces = self.emit(left, high, bits), self.emit(right, low, self.isa.bits - bits)
        return self.logic("or", pieces[:1], pieces[1:])[0]

    def rotate_word(self, value: str, bits: int) -> str:
        return self.emit("rori", value, self.isa.bits - bits) if bits % self.isa.bits else value

    def rotate(self, lane: Lane, bits: int) -> Lane:
        if self.isa.bits == 64:
            (word,) = lane
            return (
                self.rotate_word(word, bits) if self.isa.zbb else self.funnel(word, word, bits),
            )
        if self.isa.zbb:
            even, odd = reversed(lane) if bits % 2 else lane
            return self.rotate_word(even, (bits + 1) // 2), self.rotate_word(odd, bits // 2)
        low, high = reversed(lane) if bits > 32 else lane
        return self.funnel(low, high, bits % 32), self.funnel(high, low, bits % 32)

    def chi(self, row: list[Lane], given: list[bool], wanted: list[bool]) -> list[Lane]:
        if self.isa.zbb:
            return [self.xor(self.logic("andn", row[x - 3], row[x - 4]), row[x]) for x in range(5)]
        forms = [
            {flag: lane, not flag: self.logic("not", lane)}
            for lane, flag in zip(row, given, strict=True)
        ]
        return [
            self.xor(
                self.logic("or" if c else "and", forms[x - 4][b], forms[x - 3][c]), forms[x][a]
            )
            for x, (a, b, c) in enumerate(plan_chi(given, wanted))
        ]

    def constant(self, slot: int, index: int) -> Lane:
        if self.isa.vector:
            return (self.emit("vlse64.v", "(constants)", "zero"),)
        load = LOAD[self.isa.bits]
        table = self.emit(load, f"{slot}(sp)")
        return tuple(
            self.emit(load, rf"\constant+{8 * index + 4 * i}({table})")
            for i in range(self.isa.parts)
        )

    def by_steps(self) -> Iterator[Lane]:
        """For a state held in registers. Theta goes by columns, to keep few parities alive, and
        rho goes against pi, so that each lane moves to a register that has just come free."""
        parity, effect, mixed = self.parity, self.effect, self.mixed
        yield from (parity[0], parity[2], effect[1], parity[1], *mixed[1::5])
        yield from (parity[4], effect[3], parity[3], *mixed[3::5])
        yield from (*mixed[0::5], *mixed[2::5], *mixed[4::5])
        yield from (self.moved[target] for _, target, _ in reversed(list(pi_cycle())))
        yield from self.result

    def by_rows(self) -> Iterator[Lane]:
        """For a state held in memory: rho, pi and chi on each row, between one load and store."""
        yield from (*self.parity, *self.effect)
        for row in (slice(i, i + 5) for i in range(0, 25, 5)):
            if not self.isa.zbb:
                yield from self.moved[row]
            yield from zip(*self.result[row], strict=True)

    def in_order(self, goals: Iterable[Lane]) -> list[str]:
        """The lines for each goal in turn, each just before its first use."""

        def lines_for(value: str) -> Iterator[str]:
            if line := self.lines.pop(value, None):
                for operand in values_in(line)[1:]:
                    yield from lines_for(operand)
                yield line

        return [line for goal in goals for value in goal for line in lines_for(value)]
