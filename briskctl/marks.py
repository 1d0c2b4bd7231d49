"""Adds marked blocks to a configuration, and takes exactly those out again.

No line of the operator's is ever changed. docs/briskctl.md describes the format.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from briskctl.files import BOM, Root, lines_of, newline_of, split_bom
from briskctl.report import Refusal
from briskctl.syntax import DEFAULT, header, parse, quote

FORMAT = 1
MARK = "# briskctl"
BEGIN = (
    f"{MARK} {FORMAT}: begin. `briskctl disable` removes the marked lines, and keeps any others."
)
END = f"{MARK} {FORMAT}: end"
ADDED_NEWLINE = " The line above had no end."
MARK_COLUMN = 56
SETTINGS_SECTION = "briskctl_brisk"
PREAMBLE = f"""\
# briskctl wrote this file. Put lines of your own at the end, under a section's header;
# brisk's settings go in [{SETTINGS_SECTION}].
"""


@dataclass
class Block:
    sections: dict[str, dict[str, str]] = field(default_factory=dict)

    def set(self, section: str, key: str, syntax: str) -> None:
        self.sections.setdefault(section, {})[key] = syntax

    def render(self, resumed_section: str | None, newline: str, note: str = "") -> str:
        """Without a section to resume, it leaves none."""
        lines = [BEGIN + note]
        for section, entries in self.sections.items():
            prefix = "" if resumed_section else f"{section}::"
            body = [header(section)] * bool(resumed_section)
            body += [f"{prefix}{key} = {value}" for key, value in entries.items()]
            lines += [f"{line:{MARK_COLUMN}} {MARK}" for line in body]
        lines.append(f"{header(resumed_section) if resumed_section else '':{MARK_COLUMN}} {END}")
        return newline.join(lines) + newline


@dataclass
class Edit:
    """The last assignment wins, so the operator's lines overrule the head, and the tail theirs."""

    head: Block = field(default_factory=Block)
    tail: Block = field(default_factory=Block)

    def applied_to(self, text: str, last_section: str | None) -> str:
        """A file that is read in the middle of another has no section of its own."""
        bom, body = split_bom(text)
        newline = newline_of(body)
        if self.head.sections:
            body = self.head.render(last_section and DEFAULT, newline) + body
        if self.tail.sections:
            if body.endswith("\n") or not body:
                body += self.tail.render(last_section, newline)
            else:
                body += newline + self.tail.render(last_section, newline, ADDED_NEWLINE)
        return bom + body


def require_known_format(path: Path, text: str, newest: int = FORMAT) -> None:
    for match in re.finditer(rf"(?m)^{BOM}?[ \t]*{MARK} (\d+):", text):
        if len(match[1]) > 1 or int(match[1]) > newest:
            line = text.count("\n", 0, match.start()) + 1
            raise Refusal(f"{path}:{line}: marks of format {match[1]} need a newer briskctl")


def undo(path: Path, text: str, filler: str = "") -> str:
    """The text without its blocks. The operator's lines inside them stay, each in its section.

    Needs no parser, so it works on a broken file too. `filler` stands for each line that goes.
    """
    require_known_format(path, text)
    bom, body = split_bom(text)
    lines, newline = lines_of(body), newline_of(body)
    kept: list[str] = []
    begun, opening, owed_header, moved = 0, "", "", False
    for number, line in enumerate(lines, 1):
        bare, count = line.strip(), len(kept)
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
        kept += [filler] * (bool(filler) and len(kept) == count)
    if begun:
        raise Refusal(
            f"{path}:{begun}: this block has lost its last line, which ends in `{END}`;"
            " delete the marked lines by hand"
        )
    return bom + "".join(kept)


def without_blocks(path: Path, root: Root, filler: str = "") -> Root:
    """The operator's own lines, in a file and in all that it includes."""
    texts = {file: root.text_of(file) for file in parse(path, root).files}
    return root.with_drafts({f: undo(f, t, filler) for f, t in texts.items() if MARK in t})


def wrapper_of(name: str) -> str:
    """A file of briskctl's before it has any block."""
    return f"{PREAMBLE}.include {quote(name)}\n"


def is_wrapper(text: str) -> bool:
    return PREAMBLE.partition(".")[0] in text


def has_own_policy(wrapper: str, source: str) -> bool:
    """Whether the operator has put more in it than brisk's settings."""
    section, statements = "", []
    for line in filter(None, (line.strip(f"{BOM} \t\r\n") for line in lines_of(wrapper))):
        owner = line.partition("::")[0] if "::" in line else section
        if line.startswith("["):
            section = line
        elif line.startswith(".") or not (line.startswith("#") or SETTINGS_SECTION in owner):
            statements.append(line)
    return statements != [f".include {quote(source)}"]
