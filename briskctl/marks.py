"""Adds marked blocks to a configuration, and takes exactly those out again.

No line of the operator's is ever changed. docs/briskctl.md describes the format.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from briskctl.files import BOM, lines_of, newline_of, split_bom
from briskctl.report import Refusal
from briskctl.syntax import DEFAULT, header

FORMAT = 1
MARK = "# briskctl"
BEGIN = (
    f"{MARK} {FORMAT}: begin. `briskctl disable` removes the marked lines, and keeps any others."
)
END = f"{MARK} {FORMAT}: end"
ADDED_NEWLINE = " The line above had no end."
MARK_COLUMN = 56


@dataclass
class Block:
    sections: dict[str, dict[str, str]] = field(default_factory=dict)

    def set(self, section: str, key: str, syntax: str) -> None:
        self.sections.setdefault(section, {})[key] = syntax

    def render(self, resumed_section: str, newline: str, note: str = "") -> str:
        lines = [BEGIN + note]
        for section, entries in self.sections.items():
            body = [header(section), *(f"{key} = {value}" for key, value in entries.items())]
            lines += [f"{line:{MARK_COLUMN}} {MARK}" for line in body]
        lines.append(f"{header(resumed_section):{MARK_COLUMN}} {END}")
        return newline.join(lines) + newline


@dataclass
class Edit:
    """The last assignment wins, so the operator's lines overrule the head, and the tail theirs."""

    head: Block = field(default_factory=Block)
    tail: Block = field(default_factory=Block)

    def applied_to(self, text: str, last_section: str) -> str:
        bom, body = split_bom(text)
        newline = newline_of(body)
        if self.head.sections:
            body = self.head.render(DEFAULT, newline) + body
        if self.tail.sections:
            if body.endswith("\n") or not body:
                body += self.tail.render(last_section, newline)
            else:
                body += newline + self.tail.render(last_section, newline, ADDED_NEWLINE)
        return bom + body


def require_known_format(path: Path, text: str) -> None:
    for match in re.finditer(rf"(?m)^{BOM}?[ \t]*{MARK} (\d+):", text):
        if match[1] != str(FORMAT):
            line = text.count("\n", 0, match.start()) + 1
            raise Refusal(f"{path}:{line}: marks of format {match[1]} need a newer briskctl")


def undo(path: Path, text: str) -> tuple[str, list[int]]:
    """The text without its blocks, and the numbers of the operator's statements inside them.

    Those stay, each in its section. Needs no parser, so it works on a broken file too.
    """
    require_known_format(path, text)
    bom, body = split_bom(text)
    lines, newline = lines_of(body), newline_of(body)
    kept: list[str] = []
    foreign: list[int] = []
    begun, opening, owed_header, moved = 0, "", "", False
    for number, line in enumerate(lines, 1):
        bare = line.strip()
        if bare.startswith(BEGIN.partition(".")[0]) and not begun:
            begun, opening, owed_header, moved = number, bare, "", False
        elif not begun:
            kept.append(line)
        elif bare.endswith(END):
            begun = 0
            if moved:
                kept.append(bare.removesuffix(END).rstrip() + newline)
            elif kept and number == len(lines) and opening.endswith(ADDED_NEWLINE):
                kept[-1] = kept[-1].removesuffix(newline)
        elif bare.endswith(MARK):
            if bare.startswith("["):
                owed_header = bare.removesuffix(MARK).rstrip() + newline
        elif not bare or bare.startswith("#"):
            kept.append(line)
        else:
            kept += [line] if bare.startswith("[") else [owed_header, line]
            owed_header, moved = "", True
            foreign.append(number)
    if begun:
        raise Refusal(
            f"{path}:{begun}: this block has lost its last line, which ends in `{END}`;"
            " delete the marked lines by hand"
        )
    return bom + "".join(kept), foreign
