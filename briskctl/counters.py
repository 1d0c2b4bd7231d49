"""Reads brisk's counters from a running process. docs/architecture.md gives the format."""

import struct
from collections import Counter
from itertools import product
from pathlib import Path
from typing import BinaryIO

LABEL_OFFSET = 0x6B150000
HEADER = struct.Struct("=16s9I32s32s")
MAGIC = b"brisk counters\0\0"
NAME_BYTES = 32


def read_area(memory: BinaryIO, address: int) -> Counter[str]:
    memory.seek(address)
    magic, version, *shape, shards, counter_bytes, shard_bytes, offset, _, _ = HEADER.unpack(
        memory.read(HEADER.size)
    )
    if magic != MAGIC or version != 2:
        raise ValueError(f"unknown format of brisk's counters: {magic!r}, version {version}")
    *axes, gauges = [
        [memory.read(NAME_BYTES).rstrip(b"\0").decode() for _ in range(n)] for n in shape
    ]
    names = [".".join(parts) for parts in product(*axes)]
    unit = "Q" if counter_bytes == 8 else "I"
    layout = struct.Struct(f"={len(names)}{unit}")

    counts: Counter[str] = Counter()
    for shard in range(shards):
        memory.seek(address + offset + shard * shard_bytes)
        for name, count in zip(names, layout.unpack(memory.read(layout.size)), strict=True):
            counts[name] += count
            counts[name.rpartition(".")[0]] += count
    memory.seek(address + offset + shards * shard_bytes)
    for name in gauges:
        (counts[name],) = struct.unpack(f"={unit}", memory.read(counter_bytes))
    return +counts


def read_counters(pid: int) -> Counter[str]:
    """Counts by "algorithm.operation" and "algorithm.operation.backend"; none without brisk."""
    counts: Counter[str] = Counter()
    for line in Path(f"/proc/{pid}/maps").read_text(errors="replace").splitlines():
        addresses, permissions, offset = line.split()[:3]
        if permissions == "---p" and int(offset, 16) == LABEL_OFFSET:
            with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
                counts += read_area(memory, int(addresses.partition("-")[2], 16))
    return counts
