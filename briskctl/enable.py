"""`briskctl enable`."""

from __future__ import annotations

import stat
from dataclasses import replace
from pathlib import Path

from briskctl import files, marks, nginx, processes, syntax
from briskctl.context import Context
from briskctl.files import Change
from briskctl.plan import BRISK_SECTION
from briskctl.report import Refusal
from briskctl.service import UNBOUND_PROFILE, Record, Service, checksum, restart_advice, stored
from briskctl.trial import proven_config


def unmarked(context: Context, path: Path) -> str:
    text = files.read(path)
    context.parse(path, text)  # so that a message has the file's own line numbers
    return marks.undo(path, text)[0]


def warn_about_module(context: Context, serves_unbound: bool) -> None:
    report, root = context.report, context.root
    file = Path(report.facts["module"])
    name = root.name_of(file)
    folders = [folder for folder in file.parents if folder.is_relative_to(root.folder)][:-1]
    cure = "run `make install`, and then the installed briskctl"
    if not file.stat().st_mode & stat.S_IROTH or not all(
        folder.stat().st_mode & stat.S_IXOTH for folder in folders
    ):
        report.warn("module-private", f"other users cannot read {name}, and go without brisk", cure)
    confined = root.locate(UNBOUND_PROFILE).exists()
    if (serves_unbound or confined) and not name.startswith(("/usr/lib/", "/usr/lib64/", "/lib/")):
        cause = f"unbound's AppArmor profile allows modules in /usr/lib, but not {name}"
        if serves_unbound and confined:
            raise Refusal(f"{cause}; {cure}")
        report.warn("apparmor", cause, cure)


def warn_about_nginx(context: Context) -> None:
    if config := context.nginx_config:
        try:
            for finding in nginx.findings(config, nginx.read(config, context.root)):
                context.report.add(replace(finding, fatal=False))
        except (OSError, Refusal) as error:
            context.report.warn("nginx-unread", str(error), "check nginx's groups by hand")


def say_result(context: Context, subject: str, changed: bool) -> None:
    report = context.report
    if changed:
        report.say(f"brisk is enabled {subject}.")
        if report.facts["browser_group"]:
            report.say(f"In a trial, a browser's offer got {report.facts['browser_group']}.")
    elif not report.facts["files"]:
        report.say(f"brisk is already enabled {subject}; nothing changed.")


def enable_everywhere(context: Context, dry_run: bool) -> None:
    path, report = context.config, context.report
    old = files.read(path)
    base = unmarked(context, path)
    new = proven_config(context, path, base)
    warn_about_module(context, serves_unbound=False)
    warn_about_nginx(context)
    changes = [files.keep_backup(path, base), Change(path, old, new)] if new != old else []
    changed = files.commit(changes, context.root, report, dry_run)
    report.facts.update(config=str(path), backup=str(files.backup_of(path)) if changed else None)
    say_result(context, f"in {path}", changed)
    if changed:
        report.say(f"The file without brisk is kept as {files.backup_of(path)}.")
    if context.root.is_live and not dry_run:
        processes.say_restarts(report, context.host.libcrypto, with_brisk=False)


def settings_in(context: Context, path: Path, text: str) -> str:
    """brisk's section of a service's copy, to be carried into a fresh copy."""
    entries = syntax.parse(path, text, context.root).entries(BRISK_SECTION)
    lines = [f"{BRISK_SECTION}::{entry.key} = {syntax.quote(entry.value)}\n" for entry in entries]
    return "\n" + "".join(lines) if lines else ""


def keep_variable_in_nginx(
    context: Context, earlier: str | None
) -> tuple[list[Change], str | None]:
    """The change to nginx.conf, and the name of the file that then has our line."""
    config = context.nginx_config
    if not config:
        context.report.warn(
            "nginx-env",
            f"there is no {nginx.USUAL_CONFIG}, so a binary upgrade of nginx may lose brisk",
            "give --nginx-config, or put `env OPENSSL_CONF;` in nginx's configuration",
        )
        return [], earlier
    warn_about_nginx(context)
    old = files.read(config)
    kept = nginx.keeps_variable(nginx.read(config, context.root))
    new = old if kept else nginx.with_variable_kept(old)
    return [Change(config, old, new)], stored(config, context.root)


def enable_service(context: Context, service: Service, dry_run: bool) -> None:
    report, record = context.report, service.record()
    old_drop_in, old = files.read_if_present(service.drop_in), files.read_if_present(service.config)
    if old_drop_in is not None and not record:
        raise Refusal(f"{service.drop_in} was not written by briskctl; move it away first")
    service.require_variable_to_work()
    service.require_unit()
    if not service.is_installed:
        cause = f"this system has no systemd units, so nothing may ever start {service.unit}"
        report.warn("no-unit", cause, "check the name; without systemd, leave --service out")

    source = service.recorded(record.source) if record and not context.given_config else None
    source = source or context.config
    # An image may have no configuration of its own yet.
    original = unmarked(context, source) if source.exists() or context.given_config else ""
    base, changes = original, []
    if old is not None:
        copy = unmarked(context, service.config)
        if record and record.checksum == checksum(original):
            base = copy
        elif not record or record.checksum != checksum(copy):
            base += settings_in(context, service.config, copy)
            changes.append(files.keep_backup(service.config, old))
    new = proven_config(context, source, base)
    warn_about_module(context, service.is_a("unbound"))

    nginx_changes: list[Change] = []
    nginx_config = record.nginx_config if record else None
    if service.is_a("nginx") or context.given_nginx_config:
        if nginx_config and not context.given_nginx_config:
            context = replace(context, given_nginx_config=str(service.recorded(nginx_config)))
        nginx_changes, nginx_config = keep_variable_in_nginx(context, nginx_config)
    record = Record(stored(source, context.root), checksum(original), nginx_config)
    changes += [
        Change(
            service.config, old, new, source if source.is_file() else None, shown=old is not None
        ),
        Change(service.drop_in, old_drop_in, service.drop_in_text(record)),
        *nginx_changes,
    ]
    if old is None:
        report.say(f"{service.config} is a copy of {source}, with these lines added:")
        report.say(Change(service.config, base, new).diff())
    changed = files.commit(changes, context.root, report, dry_run)
    report.facts.update(config=str(service.config), restart=[service.unit] * changed)
    say_result(context, f"for {service.unit}", changed)
    if changed:
        report.say(restart_advice([service]))
