"""One grid of any size."""

from __future__ import annotations

import errno
import os
import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Cells, Whole, edges_of, shape_of, states_of, whole
from ._notebook import picture_of
from ._rules import Rule, text_of

# With no adapter a picture is made from an array, of at most this many cells.
MOST_PICTURED_CELLS = 2**24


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
        self._grid = _native.Grid(states, text, edges_of(edges))

    @classmethod
    def _of(cls, native: _native.Grid) -> Grid:
        warn_of(native.notices())
        grid = cls.__new__(cls)
        grid._grid = native
        return grid

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        rule: Rule | None = None,
        edges: str | None = None,
        size: ArrayLike | None = None,
    ) -> Grid:
        """Reads a pattern file of any format, with its own rule and edges unless others are given.

        Where it names none, they are Life and the infinite plane. `size` is a side or (H, W). A pattern that
        is given edges, and has no size of its own, gets at least (256, 128).
        """
        text, file = None if rule is None else text_of(rule), Path(path).absolute()
        # A path may lead into a zip archive.
        if not file.exists() and not any(outer.is_file() for outer in file.parents):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        return cls._of(_native.Grid.open(str(file), text, edges, None if size is None else shape_of(size)))

    @classmethod
    def from_text(
        cls, text: str, rule: Rule | None = None, edges: str | None = None, size: ArrayLike | None = None
    ) -> Grid:
        """As `open`, from a pattern's text, such as "bo$2bo$3o!", an apgcode, or a name such as "acorn"."""
        shape = None if size is None else shape_of(size)
        return cls._of(_native.Grid.from_text(text, None if rule is None else text_of(rule), edges, shape))

    @property
    def rule(self) -> str:
        """Its canonical spelling, or a table's name."""
        return self._grid.rule()

    @property
    def edges(self) -> str:
        """The kind of edges, such as "torus"."""
        return self._grid.edges()

    @property
    def shape(self) -> tuple[int, int] | None:
        """Its rows and columns, if it has edges all round."""
        return self._grid.shape()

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

    def step(self, n: Whole = 1) -> None:
        """Runs `n` generations. One large step is far faster than many small ones."""
        self._grid.step(whole("n", n))

    def step_back(self, n: Whole = 1) -> None:
        """Undoes `n` generations of a reversible Margolus rule, exactly, even past generation 0."""
        self._grid.step_back(whole("n", n))

    def cells(self, area: tuple[int, int, int, int] | None = None) -> Cells:
        """A copy of the `area` (x, y, width, height); by default the grid, or on the plane its `bounds`."""
        x, y, width, height = self._grid.extent() if area is None else area
        x, y = (whole("a coordinate", at, -(2**62), 2**62) for at in (x, y))
        return self._grid.cells((x, y, whole("the width", width), whole("the height", height)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file, whole or not at all, in the format of its extension, such as .rle or .npy."""
        if not Path(path).parent.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        self._grid.save(os.fspath(path))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.cells(), dtype)

    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            snapshot = Path(folder, "grid.dihedra")
            self.save(snapshot)
            return snapshot.read_bytes()

    def __setstate__(self, state: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            snapshot = Path(folder, "grid.dihedra")
            snapshot.write_bytes(state)
            self._grid = _native.Grid.open(str(snapshot), None, None, None)

    def __repr__(self) -> str:
        shape = f", shape {self.shape}" if self.shape else ""
        return f"<dihedra.Grid of {self.rule}{shape}, edges {self.edges}, generation {self.generation}>"

    def _repr_png_(self) -> bytes | None:
        if picture := self._grid.picture():
            return picture
        _, _, width, height = self._grid.extent()
        if width * height > MOST_PICTURED_CELLS:
            return None
        return picture_of(self.cells()[None], [self._grid.colours()])
