"""The known slips in a configuration, each with its cause and its cure."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from briskctl import VERSION, groups
from briskctl.plan import GROUPS_KEY, LATER_GROUPS_KEY
from briskctl.probe import Loaded, Probe
from briskctl.report import Finding
from briskctl.syntax import DEFAULT, Entry
from briskctl.trial import REBUILD, classical, why_not_loaded, wrong_build
from briskctl.wiring import HONOURS_ACTIVATE_OFF, PREFERENCE, Wiring

# Those of runtime/settings.c.
SETTINGS = (
    "backend",
    "algorithms",
    "keystore",
    "warmup",
    "warmup_low",
    "warmup_high",
    "warmup_period",
)
PROVIDER_KEYS = ("module", "activate", "identity", "soft_load")
INIT_KEYS = ("providers", "alg_section", "ssl_conf", "engines", "oid_section", "random")

Advice = Callable[[str], str]  # how to run a command of briskctl on the files being checked


def misspelt(entry: Entry, known: tuple[str, ...], cutoff: float) -> Iterator[Finding]:
    """With a cutoff of 0, every unknown key counts; otherwise only a near miss."""
    if entry.key not in known and difflib.get_close_matches(entry.key.lower(), known, 1, cutoff):
        close = difflib.get_close_matches(entry.key.lower(), known, 1)
        cure = f"write `{close[0]}`" if close else f"use one of {', '.join(known)}"
        yield Finding("misspelt-setting", f"{entry.place}: {entry.key} is not a setting", cure)


def spelling(wiring: Wiring) -> Iterator[Finding]:
    for entry in wiring.brisk.entries if wiring.brisk else []:
        if entry.command not in PROVIDER_KEYS:
            yield from misspelt(entry, SETTINGS + PROVIDER_KEYS, 0)
    for section, known in (
        (DEFAULT, ("openssl_conf",)),
        (wiring.init, INIT_KEYS),
        (wiring.algorithm_section, ("default_properties",)),
        (wiring.ssl_section, ("system_default",)),
    ):
        for entry in wiring.config.entries(section):
            if "." not in entry.key:
                yield from misspelt(entry, known, 0.9)


def references(wiring: Wiring, advice: Advice) -> Iterator[Finding]:
    """Sections that are named but absent, and sections that matter but are never named."""
    config = wiring.config
    links = [
        config.entry(DEFAULT, "openssl_conf"),
        config.entry(wiring.ssl_section, "system_default"),
    ]
    links += [entry for entry in config.entries(wiring.init) if entry.key in INIT_KEYS]
    for link in filter(None, links + [provider.reference for provider in wiring.providers]):
        if link.value not in config.sections:
            cause = f"{link.place}: there is no section [{link.value}]"
            yield Finding("missing-section", cause, "add it, or correct the name")

    ssl_users = {entry.value for entry in config.entries(wiring.ssl_section)}
    named = {entry.value for section in config.sections for entry in config.entries(section)}
    for section, entries in config.sections.items():
        for key, entry in entries.items():
            is_orphan = (
                key == "module" and entry.value.endswith("brisk.so") and section not in named
            )
            if is_orphan and wiring.brisk:
                cause = (
                    f"{entry.place}: [{section}] is unused; brisk reads [{wiring.brisk.section}]"
                )
                yield Finding("unreferenced-section", cause, "move any settings over", fatal=False)
                continue
            if key == "openssl_conf" and section != DEFAULT and wiring.init is None:
                cure = "move that line above the first section"
            elif key == "providers" and wiring.provider_section is None:
                cure = f"put `openssl_conf = {section}` above the first section"
            elif key == "brisk" and not wiring.brisk and section != wiring.section_of("engines"):
                cure = f"put `providers = {section}` in the section that openssl_conf names"
            elif is_orphan:
                cure = f"put `brisk = {section}` in the section that `providers` names"
            elif (
                key == "default_properties" and "brisk" in entry.value and not wiring.prefers_brisk
            ):
                cure = f"put `alg_section = {section}` in the section that openssl_conf names"
            elif entry.command == "Groups" and "MLKEM" in entry.value and not ssl_users:
                cure = f"name it through `ssl_conf` and `system_default = {section}`"
            else:
                continue
            cause = f"{entry.place}: OpenSSL never reaches {key} in the section [{section}]"
            yield Finding("unreferenced-section", cause, f"{cure}, or {advice('enable')}")


def includes(wiring: Wiring) -> Iterator[Finding]:
    for entry in wiring.config.includes:
        if not os.path.isabs(entry.value):
            cause = f"{entry.place}: each program looks for {entry.value} in its own working folder"
        elif entry in wiring.config.skipped_includes:
            cause = f"{entry.place}: OpenSSL skips {entry.value} without a word"
        else:
            continue
        yield Finding("include", cause, "give the absolute path of a file", fatal=False)


def loading(path: Path, wiring: Wiring, probe: Probe, advice: Advice) -> Iterator[Finding]:
    brisk, host = wiring.brisk, probe.host
    if probe.error:
        yield Finding("rejected", f"OpenSSL rejects {path}: {probe.error}", "correct that line")
    elif "default" not in probe.providers:
        yield Finding(
            "default-inactive",
            "the default provider is not active, so programs such as sshd and nginx cannot start",
            f"list it beside the other providers, with `activate = 1`, or {advice('enable')}",
        )
    if not brisk:
        return
    activate = brisk.setting("activate")
    place = (brisk.setting("module") or brisk.reference).place
    file = host.module_file(brisk.module, probe.lab.root)
    if probe.brisk:
        if file.is_file() and (mismatch := wrong_build(host, file)):
            yield Finding("module", f"{place}: {mismatch}", REBUILD)
        if activate and not brisk.is_switched_on:
            cause = f"{activate.place}: this OpenSSL activates brisk whatever the value"
            yield Finding("activate-ignored", cause, "to turn it off, delete the line", fatal=False)
    elif not activate or (not brisk.is_switched_on and host.version >= HONOURS_ACTIVATE_OFF):
        cause = f"{(activate or brisk.reference).place}: brisk is listed but not activated"
        yield Finding("not-activated", cause, f"put `activate = 1` in [{brisk.section}]")
    elif not probe.error or not file.is_file():
        cause = f"{place}: cannot load the module {file}: {why_not_loaded(probe.lab, file)}"
        yield Finding("module", cause, f"give the absolute path of brisk.so, or {advice('enable')}")


def health(brisk: Loaded) -> Iterator[Finding]:
    for failure in brisk.failed_self_tests:
        yield Finding("self-test", failure, "rebuild brisk, and report it if that does not help")
    for complaint in brisk.complaints:
        yield Finding("bad-setting", f"brisk ignored {complaint}", "correct the value")
    if brisk.version != VERSION:
        cause = f"the module is version {brisk.version}, and briskctl is {VERSION}"
        yield Finding("version", cause, "install both from one release", fatal=False)


def preference(wiring: Wiring, lost: list[str], advice: Advice) -> Iterator[Finding]:
    """`lost` lists what brisk offers but does not serve."""
    if wiring.fips_line:
        cause = f"{wiring.fips_line.place}: FIPS mode is configured, and brisk is not validated"
        yield Finding("fips", cause, advice("disable"))
    elif not wiring.prefers_brisk:
        yield Finding(
            "no-default-properties",
            "default_properties does not prefer brisk, so it is loaded but may never be used",
            f"add `{PREFERENCE}` to default_properties in the alg_section, or {advice('enable')}",
        )
    elif lost and wiring.properties:
        cause = f"{wiring.properties.place}: brisk does not get to serve {', '.join(lost)}"
        yield Finding("not-preferred", cause, "remove the clause that prefers another provider")


def copied_groups(
    path: Path, text: str, wiring: Wiring, probe: Probe, advice: Advice
) -> Iterator[Finding]:
    """Whether the Groups line that `enable` wrote last still suits the host and the file."""
    if not wiring.group_lines or wiring.group_lines[-1].key != GROUPS_KEY:
        return
    *theirs, ours = wiring.group_lines
    if probe.host.version >= groups.HAS_HYBRID:
        cause = f"{ours.place}: this line is for an older OpenSSL, and hides better defaults"
        yield Finding("outdated-groups", cause, advice("enable"), fatal=False)
    elif theirs:
        without = re.sub(rf"(?m)^[ \t]*{re.escape(GROUPS_KEY)}\b.*", "", text)
        if classical(probe.lab.probe(path, without).offer) != classical(probe.offer):
            cause = f"{ours.place}: this list overrules yours at {theirs[-1].place}, and differs"
            yield Finding("fixed-groups", cause, advice("enable"))


def unrequested_groups(wiring: Wiring, probe: Probe, brisk: Loaded) -> Iterator[Finding]:
    for line in wiring.group_lines:
        for written in groups.on_request_in(line.value):
            name = written.lstrip("?*")
            if name.lower() not in brisk.algorithms:
                is_skipped = "?" in written and probe.host.version >= groups.HAS_OPTIONAL_GROUPS
                yield Finding(
                    "group-not-requested",
                    f"{line.place}: brisk's setting `algorithms` leaves {name} out, so OpenSSL "
                    + ("skips it" if is_skipped else "drops this whole Groups line"),
                    f"add {name.lower()} to that setting, or write `algorithms = all`",
                    fatal=not is_skipped,
                )


def tls(wiring: Wiring, probe: Probe, brisk: Loaded, advice: Advice) -> Iterator[Finding]:
    lines, offer, version = wiring.group_lines, probe.offer, probe.host.version
    unrequested = list(unrequested_groups(wiring, probe, brisk))
    yield from unrequested
    if any(finding.fatal for finding in unrequested):
        return
    if not offer or groups.HYBRID in offer.groups or "x25519mlkem768" not in brisk.algorithms:
        return
    lines = [line for line in lines if line.key != LATER_GROUPS_KEY]
    if not offer.shares:
        cause = "the configuration turns TLS 1.3 off, and with it the hybrid group"
        yield Finding("no-tls13", cause, "raise MaxProtocol", fatal=False)
    elif not lines:
        cause = f"OpenSSL {probe.host.release} offers X25519MLKEM768 only with a Groups line"
        yield Finding("no-groups", cause, advice("enable"))
    elif "x25519mlkem768" in lines[-1].value.lower():
        cause = f"{lines[-1].place}: OpenSSL drops this whole Groups line"
        yield Finding("groups-dropped", cause, "remove unknown and repeated groups, and any `?`")
    else:
        fixable = version < groups.HAS_HYBRID and groups.X25519 in offer.groups
        cause = f"{lines[-1].place}: this Groups line leaves X25519MLKEM768 out"
        cure = advice("enable") if fixable else "add it, unless that is your policy"
        yield Finding("no-hybrid", cause, cure, fatal=fixable)
