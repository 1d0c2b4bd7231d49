"""The lattice schemes' transforms and products, on all inputs within the seams' bounds.

Every lane is held as an exact integer. Each one that is multiplied or returned is shown to fit,
and each result to be congruent to the standard's, which it could not be had a sum wrapped.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from proofs.elements import in_memory
from proofs.ir import Address, Type, Value
from proofs.machine import Machine
from proofs.proof import Symbolic
from proofs.terms import Number, combine
from proofs.toolchain import LEVELS
from proofs.words import Word, from_cells

N = 256
REDUCTIONS = ("multiply", "montgomery_reduce", "centered", "reduced")


@dataclass(frozen=True)
class Ring:
    scheme: str
    q: int
    zeta: int
    layers: int
    width: int  # bits in a coefficient; R is 2^width
    transformed: int  # magnitudes are below these: out of the NTT, and into and out of its inverse
    inverse_takes: int
    inverse_gives: int
    forward_takes: int | None = None  # if not q

    def root(self, i: int) -> int:
        """The transform's entry i is a residue mod X^n - root, where n is 256 / 2^layers."""
        return pow(self.zeta, 2 * int(f"{i:0{self.layers}b}"[::-1], 2) + 1, self.q)

    def polynomial(self, machine: Machine, low: int, high: int) -> list[Number]:
        return [machine.theory.input(low, high) for _ in range(N)]

    def below(self, machine: Machine, bound: int) -> list[Number]:
        return self.polynomial(machine, 1 - bound, bound - 1)

    def stored(self, *polynomials: Sequence[Number]) -> Address:
        return in_memory([x for polynomial in polynomials for x in polynomial], self.width // 8)

    def empty(self, count: int = 1) -> Address:
        return Address.new(count * N * self.width // 8)

    def require(
        self, machine: Machine, at: Address, expected: Sequence[Number], low: int, high: int
    ) -> None:
        theory, size = machine.theory, self.width // 8
        for i, meaning in enumerate(expected):
            x = machine.words.signed(from_cells((at + i * size).read(size)), self.width)
            theory.require(x, low, high, f"coefficient {i} is within bounds")
            theory.require_congruent(x, meaning, f"coefficient {i} is congruent")


MLKEM = Ring("mlkem", 3329, 17, 7, 16, 8 * 3329, 4 * 3329, 7 * 3329)
AIGIS = Ring("aigis", 7681, 62, 8, 16, 3 * 7681, 4 * 7681, 3 * 7681)
# Below q - 2^21, a coefficient is exact if its class has a member below 2^21.
MLDSA = Ring("mldsa", 8380417, 1753, 8, 32, 10 * 8380417, 8380417, 8380417 - 2**21)
# Likewise: no other residue of the largest sum is as small as this.
SABER = Ring(
    "saber", 25166081, 14966334, 6, 32, 7 * 25166081, 6 * 25166081, 25166081 - 12 * 2**20, 4097
)


def name_around_reductions(machine: Machine) -> None:
    """Their real bodies still run, but on atoms, and their results get tight intervals."""
    theory, words = machine.theory, machine.words

    def named(kind: Type, value: Value, tighten: bool) -> Value:
        def lane(word: Word) -> Word:
            if isinstance(word, int):
                return word
            x, half = words.term(word), 1 << kind.width - 1
            if tighten:
                x = theory.tightened(x)
            else:
                theory.require(x, -half, half - 1, "no lane overflows")
            return theory.name(x)

        return list(map(lane, value)) if kind.lanes else lane(value)

    def call(name: str, first: Value, *others: Value) -> Value:
        function = machine.module.function(name)
        result = machine.run(name, named(function.parameters[0][1], first, False), *others)
        return named(function.result, result, True)

    for name in REDUCTIONS:
        machine.stand_ins[name] = partial(call, name)


def forward(ring: Ring, machine: Machine) -> None:
    name_around_reductions(machine)
    f = ring.below(machine, ring.forward_takes or ring.q)
    out, step = ring.empty(), N >> ring.layers
    machine.record("ntt", out, ring.stored(f))
    expected = [
        combine((pow(root, j, ring.q), x) for j, x in enumerate(f[part::step]))
        for root in map(ring.root, range(N // step))
        for part in range(step)
    ]
    ring.require(machine, out, expected, 1 - ring.transformed, ring.transformed - 1)


def inverse(ring: Ring, machine: Machine) -> None:
    name_around_reductions(machine)
    f, out, step = ring.below(machine, ring.inverse_takes), ring.empty(), N >> ring.layers
    machine.record("inverse_ntt", out, ring.stored(f))
    inverses = [pow(ring.root(i), -1, ring.q) for i in range(N // step)]
    weights, expected = [2 ** (ring.width - ring.layers)] * len(inverses), []
    for _ in inverses:
        expected += [combine(zip(weights, f[part::step], strict=True)) for part in range(step)]
        weights = [w * root % ring.q for w, root in zip(weights, inverses, strict=True)]
    ring.require(machine, out, expected, 1 - ring.inverse_gives, ring.inverse_gives - 1)


def mlkem_dot(k: int, machine: Machine) -> None:
    """prepare and then dot, against FIPS 203's Algorithms 11 and 12."""
    ring, q = MLKEM, MLKEM.q
    name_around_reductions(machine)
    a = [ring.polynomial(machine, 0, q - 1) for _ in range(k)]
    b = [ring.below(machine, ring.transformed) for _ in range(k)]
    factors, out = ring.empty(2 * k), ring.empty()
    for term in range(k):
        machine.run("prepare", factors + term * 4 * N, ring.stored(b[term]))
    machine.record("dot", out, ring.stored(*a), 1, factors, k)
    scale, expected = pow(2**16, -1, q), []
    for i in range(0, N, 2):
        pairs, gamma = list(zip(a, b, strict=True)), ring.root(i // 2)
        expected.append(scale * sum(x[i] * y[i] + gamma * x[i + 1] * y[i + 1] for x, y in pairs))
        expected.append(scale * sum(x[i] * y[i + 1] + x[i + 1] * y[i] for x, y in pairs))
    ring.require(machine, out, expected, 1 - ring.inverse_takes, ring.inverse_takes - 1)


def mlkem_rescale(machine: Machine) -> None:
    ring = MLKEM
    name_around_reductions(machine)
    total, addend = ring.below(machine, ring.inverse_takes), ring.below(machine, ring.transformed)
    out = ring.stored(total)
    machine.record("rescale_and_add", out, ring.stored(addend))
    expected = [2**16 * x + y for x, y in zip(total, addend, strict=True)]
    ring.require(machine, out, expected, 0, ring.q - 1)


def saber_dot(machine: Machine) -> None:
    """The most terms that a sum has."""
    ring, count = SABER, 4
    name_around_reductions(machine)
    a, b = ([ring.below(machine, ring.transformed) for _ in range(count)] for _ in "ab")
    out, scale = ring.empty(), pow(2**32, -1, ring.q)
    machine.record("dot", out, ring.stored(*a), 1, ring.stored(*b), count)
    expected = [
        sum(
            scale * (ring.root(at // 4) if j > i else 1) % ring.q * x[at + j] * y[at + (i - j) % 4]
            for x, y in zip(a, b, strict=True)
            for j in range(4)
        )
        for at in range(0, N, 4)
        for i in range(4)
    ]
    ring.require(machine, out, expected, 1 - ring.inverse_takes, ring.inverse_takes - 1)


def mldsa_dot(count: int, machine: Machine) -> None:
    """The last a is the one that may be unreduced; the terms are treated alike."""
    ring = MLDSA
    a = [ring.polynomial(machine, 0, ring.q - 1) for _ in range(count - 1)]
    a.append(ring.below(machine, ring.transformed))
    b, out = [ring.below(machine, ring.transformed) for _ in range(count)], ring.empty()
    machine.record("dot", out, ring.stored(*a), ring.stored(*b), count)
    scale = pow(2**32, -1, ring.q)
    expected = [scale * sum(x[i] * y[i] for x, y in zip(a, b, strict=True)) for i in range(N)]
    ring.require(machine, out, expected, 1 - ring.inverse_takes, ring.inverse_takes - 1)


def mldsa_centered(machine: Machine) -> None:
    theory, lanes = machine.theory, machine.module.function("centered").result.lanes
    limit, bound = 2**31 - 2**22 - 1, 2**22 + 2**21 - 1
    inputs = [theory.input(-limit, limit) for _ in range(lanes or 1)]
    results = machine.record("centered", inputs) if lanes else [machine.record("centered", *inputs)]
    for a, result in zip(inputs, results, strict=True):
        x = machine.words.signed(result, 32)
        theory.require(x, -bound, bound, "the result is centered")
        theory.require_congruent(x, a, "the result is congruent")


def montgomery(ring: Ring, machine: Machine) -> None:
    theory, r = machine.theory, 2**ring.width
    a = theory.input(-ring.q * r // 2, ring.q * r // 2)
    x = machine.words.signed(machine.record("montgomery_reduce", a), ring.width)
    theory.require(
        x * r - a, -ring.q * r // 2, ring.q * r // 2, "the result is within q / 2 of a / R"
    )
    theory.require_congruent(x * r, a, "the result is congruent")


def proofs() -> Iterator[Symbolic]:
    for ring in (MLKEM, MLDSA, AIGIS, SABER):
        for level in LEVELS[:2] if ring in (AIGIS, SABER) else LEVELS:
            bodies: dict[str, Callable[[Machine], None]]
            bodies = {"ntt": partial(forward, ring), "inverse_ntt": partial(inverse, ring)}
            if level == "portable":
                bodies["montgomery_reduce"] = partial(montgomery, ring)
            if ring is MLKEM:
                bodies |= {f"dot-{k}": partial(mlkem_dot, k) for k in (2, 3, 4)}
                bodies["rescale_and_add"] = mlkem_rescale
            if ring is SABER:
                bodies["dot-4"] = saber_dot
            if ring is MLDSA:
                bodies |= {f"dot-{count}": partial(mldsa_dot, count) for count in (1, 8)}
                bodies["centered"] = mldsa_centered
            sources = (f"{ring.scheme}/{level}/backend.c", f"{ring.scheme}/tables.c")
            for subject, body in bodies.items():
                yield Symbolic(ring.scheme, level, subject, sources, ring.q, body)
