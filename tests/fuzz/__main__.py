"""Runs the fuzzers for `make fuzz`, one after another."""

import argparse
import sys
from pathlib import Path

from tests.fuzz.running import TARGETS, run_fuzzer, write_seeds

parser = argparse.ArgumentParser(description=__doc__)
for option in "--build", "--tools", "--corpus":
    parser.add_argument(option, type=Path, required=True)
parser.add_argument("--seconds", type=int, required=True)
parser.add_argument("targets", nargs="+", choices=TARGETS)
options = parser.parse_args()
if options.seconds < 1:
    parser.error("FUZZ_SECONDS must be at least 1")

seeds = write_seeds(options.tools, options.build / "fuzz/seeds")
failed = False
for target in options.targets:
    print(f"fuzz: {target} for {options.seconds} s", flush=True)
    program = options.build / f"fuzz/fuzz-{target}"
    run = run_fuzzer(program, seeds / target, options.corpus, f"-max_total_time={options.seconds}")
    if run.report:
        print(f"{run.report}\nfuzz: to repeat it, run {program} {run.finding}")
        failed = True
    else:
        print(f"fuzz: nothing found in {run.executions:,} executions, over {run.edges:,} edges")
sys.exit(failed)
