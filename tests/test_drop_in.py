"""brisk against each host's default provider: the same calls must have the same outcomes."""

import re
import subprocess

import pytest

from e2e.openssl import OpenSSL
from tests.builds import HOSTS, SYSTEM, Host, brisk_config
from tests.evp.curve25519 import SECRET
from tests.reference import curve25519 as reference
from tests.scenarios import assert_same_as_stock, run_scenario

# Each scenario, the first host that has what it calls, and a counter that it must move.
SCENARIOS = {
    "curve25519.imports": ((3, 0), None),
    "curve25519.key_objects": ((3, 0), None),
    "curve25519.generation": ((3, 0), "ed25519.keygen"),
    "curve25519.exchanges": ((3, 0), "x25519.derive"),
    "curve25519.dhkem": ((3, 2), None),
    "curve25519.signing": ((3, 0), "ed25519.sign"),
    "curve25519.signing_contexts": ((3, 0), "ed25519.sign"),
    "curve25519.hostile_verification": ((3, 0), "ed25519.verify"),
    "curve25519.instances": ((3, 2), "ed25519.sign"),
    "curve25519.message_interface": ((3, 4), "ed25519.verify"),
}


def compare(host, openssl, scenario):
    counters = filter(None, SCENARIOS[scenario][1:])
    brisk = run_scenario(host, openssl, scenario, *counters)
    assert brisk.steps
    assert brisk.status.startswith("backend")
    assert all(brisk.counters.values())
    assert_same_as_stock(run_scenario(host, host.stock, scenario), brisk)
    return brisk


def on_hosts_that_have_it(*names):
    return [
        (name, scenario)
        for name in names
        for scenario, (since, _) in SCENARIOS.items()
        if since <= (tuple(map(int, name.split("."))) if name != "system" else SYSTEM.version)
    ]


@pytest.mark.parametrize(("name", "scenario"), on_hosts_that_have_it(*HOSTS))
def test_same_outcomes(name, scenario):
    compare(Host(name), Host(name).brisk(), scenario)


@pytest.mark.parametrize(("name", "scenario"), on_hosts_that_have_it("3.6"))
def test_same_outcomes_in_a_libcrypto_that_brisk_is_not_linked_to(name, scenario):
    compare(Host(name), Host(name).brisk(FOREIGN_HOST="1"), scenario)


@pytest.mark.parametrize(("name", "scenario"), on_hosts_that_have_it("system", "3.6"))
def test_clean_under_address_and_undefined_behaviour_sanitizers(name, scenario):
    runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()
    # Python leaks by design, so only leaks that pass through the provider count.
    variables = {"LD_PRELOAD": runtime, "LSAN_OPTIONS": "exitcode=0"}
    host = Host(name)
    brisk = compare(host, OpenSSL(brisk_config("sanitized"), host.prefix, variables), scenario)
    assert not re.search(
        r"AddressSanitizer:.*(?<!allocation\(s\)\.)$| (provider|runtime)/\w+\.c",
        brisk.stderr,
        re.MULTILINE,
    )


@pytest.mark.parametrize("scenario", ["exchanges", "hostile_verification", "signing"])
def test_same_outcomes_on_each_back_end(level, scenario):
    brisk = compare(SYSTEM, SYSTEM.brisk(BRISK_BACKEND=level), f"curve25519.{scenario}")
    assert brisk.status.startswith(f"backend {level};")


def test_every_parameter_of_the_host_is_listed(host):
    stock, brisk = (
        run_scenario(host, o, "curve25519.listed_parameters") for o in (host.stock, host.brisk())
    )
    assert any(stock.outcomes.values())
    for label, names in stock.outcomes.items():
        assert set(names) <= set(brisk.outcomes[label]), label


def test_every_name_of_the_host_is_offered(host):
    kinds = "-key-managers", "-key-exchange-algorithms", "-signature-algorithms"
    for kind in kinds:
        offers = re.findall(
            r"(\S*\b(?:X|ED)25519(?:ph|ctx)?\b.*) @ (\w+)", host.brisk().run("list", kind)
        )
        ours, theirs = ({names for names, who in offers if who == p} for p in ("brisk", "default"))
        assert theirs
        assert ours == theirs


def test_the_documented_differences(host):
    stock, brisk = (
        run_scenario(host, openssl, "curve25519.documented_differences").outcomes
        for openssl in (host.stock, host.brisk())
    )
    assert stock["mismatched"]
    assert brisk["mismatched"] is False
    assert brisk["context"] == reference.sign(SECRET, b"m", b"\0c")
    assert (stock["context"] == brisk["context"]) == (host.version >= (3, 2))
    assert (brisk["blank"], brisk["Ed448"]) == (0, False)
    assert (stock["properties"], brisk["properties"]) == (False, True)


def test_bad_input_fails_with_its_reason(host):
    for reason, outcome, errors in run_scenario(host, host.brisk(), "curve25519.bad_input").steps:
        assert not outcome
        assert any(":brisk:" in error and reason in error for error in errors), (reason, errors)
