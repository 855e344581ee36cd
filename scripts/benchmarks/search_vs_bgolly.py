"""Times `dihedra search` beside bgolly running the same soups for as many generations.

bgolly gets the easier job: it only steps, and neither notices that a soup has settled nor names objects.
Soups of one lifespan share a file, far apart, and the time that bgolly takes to start and to read each file
is taken off. Its final populations must equal the search's, so this is also an outside check.
"""

import csv
import math
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from common.programs import chosen_dihedra, parser_for, run

SIDE = 16
WORD = 0xFFFFFFFF


@dataclass(frozen=True)
class Soup:
    seed: int
    population: int


def mix(value: int) -> int:
    value &= WORD
    value = (value ^ value >> 16) * 0x7FEB352D & WORD
    value = (value ^ value >> 15) * 0x846CA68B & WORD
    return value ^ value >> 16


def soup_row(seed: int, y: int, density: float) -> str:
    """One row of a two-state soup as RLE, by the function in docs/rules.md."""
    low, high = seed & WORD, seed >> 32
    first = mix(mix(low ^ 0x9E3779B9) + y)
    second = mix(mix(first ^ high) + low)
    draws = (mix(mix(x + first) ^ second) >> 8 for x in range(SIDE))
    return "".join("o" if draw < density * 2**24 else "b" for draw in draws)


def far_apart(soups: list[Soup], generations: int, rule: str, density: float) -> str:
    """RLE of the soups in a square, too far apart for light to pass between them."""
    across, gap = math.isqrt(len(soups) - 1) + 1, 2 * generations + SIDE
    bands = []
    for start in range(0, len(soups), across):
        band = soups[start : start + across]
        rows = (f"{gap}b\n".join(soup_row(soup.seed, y, density) for soup in band) for y in range(SIDE))
        bands.append("$\n".join(rows))
    return f"x = 0, y = 0, rule = {rule}\n" + f"{gap + 1}$\n".join(bands) + "!\n"


def bgolly(file: Path, generations: int) -> tuple[float, int]:
    """The seconds taken, and the population at the end."""
    span = ["-m", str(generations), "-i", str(max(generations, 1))]
    finished = run("bgolly", "-a", "QuickLife", *span, file).checked()
    return finished.seconds, int(finished.output.split()[-1].replace(",", ""))


def by_lifespan(log: Path) -> dict[int, list[Soup]]:
    soups = defaultdict(list)
    with log.open(newline="") as lines:
        for line in csv.DictReader(lines):
            soups[int(line["generation"])].append(Soup(int(line["soup"]), int(line["population"])))
    return soups


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rule", default="B3/S23", help="a two-state Life-like rule")
    parser.add_argument("--soups", default="20000")
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        log, file = Path(folder, "log.csv"), Path(folder, "soups.rle")
        flags = ["--rule", arguments.rule, "--soups", arguments.soups, "--seed", arguments.seed]
        searched = run(chosen_dihedra(arguments), "search", *flags, "--engine=gpu", "--json", f"--log={log}")
        whole, census = searched.seconds, searched.json()
        running = starting = 0.0
        for generations, soups in sorted(by_lifespan(log).items()):
            file.write_text(far_apart(soups, generations, census["rule"], float(census["density"])))
            starting += bgolly(file, 0)[0]
            seconds, population = bgolly(file, generations)
            running += seconds
            expected = sum(soup.population for soup in soups)
            if population != expected:
                sys.exit(f"at generation {generations} bgolly has {population} cells, the search {expected}")

    count, stepping = census["soups"], max(running - starting, 1e-9)
    print(f"{count} soups of {census['rule']}, {census['generations'] / count:.0f} generations on average")
    print(f"adapter: {census['adapter']}{' (software)' if census['software_adapter'] else ''}")
    for name, seconds in [
        ("dihedra search, the whole command", whole),
        ("dihedra search, without starting", census["seconds"]),
        ("bgolly, the whole commands", running),
        ("bgolly, without starting and reading", stepping),
    ]:
        print(f"{name:37} {seconds:7.2f} s {count / seconds:8.0f} soups/s")
    print(f"without starting, the search is {stepping / census['seconds']:.2f} times as fast")
    print("all final populations agree")
