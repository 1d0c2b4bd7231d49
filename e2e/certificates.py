"""Throwaway certificates for localhost."""

from dataclasses import dataclass
from pathlib import Path

from e2e.openssl import OpenSSL

KEY_OPTIONS = {
    "ECDSA P-256": ["-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"],
    "RSA-2048": ["-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:2048"],
}


@dataclass(frozen=True)
class Identity:
    """A key and its self-signed certificate, which clients are told to trust."""

    key: Path
    certificate: Path


def make_identity(openssl: OpenSSL, kind: str, folder: Path) -> Identity:
    """`kind` is one of KEY_OPTIONS or the name of an algorithm."""
    folder.mkdir(parents=True, exist_ok=True)
    made = Identity(folder / "server.key", folder / "server.crt")
    request = folder / "request.cnf"  # 1.1.1 insists on one
    request.write_text("[req]\ndistinguished_name = name\n[name]\n")
    openssl.run("genpkey", *KEY_OPTIONS.get(kind, ["-algorithm", kind]), "-out", made.key)
    openssl.run(
        *("req", "-x509", "-new", "-days", "2", "-subj", "/CN=localhost", "-config", request),
        *("-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"),
        *("-key", made.key, "-out", made.certificate),
    )
    return made
