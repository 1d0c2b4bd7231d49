"""Running processes, as /proc describes them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from briskctl.counters import DELETED, Mapping, mappings_of
from briskctl.report import Report


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    name: str
    unit: str | None
    mappings: list[Mapping] | None  # None without the right to inspect it

    @property
    def modules(self) -> list[str]:
        return [mapping.path for mapping in self.mappings or [] if mapping.is_label]

    @property
    def libcrypto(self) -> str | None:
        paths = (mapping.path.removesuffix(DELETED) for mapping in self.mappings or [])
        return next((path for path in paths if re.search(r"/libcrypto[^/]*\.so[^/]*$", path)), None)


def unit_in(cgroups: str) -> str | None:
    match = re.search(r"(?m)/system\.slice/(?:[^/\n]+\.slice/)*([^/\n]+\.service)(?:/|$)", cgroups)
    return match[1] if match else None


def inspect(pid: int) -> Process:
    status = Path(f"/proc/{pid}/stat").read_text(errors="replace")
    name, _, rest = status.partition("(")[2].rpartition(")")
    unit = mappings = None
    with suppress(FileNotFoundError):
        unit = unit_in(Path(f"/proc/{pid}/cgroup").read_text(errors="replace"))
    with suppress(PermissionError):
        mappings = mappings_of(pid)
    return Process(pid, int(rest.split()[1]), name, unit, mappings)


def running() -> dict[int, Process]:
    found = {}
    for pid in sorted(int(name) for name in os.listdir("/proc") if name.isdigit()):
        with suppress(OSError, IndexError):  # it has just ended
            found[pid] = inspect(pid)
    found.pop(os.getpid(), None)
    return found


def count_uninspected(everyone: dict[int, Process]) -> int:
    """A lower bound: a /proc mounted with hidepid leaves others' processes out, init among them."""
    hides = not os.path.exists("/proc/1")
    return hides + sum(process.mappings is None for process in everyone.values())


def families(processes: Iterable[Process]) -> list[list[Process]]:
    """Each server with its workers, which are its descendants of the same name. It comes first."""
    by_pid = {process.pid: process for process in processes}
    grouped: dict[int, list[Process]] = {}
    for process in by_pid.values():
        leader = process
        while leader.parent in by_pid and by_pid[leader.parent].name == leader.name:
            leader = by_pid[leader.parent]
        grouped.setdefault(leader.pid, [leader])
        if process is not leader:
            grouped[leader.pid].append(process)
    return list(grouped.values())


def say_restarts(report: Report, libcrypto: str | None, with_brisk: bool) -> None:
    """Names the users of OpenSSL that have brisk, or those that lack it."""
    everyone = running()
    users = [p for p in everyone.values() if p.libcrypto and libcrypto in (None, p.libcrypto)]
    leaders = [family[0] for family in families(p for p in users if bool(p.modules) == with_brisk)]
    names = {leader.unit or f"{leader.name} (process {leader.pid})" for leader in leaders}
    report.facts["restart"] = sorted({*names, *report.facts.get("restart", [])})
    if names:
        report.say("Those of these that use this file need a restart; a reload is not enough:")
        report.say("\n".join(f"  {name}" for name in sorted(names)))
    elif not count_uninspected(everyone):
        report.say("No running service needs a restart.")
    else:
        report.say(
            "Restart the services that use this file. You have no right to inspect them all."
        )


def is_running(pid: int) -> bool:
    try:
        return bool(mappings_of(pid))
    except OSError:
        return False
