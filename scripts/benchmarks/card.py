"""Measures a graphics card, on runs that are large enough to fill one, and prints Markdown.

`dihedra bench` checks each of its results against the reference.
A wrong result or a failed run makes the exit status 1.
"""

import os
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common.programs import (
    Argument,
    Failure,
    benchmark_parser,
    chosen_dihedra,
    expect_equal,
    figure,
    print_table,
    run,
)

SIDE = 32_768

# Every default depth divides these.
RULES = {
    "B3/S23": 4800,
    "B36/S23": 2400,
    "B2-a/S12": 2400,
    "B3/S2-i34q": 2400,
    "/2/3": 2400,
    "345/2/4": 2400,
    "B2/S34/C20": 960,
    "D3": 960,
    "D4": 960,
    "Z3": 960,
    "Z7": 960,
    "LifeHistory": 960,
    "WireWorld": 960,
    "LifeSuper": 96,
    "Bosco": 192,
    "R5,C0,M1,S24..48,B24..35,NC": 48,
}
SIDES = {1024: 96_000, 4096: 48_000, 8192: 24_000, 16_384: 9600, 65_536: 4800, 131_072: 2400}


@dataclass(frozen=True)
class Card:
    dihedra: Path
    adapter: list[str]
    folder: Path
    # Sides, generations and soups are divided by this.
    shrink: int

    def call(self, command: str, *flags: Argument) -> Any:
        return run(self.dihedra, command, *flags, "--engine", "gpu", *self.adapter, "--json").json()

    def soup(self, command: str, side: int, generations: int, *flags: Argument) -> Any:
        size = ["--size", str(side // self.shrink)]
        return self.call(command, *size, "--soup", 1, "--gens", -(-generations // self.shrink), *flags)

    def speed_row(self, name: str, side: int, generations: int, *flags: Argument) -> list[str]:
        report = self.soup("bench", side, generations, "--repeat", 2, *flags)
        return [name, figure(report["cells_per_second"] / 1e12), f"`{report['kernel']}`"]

    def rules(self) -> None:
        rows = [self.speed_row(f"`{rule}`", SIDE, gens, "--rule", rule) for rule, gens in RULES.items()]
        rows.append(self.speed_row("`B3/S23`", SIDE // 4, 96, "--kernel", "naive"))
        print_table(f"Rules, on {SIDE}x{SIDE}", ["rule", "trillion cells/s", "kernel"], rows)

    def sizes(self) -> None:
        rows = [self.speed_row(f"{side}x{side}", side, gens) for side, gens in SIDES.items()]
        rows.append(self.speed_row(f"{SIDE - 1}x{SIDE - 1}", SIDE - 1, 2400))
        for edges in ("dead", "klein", "sphere"):
            rows.append(self.speed_row(f"`--edges {edges}`", SIDE, 2400, "--edges", edges))
        print_table("Life's sizes and edges", ["grid", "trillion cells/s", "kernel"], rows)

    def runs(self) -> None:
        """`run` skips what has settled. Its first turn compiles kernels, so it takes two."""

        def fastest(generations: int, *flags: Argument) -> Any:
            turns = [self.soup("run", SIDE // 2, generations, *flags) for _ in range(2)]
            return min(turns, key=lambda report: report["seconds"])

        plain, sampled = fastest(9600), fastest(9600, "--series", self.folder / "series.csv", "--every", 96)
        expect_equal("the populations with and without a series", sampled["population"], plain["population"])
        reports = {
            "on a torus": plain,
            "with `--series` and `--every 96`": sampled,
            "on the plane": fastest(9600, "--edges", "infinite"),
            "on a torus, until long after it has settled": fastest(96_000),
        }
        rows = [[name, f"{one['generation']:,}", figure(one["seconds"])] for name, one in reports.items()]
        print_table(
            f"`run` on a Life soup of {SIDE // 2}x{SIDE // 2}", ["run", "generations", "seconds"], rows
        )

    def frames(self) -> None:
        def row(name: str, side: int, generations: int) -> list[str]:
            report = self.soup("bench", side, generations, "--view", "1280x720", "--look", "trails")
            rate = figure(report["cells_per_second"] / 1e12) if generations else ""
            return [name, rate, *(figure(report[key]) for key in ("frame_ms_p50", "frames_per_second"))]

        rows = [row(f"{side}x{side}, paused", side, 0) for side in (1024, 65_536)]
        rows += [
            row(f"{side}x{side}, running", side, gens) for side, gens in [(16_384, 192_000), (65_536, 19_200)]
        ]
        print_table(
            "Frames of 1280x720, with trails", ["Life", "trillion cells/s", "median ms", "frames/s"], rows
        )

    def search(self) -> None:
        rows = []
        for rule, soups in [("B3/S23", 3_000_000), ("D3", 200_000)]:
            report = self.call("search", "--rule", rule, "--soups", soups // self.shrink**2, "--seed", 1)
            rows.append([f"`{rule}`", f"{report['soups']:,}", figure(report["soups_per_second"])])
        print_table("The search", ["rule", "soups", "soups/s"], rows)

    def search_kernels(self) -> None:
        soups = 3_000_000 // self.shrink**2
        search: list[Argument] = [self.dihedra, "search", "--soups", soups, "--seed", 1, *self.adapter]
        log = run("env", "RUST_LOG=kernel_times=trace", *search).checked().errors
        times: Counter[str] = Counter()
        for kernel, nanoseconds in re.findall(r"soup_batch/(\w+)\.wgsl \d+ (\d+)", log):
            times[kernel] += int(nanoseconds)
        if not times:
            raise Failure("this adapter cannot time its kernels")
        rows = [
            [f"`{kernel}`", figure(time / soups), figure(100 * time / times.total())]
            for kernel, time in times.most_common()
        ]
        print_table("The kernels of a Life search", ["kernel", "ns a soup", "%"], rows)


SECTIONS = {
    one.__name__: one
    for one in (Card.rules, Card.sizes, Card.runs, Card.frames, Card.search, Card.search_kernels)
}


def main() -> None:
    parser = benchmark_parser(__doc__, SECTIONS)
    parser.add_argument("--small", action="store_true", help="far smaller runs, to try the script")
    arguments = parser.parse_args()
    adapter = ["--adapter", arguments.adapter] if arguments.adapter else []
    with tempfile.TemporaryDirectory() as folder:
        card = Card(chosen_dihedra(arguments), adapter, Path(folder), 64 if arguments.small else 1)
        report = card.call("bench", "--size", 1, "--gens", 0)
        kind = "software" if report["software_adapter"] else "hardware"
        print(f"Adapter: {report['adapter']} ({kind}). Host: {os.cpu_count()} cores.")
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](card)
