"""Keccak-f[1600] on AArch64: one state in the general registers, two in NEON's, or all three.

A round is written once and emitted for each kind of register. The vector round leaves the integer
pipes idle, so a third state that is woven into it costs little time.
"""

from abc import ABC, abstractmethod
from functools import partial

from scripts.generated import Outputs

WORDS = 25  # word x + 5y lives in the register of that number between rounds


def rho_offsets() -> list[int]:
    """FIPS 202, Algorithm 2."""
    offsets, x, y = [0] * WORDS, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


RHO = rho_offsets()


class Round(ABC):
    """Theta, rho, pi and chi, from the home registers back to them."""

    registers = 32

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.free = list(range(WORDS, self.registers))

    @abstractmethod
    def parity(self, out: int, column: list[int]) -> None: ...

    @abstractmethod
    def theta(self, x: int, out: int, before: int, after: int) -> None:
        """out = before ^ (after <<< 1), for column x. May change a free register, if any."""

    @abstractmethod
    def xor_and_rotate(self, out: int, word: int, theta: int, bits: int) -> None:
        """out = (word ^ theta) <<< bits. May change `word`, and one free register."""

    @abstractmethod
    def chi(self, out: int, a: int, b: int, c: int) -> None:
        """out = a ^ (~b & c). May change one free register."""

    @abstractmethod
    def move(self, out: int, source: int) -> None: ...

    def thetas(self) -> list[int]:
        parities = [self.free.pop() for _ in range(5)]
        for x, out in enumerate(parities):
            self.parity(out, list(range(x, WORDS, 5)))
        # In this order, each after the first is the last to read the parity that it replaces.
        thetas = [self.free.pop(), *parities[:4]]
        for x in 0, 2, 4, 1, 3:
            self.theta(x, thetas[x], parities[x - 1], parities[(x + 1) % 5])
        self.free.append(parities[4])
        return thetas

    def rho_and_pi(self, thetas: list[int]) -> dict[int, int]:
        """Says where each word went. Chi overwrites a row's last three in place but needs homes for
        the first two, which therefore wait in those of the next row, or in spare registers."""
        sources = {x + 5 * y: (x + 3 * y) % 5 + 5 * x for y in range(5) for x in range(5)}
        places = {word: word + 5 * (word % 5 < 2) for word in sources if word not in (20, 21)}
        parked: dict[int, int] = {}
        while sources:
            unread = set(sources.values())
            ready = [
                word
                for word, source in sources.items()
                if (places[word] not in unread - {source} if word in places else self.free)
            ]
            word = ready[0] if ready else next(iter(sources))
            if not ready:  # a cycle, which the home of word 0 or 1 breaks
                parked[word] = min({0, 1} - unread - set(parked.values()))
            elif word not in places:
                places[word] = self.free.pop()
            source = sources.pop(word)
            out = parked.get(word, places.get(word, 0))
            self.xor_and_rotate(out, source, thetas[source % 5], RHO[source])
            if all(other % 5 != source % 5 for other in sources.values()):
                self.free.append(thetas[source % 5])
        for word, register in parked.items():
            if word not in places:
                places[word] = self.free.pop()
            self.move(places[word], register)
        return places

    def emit(self) -> list[str]:
        places = self.rho_and_pi(self.thetas())
        for word in range(WORDS):
            self.chi(word, *(places[word - word % 5 + (word + i) % 5] for i in range(3)))
        return self.lines


