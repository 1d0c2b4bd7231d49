"""Keccak-f[1600] on bit-interleaved lanes, with lazy rotations.

A lane is two words, its even bits and its odd bits, so that rotating it only rotates the words and
may swap them. Even that is put off: a word "owes" a left rotation, which the barrel shifter pays
for free when the word is a second operand. A result owes what its first operand did.

Rounds go back and forth between the state and the stack. Between rounds the words lie in the order
in which chi wants them, so that five come in one load.
"""

from dataclasses import dataclass

from scripts.assembly.cortex_m4.thumb import function, source_file
from scripts.generate_tables import keccak_round_constants

Word = tuple[int, int]  # (lane x + 5y, half), or (column, half). Half 0 has the even bits.

RHO = [
    *(0, 1, 62, 28, 27),
    *(36, 44, 6, 55, 20),
    *(3, 10, 43, 25, 39),
    *(41, 45, 15, 21, 8),
    *(18, 2, 61, 56, 14),
]
# (y, half), in an order in which neighbours use mostly the same words of theta.
HALF_ROWS = [(0, 0), (0, 1), (1, 0), (4, 1), (2, 0), (3, 1), (4, 0), (1, 1), (3, 0), (2, 1)]

REGISTERS = [*(f"r{i}" for i in range(1, 13)), "lr"]  # r0 is the pointer.
# Above the second state: where the first is, the next constant and the last, and spills.
STATE_SLOT, CONSTANTS_SLOT, THETA_SLOTS, FRAME = 200, 204, 212, 252


def rotated(lane: int, half: int, bits: int) -> tuple[Word, int]:
    """The word that becomes this half of the rotated lane, and how far it turns."""
    return (lane, half ^ bits % 2), (bits + 1 - half) // 2


def chi_input(x: int, y: int, half: int) -> tuple[Word, int]:
    """Rho and pi."""
    lane = (x + 3 * y) % 5 + 5 * x
    return rotated(lane, half, RHO[lane])


def column_of(word: Word) -> Word:
    return word[0] % 5, word[1]


def theta_inputs(column: int, half: int) -> list[tuple[Word, int]]:
    """Two parities. Their order makes what each column owes derive from column 0."""
    inputs = [rotated((column - 1) % 5, half, 0), rotated((column + 1) % 5, half, 1)]
    return inputs if column < 3 else inputs[::-1]


def theta_owes(column: int, half: int) -> int:
    """Column 0 pays up, which makes the debts the same in every round."""
    if column == 0:
        return 0
    (source, source_half), turn = theta_inputs(column, half)[0]
    return (word_owes(6 * source, source_half) + turn) % 32  # Parities start from the diagonal.


