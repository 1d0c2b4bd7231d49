"""The NTT and its inverse, for 256 coefficients of 16 or 32 bits.

A pass loads eight words that lie a stride apart, and takes them through up to three layers. The
generator follows a bound on each register, reduces one only where a sum could overflow or where
that saves more reductions later, and asserts the bound that the seam promises.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from scripts.assembly.cortex_m4.arithmetic import Arithmetic
from scripts.assembly.cortex_m4.thumb import function, source_file
from scripts.generate_tables import roots_of_unity

# The last of the words being done, the end of the polynomial, and out - in.
COLUMN_END_SLOT, END_SLOT, OUT_SLOT, FRAME = 0, 4, 8, 12


@dataclass(frozen=True)
class Ring:
    arithmetic: Arithmetic
    root: int
    layers: int

    @property
    def words(self) -> int:
        return 8 * self.arithmetic.bits

    @cached_property
    def zetas(self) -> list[int]:
        return roots_of_unity(self.root, self.arithmetic.q, self.layers)

    @property
    def scaling_distance(self) -> int:
        """The layer where the inverse scales, which also reduces. 16 bits need that at once."""
        return self.words >> (self.layers if self.arithmetic.bits == 16 else 1)

    def passes(self) -> list[tuple[int, list[int]]]:
        """Forward: the stride, and each layer's distance in words. 0 is within a word."""
        distances = [self.words >> layer + 1 for layer in range(self.layers)]
        return [(distances[2], distances[:3]), (distances[5], distances[3:6]), (1, distances[6:])]


@dataclass(frozen=True)
class Transform:
    """`void name(out, in)`, which may work in place. Bounds are the largest magnitudes."""

    name: str
    ring: Ring
    bound_in: int
    bound_out: int
    inverse_times: int | None = None  # For an inverse: a factor of the result.


