"""Passes in the vector registers, for any VLEN from 128 and either XLEN."""

from scripts.assembly.riscv import VECTORS
from scripts.assembly.riscv_ntt.scalar import SUFFIX, in_cycles
from scripts.assembly.riscv_ntt.walk import SIDE, Pass, Ring, data

TABLE, LEFT, LANES, STEP, NEXT, ROW_BYTES = "a2", "a3", "a5", "a6", "a7", "t6"


class VectorPass(Pass):
    """Montgomery's method. Columns share their twiddles, which are therefore scalars."""

    def __init__(self, ring: Ring, by_rows: bool) -> None:
        spare = VECTORS[24:] if by_rows else [f"t{i}" for i in range(6)]
        pairs = list(zip(spare[::2], spare[1::2], strict=True))
        super().__init__(ring, by_rows, ring.width, VECTORS[:SIDE], VECTORS[SIDE:24], pairs)
        self.size = ring.width // 8

    def emit(self, operation: str, out: str, a: str, b: str) -> None:
        self.code.append(f"v{operation}.v{'v' if b in VECTORS else 'x'} {out}, {a}, {b}")

    def load_constant(self, register: str) -> None:
        width, at = self.ring.width, len(self.table) * self.size
        if self.by_rows:
            self.code += [
                f"addi {NEXT}, {TABLE}, {SIDE * at}",
                f"vle{width}.v {register}, ({NEXT})",
            ]
        else:
            self.code.append(f"l{SUFFIX[width]} {register}, {at}({TABLE})")

    def table_lines(self) -> list[str]:
        lanes = SIDE if self.by_rows else 1
        return data(self.ring.width, [number for entry in self.table for number in entry[:lanes]])

    def move_columns(self, direction: str, pointer: str) -> list[str]:
        code = [f"v{direction}e{self.ring.width}.v v0, ({pointer})"]
        for i in range(1, SIDE):
            code.append(f"addi {NEXT}, {pointer}, {i * SIDE * self.size}")
            code.append(f"v{direction}e{self.ring.width}.v v{i}, ({NEXT})")
        return code

    def move_rows(self, direction: str, pointer: str) -> list[str]:
        """Segments transpose as they go."""
        move = f"v{direction}sseg8e{self.ring.width}.v"
        return [
            f"addi {NEXT}, {pointer}, {8 * self.size}",
            f"{move} v0, ({pointer}), {ROW_BYTES}",
            f"{move} v8, ({NEXT}), {ROW_BYTES}",
        ]

    def loop(self, source: str, table: str) -> list[str]:
        apart = SIDE * self.size if self.by_rows else self.size
        if self.by_rows:
            turn = [*self.move_rows("l", source), *in_cycles(self.code), *self.move_rows("s", "a0")]
            turn += [f"srli {NEXT}, {STEP}, 4", f"add {TABLE}, {TABLE}, {NEXT}"]
        else:
            loads, stores = self.move_columns("l", source), self.move_columns("s", "a0")
            turn = in_cycles(loads + self.code + stores)
        return [
            f"li {self.q_register}, {self.ring.q}",
            *([f"li {ROW_BYTES}, {apart}"] if self.by_rows else []),
            f"lla {TABLE}, {table}",
            f"li {LEFT}, {SIDE}",
            f"vsetvli {LANES}, {LEFT}, e{self.ring.width}, m1, ta, ma",
            f"slli {STEP}, {LANES}, {apart.bit_length() - 1}",
            "1:",
            *turn,
            *(f"add {pointer}, {pointer}, {STEP}" for pointer in sorted({"a0", source})),
            f"sub {LEFT}, {LEFT}, {LANES}",
            f"bnez {LEFT}, 1b",
            f"addi a0, a0, {-SIDE * apart}",
        ]
