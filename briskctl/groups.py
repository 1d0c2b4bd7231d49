"""TLS groups: their names, and which hosts have them."""

from __future__ import annotations

import re

X25519, P256, P384, HYBRID = 0x001D, 0x0017, 0x0018, 0x11EC
# For private use. No host has these, and brisk only if its setting `algorithms` asks for them.
ON_REQUEST = {
    **{0xFEA0 + number: f"X25519AigisEnc{number}" for number in (1, 2, 3, 4)},
    0xFEB1: "X25519LightSaber",
    0xFEB2: "X25519Saber",
    0xFEB3: "X25519FireSaber",
}
NAMES = {
    0x0016: "secp256k1",
    P256: "P-256",
    P384: "P-384",
    0x0019: "P-521",
    0x001A: "brainpoolP256r1",
    0x001B: "brainpoolP384r1",
    0x001C: "brainpoolP512r1",
    X25519: "X25519",
    0x001E: "X448",
    0x001F: "brainpoolP256r1tls13",
    0x0020: "brainpoolP384r1tls13",
    0x0021: "brainpoolP512r1tls13",
    0x0029: "curveSM2",
    **{0x0100 + i: f"ffdhe{bits}" for i, bits in enumerate((2048, 3072, 4096, 6144, 8192))},
    0x0200: "MLKEM512",
    0x0201: "MLKEM768",
    0x0202: "MLKEM1024",
    0x11EB: "SecP256r1MLKEM768",
    HYBRID: "X25519MLKEM768",
    0x11ED: "SecP384r1MLKEM1024",
    0x11EE: "curveSM2MLKEM768",
    **ON_REQUEST,
}

HAS_OPTIONAL_GROUPS = (3, 3)  # the prefix `?`
HAS_HYBRID = (3, 5)
HAS_SM2_GROUPS = (4, 0)


def name_of(group: int) -> str:
    return NAMES.get(group, f"{group:#06x}")


def key_type_of(group: int) -> str:
    """The name under which a group's key management is fetched."""
    name = name_of(group)
    if name.startswith(("P-", "secp", "brainpool")):
        return "EC"
    return "DH" if name.startswith("ffdhe") else name


def on_request_in(text: str) -> list[str]:
    """The groups of ON_REQUEST in a text, each with its `?` if it has one."""
    return re.findall(rf"[?*]*\b(?:{'|'.join(ON_REQUEST.values())})\b", text, re.IGNORECASE)


def only_in_brisk(text: str, host_version: tuple[int, int]) -> list[str]:
    """The groups in a text that this host lacks, each with its `?` if it has one."""
    return on_request_in(text) + [
        name
        for name in re.findall(r"[?*]*\b(?:\w*MLKEM\d+|curveSM2)\b", text, re.IGNORECASE)
        if host_version < (HAS_SM2_GROUPS if "sm2" in name.lower() else HAS_HYBRID)
    ]
