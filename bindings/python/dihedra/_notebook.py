"""Pictures and films of boards, for notebooks."""

from __future__ import annotations

import base64
import math
from typing import Any

import numpy as np

from . import _native
from ._arguments import Cells

SHOWN_BOARDS = 64
SHOWN_FRAMES = 200

# Small boards are enlarged to about this many pixels in all, and large ones are thinned out to it.
SIDE = 640
LARGEST_CELL = 16
BETWEEN_BOARDS = (128, 128, 128, 255)


def sheets_of(frames: Cells, rules: list[str]) -> Cells:
    """For frames of (T, N, H, W), each frame's boards side by side as RGBA, with a pixel for a cell."""
    count = frames.shape[1]
    columns = min(count, math.ceil(math.sqrt(count * frames.shape[2] / frames.shape[3])))
    rows = math.ceil(count / columns)
    stride = math.ceil(max(rows * frames.shape[2], columns * frames.shape[3]) / SIDE)
    frames = frames[:, :, ::stride, ::stride]
    _, _, height, width = frames.shape
    sheets = np.full(
        (len(frames), rows * (height + 1) - 1, columns * (width + 1) - 1, 4), BETWEEN_BOARDS, np.uint8
    )
    colours = {
        rule: np.frombuffer(_native.colours(rule), np.uint8).reshape(-1, 4) for rule in set(rules[:count])
    }
    for board in range(count):
        top, left = board // columns * (height + 1), board % columns * (width + 1)
        own = colours[rules[board % len(rules)]]
        sheets[:, top : top + height, left : left + width] = own.take(frames[:, board], axis=0, mode="clip")
    return sheets


def scale_for(sheet: Cells) -> int:
    return min(max(SIDE // int(max(sheet.shape[:2])), 1), LARGEST_CELL)


def picture_of(boards: Cells, rules: list[str]) -> bytes | None:
    """A PNG of boards of (N, H, W)."""
    if not boards.size:
        return None
    sheet = sheets_of(boards[None], rules)[0]
    return _native.png(sheet.repeat(scale_for(sheet), 0).repeat(scale_for(sheet), 1))


class History(np.ndarray[Any, np.dtype[np.uint8]]):
    """Generations that a notebook shows as a film, or for boards of one row as a picture down the page.

    Whatever is indexed or computed from it is a plain array.
    """

    _rules: list[str] | None = None
    _boards_shape: tuple[int, ...] = ()

    @classmethod
    def of(cls, frames: Cells, shape: tuple[int, ...], rules: list[str]) -> History:
        """From frames of (T, N, H, W), where the user's own cells had this shape."""
        history = frames.reshape(len(frames), *shape).view(cls)
        history._rules, history._boards_shape = rules, frames.shape
        return history

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain

    def _repr_html_(self) -> str | None:
        if self._rules is None or not self.size:
            return None
        frames = np.asarray(self).reshape(self._boards_shape)[:, :SHOWN_BOARDS]
        if frames.shape[2] == 1:
            frames = frames.swapaxes(0, 2)
        sheets = sheets_of(frames[:: math.ceil(len(frames) / SHOWN_FRAMES)], self._rules)
        film = base64.b64encode(_native.gif(sheets)).decode()
        return (
            f'<img src="data:image/gif;base64,{film}" width="{sheets.shape[2] * scale_for(sheets[0])}" '
            f'style="image-rendering: pixelated" alt="A history of shape {self.shape}">'
        )
