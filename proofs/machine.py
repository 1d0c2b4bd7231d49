"""Runs LLVM IR on words that are polynomials. Control flow and addresses must be concrete."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from proofs.assembly import run_assembly
from proofs.intrinsics import run_intrinsic
from proofs.ir import Address, Instruction, Module, Type, Value, offset_of
from proofs.theory import BITWISE, ProofError, Theory
from proofs.words import Cell, Pieces, Word, Words, from_cells

COMPARISONS = {"eq": operator.eq, "ne": operator.ne}
for _name in ("lt", "le", "gt", "ge"):
    COMPARISONS["u" + _name] = COMPARISONS["s" + _name] = getattr(operator, _name)


@dataclass
class Call:
    """What a function made of its arguments, as the bytes of each and then of its result."""

    name: str
    before: list[list[Cell]]
    after: list[list[Cell]]
    aliases: list[int]  # for each argument, the first that is the same one


class Machine:
    def __init__(self, module: Module, theory: Theory) -> None:
        self.module, self.theory = module, theory
        self.words = Words(theory)
        self.stand_ins: dict[str, Callable[..., Value]] = {}  # called in place of these functions
        self.frames: list[dict[str, Value]] = []
        self.recorded: list[Call] = []

    def record(self, name: str, *arguments: Value) -> Value:
        """Runs a function, and keeps the call for comparison with the processor."""
        function = self.module.function(name)

        def snapshot() -> list[list[Cell]]:
            return [
                x.cells[x.offset :] if isinstance(x, Address) else kind.cells(x)
                for x, (_, kind, _) in zip(arguments, function.parameters, strict=True)
            ]

        before = snapshot()
        result = self.run(name, *arguments)
        aliases = [
            arguments.index(x) if isinstance(x, Address) else i for i, x in enumerate(arguments)
        ]
        self.recorded.append(
            Call(name, before, [*snapshot(), function.result.cells(result)], aliases)
        )
        return result

    def run(self, name: str, *arguments: Value) -> Value:
        """Runs a function's own body. A large structure is passed, or returned, by address."""
        function = self.module.function(name)
        registers = dict(function.constants)
        for (parameter, _, copied), x in zip(function.parameters, arguments, strict=True):
            registers[parameter] = Address(x.read(copied.size)) if copied else x
        caller, self.theory.place = self.theory.place, name
        self.frames.append(registers)
        previous, label = "", next(iter(function.blocks))
        while True:
            earlier = registers
            for step in function.blocks[label]:
                if step.op == "phi":
                    earlier = dict(registers) if earlier is registers else earlier
                    registers[step.result] = earlier[
                        step.operands[step.operands.index(previous) - 1]
                    ]
                elif step.op == "br":
                    taken = 0
                    if len(step.operands) > 1:
                        taken = 1 if registers[step.operands[0]] else 2
                    previous, label = label, step.operands[taken]
                elif step.op == "ret":
                    self.frames.pop()
                    self.theory.place = caller
                    return registers[step.operands[0]] if step.operands else None
                else:
                    registers[step.result] = self._execute(
                        step, [registers[x] for x in step.operands]
                    )

    def _execute(self, step: Instruction, x: list[Value]) -> Value:
        kind = step.types[0]
        match step.op:
            case "alloca":
                return Address.new(kind.size)
            case "load":
                return kind.value(x[0].read(kind.size))
            case "store":
                return x[1].write(kind.cells(x[0]))
            case "getelementptr":
                widths = (index.width for index in step.types[2:])
                return x[0] + offset_of(kind, list(map(self._concrete, x[1:], widths)))
            case "call":
                return self._call(step, x)
            case "bitcast":
                return self._bitcast(x[0], *step.types)
            case "extractvalue" | "extractelement":
                return x[0][x[1]]
            case "insertelement":
                return [*x[0][: x[2]], x[1], *x[0][x[2] + 1 :]]
            case "shufflevector":
                both = x[0] + x[1]
                return [None if i is None else both[i] for i in x[2]]
            case "select" if not kind.lanes:
                return x[1] if x[0] else x[2]
            case "freeze":
                return x[0]
        if kind.lanes:
            return [self._lane(step, *lane) for lane in zip(*x, strict=True)]
        return self._lane(step, *x)

    def _lane(self, step: Instruction, a: Word, b: Word = None, c: Word = None) -> Word:
        op, width, words = step.op, step.types[0].width, self.words
        match op:
            case "add" | "sub" | "mul":
                return words.arithmetic(op, a, b, width, "nsw" in step.words)
            case "shl" | "lshr" | "ashr":
                return words.shift(op, a, b, width)
            case _ if op in BITWISE:
                return words.bitwise(op, a, b, width)
            case "icmp":
                if isinstance(a, Address) and isinstance(b, Address) and a.cells is b.cells:
                    a, b = a.offset, b.offset
                elif isinstance(a, Address) and isinstance(b, Address) and step.words[0] == "ne":
                    return 1
                a, b = (self._concrete(x, width, step.words[0][0] == "s") for x in (a, b))
                return int(COMPARISONS[step.words[0]](a, b))
            case "select":
                return b if a else c
            case "udiv" | "urem" | "sdiv" | "srem":
                a, b = (self._concrete(x, width, op[0] == "s") for x in (a, b))
                quotient = abs(a) // abs(b) * (1 if a * b >= 0 else -1)
                return (quotient if op.endswith("div") else a - quotient * b) % (1 << width)
            case "zext" | "sext" | "trunc":
                to = step.types[1].width
                if op == "trunc" and to == 1:
                    return self._concrete(words.unsigned(a, 1), 8)
                if op == "trunc" and isinstance(a, Pieces):
                    return from_cells(a[: to // 8])
                if op != "trunc":
                    a = words.signed(a, width) if op == "sext" else words.unsigned(a, width)
                return a % (1 << to) if isinstance(a, int) else a
        raise ProofError(f"the instruction {op} has no meaning here, in {self.theory.place}")

    def _concrete(self, word: Word, width: int, signed: bool = True) -> int:
        return self.theory.decide(
            (self.words.signed if signed else self.words.unsigned)(word, width)
        )

    def _bitcast(self, value: Value, source: Type, target: Type) -> Value:
        if target.width == 1:
            return [self._concrete(value, source.width) >> i & 1 for i in range(target.lanes)]
        if source.width == 1:
            return sum(bit << i for i, bit in enumerate(value))
        return value if source == target else target.value(source.cells(value))

    def _call(self, step: Instruction, x: list[Any]) -> Value:
        if "asm" in step.words:
            return run_assembly(self.words, step.words[1], step.words[2], x)
        name, *arguments = x
        if name in self.stand_ins:
            return self.stand_ins[name](*arguments)
        if name.startswith("llvm."):
            return run_intrinsic(self.words, name, arguments)
        return self.run(name, *arguments)
