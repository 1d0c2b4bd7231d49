"""Fits the body of a loop to the registers: spills, then pairs for dual issue, then names.

A value is named like a register with a number from 100, and is assigned once.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from scripts.assembly.riscv import LOAD, STORE, Instruction, dependencies, parse

VALUE = re.compile(r"\b[tv]\d{3,}\b")
WINDOW = 40  # How far ahead the scheduler looks.
JOINS = 0.012  # How often `assign_registers` takes a step away from its goal.


def values_in(line: str) -> list[str]:
    return VALUE.findall(line)


def renamed(line: str, names: Mapping[str, str]) -> str:
    return VALUE.sub(lambda value: names.get(value[0], value[0]), line)


def values(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if VALUE.fullmatch(name))


class Spiller:
    """Adds loads and stores so that `limit` registers do, evicting what is needed last.

    Values start in registers if they are among `entering`, else at their `homes`. They end in
    registers if they are among `leaving`, else at their homes if they have any. Other values that
    must make room get slots from `scratch`(sp) to `end`(sp).
    """

    def __init__(self, bits: int, limit: int, homes: Mapping[str, str], scratch: int) -> None:
        self.bits, self.limit, self.homes, self.end = bits, limit, dict(homes), scratch
        self.code: list[str] = []
        self.held: dict[str, str] = {}  # A value gets a new name each time that it is loaded.
        self.unsaved: set[str] = set()
        self.uses: dict[str, list[int]] = {}

    def save(self, value: str) -> None:
        if value not in self.homes:
            self.homes[value] = f"{self.end}(sp)"
            self.end += self.bits // 8
        self.code.append(f"{STORE[self.bits]} {self.held[value]}, {self.homes[value]}")
        self.unsaved.remove(value)

    def make_room(self) -> None:
        if len(self.held) == self.limit:
            victim = max(self.held, key=lambda value: self.uses[value][0])
            if victim in self.unsaved:
                self.save(victim)
            del self.held[victim]

    def fetch(self, needed: Iterable[str]) -> None:
        for value in needed:
            if value not in self.held:
                self.make_room()
                self.held[value] = f"t{10000 + len(self.code)}"
                self.code.append(f"{LOAD[self.bits]} {self.held[value]}, {self.homes[value]}")

    def run(
        self, code: Sequence[str], entering: Sequence[str], leaving: Sequence[str]
    ) -> list[str]:
        """Fills `code`, and gives the last names of `leaving`."""
        for i, line in enumerate(code):
            for value in values_in(line)[1:]:
                self.uses.setdefault(value, []).append(i)
        self.uses |= {value: [len(code)] for value in leaving}
        self.held, self.unsaved = {value: value for value in entering}, set(entering)
        for line in code:
            result, *operands = values_in(line)
            self.fetch(operands)
            text = renamed(line, self.held)
            for value in operands:
                if len(self.uses[value]) == 1:
                    del self.held[value]
            self.make_room()
            for value in operands:
                del self.uses[value][0]
            self.code.append(text)
            self.held[result] = result
            self.unsaved.add(result)
            if result not in self.uses:
                self.save(result)
                del self.held[result]
        self.fetch(leaving)
        return [self.held[value] for value in leaving]


def pair_up(lines: Sequence[str], limit: int, leaving: Sequence[str]) -> list[list[str]]:
    """The lines of each cycle. One moves up to fill a gap only while `limit` registers still do."""
    code = [parse(line) for line in lines]
    reads, writes = [values(i.reads) for i in code], [values(i.writes) for i in code]
    after = dependencies(code)
    uses = Counter([*leaving, *(value for each in reads for value in each)])
    alive = len(uses) - sum(map(len, writes))
    pending, issued = list(range(len(code))), dict[int, int]()
    cycles: list[list[Instruction]] = []

    def pressures(order: Iterable[int]) -> list[int]:
        used, result = Counter[str](), [alive]
        for i in order:
            used.update(reads[i])
            result.append(result[-1] + len(writes[i]) - sum(used[v] == uses[v] for v in reads[i]))
        return result[1:]

    def can_issue(place: int) -> bool:
        i, now = pending[place], len(cycles) - 1
        return (
            all(j in issued and issued[j] + delay <= now for j, delay in after[i].items())
            and all(other.unit == "alu" or other.unit != code[i].unit for other in cycles[-1])
            and max(pressures([i, *pending[:place]])) <= limit
        )

    while pending:
        cycles.append([])
        for _ in range(2):
            place = next(filter(can_issue, range(min(WINDOW, len(pending)))), None)
            if place is not None:
                i = pending.pop(place)
                (alive,) = pressures([i])
                uses.subtract(reads[i])
                issued[i] = len(cycles) - 1
                cycles[-1].append(code[i])
    return [[instruction.line for instruction in cycle] for cycle in cycles]


def assign_registers(
    lines: Sequence[str], registers: Sequence[str], entering: Sequence[str], leaving: Sequence[str]
) -> dict[str, str]:
    """A register for each value, with the nth of both `entering` and `leaving` in the nth.

    Any assignment ends with the registers permuted. Two that are free at once may trade all of
    their later values, which splits a cycle of that permutation or joins two. So split wherever
    possible, and now and then join, until nothing is permuted and the loop needs no moves.
    """
    last_use = {value: i for i, line in enumerate(lines) for value in values_in(line)}
    last_use |= dict.fromkeys(leaving, len(lines))
    place = {value: i for i, value in enumerate(entering)}
    spare = range(len(entering), len(registers))
    free, steps = list(spare), list[tuple[str, list[int]]]()
    for i, line in enumerate(lines):
        instruction = parse(line)
        free += [place[value] for value in values(instruction.reads) if last_use[value] == i]
        for value in values(instruction.writes):
            steps.append((value, list(free)))
            place[value] = free.pop()
    goal = {place[value]: i for i, value in enumerate(leaving)} | dict(
        zip(free, spare, strict=True)
    )

    def same_cycle(a: int, b: int) -> bool:
        at = goal[a]
        while at not in (a, b):
            at = goal[at]
        return at == b

    rng = random.Random(0)
    for _ in range(1000):
        now = list(range(len(registers)))
        for value, free in steps:
            a = place[value]
            for b in free:
                x, y = now[a], now[b]
                astray = goal[x] != x or goal[y] != y
                if a != b and astray and (same_cycle(x, y) or rng.random() < JOINS):
                    goal[x], goal[y], now[a], now[b] = goal[y], goal[x], y, x
            place[value], free[:] = now[a], [now[each] for each in free]
        if all(key == end for key, end in goal.items()):
            return {value: registers[i] for value, i in place.items()}
    raise ValueError("the loop cannot be closed without moves")
