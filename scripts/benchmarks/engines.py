"""The benchmark's sections on HashLife and the choice of engine: whole commands, timed by the clock."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from common.programs import GOLLY, Argument, Finished, bgolly, expect_equal, figure, print_table, run

# Each file of Golly's HashLife folder, and the power of two of its generation.
FAR_RUNS = {
    "catacryst.mc": 27,
    "demonoid-c512-hashlife-friendly.mc.gz": 20,
    "gotts-dots.mc": 36,
    "hashlife-oddity2.mc": 24,
    "hexadecimal.mc.gz": 19,
    "jagged.mc": 23,
    "linear-propagator-p237228340.mc.gz": 22,
    "metacatacryst.mc": 30,
    "metapixel-galaxy.mc.gz": 20,
    "unlimited-novelty.mc": 19,
}


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    population: int


Command = Callable[[], Measured]


def measured(finished: Finished, population: int) -> Measured:
    return Measured(finished.seconds, finished.peak_bytes / 1e6, population)


def theirs(start: Path, generation: int, algorithm: str = "HashLife") -> Command:
    def command() -> Measured:
        step: list[Argument] = ["-i", generation] if algorithm == "QuickLife" else []
        finished = bgolly(start, algorithm, generation, *step)
        populations = re.findall(r"^[\d,.e+]+: ([\d,]+)$", finished.output, re.MULTILINE)
        return measured(finished, int(populations[-1].replace(",", "")))

    return command


@dataclass(frozen=True)
class EngineBenchmark:
    dihedra: Path
    adapter: list[str]
    folder: Path
    rounds: int
    # Divides every side, and the longer runs' generations.
    shrink: int

    def ours(self, generation: int, *flags: Argument) -> Command:
        def command() -> Measured:
            finished = run(self.dihedra, "run", *flags, "--until", generation, "--json")
            return measured(finished, finished.json()["population"])

        return command

    def written(self, *flags: Argument) -> Path:
        path = self.folder / "start.rle"
        self.ours(0, *flags, "--out", path)()
        return path

    def in_turns(self, *commands: Command, repeat: int = 1) -> list[Measured]:
        """They take turns, and must all end with one population."""
        turns = [[command() for command in commands] for _ in range(self.rounds * repeat)]
        expect_equal("the populations", len({run.population for turn in turns for run in turn}), 1)
        return [
            replace(
                runs[0],
                seconds=min(run.seconds for run in runs),
                megabytes=max(run.megabytes for run in runs),
            )
            for runs in zip(*turns, strict=True)
        ]

    def hashlife(self) -> None:
        folder = GOLLY / "Patterns/HashLife"
        rows, ratios = [], []
        for name, power in FAR_RUNS.items():
            generation = 2**power // self.shrink
            we, they = self.in_turns(self.ours(generation, folder / name), theirs(folder / name, generation))
            ratios.append(they.seconds / we.seconds)
            figures = (we.seconds, they.seconds, ratios[-1], we.megabytes, they.megabytes)
            rows.append(
                [f"`{name.split('.')[0]}`", f"2^{generation.bit_length() - 1}", *map(figure, figures)]
            )
        mean = math.prod(ratios) ** (1 / len(ratios))
        rows.append(["geometric mean", "", "", "", figure(mean), "", ""])
        headings = ["pattern", "generation", "seconds", "bgolly's", "theirs / ours", "peak MB", "bgolly's"]
        print_table("Golly's HashLife folder", headings, rows)
        opening = {
            path.name: run(self.dihedra, "run", path, "--gens", 0).checked().seconds
            for path in folder.iterdir()
        }
        slowest = max(opening, key=lambda name: opening[name])
        print(f"\nOf its {len(opening)} files, `{slowest}` is slowest to open: {figure(opening[slowest])} s.")

    def choice(self) -> None:
        rows = []

        def add(name: str, generation: int, we: Measured, other: str, they: Measured) -> None:
            ratio = figure(they.seconds / we.seconds)
            rows.append([name, f"{generation:,}", figure(we.seconds), other, figure(they.seconds), ratio])

        generation = 20_000 // self.shrink
        for name in ("rabbits", "glider-gun"):
            start = self.written("--pattern", name)
            algorithms = ("QuickLife", "HashLife")
            commands = (theirs(start, generation, algorithm) for algorithm in algorithms)
            we, *golly = self.in_turns(self.ours(generation, start), *commands, repeat=10)
            they, algorithm = min(zip(golly, algorithms, strict=True), key=lambda pair: pair[0].seconds)
            add(name, generation, we, f"`bgolly -a {algorithm}`", they)

        side, generation = 2048 // self.shrink, 10**9 // self.shrink
        start = self.written("--size", side, "--soup", 1, "--edges", "infinite")
        we, they, alone = self.in_turns(
            self.ours(generation, start),
            theirs(start, generation),
            self.ours(generation, start, "--engine", "hashlife"),
        )
        add(f"a Life soup of {side}x{side}", generation, we, "`bgolly -a HashLife`", they)
        add("the same", generation, we, "`--engine hashlife`", alone)

        side, generation = 512 // self.shrink, 10_000 // self.shrink
        flags: list[Argument] = [
            "--rule",
            "D3",
            "--size",
            side,
            "--soup",
            1,
            "--edges",
            "infinite",
            *self.adapter,
        ]
        we, alone = self.in_turns(
            self.ours(generation, *flags), self.ours(generation, *flags, "--engine", "gpu"), repeat=2
        )
        add(f"a D3 soup of {side}x{side}", generation, we, "`--engine gpu`", alone)
        headings = ["start", "generations", "seconds", "beside", "its seconds", "theirs / ours"]
        print_table("The choice of engine", headings, rows)
