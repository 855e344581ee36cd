"""Breaks the kernels in three ways, one at a time, and shows that the equivalence tests notice each.

It works on a copy of the tree, with this tree's build folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common.programs import ROOT

# A name, a file, the right text, the wrong text, and the test that must tell them apart.
MUTATIONS = [
    (
        "a wrong neighbour",
        "shaders/step/row.wgsl",
        "slots_beside(last, 1)",
        "slots_beside(last, -1)",
        "life_is_exact_within_dead_edges_of_any_size",
    ),
    (
        "a wrong wrap",
        "shaders/board/lattice.wgsl",
        "job.wraps == 1u",
        "job.wraps == 2u",
        "life_is_exact_on_a_torus_of_any_size",
    ),
    (
        "a swapped D3 product",
        "shaders/step/families/group.wgsl",
        "product(started.factors, triple_of(below))",
        "product(triple_of(below), started.factors)",
        "d3_is_exact_at_any_size",
    ),
]


def verdict(tree: Path, *tests: str) -> str:
    command = ["cargo", "test", "--locked", "--lib", "--", *tests]
    environment = os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target")}
    finished = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, check=False)
    for line in finished.stdout.splitlines():
        # The other crates' tests are all filtered out.
        if line.startswith("test result: ") and " 0 passed; 0 failed" not in line:
            return line.removeprefix("test result: ")
    sys.exit(f"error: the tests did not run:\n{finished.stderr}")


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "dihedra")
        # Fresh dates, so that cargo builds the copy and not something left from the tree itself.
        shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("target", ".*"), copy_function=shutil.copy)
        unbroken = verdict(tree, *(test for *_, test in MUTATIONS))
        print(f"nothing broken: {unbroken}", flush=True)
        is_right = unbroken.startswith(f"ok. {len(MUTATIONS)} passed")
        for name, file, right, wrong, test in MUTATIONS:
            text = (tree / file).read_text()
            if text.count(right) != 1:
                sys.exit(f"error: {file} no longer has {right!r} just once")
            (tree / file).write_text(text.replace(right, wrong))
            broken = verdict(tree, test)
            (tree / file).write_text(text)
            print(f"{name}: {broken}", flush=True)
            is_right &= broken.startswith("FAILED")
    # The build folder may now hold a broken build that looks newer than the tree.
    for root in [ROOT / "src/lib.rs", *ROOT.glob("crates/*/src/lib.rs"), ROOT / "build.rs"]:
        root.touch()
    return 0 if is_right else 1
