"""Measures a search's speed and the host's CPU time for a soup, on Linux with llvmpipe, and prints Markdown.

A card does the adapter's part some 200 times faster, so the host's part limits its speed. A run of a tenth
of the soups is taken off each figure, and start-up with it. Another build can be measured beside this one:
they take turns, the fastest run of each counts, and their censuses must agree.
"""

import json
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.host import samples_of
from common.programs import Failure, chosen_dihedra, expect_equal, figure, parser_for, print_table

# Each case's flags, and its soups.
CASES = {
    "Life": (["--rule", "B3/S23"], 200_000),
    "D8_1": (["--symmetry", "D8_1"], 20_000),
    "HighLife": (["--rule", "B36/S23"], 50_000),
    "tlife": (["--rule", "B3/S2-i34q"], 100_000),
    "Generations": (["--rule", "B3/S23/C8"], 100_000),
    "D3": (["--rule", "D3"], 20_000),
}

# The fields that are the same in every release.
CENSUS = ["objects", "unsettled", "first_unsettled", "thrown_off"]

HEADINGS = [
    "build",
    "whole command, soups/s",
    "without start-up",
    "this / last row",
    "host µs a soup",
    "% asked",
]


@dataclass(frozen=True)
class Run:
    seconds: float
    host_seconds: float
    host_checks: int
    census: list[object]


def search(dihedra: Path, case: str, soups: int) -> Run:
    flags = [*CASES[case][0], "--soups", str(soups), "--seed", "1", "--engine", "gpu", "--json"]
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        samples = samples_of([str(dihedra), "search", *flags], out)
        seconds = time.perf_counter() - began
        out.seek(0)
        census = json.load(out)
    if samples[-1].stepping == 0:
        raise Failure("this can only tell the threads of llvmpipe from Dihedra's")
    return Run(
        seconds, samples[-1].own, census["workload"]["host_checks"], [census[field] for field in CENSUS]
    )


def compare(builds: list[Path], case: str, soups: int, rounds: int) -> None:
    few = soups // 10
    runs: dict[tuple[Path, int], list[Run]] = {}
    # A first run fills the driver's cache of kernels.
    for build in builds:
        search(build, case, few)
    for _ in range(rounds):
        for count in (few, soups):
            for build in builds:
                runs.setdefault((build, count), []).append(search(build, case, count))
                expect_equal("the censuses", runs[build, count][-1].census, runs[builds[0], count][0].census)

    def seconds(build: Path, count: int) -> float:
        return min(run.seconds for run in runs[build, count])

    def rate(build: Path) -> float:
        return (soups - few) / (seconds(build, soups) - seconds(build, few))

    rows = []
    for build in builds:
        short, long = (min(run.host_seconds for run in runs[build, count]) for count in (few, soups))
        whole, host = soups / seconds(build, soups), 1e6 * (long - short) / (soups - few)
        asked = 100 * (runs[build, soups][0].host_checks - runs[build, few][0].host_checks) / (soups - few)
        figures = (whole, rate(build), rate(build) / rate(builds[-1]), host, asked)
        rows.append([str(build), *map(figure, figures)])
    print_table(f"{soups:,} soups of {case}", HEADINGS, rows)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another build")
    parser.add_argument("--case", action="append", choices=CASES, help="may be repeated (default: all)")
    parser.add_argument("--soups", type=int, help="default: 20,000 to 200,000, by the case")
    parser.add_argument("--rounds", type=int, default=2, help="turns that each build takes (default: 2)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or (arguments.soups is not None and arguments.soups < 1000):
        parser.error("it needs at least 1 round and 1000 soups")
    builds = [chosen_dihedra(arguments), *arguments.beside]
    for case in arguments.case or CASES:
        compare(builds, case, arguments.soups or CASES[case][1], arguments.rounds)
