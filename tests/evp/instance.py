"""Scenarios that show what a loaded instance does."""

from tests.evp.keys import generate
from tests.evp.libcrypto import lib, provider_name
from tests.evp.signatures import sign


def who_serves():
    for name in "X25519", "ED25519":
        key = generate(name)
        yield name, key and provider_name(lib.EVP_PKEY_get0_provider(key))


def many_keys():
    for _ in range(1000):
        generate("X25519")
    yield "signed", bool(sign(generate("ED25519"), b"m"))
