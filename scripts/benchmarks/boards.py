"""Times the Python package on batches, with arrays in and out, beside NumPy and CAX.

Run it with a Python that has this tree's package: `pip install .`. The section `cax` needs `pip install cax`.
"""

import argparse
import importlib
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from common.programs import expect_equal, figure, print_table

SIDES = [16, 17, 24, 32, 33, 50, 64, 65, 100, 129, 200, 225, 256]


def fastest(*calls: Callable[[], object], rounds: int = 5) -> list[float]:
    """The least seconds of each, when they take turns. The first round compiles the kernels."""
    best = [float("inf")] * len(calls)
    for _ in range(rounds):
        for index, call in enumerate(calls):
            began = time.perf_counter()
            call()
            best[index] = min(best[index], time.perf_counter() - began)
    return best


class Boards:
    def __init__(self, scale: int) -> None:
        # The other benchmarks need neither.
        self.np: Any = importlib.import_module("numpy")
        self.dihedra: Any = importlib.import_module("dihedra")
        self.random = self.np.random.default_rng(1)
        self.scale = scale

    def soups(self, *shape: int) -> Any:
        return self.random.integers(0, 2, shape, self.np.uint8)

    def in_numpy(self, cells: Any, masks: Any = None) -> Any:
        """One generation of Life, or of each board's mask: 9 bits of births, and 9 of survivals."""
        rows = cells + self.np.roll(cells, 1, 1) + self.np.roll(cells, -1, 1)
        total = rows + self.np.roll(rows, 1, 2) + self.np.roll(rows, -1, 2)
        if masks is None:
            return ((total == 3) | (total == 4) & (cells == 1)).view(self.np.uint8)
        return (masks[:, None, None] >> total + 8 * cells & 1).astype(self.np.uint8)

    def numpy(self) -> None:
        step, rows = self.dihedra.step, []
        counts = ["".join(str(n) for n in range(9) if mask >> n & 1) for mask in range(512)]
        for height, width in [(32, 32), (31, 35)]:
            cells = self.soups(20_000, height, width)
            masks = self.random.integers(0, 2**18, len(cells), self.np.uint32)
            rules = [f"B{counts[mask % 512]}/S{counts[mask // 512]}" for mask in masks]
            for name, rule, own, generations in [
                ("Life", "Life", None, 1),
                ("a rule each", rules, masks, 1000),
            ]:
                expect_equal("the cells", step(cells, rule).tobytes(), self.in_numpy(cells, own).tobytes())
                ours, theirs = fastest(
                    partial(step, cells, rule, generations), partial(self.in_numpy, cells, own)
                )
                figures = [1e3 * ours, 1e3 * theirs * generations, theirs * generations / ours]
                rows.append([f"{width}x{height}", name, str(generations), *map(figure, figures)])
        headings = ["20,000 of", "rule", "generations", "ms", "NumPy's, from one generation", "ratio"]
        print_table("Beside NumPy", headings, rows)

    def calls(self) -> None:
        rows = []
        for side, generations in [(32, 1), (64, 1), (32, 100), (128, 1)]:
            (seconds,) = fastest(
                partial(self.dihedra.step, self.soups(side, side), "Life", generations), rounds=300
            )
            rows.append([str(side), str(generations), figure(1e6 * seconds)])
        print_table("A call on one board", ["side", "generations", "µs"], rows)

    def long_run(self, side: int) -> tuple[Callable[[], object], int]:
        """Also gives its cells times generations."""
        cells = self.soups(self.scale * 2**22 // side**2, side, side)
        expect_equal("the cells", self.dihedra.step(cells).tobytes(), self.in_numpy(cells).tobytes())
        return partial(self.dihedra.step, cells, "Life", 4000), cells.size * 4000

    def sizes(self) -> None:
        usual, usual_work = self.long_run(32)
        rows = []
        for side in SIDES:
            run, work = self.long_run(side)
            seconds, usual_seconds = fastest(run, usual)
            rate = work / seconds
            rows.append([str(side), figure(rate / 1e9), figure(rate / (usual_work / usual_seconds))])
        print_table("Life for 4,000 generations", ["side", "billion cells/s", "share of 32x32's"], rows)

    def cax(self) -> None:
        nnx, life = importlib.import_module("flax.nnx"), importlib.import_module("cax.cs.life")
        birth, survival = life.Life.birth_survival_from_string("B3/S23")
        system = life.Life(birth=birth, survival=survival)
        cells, generations = self.soups(self.scale * 1024, 32, 32), 200
        run = nnx.jit(lambda system, state: system(state, num_steps=generations))

        def theirs() -> Any:
            return self.np.asarray(run(system, cells[..., None].astype("float32")))[..., 0].astype("uint8")

        expect_equal("the cells", self.dihedra.step(cells, "Life", generations).tobytes(), theirs().tobytes())
        ours, work = self.long_run(32)
        seconds = fastest(ours, theirs, rounds=3)
        rates = [work / seconds[0] / 1e9, cells.size * generations / seconds[1] / 1e9]
        row = [figure(number) for number in [*rates, rates[0] / rates[1]]]
        print_table("Life on 32x32, beside CAX", ["billion cells/s", "CAX's", "ratio"], [row])


def main() -> None:
    sections = ["numpy", "calls", "sizes", "cax"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=sections, action="append", help="may be repeated [default: all but cax]"
    )
    parser.add_argument(
        "--scale", type=int, default=1, help="times as many boards in the long runs; 64 fills a card"
    )
    arguments = parser.parse_args()
    boards = Boards(arguments.scale)
    print(f"On {boards.dihedra.adapter()}.")
    for section in arguments.only or sections[:-1]:
        getattr(boards, section)()
