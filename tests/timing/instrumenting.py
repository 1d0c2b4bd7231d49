"""Makes the copy of a program's code that steps_hosted.c runs. Each instruction keeps its bytes,
but for the distances in jumps and in addresses relative to it. Data stays where it is, so
pointers to code still name the original, and indirect jumps look their targets up."""

import re
import struct
from collections.abc import Callable
from pathlib import Path

from tests.timing.machine_code import Instruction, instructions, symbols

CALL, JUMP, INVALID = b"\xe8", b"\xe9", b"\x0f\x0b"
JUMP_PREFIXES = b"\x2e\x3e\x67\xf2"  # hints, which can go
BRANCH = re.compile(r"(?:\w+ )?(call|j\w+|loop\w*) +(\*|[0-9a-f]+)")


def word(value: int) -> bytes:
    return struct.pack("<i", value)


def moved(each: Instruction, code: bytes, end: int) -> bytes:
    """`code`, which has the instruction's memory operand, for a place that ends at `end`."""
    if "(%rip)" not in each.text:
        return code
    old = int(re.findall(r"(-?0x\w+)\(%rip\)", each.text)[0], 16)
    before, found, after = code.rpartition(word(old))
    assert found, each
    return before + word(old + each.address + len(each.code) - end) + after


class Copy:
    def __init__(self, program: Path):
        self.original = list(instructions(program))
        self.symbol = {name: place.start for name, place in symbols(program)}
        self.first = min(each.address for each in self.original)
        self.span = max(each.address for each in self.original) + 1 - self.first
        # After the opening jump: for each address of the original, that of its copy.
        self.directory = self.symbol["instrumented_code"] + 8

    def indirect(self, each: Instruction, at: int, is_call: bool) -> bytes:
        code = each.code.lstrip(JUMP_PREFIXES)
        rex, (_, mode, *rest) = (0, code) if code[0] == 0xFF else (code[0], code[1:])
        saved, target = (word(self.symbol["instrumented_scratch"] + offset) for offset in (0, 8))
        save = b"\x48\x89\x04\x25" + saved  # mov %rax, saved
        load = bytes([0x48 | rex & 3, 0x8B, mode & 0xC7, *rest])  # mov OPERAND, %rax
        return b"".join(
            [
                save,
                moved(each, load, at + len(save) + len(load)),
                b"\x8b\x04\x85" + word(self.directory - 4 * self.first),  # mov D(,%rax,4), %eax
                b"\x48\x89\x04\x25" + target,  # mov %rax, target
                b"\x48\x8b\x04\x25" + saved,  # mov saved, %rax
                (b"\xff\x14\x25" if is_call else b"\xff\x24\x25") + target,  # call or jmp *target
            ]
        )

    def translate(self, each: Instruction, at: int, place_of: Callable[[int], int]) -> bytes:
        # lea -128(%rsp), %rsp; push $address; call before_instruction
        step = b"\x48\x8d\x64\x24\x80\x68" + word(each.address) + CALL
        at += len(step) + 4
        step += word(self.symbol["before_instruction"] - at)

        branch = BRANCH.match(each.text)
        if branch is None:
            return step + moved(each, each.code, at + len(each.code))
        name, target = branch.groups()
        if target == "*":
            return step + self.indirect(each, at, name == "call")
        if name.startswith(("loop", "jrcxz", "jecxz")):  # these have no long form
            return step + INVALID
        code = each.code.lstrip(JUMP_PREFIXES)
        condition = code[code[0] == 0x0F] & 15
        opcode = {"call": CALL, "jmp": JUMP}.get(name, bytes([0x0F, 0x80 | condition]))
        return step + opcode + word(place_of(int(target, 16)) - at - len(opcode) - 4)

    def image(self) -> bytes:
        places, at = {}, self.directory + 4 * self.span
        for each in self.original:
            places[each.address] = at
            at += len(self.translate(each, at, lambda _: 0))
        targets = places | {self.symbol["step_over"]: self.symbol["step_over"]}

        def place_of(address: int) -> int:
            return targets.get(address, 0)

        directory = bytearray(4 * self.span)
        for address, place in targets.items():
            struct.pack_into("<i", directory, 4 * (address - self.first), place)
        entry = places[self.symbol["run_operation"]] - self.symbol["instrumented_code"] - 5
        code = (self.translate(each, places[each.address], place_of) for each in self.original)
        return b"".join([(JUMP + word(entry)).ljust(8), directory, *code])
