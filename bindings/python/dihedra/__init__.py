"""Cellular automata on the GPU: a million small boards at once, or one huge grid.

>>> import dihedra
>>> dihedra.step([[0, 0, 0], [1, 1, 1], [0, 0, 0]], edges="dead").tolist()
[[0, 1, 0], [0, 1, 0], [0, 1, 0]]

Arrays are rows first, and come back as `uint8`. A wrong value, rule or shape is a `ValueError`.
"""

import atexit

from . import _native
from ._batch import Batch, Cycles, history, step
from ._grid import Bounds, Grid
from ._notebook import History as History
from ._objects import identify, lifespans, search
from ._rules import group_rule, tabulate
from ._settings import adapter, configure

# Without History, whose inherited methods would fill help(dihedra).
__all__ = [
    "Batch",
    "Bounds",
    "Cycles",
    "Grid",
    "adapter",
    "configure",
    "group_rule",
    "history",
    "identify",
    "lifespans",
    "search",
    "step",
    "tabulate",
]
__version__: str = _native.VERSION

atexit.register(_native.finish)
