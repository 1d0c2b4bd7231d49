"""`briskctl enable` and `disable`, on scratch files and real hosts."""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from briskctl import VERSION
from briskctl.slips import SETTINGS
from e2e.openssl import ROOT
from e2e.servers import NGINX, UNBOUND, serving
from tests.builds import SYSTEM, Host
from tests.ctl import (
    DEBIAN,
    ask,
    codes,
    command,
    install,
    module,
    policy,
    properties,
    run,
    snapshot,
    under,
    write,
)
from tests.hello import HYBRID, offer_of

UPSTREAM = DEBIAN.replace("# providers", "providers") + (
    "[provider_sect]\ndefault = default_sect\n[default_sect]\n# activate = 1\n"
)
LEGACY = UPSTREAM + "activate = 1\n[provider_sect]\nlegacy = old\n[old]\nactivate = 1\n"
FORMS = {
    "empty": "",
    "upstream": UPSTREAM,
    "legacy": LEGACY,
    "windows": "\ufeff" + policy("MinProtocol = TLSv1.2 # größer").replace("\n", "\r\n").rstrip(),
    "red-hat": policy(".include = $ENV::POLICIES/opensslcnf.config"),
    "properties": properties('default_properties = "?provider=legacy, -fips"'),
    "numbered": policy("Groups = P-256", "1.Groups = X25519:P-384"),
}


@pytest.fixture
def config(tmp_path):
    return write(tmp_path / "etc/ssl/openssl.cnf", DEBIAN)


def test_constants_follow_the_runtime():
    assert f'BRISK_VERSION "{VERSION}"' in (ROOT / "runtime/version.h").read_text()
    assert subprocess.check_output(command("--version"), text=True) == f"briskctl {VERSION}\n"
    keys = re.findall(r'\{"(\w+)",\s+"BRISK_', (ROOT / "runtime/settings.c").read_text())
    assert tuple(keys) == SETTINGS


@pytest.mark.parametrize("form", FORMS)
def test_round_trip(form, config, tmp_path, monkeypatch):
    monkeypatch.setenv("POLICIES", str(tmp_path / "crypto policies"))
    write(tmp_path / "crypto policies/opensslcnf.config", "Groups = X25519:secp256r1\n")
    write(config, FORMS[form])
    original, providers = snapshot(tmp_path), under(config).run("list", "-providers")

    answer = ask("enable", "--config", config)
    assert (answer["browser_group"], codes(answer)) == ("X25519MLKEM768", set())
    assert config.with_name("openssl.cnf.briskctl-1.bak").read_bytes() == original[config]
    listed = under(config).run("list", "-providers")
    assert {"brisk", *providers.split()} <= set(listed.split())
    once = snapshot(tmp_path)
    assert not ask("enable", "--config", config)["changed"]
    assert snapshot(tmp_path) == once
    run("disable", "--config", config)
    assert snapshot(tmp_path) == original


@pytest.mark.parametrize("text", ["", DEBIAN, policy("Groups = X25519:P-384")], ids=len)
def test_groups_are_kept_with_the_module_and_without(host, text, config, tmp_path):
    copy = shutil.copy(host.built("brisk.so"), tmp_path / 'a "$HOME" #\\.so')
    openssl = under(write(config, text), host)
    groups, shares, _ = offer_of(openssl)
    answer = ask("enable", "--config", config, "--module", copy, host=host)

    restricted = host.version >= (3, 5) and "Groups" in text
    assert codes(answer) == ({"no-hybrid"} if restricted else set())
    assert answer["browser_group"] == ("X25519" if restricted else "X25519MLKEM768")
    now, shares_now, _ = offer_of(openssl)
    assert ([g for g in now if g in groups or g != HYBRID], shares_now) == (groups, shares)
    checked = ask("check", "--config", config, host=host)
    assert checked["algorithms"]["ed25519"] == checked["groups"]["X25519"] == "brisk"
    assert checked["handshake_operations"] > 0

    os.remove(copy)
    assert offer_of(openssl)[:2] == (groups, shares)


@pytest.mark.parametrize("line", ["Groups = P-384", "MaxProtocol = TLSv1.2"])
def test_a_policy_that_rules_out_the_hybrid_stands(line, config):
    write(config, policy(line))
    assert codes(ask("enable", "--config", config)) == {"no-hybrid"}
    assert "MLKEM" not in config.read_text()
    assert "brisk" in under(config).run("list", "-providers")


