#!/usr/bin/env python3
"""Retakes the manual's pictures of the window, the README's film and map, and the gallery's cards.

It needs ffmpeg. The cards are part of the program, so the gallery's own picture needs another build and
another run.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common.desktop import Desktop, opened_window
from common.programs import ROOT, Argument, chosen_dihedra, parser_for

IMAGES = ROOT / "docs/images"
CARDS = ROOT / "crates/window/src/app/panels/gallery"

# For each card: its place in the gallery, the seconds to wait, and the part of the screen that it shows.
EXAMPLES = {
    "d3": ((260, 250), 7, "360:216:330:250"),
    "rings": ((514, 250), 15, "600:360:214:40"),
    "huge-grid": ((768, 250), 40, "240:144:390:300"),
    "wireworld": ((260, 450), 25, "500:300:40:60"),
    "bosco": ((514, 450), 6, "720:432:100:100"),
    "far-jump": ((768, 450), 10, "500:300:260:90"),
}

# Few colours keep the files small.
WITH_PALETTE = "split[a][b];[a]palettegen=max_colors={}:stats_mode=full[p];[b][p]paletteuse=dither=none"

FILM_RATE = 15
AWAY = "mousemove 1270 5"


def ffmpeg(*arguments: Argument) -> None:
    subprocess.run(["ffmpeg", "-loglevel", "error", "-y", *map(str, arguments)], check=True)


def shoot(desktop: Desktop, path: Path, changes: str = "null") -> None:
    screen = ["-f", "x11grab", "-draw_mouse", "0", "-i", desktop.environment["DISPLAY"]]
    ffmpeg(*screen, "-vf", f"trim=end_frame=1,{changes},{WITH_PALETTE.format(256)}", "-frames:v", 1, path)


@contextmanager
def window(dihedra: Path, flags: str, *actions: str | int) -> Iterator[Desktop]:
    """Each action is words for xdotool, or seconds to wait."""
    with opened_window(dihedra, *flags.split()) as desktop:
        for action in (3, *actions):
            if isinstance(action, int):
                time.sleep(action)
            else:
                desktop.xdotool(action)
        yield desktop


def cards(dihedra: Path) -> None:
    for name, ((x, y), seconds, part) in EXAMPLES.items():
        with window(
            dihedra, "--size 9", "key 9", 3, f"mousemove {x} {y} click 1", 1, AWAY, seconds
        ) as desktop:
            shoot(desktop, CARDS / f"{name}.png", f"crop={part},scale=240:144:flags=area")


def manual(dihedra: Path) -> None:
    pictures: dict[str, tuple[str, list[str | int]]] = {
        "d3": ("--rule D3 --size 1024 --soup 1 --density 0.11 --at 0,0,4", [3, "mousemove 500 400", 1]),
        "rings": ("--rule W60 --show XOR-1L,XOR-1R,XOR-2L,XOR-2R,W60 --paused", []),
        "activity": ("--size 2048 --soup 1 --look activity --speed 400", [6]),
        "wall": ("--size 256 --soup 1 --look age,trails", ["key 8", AWAY, 4]),
        "gallery": ("--soup 1", [4, "key 9", AWAY, 2]),
    }
    for name, (flags, actions) in pictures.items():
        with window(dihedra, flags, *actions) as desktop:
            shoot(desktop, IMAGES / f"{name}.png")


def film(dihedra: Path) -> None:
    """It is taken a generation at a time, so it is as smooth on any adapter."""
    scenes = [
        "--size 512 --soup 1 --at 0,0,6 --look age,trails --from 150",
        "--rule D3 --size 512 --soup 1 --density 0.11 --at 0,0,6 --look trails --from 40",
    ]
    with tempfile.TemporaryDirectory() as folder:
        for scene, flags in enumerate(scenes):
            with window(dihedra, flags, *["key n sleep 0.3"] * 20) as desktop:
                for frame in range(2 * FILM_RATE):
                    desktop.xdotool("key n sleep 0.3")
                    shoot(desktop, Path(folder, f"{scene}-{frame:03}.png"))
        frames = ["-framerate", str(FILM_RATE), "-pattern_type", "glob", "-i", f"{folder}/*.png"]
        ffmpeg(*frames, "-vf", WITH_PALETTE.format(64), IMAGES / "window.gif")


def rules(_: Path) -> None:
    """The map of rules is the manual's own recipe, so this Python needs the package."""
    recipe = (ROOT / "docs/python.md").read_text().partition("## A map of")[2].split("```")[1]
    subprocess.run([sys.executable, "-c", recipe.removeprefix("python")], cwd=IMAGES, check=True)


def main() -> None:
    parts = {"cards": cards, "manual": manual, "film": film, "rules": rules}
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="may be repeated")
    arguments = parser.parse_args()
    dihedra = chosen_dihedra(arguments)
    for name in arguments.only or parts:
        parts[name](dihedra)


if __name__ == "__main__":
    main()
