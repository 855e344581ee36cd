"""Measures every reader and writer at a usual size and at ten times it, and the refusals of costly files.

Times are CPU time and memory is the peak resident size, each of the whole process. It prints Markdown.
A child's peak is never below this script's own, so the script holds no large file whole.
A wrong result or a failed run makes the exit status 1.
"""

import gzip
import random
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from common.programs import (
    ROOT,
    Argument,
    Finished,
    chosen_dihedra,
    expect_equal,
    figure,
    parser_for,
    print_table,
    run,
)

WIDTH = 1024
SCALES = (1, 10)
WRITTEN = ("rle", "rle.gz", "cells", "lif", "mc", "json", "npy", "png.gz", "dihedra")
COSTLY = ROOT / "tests/fixtures/costly"
HEADINGS = ["seconds", "x10", "ratio", "MB", "x10"]


def drawn_rows(cells: Path, marks: str) -> Iterator[str]:
    """Each row, spelled with a mark for dead and one for alive."""
    with cells.open() as lines:
        yield from (line.strip().translate(str.maketrans(".O", marks)) for line in lines if line[0] != "!")


def write_lines(path: Path, head: str, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.write(head)
        file.writelines(f"{line}\n" for line in lines)


def write_other_formats(folder: Path) -> list[str]:
    """Makes the soup in the formats that Dihedra only reads, and gives their extensions."""
    rows = partial(drawn_rows, folder / "soup.cells")
    write_lines(folder / "soup.105", "#Life 1.05\n#P 0 0\n", rows(".*"))
    write_lines(folder / "soup.mcl", "#MCell 4.20\n", (f"#L {row}$" for row in rows(".A")))
    write_lines(folder / "soup.csv", "", (",".join(row) for row in rows("01")))
    write_lines(folder / "soup.print", "[", chain((f"[{' '.join(row)}]" for row in rows("01")), "]"))
    with gzip.open(folder / "soup.png.gz") as packed, (folder / "soup.png").open("wb") as picture:
        shutil.copyfileobj(packed, picture)
    with zipfile.ZipFile(folder / "soup.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "soup.rle", "soup.rle")
    return ["105", "mcl", "csv", "print", "png", "zip"]


def write_blocks(path: Path, count: int) -> None:
    """Blocks in rows of 500, each alone in its tile."""
    gaps = random.Random(1)
    rows = ("".join(f"{gaps.randrange(300, 3000)}b2o" for _ in range(500)) for _ in range(count // 500))
    write_lines(path, "x = 0, y = 0\n", chain((f"{row}${row}300$" for row in rows), "!"))


def write_table(path: Path, transitions: int) -> None:
    draw = random.Random(1)
    head = f"@RULE {path.stem}\n@TABLE\nn_states:16\nneighborhood:vonNeumann\nsymmetries:none\n"
    lines = (",".join(str(draw.randrange(1, 16)) for _ in range(6)) for _ in range(transitions))
    write_lines(path, head, lines)


@dataclass(frozen=True)
class Benchmark:
    dihedra: Path
    folder: Path
    rounds: int
    height: int

    def least(self, *arguments: Argument) -> Finished:
        runs = (run(self.dihedra, *arguments) for _ in range(self.rounds))
        return min(runs, key=lambda finished: finished.cpu_seconds)

    def row(self, name: str, arguments: Callable[[int], list[Argument]]) -> list[str]:
        small, large = (self.least(*arguments(scale)).checked() for scale in SCALES)
        seconds = [small.cpu_seconds, large.cpu_seconds, large.cpu_seconds / small.cpu_seconds]
        return [name, *map(figure, [*seconds, small.peak_bytes / 1e6, large.peak_bytes / 1e6])]

    def file(self, scale: int, name: str) -> Path:
        (self.folder / str(scale)).mkdir(exist_ok=True)
        return self.folder / str(scale) / name

    def conversion(self, name: str, source: str, target: str) -> list[str]:
        return self.row(
            name,
            lambda scale: ["run", self.file(scale, source), "--gens", 0, "--out", self.file(scale, target)],
        )

    def population(self, path: Path) -> int:
        report = run(self.dihedra, "run", path, "--gens", 0, "--out", self.folder / "count.dihedra", "--json")
        return int(report.json()["population"])

    def formats(self) -> None:
        populations = {}
        for scale in SCALES:
            soup: list[Argument] = [
                "--size",
                f"{WIDTH}x{self.height * scale}",
                "--edges",
                "infinite",
                "--soup",
                1,
            ]
            start = self.file(scale, "start.dihedra")
            made = run(self.dihedra, "run", *soup, "--gens", 0, "--engine", "gpu", "--out", start, "--json")
            populations[scale] = made.json()["population"]
        rows = [self.conversion(f"`.{kind}`", "start.dihedra", f"soup.{kind}") for kind in WRITTEN]
        rows.append(self.conversion("`.dihedra`, from a tree", "soup.mc", "soup.tree.dihedra"))
        print_table("Writing a soup, from a snapshot", ["format", *HEADINGS], rows)

        others = [write_other_formats(self.file(scale, "")) for scale in SCALES][0]
        rows = []
        for kind in [*WRITTEN, "tree.dihedra", *others]:
            rows.append(self.conversion(f"`.{kind}`", f"soup.{kind}", "read.dihedra"))
            for scale, population in populations.items():
                expect_equal(
                    f"the cells of .{kind}", self.population(self.file(scale, "read.dihedra")), population
                )
        print_table("Reading a soup, into a snapshot", ["format", *HEADINGS], rows)

    def other_work(self) -> None:
        for scale in SCALES:
            write_blocks(self.file(scale, "blocks.rle"), 20_000 * scale)
            write_table(self.file(scale, "Drawn.rule"), 10_000 * scale)
        still: list[Argument] = ["--gens", 0, "--engine", "reference"]
        cases: dict[str, Callable[[int], list[Argument]]] = {
            "20,000 scattered blocks, on HashLife": lambda scale: [
                *("run", self.file(scale, "blocks.rle"), "--gens", 0),
            ],
            "a row of 100,000 cells, on the reference": lambda scale: [
                "run",
                "--rle",
                f"{100_000 * scale}o!",
                *still,
            ],
            "a table of 10,000 transitions": lambda scale: [
                *("run", "--rle", "A!", "--rule", self.file(scale, "Drawn.rule"), *still),
            ],
            "`identify --pattern glider-gun --gens 5000`": lambda scale: [
                *("identify", "--pattern", "glider-gun", "--gens", 5000 * scale),
            ],
            "a ring of 1,677,721 cells, as a PNG": lambda scale: [
                *("ring", "--rule", "W30", "--size", 1_677_721 * scale, "--out", self.folder / "ring.png"),
            ],
            "the soup, drawn as a PNG": lambda scale: [
                *("run", self.file(scale, "start.dihedra"), "--gens", 0, "--out", self.folder / "drawn.png"),
            ],
        }
        for kind in ("gif", "mp4"):
            cases[f"20 frames of a `.{kind}`"] = self.film(kind)
        rows = [self.conversion("20,000 scattered blocks, converted", "blocks.rle", "copy.rle")]
        rows += [self.row(name, arguments) for name, arguments in cases.items()]
        print_table("Other work", ["work", *HEADINGS], rows)

    def film(self, kind: str) -> Callable[[int], list[Argument]]:
        out = self.folder / f"film.{kind}"
        return lambda scale: ["run", "--size", 256, "--soup", 1, "--gens", 20 * scale, "--out", out]

    def refusals(self) -> None:
        rows = []
        for name, flags in [
            ("rle-runs.gz", "--memory 100M"),
            ("rle-runs.gz", "--memory 1G"),
            ("mc-leaves.gz", "--memory 100M"),
            ("diag28.mc", "--engine gpu --memory 100M"),
            ("full15.mc", "--engine gpu --memory 100M"),
            ("run32.rle", "--engine gpu --memory 100M"),
        ]:
            refused = self.least("run", COSTLY / name, "--gens", 1, *flags.split())
            expect_equal(f"the exit statuses for {name}", refused.status, 2)
            rows.append([f"`{name} {flags}`", figure(refused.cpu_seconds), figure(refused.peak_bytes / 1e6)])
        print_table("Refusals", ["`run --gens 1`", "seconds", "MB"], rows)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--rounds", type=int, default=3, help="runs of each, of which the least counts [default: 3]"
    )
    parser.add_argument("--height", type=int, default=1024, help="the usual soup's rows [default: 1024]")
    arguments = parser.parse_args()
    if min(arguments.rounds, arguments.height) < 1:
        parser.error("--rounds and --height are at least 1")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(chosen_dihedra(arguments), Path(folder), arguments.rounds, arguments.height)
        benchmark.refusals()
        benchmark.formats()
        benchmark.other_work()
