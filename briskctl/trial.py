"""Makes the configuration with brisk in it, and proves it in child processes."""

from __future__ import annotations

import re
from pathlib import Path

from briskctl import groups
from briskctl.context import Context
from briskctl.groups import HYBRID, X25519
from briskctl.hello import Offer
from briskctl.host import Host
from briskctl.plan import GroupLists, Plan
from briskctl.probe import Lab, Probe, open_lab, reason_in
from briskctl.report import Refusal

KERNEL_FIPS = "/proc/sys/crypto/fips_enabled"
REBUILD = "build brisk for this host, with `make OPENSSL_PREFIX=...`"


def why_not_loaded(lab: Lab, module: Path) -> str:
    if not module.is_file():
        return "it is not a file" if module.exists() else "there is no such file"
    result = lab.host.run(lab.probe(module, "").config, "list", "-providers", "-provider", module)
    return reason_in(result.stderr) if result.returncode else "it is not brisk's provider"


def wrong_build(host: Host, module: Path) -> str | None:
    """Such a module may well load, but brings a second libcrypto into every program."""
    linked = re.search(rb"\0libcrypto\.so\.(\d+)\0", module.read_bytes())
    if linked and int(linked[1]) != host.version[0]:
        return f"{module} is built for OpenSSL {int(linked[1])}, and the host is {host.release}"
    return None


def require_no_fips(context: Context, plan: Plan) -> None:
    line, switch = plan.wiring.fips_line, context.root.locate(KERNEL_FIPS)
    if line or (switch.exists() and switch.read_text().strip() == "1"):
        raise Refusal(
            f"{line.place if line else switch}: FIPS mode is configured,"
            " and brisk is not FIPS-validated"
        )


def require_brisk_to_serve(plan: Plan, probe: Probe, module: Path) -> None:
    if module.is_file() and (cause := wrong_build(probe.host, module)):
        raise Refusal(f"{cause}; {REBUILD}")
    if probe.error:
        raise Refusal(f"OpenSSL rejects {plan.path} with brisk added: {probe.error}")
    if not probe.brisk:
        cause = why_not_loaded(probe.lab, module)
        raise Refusal(f"OpenSSL {probe.host.release} cannot load {module}: {cause}")
    if set(probe.winners(probe.brisk.algorithms).values()) != {"brisk"}:
        place = plan.wiring.properties.place if plan.wiring.properties else plan.path
        raise Refusal(f"{place}: default_properties prefers another provider; remove that clause")


def groups_to_extend(context: Context, plan: Plan, probe: Probe) -> GroupLists | None:
    """None if the hybrid is there already, or if the configuration rules it out."""
    offer, stock = probe.offer, probe.lab.probe(plan.path, "").offer
    if not offer or not stock or not probe.brisk or HYBRID in offer.groups:
        return None
    lines = plan.wiring.group_lines
    if "x25519mlkem768" not in probe.brisk.algorithms:
        return None
    if not offer.shares:
        cause, cure = f"{plan.path} turns TLS 1.3 off", "raise MaxProtocol"
    elif (
        plan.version >= groups.HAS_HYBRID
        or X25519 not in offer.groups
        or not {*offer.groups, *stock.groups} <= groups.NAMES.keys()
    ):
        cause = f"{lines[-1].place if lines else plan.path}: your choice of groups is kept"
        cure = "allow X25519MLKEM768 there" if plan.version >= groups.HAS_HYBRID else "allow X25519"
    else:
        return GroupLists(offer.groups, stock.groups)
    context.report.warn(
        "no-hybrid", f"{cause}, so there is no hybrid group", f"{cure}, and run this again"
    )
    return None


def classical(offer: Offer | None) -> Offer | None:
    return offer and Offer(tuple(group for group in offer.groups if group != HYBRID), offer.shares)


def require_no_harm(before: Probe, after: Probe, circumstance: str, same_groups: bool) -> None:
    if after.handshake.error and not before.handshake.error:
        raise Refusal(f"{circumstance}, a TLS handshake fails: {after.handshake.error}")
    if lost := before.providers.keys() - after.providers.keys() - {before.brisk_name}:
        raise Refusal(f"{circumstance}, these providers are lost: {', '.join(sorted(lost))}")
    if same_groups and before.offer and classical(before.offer) != classical(after.offer):
        raise Refusal(f"{circumstance}, the TLS groups that the file allows would change")


def proven_config(context: Context, path: Path, text: str) -> str:
    """`text`, which has no marked blocks, with brisk turned on."""
    host, root, report = context.host, context.root, context.report
    plan = Plan(path, text, root, host.version)
    require_no_fips(context, plan)
    with open_lab(host, root) as lab:
        before, own = lab.probe(path, text), plan.wiring.brisk
        keeps_own = own is not None and host.module_file(own.module, root).is_file()
        module = None if keeps_own else context.module
        file = host.module_file(own.module if own and keeps_own else context.module, root)
        if not root.is_live and not file.is_file():
            raise Refusal(
                f"{root.folder} has no {context.module}; install brisk there first,"
                " or give the module's path there with --module"
            )

        bare = lab.probe(path, plan.enabled(module))
        require_brisk_to_serve(plan, bare, file)
        lists = groups_to_extend(context, plan, bare)
        enabled = plan.enabled(module, lists)
        context.parse(path, enabled)  # a block at the top takes the BOM off the first line
        after = lab.probe(path, enabled)
        # A line that names one of brisk's groups only now takes effect.
        awakened = any(groups.only_in_brisk(e.value, host.version) for e in plan.wiring.group_lines)
        require_no_harm(before, after, "with brisk", same_groups=not awakened)
        if module:
            gone = lab.probe(path, plan.enabled(str(lab.folder / "deleted.so"), lists))
            require_no_harm(before, gone, "if the module is ever deleted", same_groups=True)

        if after.handshake.error:
            report.warn(
                "handshake",
                f"the trial handshake fails with or without brisk: {after.handshake.error}",
                "nothing, if your policy forbids ECDSA P-256 certificates",
            )
        answer = after.handshake.browser
        group = groups.name_of(answer.group) if answer and answer.group else None
        report.facts.update(module=str(file), browser_group=group)
    return enabled
