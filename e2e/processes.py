"""Child processes that stay on one core and never outlive us."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from e2e.openssl import RunError

STOP_SECONDS = 20
PR_SET_PDEATHSIG = 1
prctl = ctypes.CDLL(None).prctl


@contextmanager
def child(
    command: Sequence[object],
    environment: dict[str, str],
    output: IO[str] | int,
    folder: Path | None = None,
    core: int | None = None,
) -> Iterator[subprocess.Popen[str]]:
    """Runs a program until the block ends. Its input is a pipe if its output is."""

    def prepare() -> None:
        prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        if core is not None:
            os.sched_setaffinity(0, {core})

    try:
        process = subprocess.Popen(
            [str(part) for part in command],
            env=environment,
            cwd=folder,
            stdin=subprocess.PIPE if output == subprocess.PIPE else subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            text=True,
            errors="replace",
            process_group=0,  # so that Ctrl-C reaches us alone, and is not taken for a failure
            preexec_fn=prepare,  # noqa: PLW1509 (it takes no lock)
        )
    except OSError as error:
        raise RunError(f"cannot run {command[0]}: {error.strerror}") from None
    with process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
