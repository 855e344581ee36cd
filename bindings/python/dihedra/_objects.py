"""What patterns and soups become on the infinite plane."""

import json
import os
import warnings
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Counts, Whole, states_of, whole
from ._grid import Grid, warn_of
from ._rules import Rule, text_of


def identify(pattern: str | os.PathLike[str] | Grid | ArrayLike, rule: Rule | None = None) -> dict[str, Any]:
    """What a pattern does when it runs alone: the dictionary of `dihedra identify --json`.

    `pattern` is a pattern's text or name, an apgcode, a `Path`, an array (H, W), or a `Grid`. A grid has its
    own rule, but its cells are run on the infinite plane, whatever its edges.
    """
    if isinstance(pattern, str):
        report, notices = _native.identify(pattern, None if rule is None else text_of(rule))
        warn_of(notices)
    elif isinstance(pattern, os.PathLike):
        return identify(Grid.open(pattern, rule))
    elif not isinstance(pattern, Grid):
        return identify(Grid(pattern, "B3/S23" if rule is None else rule, "infinite"))
    elif rule is not None:
        raise ValueError("a grid is identified under its own rule")
    else:
        shape, bounds = pattern.shape, pattern.bounds
        if (
            shape
            and bounds
            and pattern.edges != "dead"
            and (bounds.height == shape[0] or bounds.width == shape[1])
        ):
            warnings.warn(
                "the cells reach across the grid, and are identified with its edges cut open", stacklevel=2
            )
        report = pattern._grid.identify()
    return dict(json.loads(report))


def search(rule: Rule, soups: Whole, seed: Whole = 0) -> dict[str, Any]:
    """Counts the objects that so many soups of 16x16 leave: the dictionary of `dihedra search --json`."""
    census, run = _native.search(text_of(rule), whole("soups", soups), whole("seed", seed))
    return {**json.loads(census), **json.loads(run)}


def lifespans(starts: ArrayLike, rule: Rule = "B3/S23") -> Counts:
    """For (N, H, W) starts, the generation from which each has only periodic objects that never meet.

    It is -1 for a start that has not settled within the limits of a search.
    """
    states = states_of(starts)
    if states.ndim != 3:
        raise ValueError(f"starts have the shape (starts, rows, columns), not {states.shape}")
    return _native.lifespans(states, text_of(rule))
