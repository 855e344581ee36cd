"""Runs the two programs that the scripts hold side by side: dihedra and bgolly."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GOLLY = Path("/usr/share/golly")

Argument = str | int | Path


class Failure(Exception):
    """A program failed, or gave a wrong result."""


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    errors: str
    seconds: float
    peak_bytes: int
    cpu_seconds: float

    def checked(self) -> "Finished":
        if self.status != 0:
            raise Failure((self.errors or self.output).strip() or f"exit status {self.status}")
        return self

    def json(self) -> Any:
        return json.loads(self.checked().output)


def run(*arguments: Argument) -> Finished:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen([str(argument) for argument in arguments], stdout=output, stderr=errors)
        # Unlike Popen.wait, this gives the one child's own peak memory.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Finished(
            process.returncode,
            output.read().decode(errors="replace"),
            errors.read().decode(errors="replace"),
            seconds,
            usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
            usage.ru_utime + usage.ru_stime,
        )


def built(target: str, *command: str) -> Path:
    """Runs a command of cargo's, and gives the executable that it made for `target`."""
    build = ["cargo", *command, "--locked", "--message-format=json-render-diagnostics"]
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    made = (message for message in map(json.loads, lines) if message.get("executable"))
    return next(Path(message["executable"]) for message in made if message["target"]["name"] == target)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """For a script that runs dihedra."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--dihedra", type=Path, help="the binary [default: a release build of this tree]")
    return parser


def chosen_dihedra(arguments: argparse.Namespace) -> Path:
    given: Path | None = arguments.dihedra
    if given is None:
        return built("dihedra", "build", "--release")
    # Some scripts run it from another folder.
    return Path(shutil.which(given) or given).resolve()


def require_bgolly() -> None:
    if not shutil.which("bgolly"):
        sys.exit("error: this needs bgolly; on Debian: apt install golly")


def bgolly(
    pattern: Path, algorithm: str, generation: int, *flags: Argument, rules: Path = GOLLY / "Rules"
) -> Finished:
    """Runs to `generation`, which counts from 0 even where the file starts later."""
    return run("bgolly", "-s", f"{rules}/", "-a", algorithm, "-m", generation, *flags, pattern).checked()


def rle_cells(path: Path) -> str:
    """The runs of an RLE file, without its position. Both programs start at the first live row and column."""
    lines = [
        line for line in path.read_text(errors="replace").splitlines() if not line.startswith(("#", "x "))
    ]
    return "".join(lines).partition("!")[0].translate(str.maketrans("bo", ".A"))


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def expect_equal(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Failure(f"wrong result: {what} differ")


def print_table(title: str, headings: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [headings, ["---"] * len(headings), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def benchmark_parser(description: str | None, sections: Collection[str]) -> argparse.ArgumentParser:
    """Takes the sections to run, the binary and the adapter."""

    def section(name: str) -> str:
        if name not in sections:
            raise argparse.ArgumentTypeError(f"there is no section {name}; there are: {', '.join(sections)}")
        return name

    parser = parser_for(description)
    listed = f"{', '.join(sections)} [default: all]"
    parser.add_argument("sections", nargs="*", type=section, metavar="SECTION", help=listed)
    parser.add_argument("--adapter", help="part of a name from `dihedra adapters`")
    return parser
