"""`briskctl enable`."""

from __future__ import annotations

import re
import stat
from dataclasses import replace
from pathlib import Path

from briskctl import files, marks, migration, nginx, processes, syntax
from briskctl.context import Context
from briskctl.files import Change
from briskctl.plan import Plan
from briskctl.report import Refusal
from briskctl.service import UNBOUND_PROFILE, Record, Service, restart_advice
from briskctl.system import is_packaged
from briskctl.trial import proven_config
from briskctl.units import Unit


def is_public(context: Context, file: Path) -> bool:
    folders = [folder for folder in file.parents if folder.is_relative_to(context.root.folder)][:-1]
    needs = [(file, stat.S_IROTH), *((folder, stat.S_IXOTH) for folder in folders)]
    return all(path.stat().st_mode & bit for path, bit in needs if path.exists())


def warn_about_module(context: Context, serves_unbound: bool) -> None:
    report, root = context.report, context.root
    name = root.name_of(Path(report.facts["module"]))
    cure = "run `make install`, and then the installed briskctl"
    if not is_public(context, Path(report.facts["module"])):
        report.warn("module-private", f"other users cannot read {name}, and go without brisk", cure)
    confined = root.locate(UNBOUND_PROFILE).exists()
    if (serves_unbound or confined) and not name.startswith(("/usr/lib/", "/usr/lib64/", "/lib/")):
        cause = f"unbound's AppArmor profile allows modules in /usr/lib, but not {name}"
        if serves_unbound and confined:
            raise Refusal(f"{cause}; {cure}")
        report.warn("apparmor", cause, cure)


def read_nginx(context: Context, config: Path | None) -> list[nginx.Directive]:
    directives = nginx.read(config, context.root, context.report) if config else []
    context.report.add(*(replace(found, fatal=False) for found in nginx.findings(directives)))
    return directives


def say_result(context: Context, subject: str, changed: bool) -> None:
    report = context.report
    if changed:
        report.say(f"brisk is enabled {subject}.")
        if report.facts["browser_group"]:
            report.say(f"In a trial, a browser's offer got {report.facts['browser_group']}.")
    elif not report.facts["files"]:
        report.say(f"brisk is already enabled {subject}; nothing changed.")


def enable_everywhere(context: Context, dry_run: bool) -> None:
    report, root, top, system = context.report, context.root, context.config, context.system
    path, fresh, changes = (top, "", []) if context.named_config else system.site()
    old = files.state_of(path) if path != top or fresh else files.read(path)
    is_wrapper = path == system.place and (bool(fresh) or system.is_wrapped)
    top = path if is_wrapper else top
    root = root.with_drafts({path: old if isinstance(old, str) else fresh})

    # Marked blocks in the files that ours includes are an earlier `enable`'s, and go.
    included = {file: root.text_of(file) for file in syntax.parse(top, root).files}
    if not context.named_config:
        root = marks.without_blocks(top, root)
    root = root.with_drafts(migration.without_ties(top, root))
    plan = Plan(top, path, root)
    new = proven_config(context, plan, "".join(included.values()))
    warn_about_module(context, serves_unbound=False)
    read_nginx(context, context.nginx_config)

    is_theirs = path == top and not is_wrapper and new != old
    changes += [files.keep_backup(path, plan.text)] if is_theirs else []
    changes.append(Change(path, old, new))
    for file in (file for file in root.drafts if file != path):
        changes += files.rewrite(file, included[file], root.drafts[file])
    changed = files.commit(changes, context.root, report, dry_run)
    backup = str(files.backup_of(path)) if is_theirs and changed else None
    report.facts.update(config=str(path), backup=backup)
    say_result(context, f"in {path}", changed)
    if backup:
        report.say(f"The file without brisk is kept as {backup}.")
    if root.is_live and not dry_run:
        processes.say_restarts(report, context.host.libcrypto, with_brisk=False)


