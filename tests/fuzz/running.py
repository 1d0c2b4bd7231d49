"""Starting a fuzzer, and reading what it says."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

from e2e.openssl import ROOT

TARGETS = ["backends", "calls", "calls-3.0", "engine", "files", "wire"]
LONGEST_INPUT = 17000  # a little over the limit on key files


@dataclass(frozen=True)
class Run:
    executions: int
    edges: int
    report: str  # empty if nothing was found
    finding: str  # the file that holds the input


def environment():
    """Neither this machine's configuration nor brisk's variables may reach a fuzzer."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("BRISK_")}
    # Repeating a finding gives the allocations' whole stacks, which are slow to record.
    sanitizers = {"ASAN_OPTIONS": "malloc_context_size=2", "UBSAN_OPTIONS": "print_stacktrace=1"}
    return {**kept, **sanitizers, "OPENSSL_CONF": os.devnull}


def write_seeds(tools, folder):
    library = tools / "openssl-3.5/lib/libcrypto.so.3"
    command = [sys.executable, "-m", "tests.fuzz.seeds", library, folder.resolve()]
    subprocess.run(command, cwd=ROOT, env=environment(), check=True)
    shutil.copytree(folder / "calls", folder / "calls-3.0", dirs_exist_ok=True)
    return folder


def run_fuzzer(program, seeds, kept, *options):
    """Adds to the corpus in `kept`, and saves a finding beside it."""
    corpus = kept / seeds.name
    corpus.mkdir(parents=True, exist_ok=True)
    usual = f"-max_len={LONGEST_INPUT}", "-len_control=0", "-timeout=60", "-print_final_stats=1"
    files = f"-dict={seeds.parent}/dictionary", f"-artifact_prefix={corpus}-", corpus, seeds
    result = subprocess.run(
        [program, *usual, *options, *files],
        env=environment(),
        stderr=subprocess.PIPE,
        errors="replace",
        check=False,
    )

    def last(pattern, otherwise):
        return [otherwise, *re.findall(pattern, result.stderr)][-1]

    return Run(
        int(last(r"number_of_executed_units: (\d+)", 0)),
        int(last(r" cov: (\d+)", 0)),
        re.split(r"(?m)^#\d+\t.*\n", result.stderr)[-1] if result.returncode else "",
        last(r"Test unit written to (.*)", ""),
    )
