"""`briskctl disable`. It runs as the package is removed, so it asks little of the machine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from briskctl import files, groups, marks, nginx, processes, syntax
from briskctl.context import Context
from briskctl.files import Change
from briskctl.report import Refusal
from briskctl.service import Service, checksum, enabled_services, restart_advice, units_of
from briskctl.wiring import Wiring

OTHER_SERVERS = {
    "/etc/haproxy": "**/*.cfg",
    "/etc/apache2": "**/*.conf",
    "/etc/httpd": "**/*.conf",
    "/etc/dovecot": "**/*.conf",
    "/etc/postfix": "*.cf",
}
GROUP_SETTING = re.compile(r"curve|groups", re.IGNORECASE)


def group_settings(context: Context) -> Iterator[tuple[str, str]]:
    """The place and text of each line in which a server may name TLS groups."""
    with suppress(OSError, Refusal):
        if config := context.nginx_config:
            for directive in nginx.read(config, context.root):
                if directive.name.endswith(("ssl_ecdh_curve", "ssl_conf_command")):
                    yield directive.place, " ".join(directive.arguments)
    for folder, pattern in OTHER_SERVERS.items():
        for path in sorted(context.root.locate(folder).glob(pattern)):
            with suppress(OSError, Refusal):
                for number, line in enumerate(
                    files.lines_of(files.read(context.root.given(path))), 1
                ):
                    if GROUP_SETTING.search(setting := line.partition("#")[0]):
                        yield f"{path}:{number}", setting


def warn_about_groups(context: Context, settings: list[tuple[str, str]]) -> None:
    version = (3, 0)
    with suppress(Refusal):
        version = context.host.version
    for place, text in settings:
        for name in groups.only_in_brisk(text, version):
            if "?" not in name or version < groups.HAS_OPTIONAL_GROUPS:
                context.report.warn(
                    "brisk-only-group",
                    f"{place} names {name}, which only brisk has, and may stop that server",
                    "take that group out before the next restart",
                )


def undo_config(context: Context, path: Path) -> list[Change]:
    old = files.read(path)
    new, foreign = marks.undo(path, old)
    with suppress(Refusal):
        wiring = Wiring(syntax.parse(path, new, context.root))
        if wiring.brisk:
            context.report.warn(
                "by-hand",
                f"{wiring.brisk.reference.place} names brisk, and briskctl did not write that line",
                "delete it by hand",
            )
        elif new != old:
            warn_about_groups(context, [(str(path), line.value) for line in wiring.group_lines])
    if foreign:
        context.report.warn(
            "kept-lines",
            f"{path}:{foreign[0]}: your lines among briskctl's are kept, but nothing refers to a"
            " section named briskctl_* any more",
            "move those that should still apply",
        )
    backup = files.backup_of(path)
    spent = [Change(backup, new, None, path, shown=False)]
    return [Change(path, old, new), *(spent if files.read_if_present(backup) == new else [])]


def undo_service(context: Context, service: Service, leaving: list[Service]) -> list[Change]:
    record = service.record()
    if not record:
        return []
    changes = []
    staying = [s for s in enabled_services(context.root) if s.unit not in (x.unit for x in leaving)]
    shared = any(r and r.nginx_config == record.nginx_config for r in (s.record() for s in staying))
    if record.nginx_config and not shared:
        path = service.recorded(record.nginx_config)
        if text := files.read_if_present(path):
            changes.append(Change(path, text, nginx.without_our_line(text)))

    drop_in = files.read(service.drop_in)
    ours = service.drop_in_text(record).splitlines()
    theirs = [
        line for line in files.lines_of(drop_in) if line.rstrip() not in ours and line.strip()
    ]
    changes.append(
        Change(service.drop_in, drop_in, "".join(["[Service]\n", *theirs]) if theirs else None)
    )

    if (copy := files.read_if_present(service.config)) is not None:
        if checksum(marks.undo(service.config, copy)[0]) != record.checksum:
            changes.append(files.keep_backup(service.config, copy))
            context.report.say(f"Your edits are kept in {files.backup_of(service.config)}.")
        changes.append(Change(service.config, copy, None, shown=False))
    return changes


def mention_others(context: Context, leaving: list[Service]) -> None:
    gone = {service.unit for service in leaving}
    if staying := [each for each in context.services_to_mention if each.unit not in gone]:
        context.report.facts["services"] = [each.unit for each in staying]
        context.report.warn(
            "still-enabled",
            f"brisk stays enabled for {units_of(staying)}",
            f"to undo that too, {context.advice('disable', staying[0])}, or give --all",
        )


def disable(context: Context, service: Service | None, everything: bool, dry_run: bool) -> None:
    report = context.report
    services = enabled_services(context.root) if everything else [service] if service else []
    paths = [] if service else [context.config]
    if everything and not context.given_config:
        paths = [
            p for p in sorted({*paths, context.host.system_config(context.root)}) if p.is_file()
        ]
    changes = [change for path in paths for change in undo_config(context, path)]
    services = [each for each in services if each.record()]
    changes += [change for each in services for change in undo_service(context, each, services)]
    changes = [change for change in dict.fromkeys(changes) if change.old != change.new]
    if changes:
        warn_about_groups(context, list(group_settings(context)))
    subject = "here" if everything else f"for {service.unit}" if service else f"in {paths[0]}"
    if files.commit(changes, context.root, report, dry_run):
        for each in services:
            for folder in each.drop_in.parent, each.config.parent:
                with suppress(OSError):  # unless it is empty
                    folder.rmdir()
        report.say(f"brisk is disabled {subject}.")
        report.facts["restart"] = [each.unit for each in services]
        if services:
            report.say(restart_advice(services))
        if paths and context.root.is_live:
            processes.say_restarts(report, None, with_brisk=True)
    elif not changes:
        report.say(f"briskctl has not enabled brisk {subject}; nothing changed.")
    if not everything:
        mention_others(context, services)