def keep_variable_in_nginx(context: Context, config: Path | None) -> list[Change]:
    """Without an `env` line, a binary upgrade of nginx drops OPENSSL_CONF. The first has ours."""
    directives, root = read_nginx(context, config), context.root
    for directive in (d for d in directives if d.name == "env"):
        if "".join(directive.arguments).startswith("OPENSSL_CONF="):
            raise Refusal(f"{directive.place} already sets OPENSSL_CONF; run `enable --config`")
    if config:
        text, is_kept = files.read(config, nginx.MAX_BYTES), nginx.keeps_variable(directives)
        if file := nginx.place_for_variable(config, root, directives):
            old = files.read_if_present(file)
            ours = Change(file, old, nginx.with_variable_kept(old or ""))
            return [ours, Change(config, text, nginx.without_our_line(text))]
        if is_kept or context.given_nginx_config or not is_packaged(config, root):
            return [Change(config, text, text if is_kept else nginx.with_variable_kept(text))]
    cause = "a binary upgrade of nginx will lose brisk, since it drops OPENSSL_CONF"
    cure = "put `env OPENSSL_CONF;` in nginx's configuration, or give --nginx-config"
    context.report.warn("nginx-env", cause, cure)
    return []


def nginx_config_of(context: Context, service: Service, unit: Unit) -> Path | None:
    words, record = [entry.value for entry in unit.values("ExecStart")], service.record()
    named = words[words.index("-c") + 1] if "-c" in words[:-1] else record and record.nginx_config
    is_found = named and not context.given_nginx_config and service.recorded(str(named)).exists()
    return service.recorded(str(named)) if is_found else context.nginx_config


def require_readable(context: Context, service: Service, unit: Unit, source: str) -> None:
    needed = [context.module, *[source] * (source != context.system.name)]
    if obstacle := unit.obstacle(service.config_name, needed):
        raise Refusal("; ".join(obstacle))
    named = [context.root.locate(name) for name in needed[1:]]
    for file in named:
        files.read(file)
    for file in (
        [service.config, *named] if unit.values("User") + unit.values("DynamicUser") else []
    ):
        if not is_public(context, file):
            raise Refusal(f"the service's user may not be able to read {file}; allow it")
    if not service.is_installed(unit):
        cause = f"this system has no systemd units, so nothing may ever start {service.unit}"
        context.report.warn("no-unit", cause, "check the name, or leave --service out")


def enable_service(context: Context, service: Service, dry_run: bool) -> None:
    report, root, earlier = context.report, context.root, service.record()
    old_drop_in, old = files.read_if_present(service.drop_in), files.read_if_present(service.config)
    unit = Unit(service.unit, root)
    source = context.source_of(None if context.given_config else earlier)
    require_readable(context, service, unit, source)

    text, changes = migration.service_text(service, source, report)
    if context.given_config or not earlier:
        ours = rf"(?m)^{re.escape(marks.PREAMBLE.splitlines()[0])}\s+#.*\s+\.include .*\n?"
        text = re.sub(ours, lambda _: marks.wrapper_of(source), text)
    plan = Plan(service.config, service.config, root.with_drafts({service.config: text}))
    changes.append(Change(service.config, old, proven_config(context, plan, old or "")))
    warn_about_module(context, service.is_a("unbound"))

    record = Record(source, None)
    if service.is_a("nginx") or context.given_nginx_config or (earlier and earlier.nginx_config):
        config = nginx_config_of(context, service, unit)
        changes += (edits := keep_variable_in_nginx(context, config))
        file = root.name_of(edits[0].path) if edits else None
        record = Record(source, root.name_of(config) if config else None, file)
    changes.append(Change(service.drop_in, old_drop_in, service.drop_in_text(record)))
    changed = files.commit(changes, root, report, dry_run)
    report.facts.update(config=str(service.config), restart=[service.unit] * changed)
    say_result(context, f"for {service.unit}", changed)
    if changed:
        report.say(restart_advice([service]))
