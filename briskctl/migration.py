"""Brings up to date what format 1 and its manual left behind."""

from __future__ import annotations

import re
import zlib
from pathlib import Path

from briskctl import files, marks, syntax
from briskctl.files import Change, Root
from briskctl.report import Report
from briskctl.service import Service
from briskctl.wiring import PREFERENCE, TIE, Wiring, starts_of

BLOCK = re.compile(rf"(?ms)^{files.BOM}?{marks.MARK} 1: begin.*?{marks.END}\s*?\n")


def start_with(checksum: int | None, text: str) -> str | None:
    """The text's first lines, as many as have that checksum."""
    so_far, lines = 0, files.lines_of(text)
    for count, line in enumerate(lines, 1):
        if (so_far := zlib.crc32(files.encode(line), so_far)) == checksum:
            return "".join(lines[:count])
    return "" if checksum == 0 else None


def service_text(service: Service, source: str, report: Report) -> tuple[str, list[Change]]:
    """A copy becomes an `.include`, followed by the operator's changes, and leaves a backup."""
    record, path, root = service.record(), service.config, service.root
    old, fresh = files.read_if_present(path), marks.wrapper_of(source)
    checksum = record.checksum if record else None
    if old is None or marks.PREAMBLE[:20] in old or (record and checksum is None):
        return old or fresh, []
    now, copy = (
        marks.undo(path, files.read_if_present(root.locate(source)) or ""),
        marks.undo(path, old),
    )
    originals = [start_with(checksum, text) for text in (now, copy, BLOCK.sub("", old))]
    if (original := next((text for text in originals if text is not None), None)) is None:
        cause = f"{path} and {source} have both changed, so each value that differs is kept"
        report.warn("outdated-copy", cause, f"delete those that are not yours from {path}")
    before, after = (
        syntax.parse(path, root.with_drafts({path: text}))
        for text in (now if original is None else original, copy)
    )
    edits = syntax.Config({})
    for name, entries in after.sections.items():
        for entry in (e for e in entries.values() if before.value(name, e.key) != e.value):
            edits.sections.setdefault(name, {})[entry.key] = entry
    return fresh + edits.flattened(), [files.keep_backup(path, old)] * (copy != original)


def without_ties(top: Path, root: Root) -> dict[Path, str]:
    """Drafts of the files in which `?brisk.prefer=yes` was written by hand."""
    config, drafts = syntax.parse(top, marks.without_blocks(top, root)), {}
    for wiring in (Wiring(config, start) for start in starts_of(config)):
        if wiring.properties and TIE.search(wiring.properties.value):
            path = Path(wiring.properties.place.rpartition(":")[0])
            # OpenSSL rejects a second clause on `provider`.
            has_own = any(re.match(r"provider\b", clause) for clause in wiring.clauses)
            tie = rf",\s*{TIE.pattern}|{TIE.pattern}\s*,?" if has_own else TIE.pattern
            line = re.compile(rf"(?im)^([ \t\w:]*default_properties[ \t]*=[^#\n]*?)(?:{tie})")
            drafts[path] = line.sub(r"\1" + PREFERENCE * (not has_own), root.text_of(path))
    return drafts
