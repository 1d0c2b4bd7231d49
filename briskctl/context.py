"""What the command line says about the machine."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from briskctl import nginx
from briskctl.files import Root
from briskctl.host import Host
from briskctl.report import Report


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
