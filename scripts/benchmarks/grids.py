"""Measures a software adapter beside its baselines, checks each result, and prints Markdown.

A host's speed drifts, so the two sides of a ratio take turns, and the fastest run of each counts.
A wrong result or a failed run makes the exit status 1.
"""

import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.engines import EngineBenchmark
from common.programs import (
    GOLLY,
    Argument,
    Failure,
    benchmark_parser,
    bgolly,
    chosen_dihedra,
    expect_equal,
    figure,
    print_table,
    require_bgolly,
    rle_cells,
    run,
)

# Runs something once, and gives its seconds.
Trial = Callable[[], float]

VIEW = "1280x720"


@dataclass(frozen=True)
class Soup:
    rule: str
    width: int
    height: int
    edges: str | None = None

    def flags(self) -> list[Argument]:
        edges = ["--edges", self.edges] if self.edges else []
        return ["--rule", self.rule, "--size", f"{self.width}x{self.height}", "--soup", 1, *edges]

    def billions(self, generations: int) -> float:
        return self.width * self.height * generations / 1e9

    def __str__(self) -> str:
        return f"`{self.rule}`, {self.width}x{self.height}"


@dataclass(frozen=True)
class Subject:
    name: str
    generations: int
    billions: float
    trial: Trial


@dataclass(frozen=True)
class Benchmark(EngineBenchmark):
    def call(self, command: str, *flags: Argument) -> tuple[Any, float, int]:
        """The report, the seconds on the clock, and the peak memory."""
        finished = run(self.dihedra, command, *flags, "--engine", "gpu", *self.adapter, "--json")
        return finished.json(), finished.seconds, finished.peak_bytes

    def bench(self, generations: int, *flags: Argument) -> Any:
        return self.call("bench", "--gens", generations, *flags)[0]

    def soup(self, rule: str, side: int) -> Soup:
        return Soup(rule, side // self.shrink, side // self.shrink)

    def on_the_plane(self, *flags: Argument) -> Path:
        """The cells as RLE on the infinite plane, which is bgolly's best case."""
        path = self.folder / "start.rle"
        self.call("run", *flags, "--edges", "infinite", "--gens", 0, "--out", path)
        return path

    def fastest(self, *trials: Trial) -> list[float]:
        times = [[trial() for trial in trials] for _ in range(self.rounds)]
        return [min(column) for column in zip(*times, strict=True)]

    def tuned(self, soup: Soup, generations: int = 1024, repeat: int = 2) -> Subject:
        def trial() -> float:
            return float(self.bench(generations, *soup.flags(), "--repeat", repeat)["seconds"])

        return Subject(str(soup), generations, soup.billions(generations), trial)

    def naive(self, soup: Soup, generations: int) -> Subject:
        expected = self.bench(generations, *soup.flags())["checksum"]

        def trial() -> float:
            report = self.bench(generations, *soup.flags(), "--kernel", "naive")
            expect_equal("the naive and tuned kernels' cells", report["checksum"], expected)
            return float(report["seconds"])

        return Subject("the naive kernel", generations, soup.billions(generations), trial)

    def golly(self, start: Path, algorithm: str, generations: int, *flags: Argument) -> tuple[float, int]:
        """The seconds on the clock, and the last population."""
        step: list[Argument] = ["-i", generations] if generations else []
        with start.open() as lines:
            is_d3 = any("rule = D3" in line for line in islice(lines, 3))
        rules = Path(__file__).parent if is_d3 else GOLLY / "Rules"
        finished = bgolly(start, algorithm, generations, *step, *flags, rules=rules)
        populations = re.findall(r"^[\d,]+: ([\d,]+)$", finished.output, re.MULTILINE)
        return finished.seconds, int(populations[-1].replace(",", ""))

    def golly_stepping(self, start: Path, algorithm: str, generations: int, population: int) -> Trial:
        """A run less the fastest loading of the same file."""
        loading = min(self.golly(start, algorithm, 0)[0] for _ in range(self.rounds))

        def trial() -> float:
            seconds, theirs = self.golly(start, algorithm, generations)
            expect_equal(f"our population and {algorithm}'s", population, theirs)
            return max(seconds - loading, 1e-4)

        return trial

    def checked_golly(self, soup: Soup, algorithm: str, generations: int) -> Subject:
        start, ours, theirs = (
            self.on_the_plane(*soup.flags()),
            self.folder / "ours.rle",
            self.folder / "theirs.rle",
        )
        report = self.call("run", start, "--gens", generations, "--out", ours)[0]
        self.golly(start, algorithm, generations, "-o", theirs)
        expect_equal(f"our cells and {algorithm}'s", rle_cells(ours), rle_cells(theirs))
        trial = self.golly_stepping(start, algorithm, generations, report["population"])
        return Subject(f"`bgolly -a {algorithm}`", generations, soup.billions(generations), trial)

    def compare(self, title: str, first: Subject, others: list[Subject], leads: bool) -> None:
        """Prints speeds, with `first` over each of the others if it `leads`, and else the inverse."""
        everyone = [first, *others]
        seconds = self.fastest(*(subject.trial for subject in everyone))
        rates = [subject.billions / spent for subject, spent in zip(everyone, seconds, strict=True)]
        rows = [[first.name, str(first.generations), figure(rates[0]), ""]]
        for other, rate in zip(others, rates[1:], strict=True):
            ratio = rates[0] / rate if leads else rate / rates[0]
            rows.append([other.name, str(other.generations), figure(rate), figure(ratio)])
        ratio_heading = "first row / this" if leads else "this / first row"
        print_table(title, ["run", "generations", "billion cells/s", ratio_heading], rows)

    def life(self) -> None:
        soup = self.soup("B3/S23", 4096)
        baselines = [self.naive(soup, 4), self.checked_golly(soup, "QuickLife", 1024)]
        self.compare("Life", self.tuned(soup), baselines, leads=True)

    def d3(self) -> None:
        soup = self.soup("D3", 4096)
        baselines = [self.naive(soup, 4), self.checked_golly(soup, "RuleLoader", 4)]
        self.compare("D3", self.tuned(soup, repeat=1), baselines, leads=True)

    def rules(self) -> None:
        life = self.soup("B3/S23", 4096)
        others = [self.tuned(self.soup(rule, 4096)) for rule in ("B36/S23", "B3678/S34678")]
        others.append(self.tuned(Soup(life.rule, life.width + 3, life.height - 3)))
        self.compare("Other rules and sizes", self.tuned(life), others, leads=False)
        hensel = [self.tuned(self.soup(rule, 2048)) for rule in ("B2-a/S12", "B3/S2-i34q")]
        self.compare("Hensel rules", self.tuned(self.soup("B3/S23", 2048)), hensel, leads=False)
        soup = self.soup("345/2/4", 2048)
        self.compare(
            "Generations", self.tuned(soup), [self.checked_golly(soup, "Generations", 8)], leads=True
        )

    def tables(self) -> None:
        """WireWorld and HPP become circuits. Perrier's loop has too many cases for one, and is looked up."""
        for rule, generations in [("WireWorld", 1024), ("HPP", 256), ("Perrier", 64)]:
            soup = self.soup(rule, 1024)
            golly = self.checked_golly(soup, "RuleLoader", 4)
            self.compare(rule, self.tuned(soup, generations), [golly], leads=True)

    def wide(self) -> None:
        bosco = self.soup("Bosco", 1024)
        golly = self.checked_golly(bosco, "Larger than Life", 32)
        self.compare("Bosco's rule", self.tuned(bosco, 256), [golly], leads=True)
        others = [
            "R50,C0,M1,S3400..5800,B3400..4500,NM",
            "R5,C0,M1,S24..48,B24..35,NC",
            "R50,C0,M1,S2700..4600,B2700..3600,NC",
        ]
        subjects = [self.tuned(self.soup(rule, 1024 * self.shrink), 64) for rule in others]
        self.compare("Ranges and shapes", self.tuned(bosco, 256), subjects, leads=False)

    def families(self) -> None:
        def tuned(rule: str, generations: int) -> Subject:
            return self.tuned(self.soup(rule, 1024), generations)

        groups = [tuned(rule, 256) for rule in ("Z5", "Z7", "D4", "Q8", "D3/B2/S123V", "A4", "S4", "A5")]
        self.compare("Groups", tuned("D3", 256), groups, leads=False)
        blocks = [tuned(rule, 2048) for rule in ("Critters", "BBM")]
        self.compare("Margolus", tuned("B3/S23", 2048), blocks, leads=False)
        for rule in ("JvN29", "Hutton32"):
            golly = self.checked_golly(self.soup(rule, 1024), "JvN", 4)
            self.compare(rule, tuned(rule, 32), [golly], leads=True)

    def edges(self) -> None:
        def joined(edges: str) -> Subject:
            torus = self.soup("B3/S23", 4096)
            subject = self.tuned(Soup(torus.rule, torus.width, torus.height, edges))
            return Subject(f"`--edges {edges}`", subject.generations, subject.billions, subject.trial)

        others = [joined(edges) for edges in ("torus+5", "klein", "klein-sides", "cross-surface", "sphere")]
        self.compare("Joined edges", self.tuned(self.soup("B3/S23", 4096)), others, leads=False)

    def growth(self) -> None:
        for rule, runs in [
            ("B3/S23", {1024: 8192, 4096: 1024, 16_384: 256, 65_536: 64, 131_072: 64}),
            ("D3", {1024: 2048, 4096: 256, 16_384: 64, 32_768: 64}),
        ]:
            measured: dict[int, tuple[Any, float, int]] = {}
            for turn in range(self.rounds):
                for side, generations in runs.items():
                    # The largest grids run for long enough to average the drift out.
                    if turn == 0 or side <= 16_384:
                        new = self.call("bench", "--gens", generations, *self.soup(rule, side).flags())
                        measured[side] = min(measured.get(side, new), new, key=lambda run: run[0]["seconds"])
            rows = []
            for side, (report, _, peak) in measured.items():
                rate, textures = report["cells_per_second"], report["texture_bytes"]
                share = rate / measured[4096][0]["cells_per_second"]
                bits = 8 * textures / report["width"] / report["height"]
                figures = map(figure, (rate / 1e9, share, bits, peak / 1e6))
                rows.append([str(report["width"]), str(runs[side]), *figures])
            headings = ["side", "generations", "billion cells/s", "this / second row"]
            print_table(f"Growth of `{rule}`", [*headings, "bits a cell", "peak MB"], rows)

    def plane_row(self, name: str, flags: list[Argument]) -> list[str]:
        start, generations = self.on_the_plane(*flags), 20_000 // self.shrink
        first = self.bench(generations, start)
        golly = self.golly_stepping(start, "QuickLife", generations, first["population"])
        ours, theirs = self.fastest(lambda: float(self.bench(generations, start)["seconds"]), golly)
        ratio = figure(theirs / ours)
        return [name, str(generations), f"{first['population']:,}", figure(ours), figure(theirs), ratio]

    def plane(self) -> None:
        soup = self.soup("B3/S23", 4096)
        rows = [self.plane_row(name, ["--pattern", name]) for name in ("rabbits", "glider-gun")]
        rows.append(self.plane_row(str(soup), soup.flags()))
        headings = ["start", "generations", "population", "seconds", "QuickLife's", "theirs / ours"]
        print_table("The infinite plane", headings, rows)

    def loading_times(self, soup: Soup) -> tuple[str, float, float]:
        path = self.on_the_plane(*soup.flags())
        population = self.call("run", *soup.flags(), "--gens", 0)[0]["population"]

        def ours() -> float:
            report, seconds, _ = self.call("run", path, "--gens", 0)
            expect_equal("the written and loaded populations", report["population"], population)
            return seconds

        def theirs() -> float:
            seconds, loaded = self.golly(path, "QuickLife", 0)
            expect_equal("our population and QuickLife's", population, loaded)
            return seconds

        our_seconds, their_seconds = self.fastest(ours, theirs)
        return figure(path.stat().st_size / 1e6), our_seconds, their_seconds

    def loading(self) -> None:
        soup = self.soup("B3/S23", 4096)
        size, ours, theirs = self.loading_times(soup)
        long_size, long_ours, long_theirs = self.loading_times(Soup(soup.rule, soup.width, 10 * soup.height))
        rows = [
            [size, figure(ours), figure(theirs), figure(theirs / ours), ""],
            [long_size, *map(figure, (long_ours, long_theirs, long_theirs / long_ours, long_ours / ours))],
        ]
        headings = ["MB", "seconds", "bgolly's", "theirs / ours", "this / first row"]
        print_table("Loading an RLE soup, from start to exit", headings, rows)

    def view(self) -> None:
        def frames(report: Any) -> list[str]:
            return [figure(report[name]) for name in ("frame_ms_p50", "frame_ms_p99", "frames_per_second")]

        def paused(side: int) -> Any:
            return self.bench(0, *self.soup("B3/S23", side).flags(), "--view", VIEW, "--look", "trails")

        # The large grid is slow to fill, so it has one turn, between two of the small one.
        before, large, after = paused(1024), paused(65_536), paused(1024)
        small = min(before, after, key=lambda report: report["frame_ms_p50"])
        rows = [
            [str(small["width"]), *frames(small), ""],
            [str(large["width"]), *frames(large), figure(large["frame_ms_p50"] / small["frame_ms_p50"])],
        ]
        headings = ["median ms", "99th percentile", "frames/s", "this / first row"]
        print_table(f"Panning a paused, fitted grid in {VIEW}, with trails", ["side", *headings], rows)

        soup = self.soup("B3/S23", 16_384)
        looks: dict[str, list[Argument]] = {
            "headless": [],
            "drawn": ["--view", VIEW],
            "drawn with trails": ["--view", VIEW, "--look", "trails"],
        }
        turns = [
            [self.bench(1024, *soup.flags(), *look) for look in looks.values()] for _ in range(self.rounds)
        ]
        reports = [min(side, key=lambda report: report["seconds"]) for side in zip(*turns, strict=True)]
        expect_equal("the drawn and headless runs' cells", len({report["checksum"] for report in reports}), 1)
        rows = [
            [
                name,
                figure(report["cells_per_second"] / 1e9),
                *(frames(report) if looks[name] else [""] * 3),
                figure(reports[0]["seconds"] / report["seconds"]),
            ]
            for name, report in zip(looks, reports, strict=True)
        ]
        print_table(f"Running {soup} in {VIEW}", ["run", "billion cells/s", *headings], rows)

    def planning(self) -> None:
        """`bench` only steps. `run` also plans and surveys, and a drawn grid also counts each state."""
        soup, generations = self.soup("D3", 8192), 1024
        flags = [*soup.flags(), "--gens", generations]
        populations = set()

        def trial(command: str, *more: Argument) -> Trial:
            def seconds() -> float:
                report = self.call(command, *flags, *more)[0]
                populations.add(report["population"])
                return float(report["seconds"] - (report.get("drawing_seconds") or 0))

            return seconds

        def subject(name: str, command: str, *more: Argument) -> Subject:
            return Subject(name, generations, soup.billions(generations), trial(command, *more))

        others = [
            subject("`run`", "run"),
            subject("drawn, less the frames' time", "bench", "--view", VIEW),
        ]
        first = subject("`bench`", "bench")
        self.compare(f"Planning rounds: {soup}", first, others, leads=False)
        expect_equal("the three populations", len(populations), 1)

    def series_of(self, soup: Soup, generations: int, strides: list[int]) -> None:
        flags = [*soup.flags(), "--gens", generations]
        table = self.folder / "series.csv"
        populations = set()

        def subject(name: str, *more: Argument) -> Subject:
            def seconds() -> float:
                report = self.call("run", *flags, *more)[0]
                populations.add(report["population"])
                if more:
                    populations.add(int(table.read_text().splitlines()[-1].split(",")[1]))
                return float(report["seconds"])

            return Subject(name, generations, soup.billions(generations), seconds)

        others = [subject(f"`--every {every}`", "--series", table, "--every", every) for every in strides]
        self.compare(f"A series: {soup}", subject("no series"), others, leads=False)
        expect_equal("the runs' and the last rows' populations", len(populations), 1)

    def series(self) -> None:
        self.series_of(self.soup("B3/S23", 4096), 2048, [64, 8, 1])
        self.series_of(self.soup("B3/S23", 16_384), 512, [64])
        self.series_of(self.soup("D3", 4096), 1024, [64])


SECTIONS = {
    section.__name__: section
    for section in (
        Benchmark.life,
        Benchmark.d3,
        Benchmark.rules,
        Benchmark.tables,
        Benchmark.wide,
        Benchmark.families,
        Benchmark.edges,
        Benchmark.growth,
        Benchmark.plane,
        Benchmark.hashlife,
        Benchmark.choice,
        Benchmark.loading,
        Benchmark.view,
        Benchmark.planning,
        Benchmark.series,
    )
}


def main() -> int:
    parser = benchmark_parser(__doc__, SECTIONS)
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes [default: 3]")
    parser.add_argument("--small", action="store_true", help="a sixteenth of each side, to try the script")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds is at least 1")
    require_bgolly()
    dihedra = chosen_dihedra(arguments)
    adapter = ["--adapter", arguments.adapter] if arguments.adapter else []

    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(dihedra, adapter, Path(folder), arguments.rounds, 16 if arguments.small else 1)
        report = benchmark.bench(0, "--size", 1)
        kind = "software" if report["software_adapter"] else "hardware"
        print(f"Adapter: {report['adapter']} ({kind}). Host: {platform.machine()}, {os.cpu_count()} cores.")
        print(f"Life's kernel: `{report['kernel']}`. bgolly runs on the plane, with its loading taken off.")
        status = 0
        for name in arguments.sections or SECTIONS:
            try:
                SECTIONS[name](benchmark)
            except Failure as failure:
                print(f"{name}: {failure}", file=sys.stderr)
                status = 1
    return status
