"""Each scheme's transforms, with the bounds of its backend.h."""

from scripts.assembly.cortex_m4.arithmetic import Barrett, Plantard
from scripts.assembly.cortex_m4.transform import Ring, Transform, transforms_file


def mlkem() -> str:
    q = 3329
    ring = Ring(Plantard(q), root=17, layers=7)
    return transforms_file(
        Transform("brisk_mlkem_ntt_cortex_m4", ring, q - 1, 8 * q - 1),
        Transform("brisk_mlkem_inverse_ntt_cortex_m4", ring, 4 * q - 1, 7 * q - 1, 2**16),
    )


def aigis() -> str:
    q = 7681
    ring = Ring(Plantard(q), root=62, layers=8)
    return transforms_file(
        Transform("brisk_aigis_ntt_cortex_m4", ring, q - 1, 3 * q - 1),
        Transform("brisk_aigis_inverse_ntt_cortex_m4", ring, 4 * q - 1, 3 * q - 1, 2**16),
    )


def mldsa() -> str:
    q = 8380417
    ring = Ring(Barrett(q), root=1753, layers=8)
    centered = q - 2**21  # Nothing up to this shares its class with a smaller value below 2^21.
    return transforms_file(
        Transform("brisk_mldsa_ntt_cortex_m4", ring, q - 1, 10 * q - 1),
        Transform("brisk_mldsa_inverse_ntt_cortex_m4", ring, q - 1, centered, 2**32),
    )


OUTPUTS = {
    "kernels/mlkem/cortex-m4/transforms.S": mlkem,
    "kernels/aigis/cortex-m4/transforms.S": aigis,
    "kernels/mldsa/cortex-m4/transforms.S": mldsa,
}
