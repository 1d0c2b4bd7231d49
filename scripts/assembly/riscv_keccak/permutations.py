"""The permutations: scalar, and for RV32 also two states in vectors, and both at once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from scripts.assembly.riscv import (
    ARGUMENTS,
    LOAD,
    REGISTERS,
    STORE,
    TEMPORARIES,
    VECTORS,
    function,
    indented,
    source_file,
)
from scripts.assembly.riscv_keccak.allocation import Spiller, assign_registers, pair_up, renamed
from scripts.assembly.riscv_keccak.rounds import COMPLEMENTED, Isa, Rounds
from scripts.generate_tables import keccak_round_constants

CONSTANTS = "brisk_keccak_round_constants"
INTERLEAVED_CONSTANTS = "brisk_keccak_interleaved_constants"
NEXT_CONSTANT, SHIFT = "t5", "t6"  # The vector code's.

# A scalar frame. The second state is RV32's alone.
CONSTANTS_SLOT, END_SLOT, POINTER_SLOT, SECOND_STATE = 0, 8, 16, 24


def fitted(
    code: Sequence[str], registers: Sequence[str], entering: Sequence[str], leaving: Sequence[str]
) -> list[list[str]]:
    cycles = pair_up(code, len(registers), leaving)
    names = assign_registers(
        [line for each in cycles for line in each], registers, entering, leaving
    )
    return [[renamed(line, names) for line in cycle] for cycle in cycles if cycle]


class Scalar:
    """A permutation of the state at a0. `cycles` is the body of a macro that `loop` runs twice.

    RV64 holds the whole state in registers. RV32 holds its last words there, and each round moves
    the others from one copy to the other: the caller's, and one on the stack.
    """

    def __init__(self, isa: Isa, reserved: Sequence[str] = ()) -> None:
        self.isa, self.size = isa, isa.bits // 8
        self.registers = [r for r in REGISTERS if r not in ("a0", *reserved)]
        if isa.bits == 64:
            self.registers.append("a0")
            # One round has too few free registers to bring every lane back to its own.
            self.rounds, self.first_held, scratch = 2, 0, SECOND_STATE
        else:
            self.rounds, self.first_held, scratch = 1, 40 if isa.zbb else 34, SECOND_STATE + 200

        rounds = Rounds(isa, self.rounds, CONSTANTS_SLOT)
        homes = {
            value: f"{self.size * i}({copy})"
            for copy, words in (("from", rounds.inputs), ("to", rounds.outputs))
            for i, value in enumerate(words)
            if isa.bits == 32
        }
        spiller = Spiller(isa.bits, len(self.registers), homes, scratch)
        entering = rounds.inputs[self.first_held :]
        leaving = spiller.run(rounds.code, entering, rounds.outputs[self.first_held :])
        self.frame = spiller.end
        self.cycles = [
            [re.sub(r"\((from|to)\)", r"+\\\1", line) for line in cycle]
            for cycle in fitted(spiller.code, self.registers, entering, leaving)
        ]
        self.spare = self.registers[len(entering) :]

    def transfer(self, entering: bool) -> list[str]:
        """Loads or stores the words held in registers, and complements the chosen lanes."""
        load, store = LOAD[self.isa.bits], STORE[self.isa.bits]
        loads, nots, stores = list[str](), list[str](), list[str]()
        spare = iter(self.spare)
        for i in range(25 * self.isa.parts):
            is_held, flips = i >= self.first_held, self.isa.is_complemented(i // self.isa.parts)
            if is_held or flips:
                register = self.registers[i - self.first_held] if is_held else next(spare)
                operands = f"{register}, {self.size * i}(a0)"
                loads += [f"{load} {operands}"] * (entering or not is_held)
                nots += [f"not {register}, {register}"] * flips
                stores += [f"{store} {operands}"] * (not entering or not is_held)
        return loads + nots + stores

    def loop(self, macro: str) -> list[str]:
        load, store = LOAD[self.isa.bits], STORE[self.isa.bits]
        at, end = self.spare[:2]
        table = INTERLEAVED_CONSTANTS if self.isa.zbb and self.isa.bits == 32 else CONSTANTS
        borrows_a0 = "a0" in self.registers
        copies = [] if borrows_a0 else ["0(a0)", f"{SECOND_STATE}(sp)"]
        return [
            *[f"{store} a0, {POINTER_SLOT}(sp)"] * borrows_a0,
            *self.transfer(entering=True),
            f"lla {at}, {table}",
            f"addi {end}, {at}, 8*24",
            f"{store} {end}, {END_SLOT}(sp)",
            "1:",
            f"{store} {at}, {CONSTANTS_SLOT}(sp)",
            ", ".join([f"{macro} 0", *copies]),
            ", ".join([f"{macro} {8 * self.rounds}", *reversed(copies)]),
            f"{load} {at}, {CONSTANTS_SLOT}(sp)",
            f"{load} {end}, {END_SLOT}(sp)",
            f"addi {at}, {at}, {16 * self.rounds}",
            f"bne {at}, {end}, 1b",
            *[f"{load} a0, {POINTER_SLOT}(sp)"] * borrows_a0,
            *self.transfer(entering=False),
        ]

    def function(self, name: str, groups: Iterable[Sequence[str]], body: Sequence[str]) -> str:
        """`body` runs the macro `rounds`, which has a line for each of the `groups`."""
        lines = ["; ".join(group) for group in groups]
        macro = indented([".macro rounds constant, from, to", *lines, ".endm"])
        return macro + function(name, body, self.isa.bits, self.frame, self.registers)


@cache
def vector_round() -> list[str]:
    """On v0 to v24. Its shifts still take any amount as an immediate."""
    rounds = Rounds(Isa(64, vector=True))
    cycles = fitted(rounds.code, VECTORS, rounds.inputs, rounds.outputs)
    lines = [line.replace("constants", NEXT_CONSTANT) for cycle in cycles for line in cycle]
    return [*lines, f"addi {NEXT_CONSTANT}, {NEXT_CONSTANT}, 8"]


def long_shift(line: str) -> int | None:
    """The amount of a shift that is too long for an immediate's five bits."""
    shift = re.fullmatch(r"vs[lr]l\.vi .* (\d+)", line)
    return int(shift[1]) if shift and int(shift[1]) >= 32 else None


