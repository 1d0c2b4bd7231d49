"""What the command line says about the machine."""

from __future__ import annotations

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from briskctl import nginx, syntax
from briskctl.files import Root
from briskctl.host import USUAL_PROGRAM, Host
from briskctl.report import Refusal, Report
from briskctl.service import Service, enabled_services


@dataclass(frozen=True)
class Context:
    host: Host
    root: Root
    report: Report
    module: str
    given_config: str | None
    given_nginx_config: str | None

    @property
    def config(self) -> Path:
        inherited = os.environ.get("OPENSSL_CONF") if self.root.is_live else None
        name = self.given_config or inherited
        return self.root.given(name) if name else self.host.system_config(self.root)

    @property
    def nginx_config(self) -> Path | None:
        if self.given_nginx_config:
            return self.root.given(self.given_nginx_config)
        usual = self.root.locate(nginx.USUAL_CONFIG)
        return usual if usual.exists() else None

    @property
    def services_to_mention(self) -> list[Service]:
        """Those with brisk, unless the question was about one file."""
        with suppress(OSError, Refusal):
            return [] if self.given_config else enabled_services(self.root)
        return []

    def parse(self, path: Path, text: str) -> syntax.Config:
        """Refuses what this host would read otherwise."""
        config = syntax.parse(path, text, self.root)
        if config.backslashes_at_edges and self.host.drops_backslash_at_edge:
            raise Refusal(
                f"{config.backslashes_at_edges[0]}: OpenSSL {self.host.release} drops a backslash"
                f" at every {syntax.LINE_BUFFER}th byte of a line; shorten the line"
            )
        return config

    def advice(self, command: str, service: Service | None = None) -> str:
        """A cure that acts on the same files as this run."""
        options = {
            "--service": service.name if service else None,
            "--config": None if service else self.given_config,
            "--root": None if self.root.is_live else str(self.root.folder),
            "--openssl": None if self.host.name == USUAL_PROGRAM else self.host.name,
        }
        words = [word for name, value in options.items() if value for word in (name, value)]
        return f"run `{shlex.join(['briskctl', *command.split(), *words])}`"