class Scalar(Round):
    """Rotations are lazy: a register owes one, which the barrel shifter pays where it is read."""

    registers = 31

    def __init__(self, owed: list[int]) -> None:
        super().__init__()
        self.owed = dict(enumerate(owed))  # to the left

    def logic(self, name: str, out: int, a: int, b: int, rotate_b: int = 0) -> None:
        """The result owes what `a` does."""
        right = (self.owed[a] - self.owed[b] - rotate_b) % 64
        self.lines.append(f"{name} x{out}, x{a}, x{b}" + (f", ror #{right}" if right else ""))
        self.owed[out] = self.owed[a]

    def parity(self, out: int, column: list[int]) -> None:
        for i, word in enumerate(column[1:]):
            self.logic("eor", out, out if i else column[0], word)

    def theta(self, x: int, out: int, before: int, after: int) -> None:
        self.logic("eor", out, before, after, 1)
        # Every other debt follows from this one. Paying it makes each round like the last.
        if x == 0:
            self.lines.append(f"ror x{out}, x{out}, #{-self.owed[out] % 64}")
            self.owed[out] = 0

    def xor_and_rotate(self, out: int, word: int, theta: int, bits: int) -> None:
        self.logic("eor", out, theta, word)
        self.owed[out] = (self.owed[out] + bits) % 64

    def chi(self, out: int, a: int, b: int, c: int) -> None:
        self.logic("bic", self.free[0], c, b)
        self.logic("eor", out, a, self.free[0])

    def move(self, out: int, source: int) -> None:
        self.lines.append(f"mov x{out}, x{source}")
        self.owed[out] = self.owed[source]


class EagerScalar(Scalar):
    """For Kunpeng 920, where only one pipe takes a shifted operand, but three can rotate."""

    def theta(self, x: int, out: int, before: int, after: int) -> None:
        self.logic("eor", out, before, after, 1)

    def xor_and_rotate(self, out: int, word: int, theta: int, bits: int) -> None:
        self.logic("eor", out, theta, word)
        if bits:
            self.lines.append(f"ror x{out}, x{out}, #{64 - bits}")


class Neon(Round):
    def logic(self, name: str, *registers: int) -> None:
        self.lines.append(f"{name} " + ", ".join(f"v{r}.16b" for r in registers))

    def rotate(self, out: int, source: int, bits: int) -> None:
        # More pipes add than shift.
        left = f"add v{out}.2d, v{source}.2d, v{source}.2d"
        self.lines.append(left if bits == 1 else f"shl v{out}.2d, v{source}.2d, #{bits}")
        self.lines.append(f"sri v{out}.2d, v{source}.2d, #{64 - bits}")

    def parity(self, out: int, column: list[int]) -> None:
        for i, word in enumerate(column[1:]):
            self.logic("eor", out, out if i else column[0], word)

    def theta(self, x: int, out: int, before: int, after: int) -> None:
        self.rotate(self.free[0], after, 1)
        self.logic("eor", out, before, self.free[0])

    def xor_and_rotate(self, out: int, word: int, theta: int, bits: int) -> None:
        mixed = out if bits == 0 else self.free[0] if out == word else word
        self.logic("eor", mixed, word, theta)
        if bits:
            self.rotate(out, mixed, bits)

    def chi(self, out: int, a: int, b: int, c: int) -> None:
        self.logic("bic", self.free[0], c, b)
        self.logic("eor", out, a, self.free[0])

    def move(self, out: int, source: int) -> None:
        self.logic("mov", out, source)


class Sha3(Neon):
    """Neoverse cores run the extension on one pipe. Chi gains least from it, so it does without
    BCAX and keeps the other pipes busy."""

    def parity(self, out: int, column: list[int]) -> None:
        self.logic("eor3", out, *column[:3])
        self.logic("eor3", out, out, *column[3:])

    def theta(self, x: int, out: int, before: int, after: int) -> None:
        self.lines.append(f"rax1 v{out}.2d, v{before}.2d, v{after}.2d")

    def xor_and_rotate(self, out: int, word: int, theta: int, bits: int) -> None:
        if bits:
            self.lines.append(f"xar v{out}.2d, v{word}.2d, v{theta}.2d, #{64 - bits}")
        else:
            self.logic("eor", out, word, theta)


def steady_round(kind: type[Scalar]) -> tuple[list[str], list[int]]:
    """A round after which the words owe the same rotations as before it, and those rotations."""
    owed = [0] * WORDS
    while True:
        scalar = kind(owed)
        lines = scalar.emit()
        before, owed = owed, [scalar.owed[word] for word in range(WORDS)]
        if owed == before:
            return lines, owed


def woven(*streams: list[str]) -> list[str]:
    """Each stream in its order, spread evenly."""
    placed = [((i + 0.5) / len(s), line) for s in streams for i, line in enumerate(s)]
    return [line for _, line in sorted(placed, key=lambda pair: pair[0])]


