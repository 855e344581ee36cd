#!/usr/bin/env python3
"""Counts what the kernel for cards costs on a Radeon RX 6900 XT, with no card, and prints it as Markdown.

It needs Debian's mesa-vulkan-drivers and libvulkan-dev, and a lavapipe that is new enough to dump SPIR-V:

    micromamba create -p /some/folder -c conda-forge mesa-lavapipe
    scripts/kernel_cost.py /some/folder/share/vulkan/icd.d/lvp_icd.x86_64.json

Any other flags go to `dihedra bench`, so that other kernels can be counted.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from programs import Failure, built_dihedra, run
from radeon import built_compiler, cost_of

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


def row_for(dihedra: Path, compiler: Path, rule: str, flags: list[str]) -> list[object]:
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
        cost.in_loop,
        report["words_per_turn"],
        f"{report['kept_share']:.3f}",
        f"**{cost.in_loop / kept_words:.1f}**",
        f"{(cost.in_loop + cost.outside_loop / int(shape['depth'])) / kept_words:.1f}",
        f"{cost.lane_swaps / kept_words:.2f}",
        f"{report['bytes_per_word']:.2f}",
        cost.registers,
        cost.spilled,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lavapipe", type=Path, help="its lvp_icd JSON file")
    parser.add_argument("--rule", action="append", help="may be repeated (default: some of each family)")
    parser.add_argument("--size", default="4096")
    parser.add_argument("--kernel", default="gpu", choices=["gpu", "blocks", "shuffle"])
    parser.add_argument("--dihedra", type=Path, help="the program (default: a release build of this tree)")
    arguments, flags = parser.parse_known_args()
    if not arguments.lavapipe.is_file():
        parser.error(f"{arguments.lavapipe} is not a file")
    dihedra = arguments.dihedra or built_dihedra()
    flags += ["--size", arguments.size, "--kernel", arguments.kernel]
    os.environ.update(VK_ICD_FILENAMES=str(arguments.lavapipe), MESA_SHADER_CACHE_DISABLE="true")
    with tempfile.TemporaryDirectory() as folder:
        compiler = built_compiler(Path(folder))
        print(f"| {' | '.join(HEADINGS)} |\n|{' --- |' * len(HEADINGS)}")
        for rule in arguments.rule or RULES:
            print(f"| {' | '.join(map(str, row_for(dihedra, compiler, rule, flags)))} |", flush=True)
    print(WORKING)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
