"""Others' figures, by platform and window. They are instructions unless they say otherwise."""


def reference_mlkem(*thousands):
    steps = zip(("keygen", "encaps", "decaps"), thousands, strict=True)
    return {f"ML-KEM-768 {step}": f"reference C {count:,},000" for step, count in steps}


def thesis_transforms(*scalar_cycles):
    """Tables 5.2 and 5.3, on a C908. The figures for RVV serve both XLENs."""
    vector_cycles = {
        "ML-KEM ntt": 1575,
        "ML-KEM inverse_ntt": 1840,
        "ML-DSA ntt": 3395,
        "ML-DSA inverse_ntt": 3540,
    }
    return {
        label: f"thesis {scalar:,} cycles; RVV {vector:,} cycles"
        for (label, vector), scalar in zip(vector_cycles.items(), scalar_cycles, strict=True)
    }


TRANSFORMS_RV64 = thesis_transforms(6609, 6996, 8258, 8484)
TRANSFORMS_RV32 = thesis_transforms(5714, 6005, 7054, 7561)

# The thesis, tables 6.1 and 6.2.
KECCAK_RV64 = {"Keccak permute": "thesis RV64I 5,049; RV64IB 3,405"}
KECCAK_RV32 = {
    "Keccak permute": "thesis RV32I 14,890; RV32IB 11,554",
    "Keccak permute_pair": "thesis RVV 5,462",
    "Keccak hybrid of 3": "thesis RV32IV 20,273; RV32IBV 17,012",
}

# The Aigis-enc paper, tables 3 and 4, on an STM32F4.
AIGIS_CORTEX_M4 = {
    "small Aigis-enc-2 keygen": "paper 920,838 cycles, 3.3 KB",
    "small Aigis-enc-2 encaps": "paper 1,119,504 cycles, 2.9 KB",
    "small Aigis-enc-2 decaps": "paper 1,095,917 cycles, 3.0 KB",
}

# The ML-DSA paper's stack and static data.
MLDSA_CORTEX_M4 = {
    "small ML-DSA-44 sign": "paper 22.7 KB",
    "small ML-DSA-65 sign": "paper 32.8 KB",
    "small ML-DSA-87 sign": "paper 43.1 KB",
}

PUBLISHED = {
    "rv64": reference_mlkem(777, 893, 1063) | TRANSFORMS_RV64 | KECCAK_RV64,
    "rv32": reference_mlkem(1499, 1624, 1785) | TRANSFORMS_RV32 | KECCAK_RV32,
    "cortex-m4": reference_mlkem(1078, 1189, 1335) | AIGIS_CORTEX_M4 | MLDSA_CORTEX_M4,
}
