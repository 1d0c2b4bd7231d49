"""A progress bar on standard error, if that is a terminal."""

import shutil
import sys
import time

WIDTH = 24


class Progress:
    def __init__(self, title: str, steps: int) -> None:
        self.title, self.steps, self.done = title, steps, 0
        self.started = time.monotonic()

    def __enter__(self) -> "Progress":
        self._show(self.title)
        return self

    def __exit__(self, *_: object) -> None:
        self._show("")

    def advance(self) -> None:
        self.done += 1
        left = round((time.monotonic() - self.started) * (self.steps / self.done - 1))
        bar = "#" * (WIDTH * self.done // self.steps)
        counts = f"{self.done}/{self.steps}, {left // 60}:{left % 60:02} left"
        self._show(f"{self.title} [{bar:.<{WIDTH}}] {counts}")

    def _show(self, line: str) -> None:
        if sys.stderr.isatty():
            fitted = line[: shutil.get_terminal_size().columns - 1]
            print(f"\r\033[K{fitted}", end="", file=sys.stderr, flush=True)
