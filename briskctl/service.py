"""One systemd service's own configuration, and the drop-in that points at it."""

from __future__ import annotations

import difflib
import json
import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from briskctl import files, marks
from briskctl.files import Root
from briskctl.report import Refusal

UNIT_FOLDERS = (
    "/etc/systemd/system",  # the one that briskctl writes in
    *(f"/run/systemd/{name}" for name in ("system", "transient", "generator", "generator.late")),
    *(f"{prefix}/lib/systemd/system" for prefix in ("/usr/local", "/usr", "")),
)
DROP_IN = "brisk.conf"
RECORD = f"{marks.MARK} {marks.FORMAT}: "
UNBOUND_PROFILE = "/etc/apparmor.d/usr.sbin.unbound"
SETS_VARIABLE = "already sets OPENSSL_CONF; run `briskctl enable --config` on the file it names"
NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@:-]{0,199}")


@dataclass(frozen=True)
class Record:
    """What `enable` did, kept in a comment of the drop-in."""

    source: str  # the configuration that was copied
    checksum: int  # of its text without marked blocks
    nginx_config: str | None


def checksum(text: str) -> int:
    return zlib.crc32(files.encode(text))


def stored(path: Path, root: Root) -> str:
    """A path for a record: relative to the root, so that it holds inside an image too."""
    return str(path.relative_to(root.folder) if path.is_relative_to(root.folder) else path)


class Service:
    def __init__(self, name: str, root: Root) -> None:
        if not NAME.fullmatch(name):
            raise Refusal(f"{name!r} is not a service's name: use letters, digits and _.@:-")
        self.name, self.root = name.removesuffix(".service"), root
        self.unit = f"{self.name}.service"
        # Debian's AppArmor profile lets unbound read its own folder and little else.
        folder = "/etc/unbound/brisk" if self.is_a("unbound") else "/etc/brisk"
        self.config_name = f"{folder}/{self.name}.cnf"
        self.config = root.locate(self.config_name)
        self.drop_in = root.locate(f"{UNIT_FOLDERS[0]}/{self.unit}.d/{DROP_IN}")

    def is_a(self, program: str) -> bool:
        return re.split(r"[-@.]", self.name)[0] == program

    def drop_in_text(self, record: Record) -> str:
        return (
            f"# `briskctl disable --service {self.name}` removes this file.\n"
            f"{RECORD}{json.dumps(asdict(record))}\n"
            f"[Service]\nEnvironment=OPENSSL_CONF={self.config_name}\n"
        )

    def record(self) -> Record | None:
        """None unless briskctl wrote the drop-in."""
        text = files.read_if_present(self.drop_in) or ""
        marks.require_known_format(self.drop_in, text)
        match = re.search(rf"(?m)^{RECORD}(.*)", text)
        try:
            return Record(**json.loads(match[1])) if match else None
        except (TypeError, ValueError):
            raise Refusal(f"{self.drop_in}: the `{RECORD.strip()}` line is damaged") from None

    def recorded(self, name: str) -> Path:
        return self.root.given(self.root.folder / name)

    @property
    def unit_names(self) -> set[str]:
        """Its own, and its template's."""
        return {self.unit, re.sub(r"@.*", "@.service", self.unit)}

    @property
    def is_installed(self) -> bool:
        """systemd makes a unit of an init script too."""
        script = self.root.locate(f"/etc/init.d/{self.name}")
        return bool(self.unit_names & installed_units(self.root)) or script.is_file()

    def require_unit(self) -> None:
        """Unless the system has no units to compare the name with."""
        if not self.is_installed and (units := installed_units(self.root)):
            names = [unit.removesuffix(".service") for unit in units]
            close = difflib.get_close_matches(self.name.lower(), names, 1, 0.7)
            cure = f"did you mean {close[0]}?" if close else "install it first"
            raise Refusal(f"there is no {self.unit}; {cure}")

    def unit_files(self) -> Iterator[Path]:
        """The unit and its drop-ins, but for ours."""
        for folder in UNIT_FOLDERS:
            for unit in sorted(self.unit_names):
                drop_ins = sorted(self.root.locate(f"{folder}/{unit}.d").glob("*.conf"))
                for path in map(self.root.given, [self.root.locate(f"{folder}/{unit}"), *drop_ins]):
                    if path.is_file() and path != self.drop_in:
                        yield path

    def require_variable_to_work(self) -> None:
        """Refuses a service that sets OPENSSL_CONF itself, or would ignore it."""
        for path in self.unit_files():
            text = files.read(path)
            if re.search(r"(?m)^\s*Environment\s*=.*\bOPENSSL_CONF=", text):
                raise Refusal(f"{path} {SETS_VARIABLE}")
            for name in re.findall(r"(?m)^\s*EnvironmentFile\s*=\s*-?(/.*\S)", text):
                with suppress(OSError):  # it may be optional, or for root alone
                    if re.search(r"(?m)^\s*OPENSSL_CONF\s*=", files.read(self.root.locate(name))):
                        raise Refusal(f"{name} {SETS_VARIABLE}")
            for name in re.findall(r"(?m)^\s*ExecStart\s*=\s*[-@:+!]*(/\S+)", text):
                if is_privileged(self.root.locate(name)):
                    raise Refusal(
                        f"{name} is set-uid or has file capabilities, so it ignores OPENSSL_CONF;"
                        " run `briskctl enable` without --service"
                    )


def is_privileged(program: Path) -> bool:
    try:
        has_bits = program.stat().st_mode & (stat.S_ISUID | stat.S_ISGID)
        return bool(has_bits) or "security.capability" in os.listxattr(program)
    except OSError:
        return False


def installed_units(root: Root) -> set[str]:
    return {path.name for folder in UNIT_FOLDERS for path in root.locate(folder).glob("*.service")}


def units_of(services: list[Service]) -> str:
    return " ".join(service.unit for service in services)


def restart_advice(services: list[Service]) -> str:
    root, units = services[0].root, units_of(services)
    if root.is_live:
        return f"For that to take effect: systemctl daemon-reload && systemctl restart {units}"
    return f"That takes effect when the system in {root.folder} starts {units}."


def enabled_services(root: Root) -> list[Service]:
    drop_ins = sorted(root.locate(UNIT_FOLDERS[0]).glob(f"*.service.d/{DROP_IN}"))
    names = [path.parent.name.removesuffix(".d") for path in drop_ins]
    services = [Service(name, root) for name in names if NAME.fullmatch(name)]
    return [service for service in services if service.record()]
