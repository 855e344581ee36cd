"""One grid of any size."""

from __future__ import annotations

import errno
import os
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Cells, states_of, whole
from ._rules import Rule, text_of


class Bounds(NamedTuple):
    """A rectangle of cells. A bounded grid's top-left cell is (-(width // 2), -(height // 2))."""

    x: int
    y: int
    width: int
    height: int


def warn_of(notices: list[str]) -> None:
    """Tells what a pattern's reader left out."""
    for notice in notices:
        warnings.warn(notice, stacklevel=4)


class Grid:
    """One grid, on the GPU or in HashLife, whichever is faster.

    `cells` is (H, W). `edges` is "torus", "dead", "infinite" or any other that the command line takes. On the
    infinite plane, `cells[0, 0]` is at the origin.

    Threads may share a grid, and take turns. It can be pickled. A notebook shows it as a picture.
    """

    def __init__(self, cells: ArrayLike, rule: Rule = "B3/S23", edges: str = "torus") -> None:
        states, text = states_of(cells), text_of(rule)
        if states.ndim == 1 and _native.is_ring(text):
            states = states[None]
        if states.ndim != 2:
            raise ValueError(f"a grid's cells have the shape (rows, columns), not {states.shape}")
        self._grid = _native.Grid(states, text, edges)

    @classmethod
    def _of(cls, native: _native.Grid) -> Grid:
        warn_of(native.notices())
        grid = cls.__new__(cls)
        grid._grid = native
        return grid

    @classmethod
    def open(cls, path: str | os.PathLike[str], rule: Rule | None = None, edges: str | None = None) -> Grid:
        """Reads a pattern file of any format, with its own rule and edges unless others are given.

        Where it names none, they are Life and the infinite plane.
        """
        text, file = None if rule is None else text_of(rule), Path(path).absolute()
        # A path may lead into a zip archive.
        if not file.exists() and not any(outer.is_file() for outer in file.parents):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        return cls._of(_native.Grid.open(str(file), text, edges))

    @classmethod
    def from_text(cls, text: str, rule: Rule | None = None, edges: str | None = None) -> Grid:
        """As `open`, from a pattern's text, such as "bo$2bo$3o!", or from an apgcode."""
        return cls._of(_native.Grid.from_text(text, None if rule is None else text_of(rule), edges))

    @property
    def rule(self) -> str:
        """Its canonical spelling, or a table's name."""
        return self._grid.rule()

    @property
    def edges(self) -> str:
        """The kind of edges, such as "torus"."""
        return self._grid.edges()

    @property
    def generation(self) -> int:
        """The number of the present generation."""
        return self._grid.generation()

    @property
    def population(self) -> int:
        """How many cells are not 0."""
        return self._grid.population()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle around the cells that are not 0, if there are any."""
        bounds = self._grid.bounds()
        return None if bounds is None else Bounds(*bounds)

    def step(self, n: int = 1) -> None:
        """Runs `n` generations. One large step is far faster than many small ones."""
        self._grid.step(whole("n", n))

    def cells(self, area: tuple[int, int, int, int] | None = None) -> Cells:
        """A copy of the `area` (x, y, width, height); by default the grid, or on the plane its `bounds`."""
        x, y, width, height = self._grid.extent() if area is None else area
        x, y = (whole("a coordinate", at, -(2**62), 2**62) for at in (x, y))
        return self._grid.cells((x, y, whole("the width", width), whole("the height", height)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file, whole or not at all, in the format of its extension, such as .rle or .npy."""
        self._grid.save(os.fspath(path))

    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            snapshot = Path(folder, "grid.dihedra")
            self.save(snapshot)
            return snapshot.read_bytes()

    def __setstate__(self, state: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            snapshot = Path(folder, "grid.dihedra")
            snapshot.write_bytes(state)
            self._grid = _native.Grid.open(str(snapshot), None, None)

    def __repr__(self) -> str:
        return f"<dihedra.Grid of {self.rule}, edges {self.edges}, generation {self.generation}>"

    def _repr_png_(self) -> bytes | None:
        return self._grid.picture()
