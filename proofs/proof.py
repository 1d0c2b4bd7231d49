"""One proof: a function that drives a machine and states claims, run down every path."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from proofs.machine import Machine
from proofs.native import cross_check
from proofs.solver import prove
from proofs.theory import ProofError, Theory
from proofs.toolchain import runs_here, translate

MAX_PATHS = 64


class Proof(Protocol):
    @property
    def name(self) -> str: ...

    def check(self, kernels: Path) -> str:
        """Says how much was checked, or raises ProofError."""


@dataclass(frozen=True)
class Symbolic:
    scheme: str
    level: str
    subject: str
    sources: tuple[str, ...]
    modulus: int
    body: Callable[[Machine], None]

    @property
    def name(self) -> str:
        return f"{self.scheme}/{self.level}/{self.subject}"

    def check(self, kernels: Path) -> str:
        module = translate(kernels, self.level, self.sources)
        choices: list[int] = []
        claims = samples = 0
        for paths in range(1, MAX_PATHS + 1):
            machine = Machine(module, Theory(self.modulus, choices))
            self.body(machine)
            compared = bool(machine.recorded) and runs_here(self.level)
            samples += cross_check(machine) if compared else 0
            for claim in machine.theory.claims:
                prove(machine.theory, claim)
            claims += len(machine.theory.claims)
            while choices and choices[-1] == 1:
                choices.pop()
            if not choices:
                if compared and not samples:
                    raise ProofError(
                        "no sample meets the assumptions, so they may be contradictory"
                    )
                return f"claims: {claims}, paths: {paths}, native samples: {samples}"
            choices[-1] = 1
        raise ProofError(f"more than {MAX_PATHS} paths")