def word_owes(lane: int, half: int) -> int:
    source, turn = chi_input(lane % 5, lane // 5, half)
    return (theta_owes(*column_of(source)) + turn) % 32


@dataclass(frozen=True)
class Layout:
    words: list[Word]
    is_lazy: bool

    def owed(self, word: Word) -> int:
        return word_owes(*word) if self.is_lazy else 0

    def offset(self, word: Word) -> int:
        return 4 * self.words.index(word)


PLAIN = Layout([(lane, half) for lane in range(25) for half in (0, 1)], is_lazy=False)
LAZY = Layout([chi_input(x, y, half)[0] for y, half in HALF_ROWS for x in range(5)], is_lazy=True)


@dataclass(frozen=True)
class Value:
    register: str
    owed: int

    def turned(self, bits: int) -> "Value":
        return Value(self.register, (self.owed + bits) % 32)


class Round:
    """One round, from the state to the stack or back. Its constant is at `constant_offset`."""

    def __init__(self, source: Layout, target: Layout, to_stack: bool, constant_offset: int):
        self.source, self.target = source, target
        self.to_stack, self.constant_offset = to_stack, constant_offset
        self.lines: list[str] = []
        self.free = set(REGISTERS)
        self.popped = 0
        self.theta: dict[Word, Value] = {}  # those in registers
        self.spilled: list[Word] = []

        self.lines.append(f"ldr r0, {self.slot(STATE_SLOT)}" if to_stack else "mov r0, sp")
        self.make_theta(self.parities())
        self.lines.append(f"ldr r0, {self.slot(STATE_SLOT)}")
        for step in range(len(HALF_ROWS)):
            self.fetch_theta(step)
            self.half_row(*HALF_ROWS[step])
        if self.popped:
            self.lines.append(f"sub sp, #{self.popped}")

    def slot(self, offset: int) -> str:
        return f"[sp, #{offset - self.popped}]"

    def take(self) -> str:
        register = min(self.free, key=REGISTERS.index)
        self.free.remove(register)
        return register

    def combine(self, operation: str, register: str, a: Value, b: Value) -> Value:
        turn = (a.owed - b.owed) % 32
        shift = f", ror #{turn}" if turn else ""
        self.lines.append(f"{operation} {register}, {a.register}, {b.register}{shift}")
        return Value(register, a.owed)

    def settle(self, value: Value, owed: int) -> Value:
        if value.owed != owed:
            self.lines.append(f"ror {value.register}, #{(owed - value.owed) % 32}")
        return Value(value.register, owed)

    def load(self, instruction: str, words: list[Word]) -> list[Value]:
        values = [Value(self.take(), self.source.owed(word)) for word in words]
        registers = ", ".join(value.register for value in values)
        if instruction != "ldr":
            self.lines.append(f"{instruction} {{{registers}}}")
            return values
        for value, word in zip(values, words, strict=True):
            self.lines.append(f"ldr {value.register}, [r0, #{self.source.offset(word)}]")
        return values

    def parities(self) -> dict[Word, Value]:
        first, rest = self.source.words[:10], self.source.words[10:]
        sums = dict(zip(map(column_of, first), self.load("ldm r0!,", first), strict=True))
        while rest:
            words, rest = rest[: len(self.free)], rest[len(self.free) :]
            for word, value in zip(words, self.load("ldm r0!,", words), strict=True):
                total = sums[column_of(word)]
                self.combine("eor", total.register, total, value)
                self.free.add(value.register)
        return sums

    def make_theta(self, parities: dict[Word, Value]) -> None:
        """Each word shares a parity with the one before, so one spare register is enough."""
        used: set[str] = set()
        for step in range(10):
            word = 2 * step % 5, step % 2
            a, b = (parities[source].turned(turn) for source, turn in theta_inputs(*word))
            self.free |= used & {a.register, b.register}
            used ^= {a.register, b.register}
            value = self.combine("eor", self.take(), a, b)
            self.theta[word] = self.settle(value, theta_owes(*word))

    def fetch_theta(self, step: int) -> None:
        """Leaves six registers free, by spilling the words that are next needed latest."""
        uses = [column_of(word) for word in LAZY.words[5 * step :]]
        missing = [word for word in uses[:5] if word not in self.theta]
        while len(self.free) < 6 + len(missing):
            word = max(self.theta, key=lambda each: [*uses, each].index(each))
            register = self.theta.pop(word).register
            self.free.add(register)
            if word in uses and word not in self.spilled:
                self.spilled.append(word)
                self.lines.append(f"str {register}, {self.theta_slot(word)}")
        for word in missing:
            self.theta[word] = Value(self.take(), theta_owes(*word))
            self.lines.append(f"ldr {self.theta[word].register}, {self.theta_slot(word)}")

    def theta_slot(self, word: Word) -> str:
        return self.slot(THETA_SLOTS + 4 * self.spilled.index(word))

    def half_row(self, y: int, half: int) -> None:
        inputs = [chi_input(x, y, half) for x in range(5)]
        instruction = "ldr" if self.source is PLAIN else "ldm r0!," if self.to_stack else "pop"
        loaded = self.load(instruction, [word for word, _ in inputs])
        self.popped += 20 * (instruction == "pop")
        row = [
            self.combine("eor", value.register, self.theta[column_of(word)], value).turned(turn)
            for value, (word, turn) in zip(loaded, inputs, strict=True)
        ]
        spare = self.take()
        for x in reversed(range(5)):
            word = x + 5 * y, half
            masked = self.combine("bic", spare, row[(x + 2) % 5], row[(x + 1) % 5])
            result = self.settle(self.combine("eor", spare, row[x], masked), self.target.owed(word))
            if x == y == 0:
                constant = row[0].register
                self.lines.append(f"ldr {constant}, {self.slot(CONSTANTS_SLOT)}")
                self.lines.append(
                    f"ldr {constant}, [{constant}, #{self.constant_offset + 4 * half}]"
                )
                self.combine("eor", spare, result, Value(constant, 0))
            base = "sp" if self.to_stack else "r0"
            self.lines.append(f"str {spare}, [{base}, #{self.target.offset(word)}]")
        self.free |= {spare, *(value.register for value in row)}


def interleaved(lane: int) -> list[int]:
    return [sum((lane >> 2 * i + half & 1) << i for i in range(32)) for half in (0, 1)]


def permutation() -> str:
    body = [
        "adr r1, 0b",
        "add r2, r1, #22 * 8",
        f"add r3, sp, #{STATE_SLOT}",
        "stm r3, {r0, r1, r2}",
        *Round(PLAIN, LAZY, to_stack=True, constant_offset=0).lines,
        "1:",
        *Round(LAZY, LAZY, to_stack=False, constant_offset=8).lines,
        *Round(LAZY, LAZY, to_stack=True, constant_offset=16).lines,
        f"ldrd r1, r2, [sp, #{CONSTANTS_SLOT}]",
        "adds r1, #16",
        f"str r1, [sp, #{CONSTANTS_SLOT}]",
        "cmp r1, r2",
        "bne 1b",
        *Round(LAZY, PLAIN, to_stack=False, constant_offset=8).lines,
    ]
    constants = [word for lane in keccak_round_constants() for word in interleaved(lane)]
    return source_file(function("brisk_keccak_permute_cortex_m4", body, FRAME, constants))


OUTPUTS = {"kernels/keccak/cortex-m4/permutation.S": permutation}
