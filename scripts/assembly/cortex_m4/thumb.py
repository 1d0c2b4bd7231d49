"""Files and functions. Code is a list of lines in the assembler's syntax.

Nothing uses the FPU or an absolute address, so the objects link under any float ABI.
"""

from collections.abc import Iterable, Sequence


def indented(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" if line.endswith(":") else f"    {line}\n" for line in lines)


def source_file(*parts: str) -> str:
    return "\n".join([indented([".syntax unified", ".thumb"]), *parts])


def macro(signature: str, *body: str) -> str:
    return f".macro {signature}\n{indented(body)}.endm\n"


def function(name: str, body: Sequence[str], local_bytes: int, table: Sequence[int]) -> str:
    """`body` may use every register, and `local_bytes` at sp. The table has the label 0b."""
    words = [f"{word % 2**32:#010x}" for word in table]
    return indented(
        [
            f'.section .text.{name}, "ax", %progbits',
            ".balign 4",
            "0:",
            *(".word " + ", ".join(words[i : i + 7]) for i in range(0, len(words), 7)),
            f".globl {name}",
            f".hidden {name}",
            f".type {name}, %function",
            f"{name}:",
            "push {r4-r11, lr}",
            f"sub sp, #{local_bytes}",
            *body,
            f"add sp, #{local_bytes}",
            "pop {r4-r11, pc}",
            f".size {name}, . - {name}",
        ]
    )
