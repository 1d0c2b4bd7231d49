"""SM2's field on each back end, and the Jacobian formulas over it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from proofs.elements import Contract, Form, joined, rely_on
from proofs.field25519 import FOUR_WORDS, same, squared
from proofs.ir import Address
from proofs.machine import Machine
from proofs.proof import Symbolic
from proofs.terms import Number
from proofs.toolchain import LEVELS

P = 2**256 - 2**224 - 2**96 + 2**64 - 1
SEAM = replace(FOUR_WORDS, limit=P, factor=2**256)
IFMA = Form(tuple(range(0, 260, 52)), (2**52,) * 4 + (2**49,), lanes=8, factor=2**260)

Point = tuple[Number, Number, Number]


def contracts(form: Form) -> list[Contract]:
    product = replace(form, limit=2**254 + P) if form is IFMA else form
    return [
        Contract("field_mul", (form, form), product, operator.mul),
        Contract("field_square", (form,), form, squared),
        Contract("field_add", (form, form), form, operator.add),
        Contract("field_sub", (form, form), form, operator.sub),
    ]


def in_steps(contract: Contract, overwriting: int | None, machine: Machine) -> None:
    """On four words, the solver needs an equation for the product and for each reduction."""
    theory, eight_words = machine.theory, Form(tuple(range(0, 512, 64)), (2**64,) * 8)

    def multiply(name: str, out: Address, *operands: Address) -> None:
        a, b = (FOUR_WORDS.values(machine, operands[i])[0] for i in (0, -1))
        first = len(theory.atoms)
        machine.run(name, out, *operands)
        (words,) = eight_words.limbs(machine, out)
        theory.summarise(first, eight_words.value(words) - a * b, words[0], f"{name} is exact")

    def reduce_word(out: Address, operand: Address) -> None:
        (before,), first = FOUR_WORDS.limbs(machine, operand), len(theory.atoms)
        machine.run("reduce_word", out, operand)
        (after,) = FOUR_WORDS.limbs(machine, out)
        error = 2**64 * FOUR_WORDS.value(after) - FOUR_WORDS.value(before) - P * before[0]
        theory.summarise(first, error, after[0], "reduce_word is exact")

    name = "square_wide" if contract.function == "field_square" else "multiply_wide"
    machine.stand_ins |= {name: partial(multiply, name), "reduce_word": reduce_word}
    contract.verify(machine, overwriting)


def chord(x1: Number, y1: Number, z1: Number, x2: Number, y2: Number, z2: Number = 1) -> Point:
    u1, s1 = x1 * z2 * z2, y1 * z2 * z2 * z2
    h, r = x2 * z1 * z1 - u1, y2 * z1 * z1 * z1 - s1
    x = r * r - h * h * h - 2 * u1 * h * h
    return x, r * (u1 * h * h - x) - s1 * h * h * h, z1 * z2 * h


def tangent(x1: Number, y1: Number, z1: Number) -> Point:
    m, s = 3 * x1 * x1 - 3 * squared(z1 * z1), 4 * x1 * y1 * y1
    x = m * m - 2 * s
    return x, m * (s - x) - 8 * squared(y1 * y1), 2 * y1 * z1


def formula(
    form: Form, function: str, shape: list[int], law: Callable[..., Point], machine: Machine
) -> None:
    """`shape` is the number of elements in each operand. The result may go over the first."""
    rely_on(machine, contracts(form))
    for in_place in (False, True):
        groups = [[form.symbols(machine) for _ in range(count)] for count in shape]
        operands = [joined(*(at for _, at in group)) for group in groups]
        out = operands[0] if in_place else Address.new(3 * form.size)
        machine.run(function, out, *operands)
        expected = map(law, *(meanings for group in groups for meanings, _ in group))
        for i, coordinate in enumerate(zip(*expected, strict=True)):
            form.require_equal(machine, out + i * form.size, coordinate, "XYZ"[i])


def negation(machine: Machine) -> None:
    y, negative = SEAM.any(machine), machine.theory.decide(machine.theory.input(0, 1))
    (meaning,) = SEAM.require(machine, y, "y")
    machine.record("negate_if", y, negative * (2**64 - 1))
    SEAM.require_equal(machine, y, [-meaning if negative else meaning], "y or -y")


def table(machine: Machine) -> None:
    comb = machine.module.object("brisk_sm2_comb")
    for offset in range(0, len(comb.cells), SEAM.size):
        SEAM.require(machine, comb + offset, "a coordinate in the comb")


def to_words(machine: Machine) -> None:
    """Of the first lane, which is the only one that is used."""
    rely_on(machine, contracts(IFMA))
    machine.theory.names_words = True
    (meanings, a), out = IFMA.symbols(machine), Address.new(SEAM.size)
    machine.run("to_words", out, a, 0)
    SEAM.require_equal(machine, out, meanings[:1], "the result")


def proofs() -> Iterator[Symbolic]:
    for level in LEVELS:
        form = IFMA if level == "avx512" else SEAM
        bodies: dict[str, Callable[[Machine], None]] = {}
        for contract in contracts(form):
            bodies[contract.function] = partial(in_steps, contract, None)
            for i in range(len(contract.operands)):
                bodies[f"{contract.function}-over-{'ab'[i]}"] = partial(in_steps, contract, i)
        bodies["add_affine"] = partial(formula, form, "add_affine", [3, 1, 1], chord)
        bodies["add_points"] = partial(formula, form, "add_points", [3, 3], chord)
        if form is SEAM:
            bodies["double_point"] = partial(formula, form, "double_point", [3], tangent)
            bodies["negate_if"] = negation
        else:
            words = replace(SEAM, lanes=8, limit=0, by_bits=True)
            bodies["from_words"] = Contract("from_words", (words,), IFMA, same).verify
            bodies["to_words"] = to_words
        if level == "portable":
            bodies["table"] = table
        for subject, body in bodies.items():
            sources = (f"sm2/{level}/backend.c", *(["sm2/tables.c"] if body is table else []))
            yield Symbolic("sm2", level, subject, sources, P, body)
