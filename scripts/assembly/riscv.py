"""What the RISC-V generators share: registers, functions, files and a dual-issue scheduler.

Code is a list of lines in the assembler's syntax, such as "xor a0, a0, t1".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

ARGUMENTS = [f"a{i}" for i in range(8)]
TEMPORARIES = [f"t{i}" for i in range(7)]
SAVED = [f"s{i}" for i in range(12)]
# All that a function may use, cheapest first. Signal handlers need gp and tp.
REGISTERS = [*ARGUMENTS, *TEMPORARIES, *SAVED, "ra"]
VECTORS = [f"v{i}" for i in range(32)]

LOAD = {32: "lw", 64: "ld"}
STORE = {32: "sw", 64: "sd"}
ACCESS_BYTES = {"b": 1, "h": 2, "w": 4, "d": 8}


@dataclass(frozen=True)
class Instruction:
    """What the scheduler knows of a line. The latencies are those of the XuanTie C908."""

    line: str
    reads: frozenset[str]
    writes: frozenset[str]
    unit: str
    latency: int


def memory_cells(mnemonic: str, operands: str) -> set[str]:
    """Names the bytes that an access touches. Any but a scalar one at a number is "memory"."""
    address = re.search(r", (-?\d+)\((\w+)\)", operands)
    if address is None:
        return {"memory"}
    start = int(address[1])
    return {f"{start + i}({address[2]})" for i in range(ACCESS_BYTES[mnemonic[1]])}


def parse(line: str) -> Instruction:
    mnemonic, _, operands = line.partition(" ")
    names = re.findall(r"\b(?:[astv]\d+|ra|sp|zero)\b", operands)
    is_load = re.fullmatch(r"l[bhwd]u?|vl\w+\.v", mnemonic)
    is_store = re.fullmatch(r"s[bhwd]|vs\w+\.v", mnemonic)
    writes, reads = (set(), set(names)) if is_store else ({names[0]}, set(names[1:]))
    unit, latency = "alu", 1
    if is_load or is_store:
        (reads if is_load else writes).update(memory_cells(mnemonic, operands))
        reads.add("memory")
        unit, latency = "memory", 3 if is_load else 1
    elif mnemonic.startswith("mul"):
        unit, latency = "multiplier", 3
    if mnemonic.startswith("vset"):
        writes.add("vtype")
    elif mnemonic.startswith("v"):
        reads |= {"vtype"} | writes  # Some accumulate, or leave elements undisturbed.
        unit, latency = "vector", 4
    return Instruction(line, frozenset(reads), frozenset(writes - {"zero"}), unit, latency)


def dependencies(code: Sequence[Instruction]) -> list[dict[int, int]]:
    """For each instruction, the earlier ones that it must follow, and by how many cycles."""
    writer: dict[str, int] = {}
    readers: dict[str, list[int]] = {}
    result = []
    for i, instruction in enumerate(code):
        after = {j: 0 for name in instruction.writes for j in readers.get(name, [])}
        after |= {writer[name]: 1 for name in instruction.writes if name in writer}
        after |= {writer[n]: code[writer[n]].latency for n in instruction.reads if n in writer}
        result.append(after)
        for name in instruction.reads:
            readers.setdefault(name, []).append(i)
        for name in instruction.writes:
            writer[name], readers[name] = i, []
    return result


def issue(lines: Iterable[str]) -> list[list[str]]:
    """The lines of each cycle, longest chain first: up to two, sharing no unit but the ALUs."""
    code = [parse(line) for line in lines]
    after = dependencies(code)
    height = [instruction.latency for instruction in code]
    followers: list[list[int]] = [[] for _ in code]
    for i in reversed(range(len(code))):
        for j, delay in after[i].items():
            height[j] = max(height[j], height[i] + delay)
            followers[j].append(i)

    waits_for, earliest = [len(each) for each in after], [0] * len(code)
    ready = {i for i, count in enumerate(waits_for) if count == 0}
    cycles: list[list[str]] = []
    while ready:
        now, taken = len(cycles), set[str]()
        cycles.append([])
        for _ in range(2):
            able = [i for i in ready if earliest[i] <= now and code[i].unit not in taken]
            if not able:
                break
            chosen = max(able, key=lambda i: (height[i], -i))
            ready.remove(chosen)
            cycles[now].append(code[chosen].line)
            taken |= {code[chosen].unit} - {"alu"}
            for i in followers[chosen]:
                earliest[i] = max(earliest[i], now + after[i][chosen])
                waits_for[i] -= 1
                if waits_for[i] == 0:
                    ready.add(i)
    return cycles


def schedule(lines: Iterable[str]) -> list[str]:
    """Reorders straight-line code for an in-order core that issues two instructions a cycle.

    It renames nothing, so give neighbouring chains different temporaries. Scalar accesses through
    different registers must not overlap, and a vector operand must be one register, not a group.
    """
    return [line for cycle in issue(lines) for line in cycle]


def indented(lines: Iterable[str]) -> str:
    return "".join(
        f"{line}\n" if line.endswith(":") or line.startswith("#") else f"    {line}\n"
        for line in lines
    )


def function(
    name: str, body: Sequence[str], xlen: int, local_bytes: int = 0, uses: Sequence[str] = ()
) -> str:
    """A function that saves the callee's registers that `body` names, and returns after it.

    The body has `local_bytes` at sp. `uses` lists registers that only its macros name.
    """
    named = set(re.findall(r"\w+", " ".join([*body, *uses])))
    saved = [register for register in [*SAVED, "ra"] if register in named]
    frame = -(-(local_bytes + len(saved) * xlen // 8) // 16) * 16
    slots = [(register, frame - (i + 1) * xlen // 8) for i, register in enumerate(saved)]

    def when_framed(*lines: str) -> Sequence[str]:
        return lines if frame else ()

    return "\n" + indented(
        [
            f'.section .text.{name}, "ax", @progbits',
            f".globl {name}",
            f".hidden {name}",
            f".type {name}, @function",
            ".balign 4",
            f"{name}:",
            ".cfi_startproc",
            *when_framed(f"addi sp, sp, -{frame}", f".cfi_def_cfa_offset {frame}"),
            *(f"{STORE[xlen]} {r}, {at}(sp); .cfi_offset {r}, {at - frame}" for r, at in slots),
            *body,
            *(f"{LOAD[xlen]} {r}, {at}(sp); .cfi_restore {r}" for r, at in slots),
            *when_framed(f"addi sp, sp, {frame}", ".cfi_def_cfa_offset 0"),
            "ret",
            ".cfi_endproc",
            f".size {name}, . - {name}",
        ]
    )


def source_file(text: str, xlen: int | None = None, extensions: Sequence[str] = ()) -> str:
    """A file that is empty unless built for `xlen`, and may use `extensions` such as "v"."""
    if extensions:
        enabled = ", ".join(f"+{extension}" for extension in extensions)
        text = indented([".option push", f".option arch, {enabled}"]) + text + "    .option pop\n"
    if xlen is not None:
        text = f"#if __riscv_xlen == {xlen}\n{text}#endif\n"
    return text + '\n#ifdef __linux__\n    .section .note.GNU-stack, "", @progbits\n#endif\n'
