#!/usr/bin/env python3
"""Drives the real window under Xvfb with random keys and clicks, and reports its memory each minute.

Fails if the window exits or panics, or if its memory passes the limit.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from programs import built_dihedra

# Every key but those that quit, or that type into a dialog and so could write a file anywhere.
KEYS = (
    "space n n comma Tab plus plus minus r c b 1 1 2 3 4 j k g ctrl+z ctrl+z ctrl+shift+z ctrl+a ctrl+c "
    "ctrl+x ctrl+v Delete ctrl+f less greater x y Escape Escape d d s p l i ctrl+l f bracketright "
    "bracketleft Left Right Up Down u h ctrl+shift+c"
)


def random_action(chance: random.Random) -> str:
    def move() -> str:
        # Below the menus, and clear of the dialogs that open files.
        return f"mousemove {chance.randrange(1280)} {chance.randrange(60, 720)}"

    return chance.choices(
        [
            f"key {chance.choice(KEYS.split())}",
            f"{move()} click {chance.choice([1, 1, 4, 5])}",
            f"{move()} mousedown 1 {move()} mouseup 1",
            f"{move()} mousedown 3 {move()} mouseup 3",
            f"keydown shift {move()} mousedown 1 {move()} mouseup 1 keyup shift",
        ],
        weights=[12, 4, 2, 1, 1],
    )[0]


def resident_megabytes(process: subprocess.Popen[bytes]) -> int:
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") // 10**6


def soak(window: subprocess.Popen[bytes], environment: dict[str, str], arguments: argparse.Namespace) -> bool:
    def xdotool(words: str) -> None:
        subprocess.run(["xdotool", *words.split()], env=environment, check=True, timeout=120)

    xdotool("search --sync --onlyvisible --name gen.*dihedra windowfocus --sync")
    chance, began, actions = random.Random(arguments.seed), time.monotonic(), 0
    for minute in range(1, arguments.minutes + 1):
        megabytes = []
        while time.monotonic() < began + 60 * minute:
            xdotool(random_action(chance))
            actions += 1
            time.sleep(0.15)
            if window.poll() is not None:
                print(f"The window exited with {window.returncode} after {actions} actions.")
                return False
            megabytes.append(resident_megabytes(window))
        print(f"minute {minute}: {actions} actions, {min(megabytes)} to {max(megabytes)} MB", flush=True)
        if max(megabytes) > arguments.megabytes:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dihedra", type=Path, help="the binary [default: a release build of this tree]")
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--megabytes", type=int, default=900, help="the limit [default: 900]")
    arguments = parser.parse_args()
    dihedra = (arguments.dihedra or built_dihedra()).resolve()

    xvfb = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(xvfb, stdout=subprocess.PIPE) as server:
        assert server.stdout
        display, log = f":{int(server.stdout.readline())}", Path(home, "log")
        own = {
            "DISPLAY": display,
            "WAYLAND_DISPLAY": "",
            "DIHEDRA_DATA_DIR": home,
            "DIHEDRA_CONFIG_DIR": home,
        }
        environment = os.environ | own
        with log.open("w") as errors:
            window = subprocess.Popen([dihedra], env=environment, cwd=home, stderr=errors)
        try:
            survived = soak(window, environment, arguments)
        finally:
            window.kill()
            window.wait()
            server.terminate()
        print(log.read_text(), end="")
        return 0 if survived and "panicked" not in log.read_text() else 1


if __name__ == "__main__":
    sys.exit(main())
