"""Drives the real window under Xvfb with random keys and clicks, and reports its memory each minute.

Fails if the window exits or panics, if it keeps more memory than the limit for a whole minute, or if it ever
takes twice that. Cutting or turning millions of cells takes a few hundred megabytes for a moment.
"""

import argparse
import os
import random
import subprocess
import time
from collections import deque
from pathlib import Path

from common.desktop import Desktop, opened_window
from common.programs import chosen_dihedra, parser_for

# Every key but those that quit, or that type into a dialog and so could write a file anywhere.
KEYS = (
    "space n n comma Tab plus plus minus r c b 1 1 2 3 4 j k g ctrl+z ctrl+z ctrl+shift+z ctrl+a ctrl+c "
    "ctrl+x ctrl+v Delete ctrl+f less greater x y Escape Escape d d s p l i ctrl+l f bracketright "
    "bracketleft Left Right Up Down u h ctrl+shift+c 5 6 0 7 8 a o t m slash q v z shift+Left shift+Down "
    "ctrl+BackSpace F2 F3 F4 F5 F6"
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


def soak(desktop: Desktop, arguments: argparse.Namespace) -> bool:
    window = desktop.process
    chance, began, actions = random.Random(arguments.seed), time.monotonic(), 0
    latest: deque[str] = deque(maxlen=20)
    for minute in range(1, arguments.minutes + 1):
        megabytes, states = [], []
        while time.monotonic() < began + 60 * minute:
            latest.append(random_action(chance))
            desktop.xdotool(latest[-1])
            actions += 1
            time.sleep(0.15)
            if window.poll() is not None:
                print(f"The window exited with {window.returncode} after {actions} actions.")
                return False
            megabytes.append(resident_megabytes(window))
            states.append(f"{desktop.title()}, after: {'; '.join(latest)}")
        print(f"minute {minute}: {actions} actions, {min(megabytes)} to {max(megabytes)} MB", flush=True)
        if min(megabytes) > arguments.megabytes or max(megabytes) > 2 * arguments.megabytes:
            print(f"It passed the limit. Its peak was at: {states[megabytes.index(max(megabytes))]}")
            return False
    return True


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--megabytes", type=int, default=900, help="the limit [default: 900]")
    arguments = parser.parse_args()
    with opened_window(chosen_dihedra(arguments)) as desktop:
        survived = soak(desktop, arguments)
        print(desktop.errors(), end="")
        return 0 if survived and "panicked" not in desktop.errors() else 1
