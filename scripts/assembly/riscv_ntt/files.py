"""Joins the passes into functions, with the arguments and bounds of the seams' own."""

from collections.abc import Callable
from functools import partial

from scripts.assembly.riscv import function, indented, source_file
from scripts.assembly.riscv_ntt.scalar import PlantardPass, ScalarPass
from scripts.assembly.riscv_ntt.vector import VectorPass
from scripts.assembly.riscv_ntt.walk import MLDSA, MLKEM, Pass, Range, Ring


def transform(name: str, passes: list[Pass], is_inverse: bool, xlen: int) -> str:
    ring = passes[0].ring
    held = Range.below(ring.inverse_takes if is_inverse else ring.q)
    body, tables = [], [f'.section .rodata.{name}, "a", @progbits']
    for each, source in zip(passes, ("a1", "a0"), strict=True):
        held = each.inverse(held) if is_inverse else each.forward(held)
        part = "rows" if each.by_rows else "columns"
        body.append(f"/* The {part}. Out: from {held.low} to {held.high}. */")
        body += each.loop(source, f".L{name}_{part}")
        tables += [".balign 16", f".L{name}_{part}:", *each.table_lines()]
    return function(name, body[:-1], xlen) + "\n" + indented(tables)


def transforms(ring: Ring, level: str, new_pass: Callable[[Ring, bool], Pass], xlen: int) -> str:
    return "".join(
        transform(
            f"brisk_{ring.scheme}_{name}_{level}",
            [new_pass(ring, is_inverse), new_pass(ring, not is_inverse)],
            is_inverse,
            xlen,
        )
        for name, is_inverse in (("ntt", False), ("inverse_ntt", True))
    )


def scalar_file(ring: Ring, xlen: int) -> str:
    kind = PlantardPass if 2 * ring.width <= xlen else ScalarPass
    return source_file(transforms(ring, "riscv", partial(kind, xlen=xlen), xlen), xlen)


def vector_file(ring: Ring) -> str:
    """It saves no register, so XLEN does not matter."""
    return source_file(transforms(ring, "riscv_v", VectorPass, 64), extensions=["v"])


OUTPUTS = {
    f"kernels/{ring.scheme}/riscv/{name}.S": generate
    for ring in (MLKEM, MLDSA)
    for name, generate in (
        ("ntt_rv32", partial(scalar_file, ring, 32)),
        ("ntt_rv64", partial(scalar_file, ring, 64)),
        ("ntt_vector", partial(vector_file, ring)),
    )
}
