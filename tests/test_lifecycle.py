"""Threads, forks, async jobs, reloading, and what the process asks of the kernel."""

import re
import subprocess

import pytest

from e2e.openssl import OpenSSL
from tests.builds import SYSTEM, brisk_config, built

KEYS_MADE = {"threads": 2402, "forks": 742, "async": 302, "reloads": 400}


def assert_fresh_keys(program, mode, environment):
    keys = subprocess.check_output([program, mode], env=environment, timeout=300).split()
    assert len(set(keys)) == len(keys) == KEYS_MADE[mode]


@pytest.mark.parametrize("mode", KEYS_MADE)
def test_no_key_repeats_on_any_host(host, mode):
    environment = host.brisk(
        LD_LIBRARY_PATH=str(host.prefix / "lib") if host.prefix else ""
    ).environment()
    assert_fresh_keys(built("lifecycle", "4.0" if host.name == "4.0" else None), mode, environment)


@pytest.mark.parametrize("mode", ["threads", "forks", "async"])
def test_a_program_with_its_own_libcrypto_runs_and_exits(mode):
    assert_fresh_keys(built("static-lifecycle"), mode, SYSTEM.brisk().environment())


def test_each_back_end_fits_an_async_job(level):
    assert_fresh_keys(built("lifecycle"), "async", SYSTEM.brisk(BRISK_BACKEND=level).environment())


# Not async jobs: the sanitizers cannot follow their stacks, and enlarge every frame.
@pytest.mark.parametrize("mode", ["threads", "forks", "reloads"])
def test_clean_under_the_sanitizers(mode):
    environment = OpenSSL(brisk_config("sanitized")).environment()
    assert_fresh_keys(built("lifecycle", "sanitized"), mode, environment)


def system_calls_after_loading(openssl, log):
    command = ["strace", "-f", "-o", log, built("lifecycle"), "few"]
    subprocess.run(command, env=openssl.environment(), stdout=subprocess.DEVNULL, check=True)
    trace = log.read_text().partition('"loaded"')[2].partition('"finished"')[0]
    return set(re.findall(r"^\d+ +(\w+)\(", trace, re.MULTILINE))


def test_no_system_call_that_the_default_provider_would_not_make(tmp_path):
    stock, brisk = (
        system_calls_after_loading(o, tmp_path / "log") for o in (SYSTEM.stock, SYSTEM.brisk())
    )
    assert "write" in brisk
    assert brisk <= stock | {"brk"}  # malloc's, in either
