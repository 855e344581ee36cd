"""Turns what users pass into what the Rust half takes, and never wraps or rounds a value."""

import numbers
import operator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cells: TypeAlias = NDArray[np.uint8]
Counts: TypeAlias = NDArray[np.int64]
Whole: TypeAlias = SupportsIndex | float


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    """A float such as 1e6 will do."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = None
    if number is None or not least <= number <= most:
        raise ValueError(f"{name} is a whole number from {least} to {most}, not {value!r}")
    return number


def share(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise ValueError(f"{name} is one number from 0 to 1, for all the boards, not {value!r}")
    return float(value)


def shape_of(size: ArrayLike) -> tuple[int, int]:
    """From one side, or from rows and columns."""
    if np.shape(size) not in ((), (2,)):
        raise ValueError(f"a size is one side or (rows, columns), not {size!r}")
    rows, columns = np.broadcast_to(size, 2).tolist()
    return whole("a side", rows, 1), whole("a side", columns, 1)


def edges_of(edges: object) -> str:
    if not isinstance(edges, str):
        raise ValueError(f'edges are a text such as "torus" or "dead", not {edges!r}')
    return edges


def states_of(cells: ArrayLike) -> Cells:
    """The same values as bytes in C's order. Whether the rule has those states is checked later."""
    array = np.asarray(cells)
    if array.dtype == object:
        array = np.array(array.tolist())
    if array.dtype.kind not in "buif":
        raise ValueError(f"the array holds values of the type {array.dtype}, where states are whole numbers")
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    elif array.dtype != np.uint8 and array.size:
        with np.errstate(invalid="ignore"):
            narrowed = array.astype(np.uint8, order="C")
        is_kept = narrowed == array
        if not is_kept.all():
            place = np.unravel_index(np.argmin(is_kept), array.shape)
            raise ValueError(
                f"element {[int(index) for index in place]}: {array[place]} is not a state, "
                "which is a whole number from 0 to 255"
            )
        return narrowed
    return np.asarray(array, np.uint8, order="C")
