"""Valgrind reports any branch or address that depends on a secret. It cannot run AVX-512, so that
source is checked over the model; the other back ends are the objects that ship."""

import os
import subprocess

import pytest

from tests.builds import built
from tests.driver import Secret, Target, pack, unpack
from tests.secret_operations import secret_operations

TARGETS = [Target("portable"), Target("avx2"), Target("avx512", "model")]
pytestmark = pytest.mark.parametrize("checked", TARGETS, ids=str)


def under_valgrind(program, checked, requests, **variables):
    checked.require_cpu()
    return subprocess.run(
        ["valgrind", "--quiet", "--error-exitcode=99", built(program, checked.variant)],
        input=pack(checked.level, requests),
        env={**os.environ, **variables},
        capture_output=True,
        check=False,
    )


def test_no_branch_or_address_depends_on_a_secret(checked):
    requests = secret_operations(seed=1)
    result = under_valgrind("taint-driver", checked, requests)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    assert unpack(result.stdout, len(requests)) == Target("portable").run(requests)


@pytest.mark.parametrize(
    ("leak", "report"),
    [("branch", "Conditional jump"), ("address", "Use of uninitialised value")],
)
def test_a_planted_leak_is_caught(checked, leak, report):
    request = "x25519", Secret(b"k" * 32), b"u" * 32
    assert under_valgrind("leaky-driver", checked, [request]).returncode == 0
    result = under_valgrind("leaky-driver", checked, [request], PLANTED_LEAK=leak)
    assert result.returncode == 99
    assert report in result.stderr.decode()
