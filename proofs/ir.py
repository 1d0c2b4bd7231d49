"""Reads as much of LLVM's textual IR as Clang emits for the kernels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from proofs.theory import ProofError
from proofs.words import Cell, from_cells, to_cells

Value = Any  # a word, a list of them for a vector or a structure, or a function's name

TOKEN = re.compile(r'c?"[^"]*"|[%@]?[-\w.$]+|\S')
IRRELEVANT = re.compile(
    r"\b(?:sret|elementtype|dereferenceable)\([^)]*\)|,? align \d+|, ![\w.]+ !\d+| #\d+"
    r"|(?<= )(?:noundef|signext|zeroext|noalias|nonnull|dead_on_unwind|writable|inbounds|volatile"
    r"|internal|private|dso_local|unnamed_addr|sideeffect|nuw|exact) "
)
CONSTANT = r"-?\d+|@.*|<|true|false|null|undef|poison|zeroinitializer|getelementptr|bitcast"
CLOSERS = {"<": ">", "[": "]", "{": "}", "(": ")"}


@dataclass(frozen=True)
class Type:
    size: int
    alignment: int
    width: int = 0  # bits in a scalar, or in a vector's lane
    lanes: int = 0  # 0 unless it is a vector
    element: Type | None = None  # of an array or a vector
    fields: tuple[tuple[int, Type], ...] = ()  # of a structure, with their offsets

    def cells(self, value: Value) -> list[Cell]:
        if self.fields:  # two words, as a 128-bit integer is returned
            return [
                c for (_, kind), x in zip(self.fields, value, strict=True) for c in kind.cells(x)
            ]
        if not self.lanes:
            return to_cells(value, self.size)
        return [cell for lane in value for cell in to_cells(lane, self.width // 8)]

    def value(self, cells: list[Cell]) -> Value:
        if self.fields:
            return [kind.value(cells[start : start + kind.size]) for start, kind in self.fields]
        if not self.lanes:
            return from_cells(cells)
        step = self.width // 8
        return [from_cells(cells[i : i + step]) for i in range(0, self.size, step)]


@dataclass(eq=False)
class Address:
    """A place in one object. Nothing can reach another object through it."""

    cells: list[Cell]
    offset: int = 0

    @staticmethod
    def new(size: int) -> Address:
        return Address([None] * size)

    def __add__(self, distance: int) -> Address:
        return Address(self.cells, self.offset + distance)

    def read(self, size: int) -> list[Cell]:
        if not 0 <= self.offset <= len(self.cells) - size:
            raise ProofError("an access outside an object")
        return self.cells[self.offset : self.offset + size]

    def write(self, cells: list[Cell]) -> None:
        self.read(len(cells))
        self.cells[self.offset : self.offset + len(cells)] = cells


@dataclass
class Instruction:
    result: str
    op: str
    types: list[Type] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)  # keys of registers; constants have keys too
    words: list[str] = field(default_factory=list)  # flags, predicates and assembly text


@dataclass
class Function:
    result: Type
    parameters: list[tuple[str, Type, Type | None]]  # last, the type to copy if passed by value
    blocks: dict[str, list[Instruction]]
    constants: dict[str, Value]


class Parser:
    def __init__(self, module: Module, line: str) -> None:
        self.module = module
        self.tokens = ["", *TOKEN.findall(IRRELEVANT.sub("", line))[::-1]]

    def peek(self) -> str:
        return self.tokens[-1]

    def take(self) -> str:
        return self.tokens.pop()

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def more(self, closer: str) -> bool:
        """Steps through a list with commas."""
        self.accept(",")
        return not self.accept(closer)

    def at_type(self) -> bool:
        if self.peek() == "<":  # also opens a vector constant
            return self.tokens[-2].isdigit()
        return bool(
            re.fullmatch(r"i\d+|ptr|void|float|double|[\[{]|%(struct|union)\..*", self.peek())
        )

    def type(self) -> Type:
        token = self.take()
        packed = token == "<" and self.accept("{")
        if packed or token == "{":
            fields, size, alignment = [], 0, 1
            while self.more("}"):
                member = self.type()
                needs = 1 if packed else member.alignment
                size += -size % needs
                fields.append((size, member))
                size, alignment = size + member.size, max(alignment, needs)
            if packed:
                self.take()
            return Type(size + -size % alignment, alignment, fields=tuple(fields))
        if token in CLOSERS:
            count, _, element, _ = int(self.take()), self.take(), self.type(), self.take()
            size = count * element.size
            if token == "[":
                return Type(size, element.alignment, element=element)
            return Type(size, size, element.width, count, element)
        if token[0] == "%":
            return self.module.structure(token)
        width = {"ptr": 64, "double": 64, "float": 32, "void": 8}.get(token) or int(token[1:])
        return Type((width + 7) // 8, (width + 7) // 8, width)

    def constant(self, kind: Type) -> Value:
        token = self.take()
        if token in ("undef", "poison", "zeroinitializer"):
            fill = 0 if token == "zeroinitializer" else None
            return [fill] * kind.lanes if kind.lanes else fill
        if token == "<":
            lanes = []
            while self.more(">"):
                lanes.append(self.constant(self.type()))
            return lanes
        if token == "bitcast":  # a constant mask
            _, (mask,) = self.take(), self.constant(self.type())
            self.take(), self.type(), self.take()
            return [mask >> i & 1 for i in range(kind.lanes)]
        if token == "getelementptr":
            _, pointee, _ = self.take(), self.type(), self.take()
            base, indices = self.constant(self.type()), []
            while self.more(")"):
                indices.append(self.constant(self.type()))
            return base + offset_of(pointee, indices)
        if token[0] == "@":
            return self.module.object(token[1:])
        return int({"true": 1, "false": 0, "null": 0}.get(token, token)) % (1 << (kind.width or 64))

    def initialiser(self) -> list[Cell]:
        kind = self.type()
        if kind.width:
            return kind.cells(self.constant(kind))
        opener = self.take()
        if opener.startswith('c"'):
            return list(unescape(opener[1:]).encode("latin-1"))
        cells: list[Cell] = [0] * kind.size
        packed = opener == "<" and self.accept("{")
        index = 0
        while opener in CLOSERS and self.more("}" if packed else CLOSERS[opener]):
            (Address(cells) + offset_of(kind, [0, index])).write(self.initialiser())
            index += 1
        if packed:
            self.take()
        return cells

    def instruction(self, constants: dict[str, Value]) -> Instruction:
        """All instructions are read alike, as types, operands and other words."""
        result = self.take() if self.peek()[0] == "%" else ""
        self.accept("=")
        parsed = Instruction(result, self.take())
        while token := self.peek():
            if self.at_type() and not (parsed.op == "phi" and parsed.types):
                parsed.types.append(self.type())
            elif token[0] == "%":
                parsed.operands.append(self.take())
            elif self.accept("byval"):
                self.take(), self.type()
            elif re.fullmatch(CONSTANT, token):
                parsed.operands.append(key := str(len(constants)))
                constants[key] = self.constant(parsed.types[-1])
            elif self.take() not in ",()[]":
                parsed.words.append(token)
        return parsed


def unescape(quoted: str) -> str:
    return re.sub(
        r"\\(\\|..)", lambda m: m[1] if m[1] == "\\" else chr(int(m[1], 16)), quoted[1:-1]
    )


def offset_of(pointee: Type, indices: list[int]) -> int:
    offset = indices[0] * pointee.size
    for index in indices[1:]:
        if pointee.element:
            pointee = pointee.element
            offset += index * pointee.size
        else:
            start, pointee = pointee.fields[index]
            offset += start
    return offset


class Module:
    """Parses each part when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._structures = dict(re.findall(r"^(%\S+) = type (.*)", text, re.M))
        self._objects = dict(re.findall(r"^@(\S+) = (?!external).*?constant (.*)", text, re.M))
        self.definitions = {
            name: (head, body)
            for head, name, body in re.findall(
                r"^define (.*?@(\S+?)\(.*) {\n((?s:.*?))^}", text, re.M
            )
        }
        self._parsed: dict[str, Any] = {}

    def structure(self, name: str) -> Type:
        if name not in self._parsed:
            self._parsed[name] = Parser(self, self._structures[name]).type()
        kind: Type = self._parsed[name]
        return kind

    def object(self, name: str) -> Value:
        """A constant object's address. Anything else stays a name."""
        if name in self._objects and name not in self._parsed:
            self._parsed[name] = Address(Parser(self, self._objects[name]).initialiser())
        return self._parsed[name] if name in self._objects else name

    def function(self, name: str) -> Function:
        if name not in self.definitions:
            raise ProofError(f"{name} has no definition and no known meaning")
        if name not in self._parsed:
            self._parsed[name] = self._function(*self.definitions[name])
        function: Function = self._parsed[name]
        return function

    def _function(self, head: str, body: str) -> Function:
        parser = Parser(self, " " + head)
        function = Function(parser.type(), [], {}, {})
        parser.take(), parser.take()
        while parser.more(")"):
            kind, copied = parser.type(), None
            if parser.accept("byval"):
                _, copied, _ = parser.take(), parser.type(), parser.take()
            function.parameters.append((parser.take(), kind, copied))
        for line in filter(None, body.splitlines()):
            if line[0] != " ":
                block = function.blocks["%" + line.partition(":")[0]] = []
            else:
                block.append(Parser(self, line).instruction(function.constants))
        return function
