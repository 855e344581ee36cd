"""Runs every pattern of Golly's installed collection for 100 generations, in dihedra and in bgolly.

Each must give the same cells in the same place, or be refused with the cause named. Prints the tally, and
exits with 1 if any pattern does neither.
"""

import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from common.programs import GOLLY, Failure, bgolly, chosen_dihedra, parser_for, require_bgolly, rle_cells, run

GENERATIONS = 100
EQUAL = "equal to bgolly"
WRONG = "WRONG"

# What a refusal says, and its line in the tally.
REFUSALS = {
    "too big": "refused: more live cells than memory holds",
    "out of memory": "refused: more live cells than memory holds",
    "zip archive": "refused: a zip archive with several patterns, or none",
    "Golly script": "refused: a script",
}

Quarters = tuple[int, int, int, int]


class Quadtrees:
    """Numbers the squares of macrocell files so that equal squares, from any file, get equal numbers.

    The numbers below 256 are single cells, and 0 is also an empty square of any size.
    """

    def __init__(self) -> None:
        self.quarters: list[Quarters] = [(0, 0, 0, 0)] * 256
        self.numbers: dict[Quarters, int] = {(0, 0, 0, 0): 0}

    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        number = self.numbers.setdefault((nw, ne, sw, se), len(self.quarters))
        if number == len(self.quarters):
            self.quarters.append((nw, ne, sw, se))
        return number

    def leaf(self, rows: list[str], x: int, y: int, side: int) -> int:
        if side == 1:
            return int(y < len(rows) and rows[y][x : x + 1] == "*")
        half = side // 2
        return self.join(*(self.leaf(rows, x + dx, y + dy, half) for dy in (0, half) for dx in (0, half)))

    def read(self, path: Path) -> int:
        """The smallest square around the origin that holds every cell."""
        squares, level = [0], 0
        for line in path.read_text(errors="replace").splitlines():
            if line.startswith((".", "*", "$")):
                level = 3
                squares.append(self.leaf(line.split("$"), 0, 0, 8))
            elif line[:1].isdigit():
                level, *parts = map(int, line.split())
                squares.append(self.join(*(parts if level == 1 else [squares[part] for part in parts])))
        root = squares[-1]
        for _ in range(level - 1):
            corners = [self.quarters[quarter] for quarter in self.quarters[root]]
            middle = [corner[3 - index] for index, corner in enumerate(corners)]
            if sum(map(sum, corners)) != sum(middle):
                break
            root = self.join(*middle)
        return root


def unzipped(archive: Path, folder: Path) -> Path:
    """bgolly opens no archive. Unpacks one, and returns its largest file that is no table or script."""
    with zipfile.ZipFile(archive) as members:
        files = [Path(members.extract(name, folder / archive.stem)) for name in members.namelist()]
    patterns = [file for file in files if file.is_file() and file.suffix not in (".rule", ".ruel", ".lua")]
    return max(patterns, key=lambda file: file.stat().st_size)


def algorithm_for(rule: str) -> str:
    """The one of bgolly's that runs a rule, which is given by its canonical text."""
    if rule in ("JvN29", "Nobili32", "Hutton32"):
        return "JvN"
    if re.match(r"R\d+,|B\w*/S[^L]*L[A-Z]?$", rule):
        return "Larger than Life"
    if not re.match(r"B[^/]*/S|MAP|W\d+/plane", rule):
        return "RuleLoader"
    if re.search(r"/C?\d+H?$", rule):
        return "Generations"
    return "QuickLife" if rule.startswith("B0") else "HashLife"


def judge(dihedra: Path, pattern: Path, folder: Path, engine: str) -> tuple[str, str]:
    """The pattern's line in the tally, and the details."""
    ours, theirs = folder / "ours.mc", folder / "theirs.mc"
    theirs.unlink(missing_ok=True)
    # Some macrocells have too many cells for any GPU.
    flags = [] if ".mc" in pattern.suffixes else ["--engine", engine]
    finished = run(dihedra, "run", pattern, "--gens", GENERATIONS, *flags, "--out", ours, "--json")
    if finished.status != 0:
        message = finished.errors.strip().removeprefix(f"error: {pattern}: ")
        return next((line for cause, line in REFUSALS.items() if cause in message), WRONG), message
    if pattern.suffix == ".zip":
        pattern = unzipped(pattern, folder)
    report = finished.json()
    rule, generation = report["rule"], report["generation"]

    algorithm = algorithm_for(rule)
    if pattern.parent.name == "Larger-than-Life":
        # We name a rule of range 1 as the Life-like one that it is.
        algorithm = "Larger than Life"
    # bgolly looks for tables in one folder only.
    rules = pattern.parent if (pattern.parent / f"{rule}.rule").exists() else GOLLY / "Rules"
    if algorithm in ("QuickLife", "Larger than Life"):
        # These write no macrocell, so the position goes unchecked.
        ours_rle, theirs_rle = folder / "ours.rle", folder / "theirs.rle"
        # Under triangles our RLE starts at an even place, and under this rule at the first live cell.
        as_squares = ["--rule", "B/S/C256"] if re.search(r"L[A-Z]?$", rule) else []
        run(dihedra, "run", ours, *as_squares, "--gens", 0, "--out", ours_rle).checked()
        bgolly(pattern, algorithm, generation, "-q", "-q", "-o", theirs_rle)
        equal = rle_cells(ours_rle) == rle_cells(theirs_rle)
    else:
        bgolly(pattern, algorithm, generation, "-q", "-q", "-o", theirs, rules=rules)
        trees = Quadtrees()
        equal = trees.read(ours) == trees.read(theirs)
    return EQUAL if equal else WRONG, f"{rule}, {report['edges']}, population {report['population']}"


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("places", nargs="*", type=Path, help="files or folders [default: the collection]")
    parser.add_argument("--engine", default="gpu", help="for all but macrocells [default: gpu]")
    parser.add_argument("--verbose", action="store_true", help="a line for every pattern")
    arguments = parser.parse_args()
    require_bgolly()
    dihedra = chosen_dihedra(arguments)
    places = arguments.places or [GOLLY / "Patterns"]
    patterns = [path for place in places for path in sorted([place, *place.rglob("*")]) if path.is_file()]
    if not patterns:
        parser.error(f"there are no files in {', '.join(map(str, places))}")

    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for pattern in patterns:
            try:
                verdict, details = judge(dihedra, pattern, Path(folder), arguments.engine)
            except (Failure, OSError) as failure:
                verdict, details = WRONG, str(failure)
            tally[verdict] += 1
            if arguments.verbose or verdict == WRONG:
                print(f"{pattern}: {verdict} ({details})", flush=True)
    for verdict, count in tally.most_common():
        print(f"{count:5}  {verdict}")
    print(f"{len(patterns):5}  in all")
    return 1 if tally[WRONG] else 0
