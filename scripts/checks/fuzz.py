"""Runs the suite's fuzz tests for as many inputs or minutes as asked.

Fails at the first panic, hang or abort, and keeps the input that caused a hang or an abort.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common.programs import ROOT, built, print_table

# Each parser's inputs in one turn.
TURN = {
    "patterns": 8000,
    "rules": 3000,
    "tables": 2000,
    "snapshots": 2000,
    "pictures": 1500,
    "arrays": 1500,
    "censuses": 1000,
    "apgcodes": 1000,
}
HANG_SECONDS = 20
MEMORY_BYTES = 2 << 30


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def failure(suite: Path, parser: str, numbers: range, saved: Path) -> str | None:
    """What went wrong with these inputs, if anything."""
    variables = {"DIHEDRA_FUZZ": f"{numbers.start}..{numbers.stop}", "DIHEDRA_FUZZ_INPUT": str(saved)}
    saved.touch()
    command = [str(suite), "--exact", f"fuzz::{parser}"]
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.PIPE, preexec_fn=limit_memory
    ) as process:
        while True:
            try:
                output = process.communicate(timeout=1)[0].decode(errors="replace")
                break
            except subprocess.TimeoutExpired:
                if time.time() > saved.stat().st_mtime + HANG_SECONDS:
                    process.kill()
                    return f"an input took over {HANG_SECONDS} s. {kept(saved, parser)}"
    if process.returncode < 0:
        return f"the process died of signal {-process.returncode}. {kept(saved, parser)}"
    return None if process.returncode == 0 and " 1 passed" in output else output


def kept(saved: Path, parser: str) -> str:
    return f"The input is {shutil.copy(saved, ROOT / 'target' / f'fuzz-{parser}.input')}"


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", metavar="PARSER", help=f"of {', '.join(TURN)} [default: all]")
    options.add_argument("--inputs", type=int, help="[default: 1000000, unless --minutes is given]")
    options.add_argument("--minutes", type=float, default=float("inf"))
    options.add_argument("--first", type=int, default=0, help="the number of each parser's first input")
    arguments = options.parse_args()
    if unknown := set(arguments.parsers) - set(TURN):
        options.error(f"there is no parser called {unknown.pop()}")
    inputs = arguments.inputs or (1_000_000 if arguments.minutes == float("inf") else float("inf"))
    tried = dict.fromkeys(arguments.parsers or TURN, 0)
    targets = {parser: "suite" if parser == "censuses" else "core_suite" for parser in tried}
    suites = {target: built(target, "test", "--no-run", "--test", target) for target in set(targets.values())}
    end = time.monotonic() + 60 * arguments.minutes
    with tempfile.TemporaryDirectory() as folder:
        while sum(tried.values()) < inputs and time.monotonic() < end:
            for parser, count in tried.items():
                numbers = range(arguments.first + count, arguments.first + count + TURN[parser])
                if what := failure(suites[targets[parser]], parser, numbers, Path(folder, "input")):
                    print(f"{parser}, among inputs {numbers.start}..{numbers.stop}: {what}")
                    return 1
                tried[parser] += len(numbers)
            print(f"{sum(tried.values()):,} inputs", file=sys.stderr)
    rows = [[parser, f"{count:,}"] for parser, count in tried.items()]
    print_table("No panic, hang or abort", ["parser", "inputs"], rows)
    return 0
