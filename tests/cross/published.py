"""Others' figures, by platform and window. They are instructions unless they say otherwise."""


def reference_mlkem(*thousands):
    steps = zip(("keygen", "encaps", "decaps"), thousands, strict=True)
    return {f"ML-KEM-768 {step}": f"reference C {count:,},000" for step, count in steps}


PUBLISHED = {
    "rv64": reference_mlkem(777, 893, 1063),
    "rv32": reference_mlkem(1499, 1624, 1785),
    "cortex-m4": reference_mlkem(1078, 1189, 1335),
}
