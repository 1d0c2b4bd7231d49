"""A request for every kernel operation that handles a secret. The constant-time and stack checks
both run this list, so a new kernel joins them here."""

import random

from tests.driver import Secret
from tests.reference import sm2

SM2_POINT = sm2.encode(sm2.G)


def secret_operations(seed):
    """For any seed the public arguments, and all lengths, are the same."""
    rng = random.Random(seed)

    def secret(size):
        return Secret(rng.randbytes(size))

    return [
        ("sha512", secret(100), secret(300)),
        ("sha512_seeds", secret(32 * 11)),
        ("x25519", secret(32), bytes(range(32))),
        ("x25519", secret(32), bytes(32)),
        *(("x25519_public_keys", secret(32 * count)) for count in (1, 3, 33)),
        *(("ed25519_public_keys", secret(32 * count)) for count in (1, 3, 33)),
        ("ed25519_sign", secret(32), secret(200), b""),
        ("ed25519_sign", secret(32), secret(64), b"\1context"),
        ("sm3", secret(10), secret(200)),
        ("sm2_public_key", secret(32)),
        ("sm2_multiply", secret(32), SM2_POINT),
        ("sm2_sign", secret(32), secret(32), secret(32)),
        ("sm2_round_trip", secret(32), secret(32), secret(70), b"\0"),
        ("sm2_round_trip", secret(32), secret(32), secret(70), b"\1"),
        ("keccak", b"\3\x21\0\xff\0", secret(13), secret(300)),
        *(
            request
            for k in (b"\2", b"\3", b"\4")
            for request in (
                ("mlkem_keypair", k, secret(64)),
                ("mlkem_round_trip", k, secret(64), secret(32), b"\0"),
                ("mlkem_round_trip", k, secret(64), secret(32), b"\1"),
            )
        ),
        *(
            request
            for k in (b"\4", b"\6", b"\10")
            for request in (
                ("mldsa_keypair", k, secret(32)),
                ("mldsa_generate_and_sign", k, secret(32), b"mcontext", secret(150), secret(32)),
            )
        ),
    ]
