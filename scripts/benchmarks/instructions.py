"""Counts the instructions of the grids' or the search's kernels on a Radeon RX 6900 XT, with no card.

It needs Debian's mesa-vulkan-drivers and libvulkan-dev, and a lavapipe that is new enough to dump SPIR-V:

    micromamba create -p /some/folder -c conda-forge mesa-lavapipe
    scripts/benchmark.py instructions /some/folder/share/vulkan/icd.d/lvp_icd.x86_64.json

Any other flags go to `dihedra bench`, so that other kernels can be counted.
"""

import os
import re
import tempfile
from pathlib import Path

from benchmarks.radeon import Cost, built_compiler, cost_of
from common.programs import Failure, chosen_dihedra, parser_for, print_table, run

RULES = ["B3/S23", "B36/S23", "B2-a/S12", "B3/S2-i34q", "345/2/4", "B2/S34/C20", "D3", "D4", "Z3", "Z7"]

HEADINGS = [
    "rule",
    "span x rows x depth",
    "loop",
    "words",
    "kept",
    "**a kept word**",
    "with the rest",
    "lane swaps",
    "bytes",
    "registers",
    "spilled",
]

WORKING = """
**A kept word** = the vector instructions in the *loop* / the *words* that a turn of it computes / the share
of those that is *kept*. *With the rest* adds the instructions outside the loop, which run once a pass.
*Lane swaps* and *bytes* of memory traffic are also for a kept word and generation."""

# Each with the pairs of rows that `gpu/soup_batch/kernels.rs` gives a turn of its step.
SEARCH_RULES = {"B3/S23": 2, "B36/S23": 2, "D3": 1}

# In the order in which a search builds them.
SEARCH_KERNELS = [
    *["step", "grow", "watch", "flood", "sort", "grow, in the look", "spot", "lift", "survey"],
    *["launch_groups", "look_up", "meet", "judge", "count", "sort, again", "send", "start"],
    *["fill", "clear", "learn"],
]

# A step walks down six bands of four pairs of rows, and keeps 48x32 cells of each of eight generations.
BANDS, PAIRS = 6, 4
KEPT_WORDS = 8 * 48 * 32 // 32

# The soups whose steps are counted. The first few take more, because the GPU cannot lift their ships yet.
COUNTED_SOUPS = 20_000


def row_for(dihedra: Path, compiler: Path, rule: str, flags: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MESA_SPIRV_DUMP_PATH"] = os.environ["DIHEDRA_CACHE_DIR"] = folder
        report = run(dihedra, "bench", "--rule", rule, "--gens", 1, "--json", *flags).json()
        # The step kernel is by far the largest.
        cost = cost_of(compiler, max(Path(folder).glob("*.comp"), key=lambda path: path.stat().st_size))
    shape = dict(re.findall(r"--(\w+) (\d+)", report["kernel"]))
    kept_words = report["words_per_turn"] * report["kept_share"]
    return [
        f"`{rule}`",
        f"{shape['span']} x {shape['unroll']} x {shape['depth']}",
        str(cost.in_loop),
        str(report["words_per_turn"]),
        f"{report['kept_share']:.3f}",
        f"**{cost.in_loop / kept_words:.1f}**",
        f"{(cost.in_loop + cost.outside_loop / int(shape['depth'])) / kept_words:.1f}",
        f"{cost.lane_swaps / kept_words:.2f}",
        f"{report['bytes_per_word']:.2f}",
        *registers(cost),
    ]


def search_costs(dihedra: Path, compiler: Path, rule: str) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MESA_SPIRV_DUMP_PATH"] = os.environ["DIHEDRA_CACHE_DIR"] = folder
        # One thread compiles the kernels in their order.
        os.environ["RAYON_NUM_THREADS"] = "1"
        flags = ["--rule", rule, "--soups", "1", "--max-gens", "8", "--engine", "gpu", "--gates", "amd"]
        run(dihedra, "search", *flags).checked()
        shaders = sorted(Path(folder).glob("*.comp"), key=lambda path: path.stat().st_mtime_ns)
        if len(shaders) < len(SEARCH_KERNELS):
            raise Failure(f"lavapipe dumped {len(shaders)} shaders of the search, not {len(SEARCH_KERNELS)}")
        return {name: cost_of(compiler, path) for name, path in zip(SEARCH_KERNELS, shaders, strict=False)}


def steps_of_a_soup(dihedra: Path, rule: str) -> float:
    os.environ.pop("MESA_SPIRV_DUMP_PATH", None)
    soups = COUNTED_SOUPS if rule.startswith("B") else COUNTED_SOUPS // 10
    report = run(dihedra, "search", "--rule", rule, "--soups", soups, "--seed", 1, "--json").json()
    return int(report["workload"]["tile_steps"]) / soups


def step_row(dihedra: Path, rule: str, step: Cost) -> list[str]:
    turn, band = min(step.loops), max(step.loops)
    turns = PAIRS // SEARCH_RULES[rule]
    executed = step.instructions + (BANDS - 1) * band + BANDS * (turns - 1) * turn
    steps = steps_of_a_soup(dihedra, rule)
    figures = [f"{executed:,}", f"{executed / KEPT_WORDS:.1f}", f"{steps:.0f}"]
    return [f"`{rule}`", *figures, f"**{executed * steps / 1e6:.1f}**", *registers(step)]


def registers(cost: Cost) -> list[str]:
    return [str(cost.registers), str(cost.spilled)]


def print_search(dihedra: Path, compiler: Path, rules: list[str]) -> None:
    costs = {rule: search_costs(dihedra, compiler, rule) for rule in rules}
    print_table(
        "A step of a tile",
        ["rule", "at most", "a kept word", "steps a soup", "**million a soup**", "registers", "spilled"],
        [step_row(dihedra, rule, kernels["step"]) for rule, kernels in costs.items()],
    )
    print_table(
        f"The kernels of `{rules[0]}`",
        ["kernel", "instructions in its code", "registers", "spilled"],
        [[f"`{name}`", f"{cost.instructions:,}", *registers(cost)] for name, cost in costs[rules[0]].items()],
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("lavapipe", type=Path, help="its lvp_icd JSON file")
    parser.add_argument(
        "--rule", action="append", help="for a grid; may be repeated (default: some of each family)"
    )
    parser.add_argument("--search", action="store_true", help="the search's kernels, and not a grid's")
    parser.add_argument("--size", default="4096")
    parser.add_argument("--kernel", default="gpu", choices=["gpu", "blocks", "shuffle"])
    arguments, flags = parser.parse_known_args()
    if not arguments.lavapipe.is_file():
        parser.error(f"{arguments.lavapipe} is not a file")
    dihedra = chosen_dihedra(arguments)
    flags += ["--size", arguments.size, "--kernel", arguments.kernel]
    os.environ.update(VK_ICD_FILENAMES=str(arguments.lavapipe), MESA_SHADER_CACHE_DISABLE="true")
    with tempfile.TemporaryDirectory() as folder:
        compiler = built_compiler(Path(folder))
        if arguments.search:
            print_search(dihedra, compiler, list(SEARCH_RULES))
        else:
            rows = [row_for(dihedra, compiler, rule, flags) for rule in arguments.rule or RULES]
            print_table(f"`--kernel {arguments.kernel}`", HEADINGS, rows)
            print(WORKING)
