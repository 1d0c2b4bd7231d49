"""Passes in the integer registers."""

from scripts.assembly.riscv import REGISTERS, issue
from scripts.assembly.riscv_ntt.walk import SIDE, Factor, Pass, Range, Ring, data, signed

TABLE, END, OFFSET = "a2", "a3", "a5"
SUFFIX = {16: "h", 32: "w", 64: "d"}


def in_cycles(code: list[str]) -> list[str]:
    """Interleaves the butterflies. Each line can issue in one cycle."""
    return ["; ".join(lines) for lines in issue(code) if lines]


class ScalarPass(Pass):
    """Montgomery's method, for coefficients as wide as a register."""

    def __init__(self, ring: Ring, by_rows: bool, xlen: int) -> None:
        self.xlen, self.constant_bits = xlen, min(2 * ring.width, xlen)
        twiddles, temporaries = self.share_out([OFFSET, *REGISTERS[6 + SIDE :]])
        super().__init__(ring, by_rows, xlen, REGISTERS[6 : 6 + SIDE], temporaries, twiddles)

    def share_out(self, free: list[str]) -> tuple[list[tuple[str, ...]], list[str]]:
        """Registers for two twiddles, and the temporaries."""
        return [tuple(free[:2]), tuple(free[2:4])], free[4:]

    def set_up(self) -> list[str]:
        return [f"li {self.q_register}, {self.ring.q}"]

    def emit(self, operation: str, out: str, a: str, b: str) -> None:
        self.code.append(f"{operation} {out}, {a}, {b}")

    def table_bytes(self) -> int:
        return len(self.table) * self.constant_bits // 8

    def load_constant(self, register: str) -> None:
        self.code.append(f"l{SUFFIX[self.constant_bits]} {register}, {self.table_bytes()}({TABLE})")

    def table_lines(self) -> list[str]:
        turns = range(SIDE if self.by_rows else 1)
        return data(self.constant_bits, [entry[turn] for turn in turns for entry in self.table])

    def loop(self, source: str, table: str) -> list[str]:
        size, suffix = self.ring.width // 8, SUFFIX[self.ring.width]
        apart, step = (size, SIDE * size) if self.by_rows else (SIDE * size, size)
        places = [(register, i * apart) for i, register in enumerate(self.values)]
        turn = [
            *(f"l{suffix} {register}, {at}({source})" for register, at in places),
            *self.code,
            *(f"s{suffix} {register}, {at}(a0)" for register, at in places),
            *(f"addi {pointer}, {pointer}, {step}" for pointer in sorted({"a0", source})),
            *([f"addi {TABLE}, {TABLE}, {self.table_bytes()}"] if self.by_rows else []),
        ]
        return [
            *self.set_up(),
            f"lla {TABLE}, {table}",
            f"addi {END}, a0, {SIDE * step}",
            "1:",
            *in_cycles(turn),
            f"bne a0, {END}, 1b",
            f"addi a0, a0, {-SIDE * step}",
        ]


class PlantardPass(ScalarPass):
    """Improved Plantard multiplication, for coefficients of l bits in registers of at least 2l.

    With p = a b / q mod 2^2l, the high half of (p + c) q is -a b / 2^2l mod q if a b + c q lies in
    [0, 2^2l). So p needs no shift, and an `a` that cannot be negative needs no offset c. The
    forward transform adds a multiple of q to its input, so all that it multiplies is positive.
    """

    offset = 0

    def share_out(self, free: list[str]) -> tuple[list[tuple[str, ...]], list[str]]:
        return [(free[1],), (free[2],)], free[3:]

    def set_up(self) -> list[str]:
        q = self.ring.q << self.xlen - self.constant_bits
        return [f"li {self.q_register}, {q}", f"li {OFFSET}, {self.offset}"]

    def forms(self, constant: int) -> tuple[int, ...]:
        r, q = 2**self.constant_bits, self.ring.q
        return (signed(-constant * r % q * pow(q, -1, r), r),)

    def multiply(self, out: str, a: str, factor: Factor, home: str, spare: str) -> None:
        q, taken = self.ring.q, self.ranges[a]
        narrow = "w" if self.constant_bits < self.xlen else ""
        self.emit(f"mul{narrow}", out, a, *self.twiddle(factor))
        if taken.low < 0:
            self.emit(f"add{narrow}", out, out, OFFSET)
        self.emit("mulh", out, out, self.q_register)
        assert -self.offset <= taken.low
        assert (taken.high + self.offset) * q < 2**self.constant_bits
        assert taken.low >= 0 or OFFSET not in self.ranges
        self.ranges[out] = Range(-(q + 1) // 2, q // 2)

    def before_forward(self) -> None:
        """Every result of a row is its first value, or second in ML-KEM, plus products."""
        self.offset = self.ring.q * (2 + (self.ring.layers - 1) // 2)
        self.ranges[OFFSET] = Range(self.offset, self.offset)
        for register in self.values[: 256 >> self.ring.layers if self.by_rows else SIDE]:
            self.combine("sub" if self.by_rows else "add", register, register, OFFSET)

    def inverse(self, taken: Range) -> Range:
        alpha = self.ring.width - 1 - self.ring.q.bit_length()
        self.offset = 2 ** (self.ring.width + alpha)
        return super().inverse(taken)