def test_a_backslash_at_the_edge_of_the_line_buffer(config, tmp_path):
    """It hides the policy from later releases only. 1.1.1 lends its parser for an earlier one."""
    text = policy("MinProtocol = TLSv1.2", "\\".rjust(510, "#"), "Groups = P-384")
    old, new = (Host(name).stock.program("openssl") for name in ("1.1.1", "3.5"))
    script = f'#!/bin/sh\n[ "$1" != asn1parse ] || exec "{old}" "$@"\nexec "{new}" "$@"\n'
    write(tmp_path / "openssl", script).chmod(0o755)
    scope = ("--config", write(config, text), "--openssl")
    for verb in "enable", "check":
        assert ":17: OpenSSL" in ask(verb, *scope, tmp_path / "openssl", code=3)["error"]
    assert config.read_text() == text
    assert ask("enable", *scope, new)["browser_group"] == "X25519MLKEM768"


def test_a_working_hand_made_config_is_left_alone(config):
    shutil.copy(SYSTEM.brisk().config, config)
    assert not ask("enable", "--config", config)["changed"]
    assert codes(ask("disable", "--config", config)) == {"by-hand"}


def test_dry_run_and_attributes(config, tmp_path):
    link = tmp_path / "link; $(touch x).cnf"
    link.symlink_to(config)
    config.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(config, 12, 34)
    before, original = config.stat(), snapshot(tmp_path)
    assert "\n+default_properties = ?brisk" in run("enable", "--config", link, "--dry-run")
    assert snapshot(tmp_path) == original
    run("enable", "--config", link)
    assert link.is_symlink()
    assert "brisk" in config.read_text()
    for after in config.stat(), config.with_name("openssl.cnf.briskctl-1.bak").stat():
        assert (after.st_mode, after.st_uid, after.st_gid) == (0o100640, *before[4:6])


