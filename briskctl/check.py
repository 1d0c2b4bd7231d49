"""`briskctl check`."""

from __future__ import annotations

import ipaddress
import socket
from functools import partial
from pathlib import Path

from briskctl import files, groups, hello, marks, nginx, slips
from briskctl.context import Context
from briskctl.hello import Answer, HelloError
from briskctl.probe import Loaded, Probe, open_lab
from briskctl.report import Finding, Refusal, Report
from briskctl.service import Service, checksum, units_of
from briskctl.wiring import Wiring


def describe(answer: Answer | None) -> str:
    if not answer:
        return "no answer"
    if answer.group is None:
        return "TLS 1.2 or older"
    return groups.name_of(answer.group) + ", after a retry" * answer.retried


def show_table(report: Report, title: str, winners: dict[str, str | None]) -> None:
    report.facts[title] = winners
    report.say(f"{title}:")
    for name, provider in winners.items():
        report.say(f"  {name:22}{provider or 'nobody'}")


def check_serving(
    report: Report, wiring: Wiring, probe: Probe, brisk: Loaded, advice: slips.Advice
) -> None:
    """Who serves what, in a configuration that does load brisk."""
    verdict = "failed" if brisk.failed_self_tests else "passed"
    report.facts.update(version=brisk.version, backend=brisk.backend, self_tests=verdict)
    report.say(f"brisk {brisk.version} is loaded; back end {brisk.backend}; self-tests {verdict}")
    report.say(f"keystore {brisk.part('keystore')}; warmup {brisk.part('warmup')}")

    offered = probe.offer.groups if probe.offer else ()
    # The usual ones are shown even if the setting `algorithms` leaves them to the host.
    names = list(dict.fromkeys([*brisk.algorithms, "x25519", "ed25519", "sm2", "tls13-kdf"]))
    winners = probe.winners([*names, *map(groups.key_type_of, offered)])
    show_table(report, "algorithms", {name: winners[name] for name in names})
    show_table(
        report, "groups", {groups.name_of(g): winners[groups.key_type_of(g)] for g in offered}
    )

    handshake = probe.handshake
    report.facts.update(handshake=not handshake.error, handshake_operations=handshake.operations)
    if handshake.error:
        cause = f"a trial handshake fails: {handshake.error}"
        report.add(Finding("handshake", cause, "see the other findings, and the TLS policy"))
    else:
        report.facts["browser_group"] = describe(handshake.browser)
        if handshake.operations is not None:
            report.say(f"a trial handshake works, with {handshake.operations} operations in brisk")
        report.say(f"a browser's offer gets {describe(handshake.browser)}")
    lost = [name for name in brisk.algorithms if winners[name] != "brisk"]
    report.add(*slips.health(brisk), *slips.preference(wiring, lost, advice))
    report.add(*slips.tls(wiring, probe, brisk, advice))


def not_enabled(context: Context, path: Path, service: Service | None) -> Finding:
    cause, cure = f"{path} does not load brisk", context.advice("enable", service)
    if not service and (enabled := context.services_to_mention):
        context.report.facts["services"] = [each.unit for each in enabled]
        cause += f"; it is enabled only for {units_of(enabled)}"
        cure = "if that is as you want it, " + " and ".join(
            context.advice("check", each) for each in enabled
        )
    return Finding("not-enabled", cause, cure)


def check_config(context: Context, path: Path, service: Service | None = None) -> None:
    report, host, advice = context.report, context.host, partial(context.advice, service=service)
    text = files.read(path)
    wiring = Wiring(context.parse(path, text))
    report.say(f"OpenSSL {host.release} under {path}")
    with open_lab(host, context.root) as lab:
        probe = lab.probe(path, text)
        report.facts.update(config=str(path), openssl=host.release, loaded=bool(probe.brisk))
        report.facts["providers"] = list(probe.providers)
        report.say(f"providers: {', '.join(probe.providers) or 'none'}")
        if probe.brisk:
            check_serving(report, wiring, probe, probe.brisk, advice)
            report.add(*slips.copied_groups(path, text, wiring, probe, advice))
        else:
            report.say("brisk is not loaded")
            if not wiring.brisk:
                report.add(not_enabled(context, path, service))
        report.add(*slips.loading(path, wiring, probe, advice))
    report.add(*slips.references(wiring, advice), *slips.spelling(wiring), *slips.includes(wiring))


def check_nginx(context: Context, config: Path, needs_variable: bool) -> None:
    try:
        directives = nginx.read(config, context.root)
    except (OSError, Refusal) as error:
        if context.given_nginx_config:
            raise
        context.report.warn("nginx-unread", f"nginx is unchecked: {error}", "run this as root")
        return
    context.report.add(*nginx.findings(config, directives))
    if needs_variable and not nginx.keeps_variable(directives):
        cause = f"{config} lacks `env OPENSSL_CONF;`, so a binary upgrade loses brisk"
        context.report.add(Finding("nginx-env", cause, "add that line at the top"))


def check_shared_config(context: Context) -> None:
    check_config(context, context.config)
    if config := context.nginx_config:
        check_nginx(context, config, needs_variable=False)


def names_brisk(context: Context) -> bool:
    path = context.config
    return bool(Wiring(context.parse(path, files.read_if_present(path) or "")).brisk)


def check_service(context: Context, service: Service) -> None:
    record, enable = service.record(), context.advice("enable", service)
    if not record:
        service.require_unit()
        if names_brisk(context):
            context.report.say(f"{service.unit} has no copy of its own from briskctl")
            check_shared_config(context)
            return
    if not record or not service.config.exists():
        context.report.add(
            Finding("not-enabled", f"{service.unit} is not set up for brisk", enable)
        )
        return
    check_config(context, service.config, service)
    try:
        service.require_variable_to_work()
    except Refusal as refusal:
        cause, _, cure = str(refusal).rpartition("; ")
        context.report.add(Finding("copy-unused", cause, cure))
    source = service.recorded(record.source)
    if checksum(marks.undo(source, files.read_if_present(source) or "")[0]) != record.checksum:
        cause = f"{source} has changed since it was copied for {service.unit}"
        context.report.add(Finding("outdated-copy", cause, enable))
    if record.nginx_config:
        check_nginx(context, service.recorded(record.nginx_config), needs_variable=True)


def server_name(host: str) -> bytes:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").encode("idna")
    return b""


def check_server(report: Report, host: str, port: int) -> None:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    try:
        with socket.create_connection((host, port), hello.SECONDS) as connection:
            answer = hello.ask_as_browser(connection, server_name(host))
    except (OSError, HelloError, UnicodeError) as error:
        cause = f"no TLS answer from {address}: {getattr(error, 'strerror', None) or error}"
        report.add(Finding("connect", cause, "check the address, and that the server runs"))
        return
    group = None if answer.group is None else groups.name_of(answer.group)
    report.facts["server"] = {"address": address, "group": group, "retried": answer.retried}
    report.say(f"{address} gives a browser's offer {describe(answer)}")
    if answer.group != groups.HYBRID:
        cure = "restart it (a reload is not enough), and remove any choice of groups of its own"
        report.add(
            Finding(
                "server-no-hybrid",
                f"{address} does not take X25519MLKEM768",
                cure if group else "turn TLS 1.3 on; in nginx, with ssl_protocols",
            )
        )


def check(context: Context, service: Service | None, server: tuple[str, int] | None) -> None:
    if service:
        check_service(context, service)
    elif not server or context.given_config or context.given_nginx_config:
        check_shared_config(context)
    if server:
        check_server(context.report, *server)
    if not context.report.findings:
        context.report.say("No problem found.")
