"""What binutils can say about x86-64 objects and programs."""

import functools
import re
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

GENERAL = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", *(f"r{n}" for n in range(8, 16))]
VECTOR_BYTES = {"x": 16, "y": 32, "z": 64}

LISTING_LINE = re.compile(r"^(?:\w+ <(.+)>:|\s+(\w+):\s(?:([0-9a-f ]+)\t)?([^#<\n]+))", re.M)

# Divisions and roots, whose time depends on their operands; the compiler's routines for wide
# division; and the masked moves of AVX2, whose masks a trace does not follow.
VARIABLE_TIME = re.compile(
    r"\b(f?i?divr?[bwlqsp]?|v?(div|sqrt)[sp][sdh]|fsqrt|fprem1?"
    r"|__u?(div|mod|divmod)[sdt]i[34]|v?p?maskmov\w+)\b"
)

# Mnemonics by the bytes in each lane of their result. Any other is taken to have lanes of one byte,
# which can only add differences.
LANE_BYTES = {
    8: re.compile(r"v\w+64(x\d)?|v(?!p)\w+[ps]d|vp\w+q|valignq"),
    4: re.compile(r"v\w+32(x\d)?|v\w+[ps]s|vp\w+d|valignd"),
    2: re.compile(r"v\w+16|vp\w+w"),
}


class Instruction(NamedTuple):
    function: str
    address: int
    code: bytes
    text: str


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


@functools.lru_cache(maxsize=1)
def instructions(*files: Path) -> list[Instruction]:
    """In an object, each relocation counts as one too, so that calls show their targets."""
    listing = output_of("objdump", "--disassemble", "--reloc", "--insn-width=15", *files)
    function, found = "", []
    for name, address, code, text in LISTING_LINE.findall(listing):
        function = name or function
        if text:
            found.append(Instruction(function, int(address, 16), bytes.fromhex(code), text))
    return found


def variable_time_functions(*files: Path) -> set[str]:
    return {each.function for each in instructions(*files) if VARIABLE_TIME.search(each.text)}


def lanes_of(text: str) -> int:
    """How many bits of its mask an instruction reads. Compilers leave anything in the rest."""
    width = max((VECTOR_BYTES[size] for size in re.findall(r"%([xyz])mm", text)), default=64)
    mnemonic = text.split()[0]
    return width // next((n for n, names in LANE_BYTES.items() if names.fullmatch(mnemonic)), 1)


def memory_operand(text: str) -> bytes | None:
    """The registers that decide which memory an instruction touches, as tracer.c's structure."""
    inside = ",".join(re.findall(r"\((.*?)\)", text))
    if not inside or re.search(r"\b(lea|nop)[wlq]?\b", text):
        return None
    names = {*re.findall(r"%(\w+)", inside), *(["rcx"] if text.startswith("rep") else [])}
    general = sum(1 << number for number, name in enumerate(GENERAL) if name in names)
    mask, index = re.search(r"\{%k(\d)\}", text), re.search(r"%([xyz])mm(\d+)", inside)
    return struct.pack(
        "<H4B",
        general,
        *((int(mask[1]), lanes_of(text)) if mask else (0, 0)),
        *((int(index[2]), VECTOR_BYTES[index[1]]) if index else (0, 0)),
    )


def addressing_table(program: Path) -> bytes:
    """As tracer.c's describe_code() takes it."""
    return b"".join(
        struct.pack("<Q", each.address) + operand
        for each in instructions(program)
        if "(" in each.text and (operand := memory_operand(each.text))
    )


def symbols(program: Path) -> list[tuple[str, range]]:
    """The addresses of each symbol that has a size."""
    rows = re.findall(r"^(\w+) (\w+) \w (\S+)$", output_of("nm", "--print-size", program), re.M)
    return [(name, range(int(at, 16), int(at, 16) + int(size, 16))) for at, size, name in rows]


def words_at(program: Path, addresses: range) -> list[int]:
    limits = f"--start-address={addresses.start}", f"--stop-address={addresses.stop}"
    dump = output_of("objdump", "--full-contents", *limits, program)
    data = bytes.fromhex("".join(re.findall(r"^ \w+ (.{35})  ", dump, re.M)))
    return [word for (word,) in struct.iter_unpack("<Q", data)]


def source_of(program: Path, address: int) -> str:
    """The function and line, and those that it was inlined into."""
    return output_of("addr2line", "-fipe", program, hex(address)).strip()
