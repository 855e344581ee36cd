"""The build for browsers: its size, its first frame, and its speed beside the native program's.

Both run on the SwiftShader that comes with Debian's Chromium. It prints Markdown.
"""

import gzip
import os
from pathlib import Path

from common.chromium import Chromium, built_site, opened_chromium
from common.programs import chosen_dihedra, expect_equal, figure, parser_for, print_table, run

SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json"
PAGE = ["index.html", "style.css", "main.js", "load.js", "page.js", "kept.js"]
PARTS = {
    "the viewer": ["viewer.js", "dihedra_viewer.js", "dihedra_viewer_bg.wasm"],
    "the program": [*PAGE, "dihedra_web.js", "dihedra_web_bg.wasm"],
}
FIGURES = "document.querySelector('dihedra-viewer').shadowRoot?.querySelector('output').value"
FIRST_FRAMES = {
    "the viewer": ("embed.html", f"{FIGURES} && performance.now()"),
    "the program": ("", "performance.getEntriesByName('first frame')[0]?.startTime"),
}
SOUPS = [("B3/S23", 4096, 3000), ("B3/S23", 1000, 60_000), ("D3", 2048, 1500), ("Bosco", 512, 10_000)]
# The first generations compile the kernels, and are left out on both sides.
WARM_UP = 64
STEP = """(async (link, warmUp, last) => {
    const { default: load, Device, Player } = await import('./dihedra_viewer.js');
    await load();
    const player = await Player.open(await Device.open(), document.createElement('canvas'), link);
    const runTo = async generation => {
        player.goTo(BigInt(generation));
        while (await player.frame(16, 16, 1, false));
        return performance.now();
    };
    const began = await runTo(warmUp);
    return [((await runTo(last)) - began) / 1000, Number(player.population)];
})"""


def size_and_start(site: Path, part: str) -> list[str]:
    size = sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in PARTS[part])
    page, time = FIRST_FRAMES[part]
    with opened_chromium(site) as browser:
        browser.set_screen(1280, 800)
        browser.open(page)
        return [part, figure(size / 1e6), figure(browser.until(time) / 1000)]


def speeds(browser: Chromium, dihedra: Path, rule: str, side: int, generations: int) -> list[str]:
    flags = ["--rule", rule, "--size", str(side), "--soup", "1", "--json", "--gens"]
    native, in_page = [], []
    for _ in range(5):
        short, whole = (run(dihedra, "run", *flags, last).json() for last in (WARM_UP, generations))
        native.append(whole["seconds"] - short["seconds"])
        browser.open("style.css")
        link = f"rule={rule}&size={side}&soup=1&v=1"
        seconds, population = browser.evaluate(f"{STEP}('{link}', {WARM_UP}, {generations})")
        expect_equal("the populations", population, whole["population"])
        in_page.append(seconds)
    cells = side**2 * (generations - WARM_UP) / 1e9
    return [rule, str(side), figure(cells / min(in_page)), figure(min(native) / min(in_page))]


def main() -> None:
    dihedra, site = chosen_dihedra(parser_for(__doc__).parse_args()), built_site()
    os.environ["VK_ICD_FILENAMES"] = SWIFTSHADER
    rows = [size_and_start(site, part) for part in PARTS]
    print_table("Loading", ["", "MB, gzipped", "seconds to the first frame"], rows)
    with opened_chromium(site) as browser:
        rows = [speeds(browser, dihedra, *soup) for soup in SOUPS]
    print_table("Stepping", ["rule", "side", "billion cells/s", "times the native speed"], rows)
