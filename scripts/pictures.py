#!/usr/bin/env python3
"""Retakes the manual's pictures of the window, the README's film and map, and the gallery's cards.

It needs ffmpeg. The cards are part of the program, so the gallery's own picture needs another build and
another run.
"""

import base64
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from common.chromium import built_site, opened_chromium
from common.desktop import Desktop, opened_window
from common.programs import ROOT, Argument, chosen_dihedra, parser_for

IMAGES = ROOT / "docs/images"
CARDS = ROOT / "crates/window/src/app/panels/gallery"

# For each card: its column and row, the seconds to wait, and the part of the screen that it shows.
EXAMPLES = {
    "puffer-train": ((0, 0), 9, "560:280:400:230"),
    "spacefiller": ((1, 0), 4, "1000:500:10:120"),
    "breeder": ((2, 0), 9, "1000:500:10:120"),
    "d3": ((0, 1), 7, "360:180:330:250"),
    "rings": ((1, 1), 15, "560:280:230:84"),
    "huge-grid": ((2, 1), 9, "240:120:390:300"),
    "wireworld": ((0, 2), 15, "600:300:40:70"),
    "bosco": ((1, 2), 6, "720:360:100:100"),
    "far-jump": ((2, 2), 10, "560:280:230:100"),
}

# Few colours keep the files small.
WITH_PALETTE = "split[a][b];[a]palettegen=max_colors={}:stats_mode=full[p];[b][p]paletteuse=dither=none"

FILM_RATE = 15
AWAY = "mousemove 1000 5"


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
    for name, ((column, row), seconds, part) in EXAMPLES.items():
        x, y = 256 + 252 * column, 190 + 163 * row
        with window(
            dihedra, "--size 9", "key 9", 3, f"mousemove {x} {y} click 1", 1, AWAY, seconds
        ) as desktop:
            shoot(desktop, CARDS / f"{name}.png", f"crop={part},scale=240:120:flags=area")


def manual(dihedra: Path) -> None:
    pictures: dict[str, tuple[str, list[str | int]]] = {
        "d3": ("--rule D3 --size 1024 --soup 1 --density 0.11 --at 0,0,4", [3, "mousemove 500 400", 1]),
        "rings": ("--rule W60 --show XOR-1L,XOR-1R,XOR-2L,XOR-2R,W60 --from 248", []),
        "activity": ("--size 2048 --soup 1 --look activity --speed 400", [6]),
        "wall": ("--size 256 --soup 1 --look age,trails", ["key 8", AWAY, 4]),
        "differences": (
            "--pattern glider-gun --from 120 --at 36,24,10 --theme aurora --look glow",
            [
                "key ctrl+d",
                1,
                "key l",
                1,
                "type glider",
                "key Return",
                1,
                "mousemove 560 430 click 1",
                1,
                AWAY,
                "key F9",
                1,
                "key Tab",
                2,
            ],
        ),
        "gallery": ("--size 1024 --soup 1 --at 0,0,3 --look age,trails", [4, "key 9", AWAY, 2]),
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


def phone(_: Path) -> None:
    """A soup, and beside it a gun with the sheet of controls open."""
    links = [
        "rule=D3&soup=1&size=256&density=0.11&from=90&at=0,0,5",
        "pattern=glider-gun&from=130&theme=ember&look=glow",
    ]
    with tempfile.TemporaryDirectory() as folder, opened_chromium(built_site()) as browser:
        browser.set_screen(390, 640, 2)
        for index, link in enumerate(links):
            browser.open("style.css")
            browser.open(f"#{link}&paused&v=1")
            time.sleep(5)
            for kind, points in [("touchStart", [{"x": 364, "y": 22}]), ("touchEnd", [])] * index:
                browser.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)
            time.sleep(2)
            Path(folder, f"{index}.png").write_bytes(
                base64.b64decode(browser.devtools("Page.captureScreenshot")["data"])
            )
        changes = f"tile=2x1:padding=40:color=gray,scale=800:-1:flags=area,{WITH_PALETTE.format(256)}"
        ffmpeg("-i", f"{folder}/%d.png", "-vf", changes, "-frames:v", 1, IMAGES / "phone.png")


def rules(_: Path) -> None:
    """The map of rules is the manual's own recipe, so this Python needs the package."""
    recipe = (ROOT / "docs/python.md").read_text().partition("## A map of")[2].split("```")[1]
    subprocess.run([sys.executable, "-c", recipe.removeprefix("python")], cwd=IMAGES, check=True)


def main() -> None:
    parts = {"cards": cards, "manual": manual, "film": film, "phone": phone, "rules": rules}
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="may be repeated")
    arguments = parser.parse_args()
    dihedra = chosen_dihedra(arguments)
    for name in arguments.only or parts:
        parts[name](dihedra)


if __name__ == "__main__":
    main()