def legal_vector_round(holders: Mapping[int, str]) -> Iterator[list[str]]:
    """Each line, after any that it needs. A long shift's amount is in its holder, or in SHIFT."""
    in_shift = None
    for line in vector_round():
        amount = long_shift(line)
        if amount is None:
            yield [line]
            continue
        setup = []
        if amount not in holders and amount != in_shift:
            setup, in_shift = [f"li {SHIFT}, {amount}"], amount
        yield [*setup, re.sub(r"\.vi (.*) \d+", rf".vx \1 {holders.get(amount, SHIFT)}", line)]


def load_vectors(words: str, gap: str, stride: str) -> list[str]:
    """Two elements of each register, however long it is."""
    return [
        "vsetivli zero, 2, e64, m1, ta, ma",
        *(f"vlse64.v v{i}, ({words}), {gap}; add {words}, {words}, {stride}" for i in range(25)),
        *(f"vnot.v v{i}, v{i}" for i in COMPLEMENTED),
        f"lla {NEXT_CONSTANT}, {CONSTANTS}",
    ]


def store_vectors(words: str, gap: str, stride: str) -> list[str]:
    """`words` is as loading left it."""
    return [
        *(f"vnot.v v{i}, v{i}" for i in COMPLEMENTED),
        *(
            f"sub {words}, {words}, {stride}; vsse64.v v{i}, ({words}), {gap}"
            for i in reversed(range(25))
        ),
    ]


def scalar_file(isa: Isa) -> str:
    scalar = Scalar(isa)
    name = "brisk_keccak_permute_riscv" + "_zbb" * isa.zbb
    text = scalar.function(name, scalar.cycles, scalar.loop("rounds"))
    if isa.zbb and isa.bits == 32:
        text += interleaved_constants()
    return source_file(text, isa.bits, ["zbb"] * isa.zbb)


def pair_file() -> str:
    amounts = Counter(filter(None, map(long_shift, vector_round())))
    free = [*ARGUMENTS[4:], *TEMPORARIES[:5]]
    holders = {amount: free[i] for i, (amount, _) in enumerate(amounts.most_common(len(free)))}
    body = [
        *load_vectors("a0", "a1", "a2"),
        *(f"li {register}, {amount}" for amount, register in holders.items()),
        f"addi a3, {NEXT_CONSTANT}, 8*24",
        "1:",
        *map("; ".join, legal_vector_round(holders)),
        f"bne {NEXT_CONSTANT}, a3, 1b",
        *store_vectors("a0", "a1", "a2"),
    ]
    return source_file(function("brisk_keccak_permute_pair", body, 32), 32, ["v"])


def hybrid_file(zbb: bool) -> str:
    """Spreads a scalar round evenly between the instructions of a vector one."""
    scalar = Scalar(Isa(32, zbb), reserved=(NEXT_CONSTANT, SHIFT))
    filler = [line for cycle in scalar.cycles for line in cycle]
    groups = []
    for i, (*setup, line) in enumerate(legal_vector_round({})):
        first, last = (len(filler) * j // len(vector_round()) for j in (i, i + 1))
        groups.append([*setup, *filler[first:last], line])
    layout = ["li a2, 8", "li a3, 3*8"]
    body = [
        *layout,
        *load_vectors("a1", "a2", "a3"),
        f"sw a1, {POINTER_SLOT}(sp)",
        *scalar.loop("rounds"),
        f"lw a1, {POINTER_SLOT}(sp)",
        *layout,
        *store_vectors("a1", "a2", "a3"),
    ]
    text = scalar.function("brisk_keccak_permute_hybrid" + "_zbb" * zbb, groups, body)
    return source_file(text, 32, ["v", *["zbb"] * zbb])


def interleaved_constants() -> str:
    def every_other_bit(word: int) -> str:
        return f"{sum((word >> 2 * i & 1) << i for i in range(32)):#010x}"

    name = INTERLEAVED_CONSTANTS
    return "\n" + indented(
        [
            f'.section .rodata.{name}, "a"',
            f".globl {name}",
            f".hidden {name}",
            f".type {name}, @object",
            ".balign 4",
            f"{name}:",
            *(
                f".word {every_other_bit(constant)}, {every_other_bit(constant >> 1)}"
                for constant in keccak_round_constants()
            ),
            f".size {name}, . - {name}",
        ]
    )


OUTPUTS = {
    f"kernels/keccak/riscv/{name}.S": generate
    for name, generate in {
        "rv64": partial(scalar_file, Isa(64)),
        "rv64_zbb": partial(scalar_file, Isa(64, zbb=True)),
        "rv32": partial(scalar_file, Isa(32)),
        "rv32_zbb": partial(scalar_file, Isa(32, zbb=True)),
        "rv32_pair": pair_file,
        "rv32_hybrid": partial(hybrid_file, zbb=False),
        "rv32_hybrid_zbb": partial(hybrid_file, zbb=True),
    }.items()
}
