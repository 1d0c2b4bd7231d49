"""The command line of a generator whose output is committed."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Outputs = dict[str, Callable[[], str]]  # by path in the checkout


def write_or_check(outputs: Outputs, header: str, command: str) -> None:
    parser = argparse.ArgumentParser(prog=command, description="Writes generated files.")
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args().check
    for name, generate in outputs.items():
        path, text = ROOT / name, header + generate()
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(f"{name} is out of date: run {command}")
        path.write_text(text)
