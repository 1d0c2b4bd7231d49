"""The meanings of the intrinsics that Clang does not lower to plain IR."""

import re

from proofs.ir import Value
from proofs.theory import ProofError
from proofs.words import Word, Words


def run_intrinsic(words: Words, name: str, x: list[Value]) -> Value:
    floor = words.theory.floor

    def product16(a: Word, b: Word) -> Word:
        return words.multiply(words.signed(a, 16), words.signed(b, 16))

    def product52(a: Word, b: Word) -> Word:
        return words.multiply(words.unsigned(a, 52), words.unsigned(b, 52))

    match re.sub(r"^llvm\.(x86\.avx\d*\.)?|(\.(p0|i\d+|256|512))+$", "", name):
        case "memcpy":
            return x[0].write(x[1].read(x[2]))
        case "memset":
            return x[0].write([x[1]] * x[2])
        case "vzeroall":
            return None
        case "cttz":
            return (x[0] & -x[0]).bit_length() - 1
        case "abs":
            return abs(words.theory.decide(words.signed(x[0], int(name.rpartition(".i")[2]))))
        case "vpmadd52l.uq":
            lows = (words.unsigned(product52(a, b), 52) for a, b in zip(x[1], x[2], strict=True))
            return [words.loose(s, 64) + low for s, low in zip(x[0], lows, strict=True)]
        case "vpmadd52h.uq":
            highs = (floor(product52(a, b), 52) for a, b in zip(x[1], x[2], strict=True))
            return [words.loose(s, 64) + high for s, high in zip(x[0], highs, strict=True)]
        case "pmulh.w":
            return [floor(product, 16) for product in map(product16, *x)]
        case "pmul.hr.sw":
            return [floor(product + (1 << 14), 15) for product in map(product16, *x)]
        case "pmadd.wd" | "pmaddw.d":
            products = list(map(product16, *x))
            return [a + b for a, b in zip(products[::2], products[1::2], strict=True)]
        case "pslli.q":
            return [words.shift("shl", lane, x[1], 64) for lane in x[0]]
        case "permd" | "permvar.di":
            return [x[0][index % len(x[0])] for index in x[1]]
        case "vpermi2var.q":
            return [(x[0] + x[2])[index % (2 * len(x[0]))] for index in x[1]]
        case "blendv.pd":
            return [b if mask >> 63 & 1 else a for a, b, mask in zip(*x, strict=True)]
    raise ProofError(f"the intrinsic {name} has no meaning here")
