"""Works out the lines that turn brisk on in a given configuration.

What the file lacks goes in the head, so that a line which the operator adds later overrules ours:
that may lose brisk, but never their policy. What extends a line of theirs goes in the tail, and
names that line as a variable, so that it follows their changes.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from briskctl import groups, syntax
from briskctl.files import Root
from briskctl.marks import Edit, undo
from briskctl.report import Refusal
from briskctl.syntax import DEFAULT, Entry, quote
from briskctl.wiring import PREFERENCE, Provider, Wiring

BRISK_SECTION = "briskctl_brisk"
GROUPS_KEY = "briskctl.Groups"
LATER_GROUPS_KEY = "briskctl_later.Groups"


@dataclass(frozen=True)
class GroupLists:
    """As measured on the host, without the hybrid."""

    current: tuple[int, ...]
    stock: tuple[int, ...]


def listed(numbers: tuple[int, ...]) -> list[str]:
    return [groups.NAMES[number] for number in numbers]


class Plan:
    def __init__(self, path: Path, text: str, root: Root, version: tuple[int, int]) -> None:
        """`text` has no marked blocks."""
        self.path, self.text, self.root, self.version = path, text, root, version
        self.config = syntax.parse(path, text, root)
        self.wiring = Wiring(self.config)
        self.edit = Edit()

    def enabled(self, module: str | None, lists: GroupLists | None = None) -> str:
        """The new text. Without `module` the file's own stands; without `lists`, its groups."""
        self.edit = Edit()
        init = self.section(self.wiring.init, DEFAULT, "openssl_conf", "briskctl_init")
        if self.version >= (4, 0) and not self.config.entries(DEFAULT):
            # Or `openssl x509` would take the default section's new line for an extension.
            self.edit.head.set(DEFAULT, "extensions", "briskctl_none")
            self.edit.head.sections["briskctl_none"] = {}
        self.add_providers(init, module)
        self.add_preference(init)
        if lists:
            self.add_hybrid(init, lists)
        text = self.edit.applied_to(self.text, self.config.last_section)
        self.require_only_intended_changes(text)
        return text

    def section(self, existing: str | None, parent: str, key: str, name: str) -> str:
        if existing is None:
            self.edit.head.set(parent, key, name)
        return name if existing is None else existing

    def add_providers(self, init: str, module: str | None) -> None:
        existing = self.wiring.provider_section
        providers = self.section(existing, init, "providers", "briskctl_providers")
        block = self.edit.head if existing is None else self.edit.tail
        default, brisk = self.wiring.provider("default"), self.wiring.brisk
        # Naming any provider turns the implicit default one off.
        if default:
            self.activate(default)
        else:
            block.set(providers, "default", "briskctl_default")
            block.set("briskctl_default", "activate", "1")
        if brisk:
            self.activate(brisk)
            if module:
                self.edit.tail.set(brisk.section, "module", quote(module))
                self.edit.tail.set(brisk.section, "soft_load", "1")
        elif module:
            block.set(providers, "brisk", BRISK_SECTION)
            block.set(BRISK_SECTION, "module", quote(module))
            block.set(BRISK_SECTION, "activate", "1")
            # Tells OpenSSL that a missing module is no error.
            block.set(BRISK_SECTION, "soft_load", "1")

    def activate(self, provider: Provider) -> None:
        if not provider.is_switched_on:
            self.edit.tail.set(provider.section, "activate", "1")

    def add_preference(self, init: str) -> None:
        wiring, key = self.wiring, "default_properties"
        if wiring.prefers_brisk:
            return
        section = self.section(wiring.algorithm_section, init, "alg_section", "briskctl_algorithms")
        if not wiring.properties:
            self.edit.head.set(section, key, PREFERENCE)
        elif wiring.properties.value.strip():
            value = self.reference_to(wiring.properties, fallback="?brisk.unset=yes")
            self.edit.tail.set(section, key, f"{value},{PREFERENCE}")
        else:
            self.edit.tail.set(section, key, PREFERENCE)

    def reference_to(self, entry: Entry, fallback: str) -> str:
        """A variable without a value is fatal, so one stands by in case that line is deleted."""
        self.edit.head.set(DEFAULT, entry.key, fallback)
        return f"${{{entry.key}}}"

    def add_hybrid(self, init: str, lists: GroupLists) -> None:
        wiring, lines = self.wiring, self.wiring.group_lines
        ssl = self.section(wiring.ssl_section, init, "ssl_conf", "briskctl_ssl")
        tls = self.section(wiring.tls_section, ssl, "system_default", "briskctl_tls")
        hybrid = "?" * (self.version >= groups.HAS_OPTIONAL_GROUPS) + groups.NAMES[groups.HYBRID]
        # Never first: these hosts' clients send a share for their first group only.
        first, *others = listed(lists.current)
        value = ":".join([first, hybrid, *others])
        if not lines:
            self.edit.head.set(tls, GROUPS_KEY, value)
            if not wiring.has_diagnostics:
                self.edit.head.set(tls, LATER_GROUPS_KEY, groups.LATER_DEFAULTS)
            return
        # A line of its own: without the module it is dropped, and theirs still holds.
        theirs, *more = lines
        if not more and theirs.key.isalpha() and theirs.value.count(":") == len(others):
            value = f"{self.reference_to(theirs, ':'.join(listed(lists.stock)))}:{hybrid}"
        self.edit.tail.set(tls, GROUPS_KEY, value)

    def require_only_intended_changes(self, text: str) -> None:
        if undo(self.path, text)[0] != self.text:
            raise Refusal(f"{self.path}: the lines for brisk could not be taken out again exactly")
        new = syntax.parse(self.path, text, self.root)
        for section, entries in self.config.sections.items():
            intended = self.edit.tail.sections.get(section, {})
            for key, entry in entries.items():
                if key not in intended and new.value(section, key) != entry.value:
                    raise Refusal(f"{entry.place}: adding brisk would change the value of {key}")
