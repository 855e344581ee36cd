#!/usr/bin/env python3
"""Counts what the search's kernels cost on a Radeon RX 6900 XT, with no card, and prints it as Markdown.

It needs what kernel_cost.py does.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from programs import Failure, built_dihedra, print_table, run
from radeon import Cost, bindings, built_compiler, cost_of

RULES = ["B3/S23", "B36/S23", "B3/S2-i34q", "345/2/4", "D3"]

# In the order in which a search builds them.
KERNELS = ["plan", "choose", "look_up", "judge", "step", "tidy"]
FEWEST_BINDINGS = 4

# A step keeps 16x16 cells of each of its generations.
GENERATIONS = 8
KEPT_WORDS = GENERATIONS * 16 * 16 // 32


def costs_for(dihedra: Path, compiler: Path, rule: str) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MESA_SPIRV_DUMP_PATH"] = os.environ["DIHEDRA_CACHE_DIR"] = folder
        flags = ["--rule", rule, "--soups", "1", "--max-gens", "8", "--engine", "gpu", "--gates", "amd"]
        run(dihedra, "search", *flags).checked()
        shaders = sorted(Path(folder).glob("*.comp"), key=lambda path: path.stat().st_mtime_ns)
        # The driver and wgpu have small shaders of their own.
        shaders = [path for path in shaders if len(bindings(path.read_bytes())) >= FEWEST_BINDINGS]
        if len(shaders) != len(KERNELS):
            raise Failure(f"lavapipe dumped {len(shaders)} shaders of the search, not {len(KERNELS)}")
        return {name: cost_of(compiler, path) for name, path in zip(KERNELS, shaders, strict=True)}


def step_row(rule: str, step: Cost) -> list[str]:
    # If the generations are not written out, they are shared equally among the loops.
    turns = GENERATIONS // len(step.loops) if step.loops else 0
    executed = step.instructions + (turns - 1) * sum(step.loops)
    return [f"`{rule}`", f"{executed:,}", f"**{executed / KEPT_WORDS:.1f}**", *registers(step)]


def registers(cost: Cost) -> list[str]:
    return [str(cost.registers), str(cost.spilled)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lavapipe", type=Path, help="its lvp_icd JSON file")
    parser.add_argument("--rule", action="append", help="may be repeated (default: some of each family)")
    parser.add_argument("--dihedra", type=Path, help="the program (default: a release build of this tree)")
    arguments = parser.parse_args()
    if not arguments.lavapipe.is_file():
        parser.error(f"{arguments.lavapipe} is not a file")
    dihedra, rules = arguments.dihedra or built_dihedra(), arguments.rule or RULES
    os.environ.update(VK_ICD_FILENAMES=str(arguments.lavapipe), MESA_SHADER_CACHE_DISABLE="true")
    with tempfile.TemporaryDirectory() as folder:
        compiler = built_compiler(Path(folder))
        costs = {rule: costs_for(dihedra, compiler, rule) for rule in rules}
    print_table(
        "A step of a tile",
        ["rule", "instructions run", "**a kept word**", "registers", "spilled"],
        [step_row(rule, kernels["step"]) for rule, kernels in costs.items()],
    )
    print_table(
        f"The kernels of `{rules[0]}`",
        ["kernel", "instructions in its code", "registers", "spilled"],
        [[f"`{name}`", f"{cost.instructions:,}", *registers(cost)] for name, cost in costs[rules[0]].items()],
    )


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
