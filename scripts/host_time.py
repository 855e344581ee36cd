#!/usr/bin/env python3
"""Measures the CPU time that Dihedra's own threads spend on a long run, on Linux with llvmpipe.

A card does the adapter's part some 200 times faster, so the host's part limits its speed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from programs import built_dihedra


def host_seconds(command: list[str]) -> float:
    threads: dict[int, tuple[str, float]] = {}
    with tempfile.TemporaryDirectory() as cache:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"DIHEDRA_CACHE_DIR": cache}
        )
        has_ended = False
        while not has_ended:
            # The ended process is left in place, so that its first thread's total can still be read.
            has_ended = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
            for task in Path(f"/proc/{process.pid}/task").iterdir():
                with suppress(OSError):
                    nanoseconds = int((task / "schedstat").read_text().split()[0])
                    threads[int(task.name)] = (task / "comm").read_text(), nanoseconds / 1e9
            time.sleep(0.02)
        if process.wait() != 0:
            sys.exit("error: the run failed")
    in_order = [threads[number] for number in sorted(threads)]
    named = [at for at, (name, _) in enumerate(in_order) if name.startswith("llvmpipe-")]
    if not named:
        sys.exit("error: this can only tell the threads of llvmpipe from Dihedra's")
    # Mesa's threads are those with its name, the one before them, and as many again after them.
    own = in_order[: named[0] - 1] + in_order[named[-1] + 1 + len(named) :]
    return sum(seconds for _, seconds in own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=16384)
    parser.add_argument("--gens", type=int, default=6000)
    parser.add_argument("--dihedra", type=Path, help="the program (default: a release build of this tree)")
    arguments, flags = parser.parse_known_args()
    run = [str(arguments.dihedra or built_dihedra()), "run", "--size", str(arguments.side), "--soup", "1"]
    run += ["--engine", "gpu", *flags, "--gens"]
    short = arguments.gens // 10
    # The first run fills the driver's cache of shaders.
    _, start, whole = (
        host_seconds([*run, str(generations)]) for generations in [short, short, arguments.gens]
    )
    trillions = arguments.side**2 * (arguments.gens - short) / 1e12
    print(f"{whole:.3f} s for {arguments.gens} generations, less {start:.3f} s for {short},")
    print(f"over {trillions:.2f} trillion cells")
    print(f"= {(whole - start) / trillions:.3f} CPU seconds a trillion cells")


if __name__ == "__main__":
    main()
