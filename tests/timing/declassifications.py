"""Finds each place where C source makes a secret public, and the reason given there."""

import re
from collections.abc import Iterator

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
CALL = re.compile(r"\b\w*declassify\w*\s*\(")
LEAST_WORDS = 4


def declassifications(source: str) -> Iterator[tuple[int, str | None]]:
    """The line of each call, and the reason from a "Public:" comment just above its statement.
    One comment serves one call."""
    code = COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), source)
    previous = 0
    for call in CALL.finditer(code):
        start = max(previous, *(code.rfind(mark, 0, call.start()) for mark in ";{}"))
        given = re.search(r"^ */\* Public: (.*?)\*/", source[start : call.start()], re.M | re.S)
        reason = given[1] if given and len(given[1].split()) >= LEAST_WORDS else None
        yield code.count("\n", 0, call.start()) + 1, reason
        previous = call.end()