REFUSALS = {
    r":14: FIPS mode": properties("default_properties = fips=yes"),
    r"FIPS mode is": UPSTREAM + "[provider_sect]\nfips = f\n[f]\nactivate = 1\n",
    r":14: default_properties prefers another": properties("default_properties = provider=default"),
    r":2: expected `name = value`": "a = 1\noops\n",
    r":1: the variable \$ENV::NOT_SET has no": "a = $ENV::NOT_SET",
    r":1: an include loop": ".include $ENV::FOLDER",
    r":1: a NUL byte": "a\0 \0=\0",
    r":1: a line ends in a bare CR": "# a\rb = 1\r",
    r"limit of 1 MiB": "#" * (1 << 20) + "\n",
    r"expand beyond": "a = 12345678\n" + "a = $a$a\n" * 60,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_leave_the_file_alone(message, config, tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDER", str(config.parent))
    write(config, REFUSALS[message])
    original = snapshot(tmp_path)
    assert re.search(message, ask("enable", "--config", config, code=3)["error"])
    assert snapshot(tmp_path) == original


def test_bad_arguments(config, tmp_path):
    junk = write(tmp_path / "junk.so", "no module")
    assert "cannot load" in ask("enable", "--config", config, "--module", junk, code=3)["error"]
    assert "No such file" in ask("enable", "--config", tmp_path / "absent", code=3)["error"]
    assert (
        "not a service" in ask("enable", "--root", tmp_path, "--service", "../x", code=3)["error"]
    )
    assert "empty" in run("check", "--config", "", code=2)
    write(tmp_path / "proc/sys/crypto/fips_enabled", "1\n")
    assert "FIPS" in ask("enable", "--root", tmp_path, code=3)["error"]
    assert config.read_text() == DEBIAN


def test_a_module_for_another_major_version_is_refused(config):
    program = Host("4.0").stock.program("openssl")
    answer = ask("enable", "--config", config, "--openssl", program, code=3)
    assert "is built for OpenSSL 3" in answer["error"]


def test_no_room_in_mid_write(config, tmp_path):
    """The backup fits and the new file does not. The trial, being flattened, is short."""
    write(config, DEBIAN + "#" * 20000 + "\n")
    install(tmp_path)
    original, limit = snapshot(tmp_path), config.stat().st_size + 100
    command("--version")  # builds it, before the limit applies

    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    answer = ask("enable", "--root", tmp_path, code=3, preexec_fn=restrict)
    assert answer["error"] == f"cannot write {config}: File too large"
    assert snapshot(tmp_path) == original


@pytest.mark.parametrize("step", range(1, 5))
def test_kill_in_mid_write(step, config, tmp_path):
    script = (
        "import itertools, os, sys; from briskctl.cli import main; calls = itertools.count(1)\n"
        f"os.fsync = lambda _: next(calls) == {step} and os.kill(os.getpid(), 9)\n"
        "main(sys.argv[1], sys.argv[2:])"
    )
    arguments = [sys.executable, "-c", script, module(), "enable", "--config", config]
    killed = subprocess.run(arguments, cwd=ROOT, capture_output=True, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert (config.read_text() == DEBIAN) == (step < 4)
    assert ask("enable", "--config", config)["changed"] == (step < 4)
    run("disable", "--config", config)
    assert snapshot(tmp_path) == {config: DEBIAN.encode()}


def test_root_keeps_links_and_includes_inside(config, tmp_path):
    write(config, policy(".include /etc/policy"))
    write(tmp_path / "etc/policy", "Groups = P-384\n")
    (tmp_path / "usr/lib/ssl").mkdir(parents=True)
    config.rename(config.with_name("only-here.cnf"))
    (tmp_path / "usr/lib/ssl/openssl.cnf").symlink_to("/etc/ssl/only-here.cnf")
    answer = ask("enable", "--root", install(tmp_path))
    assert (answer["config"], answer["browser_group"]) == (
        f"{config.parent}/only-here.cnf",
        "P-384",
    )


@pytest.mark.parametrize("kind", [NGINX, UNBOUND], ids=lambda kind: kind.name)
def test_service(kind, config, tmp_path, identity):
    write(config, policy("MinProtocol = TLSv1.3"))
    write(tmp_path / f"lib/systemd/system/{kind.name}.service", "[Service]\n")
    nginx_config = write(tmp_path / "etc/nginx/nginx.conf", "events {}\r\n")
    original, scope = snapshot(install(tmp_path)), ("--root", tmp_path, "--service", kind.name)
    assert ask("enable", *scope)["restart"] == [f"{kind.name}.service"]
    assert not ask("enable", *scope)["changed"]
    assert config.read_bytes() == original[config]
    assert nginx_config.read_text().startswith("env OPENSSL_CONF;") == (kind == NGINX)

    drop_in = (tmp_path / f"etc/systemd/system/{kind.name}.service.d/brisk.conf").read_text()
    own = tmp_path / re.search(r"(?m)^Environment=OPENSSL_CONF=/(.*)", drop_in)[1]
    assert own.is_relative_to(tmp_path / "etc/unbound") == (kind == UNBOUND)
    assert "MinProtocol = TLSv1.3" in own.read_text()
    with serving(kind, under(own), identity) as server:
        answer = ask("check", *scope, "--connect", f"127.0.0.1:{server.port}")
        assert answer["server"]["group"] == "X25519MLKEM768"
        assert server.counters()["x25519mlkem768.encapsulate"] == 1

    assert ask("disable", "--all", "--root", tmp_path)["changed"]
    assert snapshot(tmp_path) == original
    assert not ask("disable", "--all", "--root", tmp_path)["changed"]


def test_a_service_follows_the_system_and_keeps_its_settings(config, tmp_path):
    scope, own = ("--root", tmp_path, "--service", "haproxy"), tmp_path / "etc/brisk/haproxy.cnf"
    install(tmp_path)
    assert codes(ask("enable", *scope)) == {"no-unit"}
    write(own, own.read_text().replace("soft_load", "keystore = 7\nsoft_load"))
    run("enable", "--root", tmp_path)
    run("check", *scope)
    write(config, policy("MinProtocol = TLSv1.3"))
    assert codes(ask("check", *scope, code=1)) == {"outdated-copy"}
    run("enable", *scope)
    assert "keystore 7;" in run("check", *scope)
    assert "MinProtocol" in own.read_text()
    run("disable", *scope)
    assert "keystore = 7" in own.with_name("haproxy.cnf.briskctl-1.bak").read_text()


def test_services_that_would_not_get_brisk(config, tmp_path):
    def refusal(name):
        return ask("enable", "--root", tmp_path, "--service", name, code=3)["error"]

    units = install(tmp_path) / "etc/systemd/system"
    write(units / "unbound.service", "[Service]\nEnvironmentFile=-/etc/default/absent\n")
    write(units / "filed.service", "[Service]\nEnvironmentFile=-/etc/default/filed\n")
    write(tmp_path / "etc/default/filed", "OPENSSL_CONF=/x\n")
    assert "/etc/default/filed already sets OPENSSL_CONF" in refusal("filed")
    write(units / "own.service.d/x.conf", "[Service]\nEnvironment=OPENSSL_CONF=/x\n")
    assert "already sets OPENSSL_CONF" in refusal("own")
    write(units / "mighty.service", "[Service]\nExecStart=/bin/mighty -d\n")
    write(tmp_path / "bin/mighty", "").chmod(0o4644)
    assert "ignores OPENSSL_CONF" in refusal("mighty")
    write(tmp_path / "etc/apparmor.d/usr.sbin.unbound", "")
    assert "AppArmor" in refusal("unbound")
    shutil.copy(module(), write(tmp_path / "usr/lib/brisk.so", ""))
    run("enable", "--root", tmp_path, "--service", "unbound", "--module", "/usr/lib/brisk.so")
    write(units / "unbound.service.d/later.conf", "[Service]\nEnvironment=OPENSSL_CONF=/x\n")
    assert codes(ask("check", "--root", tmp_path, "--service", "unbound", code=1)) == {
        "copy-unused"
    }


def test_an_unknown_service_is_refused(config, tmp_path):
    for unit in "lib/systemd/system/nginx.service", "lib/systemd/system/a@.service", "etc/init.d/b":
        write(tmp_path / unit, "")
    original, scope = snapshot(install(tmp_path)), ("--root", tmp_path, "--service")
    for verb in "enable", "check":
        error = ask(verb, *scope, "ngnix", code=3)["error"]
        assert error == "there is no ngnix.service; did you mean nginx?"
    assert snapshot(tmp_path) == original
    for name in "a@1", "b":
        assert not codes(ask("enable", *scope, name, "--dry-run"))


def test_commands_name_the_scope_that_has_brisk(config, tmp_path):
    root = ("--root", install(tmp_path))
    run("enable", *root, "--service", "haproxy")
    assert "run `briskctl check --service haproxy --root " in run("check", *root, code=1)
    for other in [], ["--service", "haprxy"]:
        assert "stays enabled for haproxy.service" in run("disable", *root, *other)
    assert "services" not in ask("disable", *root, "--service", "haproxy")
    run("enable", *root)
    assert ask("check", *root, "--service", "haproxy")["config"] == str(config)


def test_a_root_needs_its_own_module_and_files(tmp_path):
    root, outside = tmp_path / "image", write(tmp_path / "outside.cnf", DEBIAN)
    config, scope = write(root / "etc/ssl/openssl.cnf", DEBIAN), ("--root", root)
    assert "install brisk there first" in ask("enable", *scope, code=3)["error"]
    install(root)
    assert "outside the root" in ask("enable", *scope, "--config", outside, code=3)["error"]
    assert outside.read_text() == config.read_text() == DEBIAN
    assert "systemctl" not in run("enable", *scope, "--service", "a")

    inside = root / module().resolve().relative_to("/")
    run("enable", *scope, "--module", inside)
    assert str(root) not in config.read_text()
    inside.unlink()
    assert "module" in codes(ask("check", *scope, code=1))


def test_copied_groups_are_a_problem_only_once_they_differ(config, tmp_path):
    line = "1.Groups = X25519:P-384"
    write(config, policy("0.Groups = P-256", line))
    scope, own = ("--root", install(tmp_path), "--service", "a"), tmp_path / "etc/brisk/a.cnf"
    run("enable", *scope)
    assert not codes(ask("check", *scope))
    write(own, own.read_text().replace(line, line.replace(":P-384", "")))
    (finding,) = ask("check", *scope, code=1)["findings"]
    assert finding["code"] == "fixed-groups"
    assert finding["cure"].startswith(f"run `briskctl enable --service a --root {tmp_path}")
    run("enable", *scope)
    assert not codes(ask("check", *scope))


def test_disable_warns_of_groups_that_only_brisk_has(config, tmp_path):
    write(tmp_path / "etc/nginx/nginx.conf", "http { include /etc/nginx/sites/*; }")
    write(tmp_path / "etc/nginx/sites/a", "# ssl_ecdh_curve MLKEM512;\nssl_ecdh_curve MLKEM768;")
    write(tmp_path / "etc/haproxy/haproxy.cfg", "bind :443 ssl curves X25519MLKEM768\n")
    run("enable", "--root", install(tmp_path))
    warnings = run("disable", "--root", tmp_path).partition("\n---")[0]
    assert re.findall(r"(\w+:\d) names (\w+)", warnings) == [
        ("a:2", "MLKEM768"),
        ("cfg:1", "X25519MLKEM768"),
    ]