class Block:
    """One pass's butterflies on the words from `first`. No result exceeds `ceiling`."""

    def __init__(self, transform: Transform, index: int, first: int, bound: int, ceiling: int):
        self.ring, self.arithmetic = transform.ring, transform.ring.arithmetic
        self.times = transform.inverse_times
        self.first = first
        self.stride, distances = self.ring.passes()[index]
        self.bounds = [bound] * 8
        self.lines: list[str] = []
        self.table: list[int] = []

        for distance in distances if self.times is None else reversed(distances):
            self.layer(distance)
        self.multiply([i for i in range(8) if self.bounds[i] > ceiling], 1)

    def load(self, constant: int) -> None:
        self.lines.append(f"{self.arithmetic.load_constant} [table, #{4 * len(self.table)}]")
        self.table += self.arithmetic.encode(constant)

    def multiply(self, registers: list[int], constant: int) -> None:
        if registers:
            self.load(constant)
        for i in registers:
            self.lines.append(f"times r{i}")
            self.bounds[i] = self.arithmetic.product_bound(constant, self.bounds[i])

    def make_room(self, pairs: list[tuple[int, int]]) -> None:
        """Reduces what a layer's sums would overflow from."""
        largest, half_q = 2 ** (self.arithmetic.bits - 1) - 1, self.arithmetic.q // 2
        if self.times is None:
            crowded = [a for a, _ in pairs if self.bounds[a] + half_q > largest]
        else:
            crowded = [
                i for a, b in pairs if self.bounds[a] + self.bounds[b] > largest for i in (a, b)
            ]
        self.multiply(sorted(set(crowded)), 1)

    def layer(self, distance: int) -> None:
        q, step = self.arithmetic.q, distance // self.stride
        pairs = [(i, i + step) for i in range(8) if not i & step]
        scale = None
        if self.times is not None and distance == self.ring.scaling_distance:
            scale = self.times * pow(2, -self.ring.layers, q)
            if distance == 0:  # A sum cannot be multiplied without its neighbour.
                self.multiply(list(range(8)), scale)
                scale = None
        self.make_room(pairs)
        for a, b in pairs:
            position = self.first + a * self.stride
            zeta = self.ring.zetas[(self.ring.words + position) // (2 * distance or 1)]
            if self.times is not None:
                zeta = pow(zeta, -1, q) * (scale or 1) * (1 if distance else -1)
            if a % (2 * step or 1) == 0:
                self.load(zeta)
            self.butterfly(a, b, zeta)
        if scale is not None:
            self.multiply([a for a, _ in pairs], scale)

    def butterfly(self, a: int, b: int, zeta: int) -> None:
        name, bounds = "forward" if self.times is None else "inverse", self.bounds
        self.lines.append(f"{name}_within r{a}" if a == b else f"{name} r{a}, r{b}")
        if self.times is None:
            bounds[a] = bounds[b] = bounds[a] + self.arithmetic.product_bound(zeta, bounds[b])
        else:
            total = bounds[a] + bounds[b]
            bounds[b] = self.arithmetic.product_bound(zeta, total)
            bounds[a] = max(total, bounds[b]) if a == b else total
        assert bounds[a] < 2 ** (self.arithmetic.bits - 1)


def move(instruction: str, base: str, stride: int, bits: int) -> list[str]:
    """A polynomial of 16-bit coefficients may be off a word boundary, which rules out LDM."""
    if stride == 1 and bits == 32:
        return [f"{instruction[:2]}m {base}, {{r0-r7}}"]
    return [f"{instruction} r{i}, [{base}, #{4 * stride * i}]" for i in range(8)]


def loop(label: int, slot: int, size: int, body: list[str]) -> list[str]:
    """Until `body` has moved `at` on by `size` bytes."""
    start = [f"add spare, at, #{size}", f"str spare, [sp, #{slot}]", f"{label}:"]
    return [*start, *body, f"ldr spare, [sp, #{slot}]", "cmp at, spare", f"bne {label}b"]


def pass_code(ring: Ring, block: Block, is_first: bool) -> list[str]:
    """The first pass reads the input, and leaves `at` on the output."""
    stride, bits, size = block.stride, ring.arithmetic.bits, 4 * ring.words
    find_output = [f"ldr spare, [sp, #{OUT_SLOT}]", "add spare, at"] if is_first else []
    body = [
        *move("ldr", "at", stride, bits),
        *block.lines,
        *find_output,
        *move("str", "spare" if is_first else "at", stride, bits),
    ]
    if stride > 1:
        body = loop(2, COLUMN_END_SLOT, 4 * stride, [*body, "add at, #4"])
    body += [f"add at, #{28 * stride if stride > 1 else 32}", f"add table, #{4 * len(block.table)}"]
    return [
        *loop(1, END_SLOT, size, body),
        *find_output,
        f"sub at, {'spare' if is_first else 'at'}, #{size}",
    ]


def plan(transform: Transform, ceilings: tuple[int, ...]) -> list[list[Block]]:
    """The blocks of each pass, in the order of execution."""
    ring, bound, passes = transform.ring, transform.bound_in, []
    order = range(3) if transform.inverse_times is None else reversed(range(3))
    for index, ceiling in zip(order, ceilings, strict=True):
        firsts = range(0, ring.words, 8 * ring.passes()[index][0])
        blocks = [Block(transform, index, first, bound, ceiling) for first in firsts]
        assert all(block.lines == blocks[0].lines for block in blocks)
        bound = max(max(block.bounds) for block in blocks)
        passes.append(blocks)
    assert bound <= transform.bound_out
    return passes


def code(transform: Transform) -> str:
    ring = transform.ring
    ceilings = [2**31, *(ring.arithmetic.q * halves // 2 for halves in (4, 2, 1))]
    passes = min(
        (plan(transform, (*each, transform.bound_out)) for each in product(ceilings, repeat=2)),
        key=lambda passes: sum(len(blocks[0].lines) for blocks in passes),
    )
    body = ["adr table, 0b", "mov at, r1", "sub r0, r1", f"str r0, [sp, #{OUT_SLOT}]"]
    body += ring.arithmetic.setup()
    for i, blocks in enumerate(passes):
        body += pass_code(ring, blocks[0], is_first=i == 0)
    table = [word for blocks in passes for block in blocks for word in block.table]
    return function(transform.name, body, FRAME, table)


def transforms_file(forward: Transform, inverse: Transform) -> str:
    registers = "at .req r8\ntable .req r9\nspare .req r12\n"
    return source_file(registers, *forward.ring.arithmetic.macros(), code(forward), code(inverse))
