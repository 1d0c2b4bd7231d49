"""The host's OpenSSL: its version, its files, and child processes under a given configuration."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from briskctl.files import Root
from briskctl.processes import inspect
from briskctl.report import Refusal

STOCK = Path(os.devnull)  # an empty configuration
USUAL_PROGRAM = "openssl"
USUAL_CONFIGS = ("/usr/lib/ssl/openssl.cnf", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf")
SECONDS = 30


def environment(config: Path) -> dict[str, str]:
    return {**os.environ, "OPENSSL_CONF": str(config)}


def run(command: list[str], config: Path = STOCK) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=environment(config),
            input="",
            capture_output=True,
            errors="replace",
            timeout=SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"`{' '.join(command[:2])}` did not end within {SECONDS} s") from None


class Host:
    def __init__(self, program: str) -> None:
        self.name = program

    @cached_property
    def program(self) -> str:
        found = shutil.which(self.name)
        if not found:
            raise Refusal(f"cannot find the program {self.name}; install it, or give --openssl")
        return found

    def run(self, config: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return run([self.program, *map(str, arguments)], config)

    @contextmanager
    def start(self, config: Path, *arguments: str | Path) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(
            [self.program, *map(str, arguments)],
            env=environment(config),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as child:
            try:
                yield child
            finally:
                child.kill()

    @cached_property
    def description(self) -> str:
        return self.run(STOCK, "version", "-v", "-d", "-m").stdout

    @cached_property
    def release(self) -> str:
        """That of the library, which comes last if the command's own differs."""
        found = re.findall(r"OpenSSL (\d+\.\d+\.\d+)", self.description)
        if not found or int(found[-1].partition(".")[0]) < 3:
            raise Refusal(
                f"{self.program} is not OpenSSL 3.0 or later, so it has no providers;"
                " on 1.1.1, use brisk's ENGINE"
            )
        return str(found[-1])

    @property
    def version(self) -> tuple[int, int]:
        major, minor, _ = self.release.split(".")
        return int(major), int(minor)

    def folder(self, name: str) -> str:
        match = re.search(rf'^{name}: "(.*)"$', self.description, re.MULTILINE)
        if not match:
            raise Refusal(f"`{self.program} version` does not name its {name}")
        return match[1]

    def module_file(self, name: str, root: Root) -> Path:
        """The file that a `module` line stands for."""
        if not os.path.isabs(name):
            name = os.path.join(
                os.environ.get("OPENSSL_MODULES") or self.folder("MODULESDIR"), name
            )
        return root.locate(name)

    def system_config(self, root: Root) -> str:
        """The name under which programs open it."""
        try:
            names = [os.path.join(self.folder("OPENSSLDIR"), "openssl.cnf")]
        except Refusal:  # `disable` has to work even after the command has been removed
            names = list(USUAL_CONFIGS)
        names += [] if root.is_live else USUAL_CONFIGS
        return next((name for name in names if root.locate(name).exists()), names[0])

    @cached_property
    def libcrypto(self) -> str | None:
        """None if the command is linked statically."""
        # It has loaded its libraries when it starts to write, and then blocks on the full pipe.
        with self.start(STOCK, "rand", str(1 << 24)) as child:
            assert child.stdout
            child.stdout.read(1)
            return inspect(child.pid).libcrypto
