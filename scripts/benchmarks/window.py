"""Times the real window under Xvfb: keys while a huge grid is saved, resized and opened, and steps back.

Each time runs from before xdotool starts until the screen or the title has changed. It prints Markdown.
"""

import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common.desktop import Desktop, opened_window
from common.programs import chosen_dihedra, expect_equal, parser_for, print_table

# A pixel that the help covers, and two fields. The first is there when the side panel is scrolled to its end.
UNDER_HELP = (515, 372)
SIZE_FIELD = "1200 652"
GENERATION_FIELD = "290 701"


def seconds_until(is_there: Callable[[], bool], began: float) -> float:
    while not is_there():
        if time.perf_counter() > began + 600:
            sys.exit("error: the window did not answer within ten minutes")
        time.sleep(0.002)
    return time.perf_counter() - began


def title_number(desktop: Desktop, name: str) -> int:
    return int(re.findall(rf"{name} (\d+)", desktop.title())[0])


def type_into(desktop: Desktop, field: str, text: object) -> None:
    rule = desktop.title().split()[0]
    desktop.xdotool("mousemove 1060 640 click --repeat 15 --delay 30 5 sleep 1")
    desktop.xdotool(f"mousemove {field} click 1 sleep 0.5 key ctrl+a type {text}")
    # Digits that miss the field switch the rule.
    expect_equal("the rules before and after typing", desktop.title().split()[0], rule)
    desktop.xdotool("key Return mousemove 5 100")


def choose_file(desktop: Desktop, keys: str, name: str) -> None:
    desktop.xdotool(f"key {keys} sleep 1 type {name}")
    desktop.xdotool("key Return")


def help_key_times(desktop: Desktop, help_colour: bytes, is_over: Callable[[], bool]) -> list[str]:
    """Shows and hides the help until `is_over`, and gives the figures of a row."""

    def press(is_to_show: bool) -> float:
        time.sleep(0.15)
        pressed = time.perf_counter()
        desktop.xdotool("key --delay 0 h")
        return seconds_until(lambda: (desktop.colour_at(*UNDER_HELP) == help_colour) == is_to_show, pressed)

    began = time.perf_counter()
    # The file dialog has the keys until it closes.
    time.sleep(0.3)
    times = [press(True), press(False)]
    while not is_over():
        times += [press(True), press(False)]
    milliseconds = [f"{1000 * figure:.0f}" for figure in (statistics.median(times), max(times))]
    return [f"{time.perf_counter() - began:.1f}", str(len(times)), *milliseconds]


def keys_during_slow_work(dihedra: Path, side: int) -> None:
    with opened_window(dihedra, "--size", side, "--soup", 1, "--paused") as desktop:
        seconds_until(lambda: title_number(desktop, "pop") > 0, time.perf_counter())
        population = title_number(desktop, "pop")
        desktop.xdotool("key h sleep 2")
        help_colour = desktop.colour_at(*UNDER_HELP)
        desktop.xdotool("key h sleep 1")
        rows = []

        def measure(name: str, is_over: Callable[[], bool]) -> None:
            rows.append([name, *help_key_times(desktop, help_colour, is_over)])

        end = time.perf_counter() + 4
        measure("nothing", lambda: time.perf_counter() > end)
        for name in ("grid.dihedra", "grid.rle"):
            choose_file(desktop, "ctrl+shift+s", name)
            measure(f"saving `{name}`", (desktop.home / name).exists)
            type_into(desktop, SIZE_FIELD, side - 128)
            measure("resizing", lambda: title_number(desktop, "pop") != population)
            choose_file(desktop, "ctrl+o", name)
            measure(f"opening `{name}`", lambda: title_number(desktop, "pop") == population)
    headings = ["meanwhile", "seconds", "keys", "median ms", "slowest ms"]
    print_table(f"A key, on a soup of {side}x{side}", headings, rows)


def step_back_times(desktop: Desktop, steps: int) -> list[str]:
    def step_back(goal: int) -> float:
        pressed = time.perf_counter()
        desktop.xdotool("key --delay 0 comma")
        return seconds_until(lambda: title_number(desktop, "gen") == goal, pressed)

    first = title_number(desktop, "gen")
    times = [step_back(first - step) for step in range(1, min(steps, first) + 1)]
    return [str(first), str(len(times)), f"{statistics.median(times):.2f}", f"{max(times):.2f}"]


def steps_back(dihedra: Path, side: int, seconds: int, steps: int) -> None:
    rows = []
    for rule in ("B3/S23", "D3"):
        with opened_window(dihedra, "--rule", rule, "--size", side, "--soup", 1, "--speed", "max") as desktop:
            desktop.xdotool(f"sleep {seconds} key space sleep 1")
            rows.append([f"`{rule}`", "the run", *step_back_times(desktop, steps)])
            goal = title_number(desktop, "gen") // 3
            type_into(desktop, GENERATION_FIELD, goal)
            seconds_until(lambda: title_number(desktop, "gen") == goal, time.perf_counter())  # noqa: B023
            rows.append([f"`{rule}`", "going back", *step_back_times(desktop, steps)])
    headings = ["rule", "after", "generation", "steps", "median seconds", "slowest"]
    print_table(f"Steps back, one after another, on a soup of {side}x{side}", headings, rows)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=["keys", "back"])
    parser.add_argument("--side", type=int, default=32_768, help="steps back get half of it [default: 32768]")
    parser.add_argument("--seconds", type=int, default=60, help="the run before them [default: 60]")
    parser.add_argument("--steps", type=int, default=80, help="how many [default: 80]")
    arguments = parser.parse_args()
    dihedra = chosen_dihedra(arguments)
    if arguments.only != "back":
        keys_during_slow_work(dihedra, arguments.side)
    if arguments.only != "keys":
        steps_back(dihedra, arguments.side // 2, arguments.seconds, arguments.steps)