def transfer(operation: str, lanes: int) -> list[str]:
    """Loads or stores the states at x25. Of three lanes, the last is the scalar one."""
    if lanes == 1:
        pairs = [f"{operation}p x{i}, x{i + 1}, [x25, #{8 * i}]" for i in range(0, 24, 2)]
        return [*pairs, f"{operation}r x24, [x25, #192]"]
    return [
        f".irp n, {','.join(map(str, range(WORDS)))}",
        f"{operation}r x\\n, [x25, #16]",
        f"{operation}r q\\n, [x25], #24",
        ".endr",
    ]


def permutation(name: str, kind: type[Scalar], vector: type[Neon] | None = None) -> str:
    scalar, owed = steady_round(kind)
    # The frame: the state's address, the next round constant's and their end, then saved registers.
    saved = [f"x{n}" for n in (29, 30, *range(19, 29))]
    saved += [f"d{n}" for n in range(8, 16)] if vector else []
    size, lanes = 32 + 8 * len(saved), 3 if vector else 1
    slots = [(32 + 8 * i, saved[i : i + 2]) for i in range(0, len(saved), 2)]
    lines = [
        "hint #25 /* PACIASP, which is also a landing pad for BTI */",
        ".cfi_negate_ra_state",
        f"sub sp, sp, #{size}",
        f".cfi_def_cfa_offset {size}",
        *(f"stp {a}, {b}, [sp, #{at}]" for at, (a, b) in slots),
        *(f".cfi_offset {r}, {32 + 8 * i - size}" for i, r in enumerate(saved)),
        "adrp x1, brisk_keccak_round_constants",
        "add x1, x1, :lo12:brisk_keccak_round_constants",
        "add x2, x1, #192",
        "stp x1, x2, [sp]",
        "str x0, [sp, #16]",
        "mov x25, x0",
        *transfer("ld", lanes),
        *(f"ror x{word}, x{word}, #{bits}" for word, bits in enumerate(owed) if bits),
        "1:",
        *woven(scalar, vector().emit() if vector else []),
        "ldp x25, x26, [sp]",
        *(["ld1r {v25.2d}, [x25]", "eor v0.16b, v0.16b, v25.16b"] if vector else []),
        "ldr x27, [x25], #8",
        "str x25, [sp]",
        "eor x0, x0, x27",
        "cmp x25, x26",
        "b.ne 1b",
        *(f"ror x{word}, x{word}, #{64 - bits}" for word, bits in enumerate(owed) if bits),
        "ldr x25, [sp, #16]",
        *transfer("st", lanes),
        "mov x18, #0",
        *(f"ldp {a}, {b}, [sp, #{at}]" for at, (a, b) in slots),
        f"add sp, sp, #{size}",
        ".cfi_def_cfa_offset 0",
        *(f".cfi_restore {register}" for register in saved),
        "hint #29 /* AUTIASP */",
        ".cfi_negate_ra_state",
        "ret",
    ]
    body = "".join(line + "\n" if line == "1:" else f"    {line}\n" for line in lines)
    return f"""
    .arch {"armv8.2-a+sha3" if vector is Sha3 else "armv8-a"}
    .text
    .globl {name}
    .hidden {name}, brisk_keccak_round_constants
    .type {name}, %function
    .p2align 4
{name}:
    .cfi_startproc
{body}    .cfi_endproc
    .size {name}, . - {name}

    .section .note.GNU-stack, "", %progbits

/* Without this the linker would turn BTI and PAC off for the whole module. */
    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
    .long 0xc0000000, 4, 7, 0 /* BTI, PAC and the guarded control stack */
"""


OUTPUTS: Outputs = {
    f"kernels/keccak/{path}.S": partial(permutation, f"brisk_keccak_{name}", kind, vector)
    for path, name, kind, vector in (
        ("aarch64/single", "permute_eager", EagerScalar, None),
        ("aarch64/lanes", "permute_neon", Scalar, Neon),
        ("aarch64-n1/single", "permute_lazy", Scalar, None),
        ("aarch64-sha3/lanes", "permute_sha3", Scalar, Sha3),
    )
}
