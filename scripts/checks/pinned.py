"""Recomputes the cells in src/simulation/tests/pinned.rs from the definitions in docs/rules.md.

It shares no code with Dihedra, and needs no build. The exit status is 1 if any value differs.
"""

import argparse
import ast
import re
import sys
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

PINNED = Path(__file__).resolve().parents[2] / "src/simulation/tests/pinned.rs"

# NW, N, NE, W, E, SW, S, SE
NEIGHBOURS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

Grid = list[list[int]]


def group_of(rule: str) -> tuple[int, int] | None:
    """The number of rotations, and the number of elements."""
    name = re.match(r"([DZ])(\d+)", rule)
    return (int(name[2]), int(name[2]) * (2 if name[1] == "D" else 1)) if name else None


def product(a: int, b: int, rotations: int) -> int:
    a_flip, a_turn = divmod(a, rotations)
    b_flip, b_turn = divmod(b, rotations)
    return (a_turn - b_turn if a_flip else a_turn + b_turn) % rotations + rotations * (a_flip ^ b_flip)


def step_torus(rule: str, grid: Grid) -> Grid:
    counts = re.search(r"B(\d*)/S(\d*)", rule)
    birth, survival = counts.groups() if counts else ("3", "234")
    group = group_of(rule)
    width, height = len(grid[0]), len(grid)

    def next_state(x: int, y: int) -> int:
        around = [grid[(y + dy) % height][(x + dx) % width] for dx, dy in NEIGHBOURS]
        live = str(sum(state != 0 for state in around))
        if grid[y][x] == 0:
            return int(live in birth)
        if live not in survival:
            return 0
        return reduce(lambda a, b: product(a, b, group[0]), around, grid[y][x]) if group else 1

    return [[next_state(x, y) for x in range(width)] for y in range(height)]


def step_ring(rule: str, old: list[int]) -> list[int]:
    n = len(old)
    if rule.startswith("W"):
        return [int(rule[1:]) >> (4 * old[i - 1] + 2 * old[i] + old[(i + 1) % n]) & 1 for i in range(n)]
    cells = old.copy()
    for i in range(n) if rule in ("XOR-1L", "XOR-2R") else reversed(range(n)):
        cells[i] ^= cells[(i - 1 if rule.endswith("L") else i + 1) % n]
    return cells


def mix(value: int) -> int:
    value %= 2**32
    value = (value ^ value >> 16) * 0x7FEB352D % 2**32
    value = (value ^ value >> 15) * 0x846CA68B % 2**32
    return value ^ value >> 16


def soup(rule: str, seed: int, density: float, width: int, height: int) -> Grid:
    high, low = divmod(seed, 2**32)
    group = group_of(rule)

    def cell(x: int, y: int) -> int:
        first = mix(mix(low ^ 0x9E3779B9) + y)
        second = mix(mix(first ^ high) + low)
        draw = mix(mix(x + first) ^ second)
        if draw >> 8 >= density * 2**24:
            return 0
        return (mix(draw) >> 8) * group[1] >> 24 if group else 1

    return [[cell(x, y) for x in range(width)] for y in range(height)]


def grid_of(text: str) -> Grid:
    return [[int(digit, 16) for digit in row] for row in text.split("/")]


def constant(name: str) -> Any:
    """The value of a Rust constant, whose literals Python can read too."""
    literal = PINNED.read_text().split(f"const {name}:")[1].split(" = ", 1)[1].split(";")[0]
    return ast.literal_eval(literal.removeprefix("&"))


def comparisons() -> Iterator[tuple[str, bool]]:
    for rule, seed, density, text in constant("SOUPS"):
        pinned = grid_of(text)
        yield f"{rule}, seed {seed}", soup(rule, seed, density, len(pinned[0]), len(pinned)) == pinned
    width, height, population = constant("LARGE_SOUP")
    yield "the large soup", sum(map(sum, soup("B3/S23", 1, 0.5, width, height))) == population
    for rule, generations, before, after in constant("TORI"):
        grid = grid_of(before)
        for _ in range(generations):
            grid = step_torus(rule, grid)
        yield f"{rule} from {before}", grid == grid_of(after)
    for rule, after in constant("RINGS"):
        ring = grid_of(constant("RING"))[0]
        for _ in range(100):
            ring = step_ring(rule, ring)
        yield rule, [ring] == grid_of(after)


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    results = list(comparisons())
    wrong = [name for name, is_equal in results if not is_equal]
    for name in wrong:
        print(f"differs: {name}", file=sys.stderr)
    print(f"{len(results) - len(wrong)} of {len(results)} pinned values agree")
    return 1 if wrong else 0
