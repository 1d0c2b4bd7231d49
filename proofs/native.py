"""Checks the interpreter: its polynomials, at sample inputs, must give the processor's results."""

import ctypes
import re
import tempfile
from functools import cache
from pathlib import Path

from proofs.ir import Module
from proofs.machine import Call, Machine
from proofs.terms import evaluate
from proofs.theory import ProofError
from proofs.toolchain import run
from proofs.words import Cell

ALIGNMENT = 64


def entry_point(module: Module, name: str) -> str:
    """IR for `native(slots)`, where each slot points at an argument and the last at the result."""
    head = module.definitions[name][0]
    result = re.search(r"(<[^>]*>|\w+) @", head)
    assert result
    parameters = head[head.index("(") + 1 : head.rindex(")")].split(", ")
    lines, arguments = [], []
    for i, parameter in enumerate([*parameters, "ptr %result"]):
        declaration = parameter.rpartition(" ")[0]
        lines += [f"%s{i} = getelementptr ptr, ptr %slots, i64 {i}", f"%p{i} = load ptr, ptr %s{i}"]
        if declaration.startswith("ptr"):
            arguments.append(f"{declaration} %p{i}")
        else:
            lines.append(f"%v{i} = load {declaration.partition(' noundef')[0]}, ptr %p{i}")
            arguments.append(f"{declaration} %v{i}")
    call = f"call {result[1]} @{name}({', '.join(arguments[:-1])})"
    store = f"%r = {call}\nstore {result[1]} %r, ptr %p{len(parameters)}"
    body = "\n".join([*lines, call if result[1] == "void" else store, "ret void"])
    return f"define void @native(ptr %slots) {head.rpartition(')')[2]} {{\n{body}\n}}\n"


@cache
def library(module: Module, name: str) -> ctypes.CDLL:
    keep_one = ("-passes=internalize,globaldce", "-internalize-public-api-list=native")
    text = run("opt-19", "-S", *keep_one, text=module.text + entry_point(module, name))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "native.so")
        run("clang-19", "-shared", "-fPIC", "-xir", "-", "-o", path, text=text)
        return ctypes.CDLL(str(path))


def compare(module: Module, call: Call, values: list[int]) -> None:
    word = cache(lambda term: evaluate(term, values))

    def concrete(cells: list[Cell]) -> list[int | None]:
        return [word(c[0]) >> 8 * c[1] & 0xFF if isinstance(c, tuple) else c for c in cells]

    buffers = [ctypes.create_string_buffer(len(cells) + ALIGNMENT) for cells in call.after]
    starts = [ctypes.addressof(b) + -ctypes.addressof(b) % ALIGNMENT for b in buffers]
    slots = [*(starts[i] for i in call.aliases), starts[-1]]
    for slot, cells in zip(slots, call.before, strict=False):
        ctypes.memmove(slot, bytes(byte or 0 for byte in concrete(cells)), len(cells))
    library(module, call.name).native((ctypes.c_void_p * len(slots))(*slots))
    for slot, cells in zip(slots, call.after, strict=True):
        pairs = zip(concrete(cells), ctypes.string_at(slot, len(cells)), strict=True)
        if any(ours not in (None, theirs) for ours, theirs in pairs):
            raise ProofError(f"the interpreter and the processor disagree on {call.name}")


def cross_check(machine: Machine) -> int:
    """Returns how many samples took this machine's path."""
    samples = list(machine.theory.samples())
    for values in samples:
        for call in machine.recorded:
            compare(machine.module, call, values)
    return len(samples)
