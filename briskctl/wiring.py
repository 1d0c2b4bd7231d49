"""Follows a configuration's references, from `openssl_conf` to providers, properties and groups."""

from __future__ import annotations

import re
from dataclasses import dataclass

from briskctl.syntax import DEFAULT, Config, Entry

PREFERENCE = "?brisk.prefer=yes"
HONOURS_ACTIVATE_OFF = (3, 3)
YES = ("1", "y", "yes", "true", "on")


@dataclass(frozen=True)
class Provider:
    reference: Entry
    entries: list[Entry]

    @property
    def section(self) -> str:
        return self.reference.value

    def setting(self, name: str) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.command == name), None)

    @property
    def name(self) -> str:
        identity = self.setting("identity")
        return identity.value if identity else self.reference.command

    @property
    def module(self) -> str:
        module = self.setting("module")
        return module.value if module else f"{self.name}.so"

    @property
    def is_switched_on(self) -> bool:
        """On every version. Before 3.3, any value at all activates it."""
        activate = self.setting("activate")
        return activate is not None and activate.value.lower() in YES


class Wiring:
    """Each section's name is None where nothing refers to one."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.init = config.value(DEFAULT, "openssl_conf")
        self.provider_section = self.section_of("providers")
        self.algorithm_section = self.section_of("alg_section")
        self.ssl_section = self.section_of("ssl_conf")
        self.tls_section = config.value(self.ssl_section, "system_default")
        self.properties = config.entry(self.algorithm_section, "default_properties")
        self.providers = [
            Provider(entry, config.entries(entry.value))
            for entry in config.entries(self.provider_section)
        ]

    def section_of(self, module: str) -> str | None:
        """Here it is a suffix that numbers a key, as in `providers.1`."""
        entries = self.config.entries(self.init)
        return next((e.value for e in reversed(entries) if e.key.rsplit(".", 1)[0] == module), None)

    def provider(self, name: str) -> Provider | None:
        return next((provider for provider in self.providers if provider.name == name), None)

    @property
    def brisk(self) -> Provider | None:
        by_module = (p for p in self.providers if p.module.rpartition("/")[2] == "brisk.so")
        return self.provider("brisk") or next(by_module, None)

    @property
    def clauses(self) -> list[str]:
        text = self.properties.value if self.properties else ""
        return re.sub(r"""[\s"']""", "", text).lower().split(",")

    @property
    def prefers_brisk(self) -> bool:
        wanted = ("brisk.prefer", "brisk.prefer=yes", "provider=brisk")
        return any(clause.lstrip("?") in wanted for clause in self.clauses)

    @property
    def group_lines(self) -> list[Entry]:
        entries = self.config.entries(self.tls_section)
        return [entry for entry in entries if entry.command.lower() in ("groups", "curves")]

    @property
    def has_diagnostics(self) -> bool:
        return bool(re.match(r"0*[1-9]", self.config.value(DEFAULT, "config_diagnostics") or ""))

    @property
    def fips_line(self) -> Entry | None:
        """The line that asks for FIPS mode."""
        if self.properties and {"fips", "fips=yes"} & {c.lstrip("?") for c in self.clauses}:
            return self.properties
        mode = self.config.entry(self.algorithm_section, "fips_mode")
        if mode and mode.value.lower() in YES:
            return mode
        fips = self.provider("fips")
        return fips.setting("activate") if fips else None
