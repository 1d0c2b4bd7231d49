"""Reads an OpenSSL configuration as libcrypto does: see config(5)."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from briskctl import files
from briskctl.files import Root
from briskctl.report import Refusal

DEFAULT = "default"
SPACES = " \t\r\n"
MAX_VALUE = 65536
MAX_EXPANDED = 16 * files.MAX_BYTES
MAX_FILES = 1000
MAX_DEPTH = 50

QUOTED = r"""(?P<quote>["'`])(?P<inside>(?:\\.?|(?!(?P=quote))[^\\])*)(?P=quote)?"""
BEFORE_COMMENT = re.compile(rf"""(?:[^#"'`\\]+|\\.?|{QUOTED})*""", re.DOTALL)
PIECE = re.compile(rf"""{QUOTED}|\\(?P<escaped>.?)|\$|[^$"'`\\]+""", re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b"}


@dataclass(frozen=True)
class Entry:
    key: str
    value: str
    place: str  # FILE:LINE

    @property
    def command(self) -> str:
        """The key without its numbering: `Groups` for `1.Groups`."""
        return self.key.split(".", 1)[-1]


@dataclass
class Config:
    # Entries are in the order in which OpenSSL runs them.
    sections: dict[str, dict[str, Entry]] = field(default_factory=lambda: {DEFAULT: {}})
    last_section: str = DEFAULT
    files: list[Path] = field(default_factory=list)
    includes: list[Entry] = field(default_factory=list)  # each under its section's name
    skipped_includes: set[Entry] = field(default_factory=set)

    def entries(self, section: str | None) -> list[Entry]:
        return [] if section is None else list(self.sections.get(section, {}).values())

    def entry(self, section: str | None, key: str) -> Entry | None:
        return None if section is None else self.sections.get(section, {}).get(key)

    def value(self, section: str | None, key: str) -> str | None:
        entry = self.entry(section, key)
        return entry.value if entry else None

    def flattened(self) -> str:
        """The same values in one file, without variables."""
        return "".join(
            f"{header(name)}\n" + "".join(f"{e.key} = {quote(e.value)}\n" for e in entries.values())
            for name, entries in self.sections.items()
        )


def quote(value: str) -> str:
    """Syntax that stands for exactly this text."""
    if re.fullmatch(r"[\w/.:,?=*+-]+", value, re.ASCII):
        return value
    inside = re.sub(r'["\\]', r"\\\g<0>", value)
    return '"' + inside.replace("\n", '"\\n"').replace("\r", '"\\r"') + '"'


def header(section: str) -> str:
    return "[" + re.sub(r"[^\w.-]", r"\\\g<0>", section, flags=re.ASCII) + "]"


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Lines with their continuations, each with the number of its first."""
    parts: list[str] = []
    for number, line in enumerate([*files.lines_of(text), ""], 1):
        parts.append(line.rstrip("\r\n"))
        if parts[-1].endswith("\\") and not parts[-1].endswith("\\\\"):
            parts[-1] = parts[-1][:-1]
        else:
            yield number + 1 - len(parts), "".join(parts)
            parts = []


def prefix(pattern: str | re.Pattern[str], text: str) -> str:
    match = re.match(pattern, text)
    return match[0] if match else ""


class Parser:
    def __init__(self, root: Root) -> None:
        self.root = root
        self.config = Config()
        self.pragmas: dict[str, str] = {}
        self.open_files: list[Path] = []
        self.in_folder = False
        self.place = ""
        self.bytes_read = self.expanded = 0

    def error(self, cause: str) -> Refusal:
        return Refusal(f"{self.place}: {cause}")

    def is_on(self, pragma: str) -> bool:
        return self.pragmas.get(pragma, "").lower() in ("on", "true")

    @property
    def dollar(self) -> str:
        """The dollar sign, if names may hold one."""
        return "$" * self.is_on("dollarid")

    @property
    def name_character(self) -> str:
        return rf"\\.?|[A-Za-z0-9_!.%&*+,/;?@^~|{self.dollar}-]"

    def read_text(self, path: Path, text: str) -> None:
        self.config.files.append(path)
        self.bytes_read += len(files.encode(text))
        if len(self.config.files) > MAX_FILES or self.bytes_read > files.MAX_BYTES:
            raise Refusal(f"{self.place or path}: over the limit of 1 MiB or {MAX_FILES} files")
        if not self.open_files:
            text = files.split_bom(text)[1]
        self.open_files.append(path)
        for number, line in statements(text):
            self.place = f"{path}:{number}"
            if "\0" in line:
                raise self.error("a NUL byte, as in UTF-16; save the file as UTF-8")
            if "\r" in line.strip(SPACES):
                raise self.error("a line ends in a bare CR, which OpenSSL does not take for an end")
            self.read_statement(prefix(BEFORE_COMMENT, line).strip(SPACES))
        self.open_files.pop()

    def read_statement(self, line: str) -> None:
        if line.startswith("["):
            self.open_section(line[1:])
        elif line:
            self.read_assignment(line)

    def open_section(self, rest: str) -> None:
        name = prefix(rf"(?:{self.name_character}|[ \t])*", rest)
        if not rest.startswith("]", len(name)):
            raise self.error("expected `]` after the section's name")
        self.config.last_section = self.expand(name.strip(SPACES), DEFAULT)
        self.config.sections.setdefault(self.config.last_section, {})

    def read_assignment(self, line: str) -> None:
        name = rf"(?:{self.name_character})*"
        section, key = self.config.last_section, prefix(name, line)
        rest = line[len(key) :]
        if rest.startswith("::"):
            section, key = key, prefix(name, rest[2:])
            rest = rest[2 + len(key) :]
        value = rest.lstrip(SPACES).removeprefix("=").lstrip(SPACES)
        if key == ".pragma" and value != rest:
            self.read_pragma(value)
        elif key == ".include" and value != rest:
            self.include(self.expand(value, section))
        elif rest.lstrip(SPACES).startswith("="):
            entry = Entry(key, self.expand(value, section), self.place)
            entries = self.config.sections.setdefault(section, {})
            entries.pop(key, None)
            entries[key] = entry
        elif rest.startswith(files.BOM):
            raise self.error("a byte-order mark, which OpenSSL rejects once a file is included")
        else:
            raise self.error(f"expected `name = value`, not {line[:60]!a}")

    def read_pragma(self, text: str) -> None:
        name, _, value = (part.strip(SPACES) for part in text.partition(":"))
        if not name or not value:
            raise self.error("expected `.pragma name:value`")
        if name in ("dollarid", "abspath") and value.lower() not in ("on", "off", "true", "false"):
            raise self.error(f"the pragma {name} must be on or off")
        self.pragmas[name] = value

    def include(self, name: str) -> None:
        folder = os.environ.get("OPENSSL_CONF_INCLUDE", self.pragmas.get("includedir", ""))
        entry = Entry(self.config.last_section, os.path.join(folder, name), self.place)
        if self.is_on("abspath") and not os.path.isabs(entry.value):
            raise self.error(f"{name} is a relative path, which the pragma abspath forbids")
        self.config.includes.append(entry)
        path = self.root.locate(entry.value)
        if not name or not path.exists() or (path.is_dir() and self.in_folder):
            self.config.skipped_includes.add(entry)
        elif path.is_dir():
            self.in_folder = True
            drafts = [draft.name for draft in self.root.drafts if draft.parent == path]
            for member in dict.fromkeys(os.listdir(path) + drafts):  # unsorted, as in OpenSSL
                file = self.root.locate(os.path.join(entry.value, member))
                is_file = member in drafts or file.is_file()
                if is_file and re.search(r".\.(cnf|conf)\Z", member, re.IGNORECASE):
                    self.place = entry.place
                    self.include_file(file)
            self.in_folder = False
        else:
            self.include_file(path)

    def include_file(self, path: Path) -> None:
        if path in self.open_files:
            raise self.error(f"an include loop: {path} is already being read")
        if len(self.open_files) >= MAX_DEPTH:
            raise self.error(f"includes are nested deeper than the limit of {MAX_DEPTH}")
        try:
            text = self.root.text_of(path)
        except OSError as error:
            raise self.error(f"cannot read {path}: {error.strerror}") from None
        self.read_text(path, text)

    def expand(self, text: str, section: str) -> str:
        parts, position, length = [], 0, 0
        while piece := PIECE.match(text, position):
            part, position = piece[0], piece.end()
            if piece["quote"]:
                part = re.sub(r"\\(.?)", r"\1", piece["inside"])
            elif piece["escaped"] is not None:
                part = ESCAPES.get(piece["escaped"], piece["escaped"])
            elif part == "$" and (not self.dollar or text.startswith(("{", "("), position)):
                part, position = self.variable(text, position, section)
                self.expanded += len(part)
                if length + len(part) > MAX_VALUE or self.expanded > MAX_EXPANDED:
                    raise self.error("variables expand beyond 64 KiB a value or 16 MiB in all")
            parts.append(part)
            length += len(part)
        return "".join(parts)

    def variable(self, text: str, position: int, section: str) -> tuple[str, int]:
        """The value of the variable after a `$`, and where its name ends."""
        word = f"[A-Za-z0-9_{self.dollar}]*"
        match = re.compile(rf"([{{(]?)(?:({word})::)?({word})").match(text, position)
        assert match  # every part is optional
        closing, name = {"{": "}", "(": ")", "": ""}[match[1]], match[3]
        if not text.startswith(closing, match.end()):
            raise self.error(f"expected `{closing}` after ${match[0]}")
        section = section if match[2] is None else match[2]
        for value in (
            self.config.value(section, name),
            os.environ.get(name) if section == "ENV" else None,
            self.config.value(DEFAULT, name),
        ):
            if value is not None:
                return value, match.end() + len(closing)
        raise self.error(f"the variable ${match[0]}{closing} has no value")


def parse(path: Path, root: Root) -> Config:
    """`path` must be located."""
    parser = Parser(root)
    parser.read_text(path, root.text_of(path))
    return parser.config
