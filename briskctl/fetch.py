"""fetch.py LIBCRYPTO QUERY NAME...: prints, as JSON, the provider that serves each algorithm.

The `openssl` command lists who offers an algorithm, but not who wins. This runs as a process of its
own, because libcrypto reads its configuration only once.
"""

from __future__ import annotations

import json
import sys
from ctypes import CDLL, c_char_p, c_uint64, c_void_p
from typing import Any

LOAD_CONFIG = 0x40


def call(library: CDLL, name: str, result: type[Any], *arguments: object) -> Any:
    function = getattr(library, name)
    function.restype = result
    return function(*arguments)


def winner(library: CDLL, algorithm: str, query: str) -> str | None:
    kind = "EVP_KDF" if algorithm.upper().endswith("KDF") else "EVP_KEYMGMT"
    method = call(library, f"{kind}_fetch", c_void_p, None, algorithm.encode(), query.encode())
    if not method:
        return None
    provider = call(library, f"{kind}_get0_provider", c_void_p, c_void_p(method))
    return str(call(library, "OSSL_PROVIDER_get0_name", c_char_p, c_void_p(provider)).decode())


if __name__ == "__main__":
    libcrypto = CDLL(sys.argv[1])
    libcrypto.OPENSSL_init_crypto(c_uint64(LOAD_CONFIG), None)
    print(json.dumps({name: winner(libcrypto, name, sys.argv[2]) for name in sys.argv[3:]}))
