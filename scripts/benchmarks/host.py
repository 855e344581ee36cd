"""Measures the CPU time that Dihedra's own threads spend on a long run, on Linux with llvmpipe.

A card does the adapter's part some 200 times faster, so the host's part limits its speed.
Any other flags go to `dihedra run`.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from common.programs import chosen_dihedra, parser_for

# Start-up varies by more than the rest takes, so this share of the adapter's time is left out.
LEFT_OUT = 0.1


class Sample(NamedTuple):
    """CPU seconds so far."""

    own: float
    stepping: float


def sample_of(threads: dict[int, tuple[str, float]]) -> Sample:
    in_order = [threads[number] for number in sorted(threads)]
    named = [at for at, (name, _) in enumerate(in_order) if name.startswith("llvmpipe-")]
    if not named:
        return Sample(0, 0)
    # Mesa's threads are those with its name, the one before them, and as many after them, which step.
    seconds = [seconds for _, seconds in in_order]
    first, stepping, end = named[0] - 1, named[-1] + 1, named[-1] + 1 + len(named)
    return Sample(sum(seconds[:first] + seconds[end:]), sum(seconds[stepping:end]))


def samples_of(command: list[str], out: IO[bytes] | None = None) -> list[Sample]:
    threads: dict[int, tuple[str, float]] = {}
    samples = []
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"DIHEDRA_CACHE_DIR": cache}
        process = subprocess.Popen(command, stdout=out or subprocess.DEVNULL, env=environment)
        has_ended = False
        while not has_ended:
            # The ended process is left in place, so that its first thread's total can still be read.
            has_ended = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
            for task in Path(f"/proc/{process.pid}/task").iterdir():
                with suppress(OSError):
                    nanoseconds = int((task / "schedstat").read_text().split()[0])
                    threads[int(task.name)] = (task / "comm").read_text(), nanoseconds / 1e9
            samples.append(sample_of(threads))
            time.sleep(0.02)
        if process.wait() != 0:
            sys.exit("error: the run failed")
    return samples


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--side", type=int, default=16384)
    parser.add_argument("--gens", type=int, default=6000)
    arguments, flags = parser.parse_known_args()
    run = [str(chosen_dihedra(arguments)), "run", "--size", str(arguments.side), "--soup", "1"]
    samples = samples_of([*run, "--gens", str(arguments.gens), "--engine", "gpu", *flags])
    end = samples[-1]
    if end.stepping == 0:
        sys.exit("error: this can only tell the threads of llvmpipe from Dihedra's")
    start = next(sample for sample in samples if sample.stepping >= LEFT_OUT * end.stepping)
    # A soup's first generations are its slowest, so at least this many cells came after `start`.
    trillions = arguments.side**2 * arguments.gens * (1 - LEFT_OUT) / 1e12
    print(f"({end.own:.3f} s in all - {start.own:.3f} s at the start) / {trillions:.2f} trillion cells")
    print(f"= {(end.own - start.own) / trillions:.3f} CPU seconds a trillion cells")
