"""Where brisk's files are."""

from dataclasses import dataclass
from pathlib import Path

from e2e.openssl import ROOT


@dataclass(frozen=True)
class Layout:
    load_client: Path
    examples: Path  # holds nginx.conf and unbound.conf
    provider_config: Path  # each of these three loads a module, and says where it is
    engine_config: Path
    passthrough_config: Path


def checkout_layout(build: Path) -> Layout:
    build = build.resolve()
    return Layout(
        load_client=build / "load-client",
        examples=ROOT / "conf",
        provider_config=build / "private.cnf",
        engine_config=build / "private-engine.cnf",
        passthrough_config=build / "private-passthrough.cnf",
    )
