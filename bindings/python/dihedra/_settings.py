"""Where the work is done."""

from typing import Literal

from . import _native
from ._arguments import whole


def configure(
    *,
    engine: Literal["auto", "gpu", "hashlife", "reference"] = "auto",
    adapter: str | int | None = None,
    memory: int | None = None,
) -> None:
    """Sets what later calls, and new grids and batches, run on. None of it changes a cell.

    `adapter` is a number or a part of a name; by default, the likely fastest. `memory` is the most bytes that
    one grid or batch may take there. A larger batch goes through in pieces. An argument that is left out
    goes back to its default.
    """
    _native.configure(
        engine,
        None if adapter is None else str(adapter),
        None if memory is None else whole("memory", memory, 1),
    )
    # A wrong name is refused now, and not by some later call.
    if adapter is not None:
        _native.adapter()


def adapter() -> str | None:
    """The name of the graphics adapter, which is opened now if need be, or `None` if there is none."""
    return _native.adapter()
