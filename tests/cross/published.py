"""Others' figures, by platform and window. They are instructions unless they say otherwise."""


def reference_mlkem(*thousands):
    steps = zip(("keygen", "encaps", "decaps"), thousands, strict=True)
    return {f"ML-KEM-768 {step}": f"reference C {count:,},000" for step, count in steps}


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

PUBLISHED = {
    "rv64": reference_mlkem(777, 893, 1063) | KECCAK_RV64,
    "rv32": reference_mlkem(1499, 1624, 1785) | KECCAK_RV32,
    "cortex-m4": reference_mlkem(1078, 1189, 1335) | AIGIS_CORTEX_M4,
}
