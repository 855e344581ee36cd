"""Pictures and films of boards, for notebooks."""

from __future__ import annotations

import base64
import itertools
import math
from typing import Any

import numpy as np

from . import _native
from ._arguments import Cells

SHOWN_BOARDS = 64

# A longer film leaves frames out. So does one with more pixels than this in all its frames.
SHOWN_FRAMES = 301
FILM_PIXELS = 2**24

# Boards are shown side by side, or enlarged, up to this many pixels. A larger one keeps up to the second.
SIDE = 640
LARGEST_SIDE = 2048
LARGEST_CELL = 16
BETWEEN_BOARDS = (128, 128, 128, 255)


def shown_boards(count: int, height: int, width: int) -> int:
    """As many as fit with a pixel for each cell, and at least the first."""
    return min(count, SHOWN_BOARDS, max(SIDE // height, 1) * max(SIDE // width, 1))


def colours_of(rules: list[str]) -> list[bytes]:
    colours = {rule: _native.colours(rule) for rule in set(rules)}
    return [colours[rule] for rule in rules]


def pixels_of(board: Cells, colours: bytes) -> Cells:
    """RGBA with a pixel for a cell, or on a large board the mean colour of a square of them."""
    pixels = np.frombuffer(colours, np.uint8).reshape(-1, 4).take(board, axis=0, mode="clip")
    square = math.ceil(max(board.shape) / LARGEST_SIDE)
    for axis in range(2 if square > 1 else 0):
        starts = np.arange(0, board.shape[axis], square)
        lengths = np.diff(starts, append=board.shape[axis]).reshape((-1,) + (1,) * (2 - axis))
        pixels = (np.add.reduceat(pixels, starts, axis, np.uint32) // lengths).astype(np.uint8)
    return pixels


def sheet_of(boards: Cells, colours: list[bytes]) -> Cells:
    """Boards of (N, H, W) side by side as RGBA. There are colours for all of them, or for each."""
    pictures = [pixels_of(board, own) for board, own in zip(boards, itertools.cycle(colours))]
    height, width, _ = pictures[0].shape
    columns = min(len(boards), math.ceil(math.sqrt(len(boards) * height / width)))
    rows = math.ceil(len(boards) / columns)
    sheet = np.full((rows * (height + 1) - 1, columns * (width + 1) - 1, 4), BETWEEN_BOARDS, np.uint8)
    for index, picture in enumerate(pictures):
        top, left = index // columns * (height + 1), index % columns * (width + 1)
        sheet[top : top + height, left : left + width] = picture
    return sheet


def stride_for(frames: int, pixels: int) -> int:
    """It is no multiple of 2 or 3, which would make the commonest oscillators stand still."""
    least = math.ceil(frames / min(SHOWN_FRAMES, max(FILM_PIXELS // pixels, 2)))
    return next(stride for stride in itertools.count(least) if math.gcd(stride, 6) == 1)


def scale_for(sheet: Cells) -> int:
    return min(max(SIDE // int(max(sheet.shape[:2])), 1), LARGEST_CELL)


def picture_of(boards: Cells, colours: list[bytes]) -> bytes | None:
    """A PNG of boards of (N, H, W)."""
    if not boards.size:
        return None
    sheet = sheet_of(boards, colours)
    return _native.png(sheet.repeat(scale_for(sheet), 0).repeat(scale_for(sheet), 1))


class History(np.ndarray[Any, np.dtype[np.uint8]]):
    """Generations that a notebook shows as a film, or for boards of one row as a picture down the page.

    Some of its generations, as `history[10:50]`, or of its boards, as `history[:, 3]`, are films too.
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
        part = np.asarray(self)[index]
        match index if isinstance(index, tuple) else (index,):
            case (slice(),) if self._rules:
                rules, boards = self._rules, self._boards_shape[1]
            case (slice(), int() | np.integer() | slice() as chosen) if self._rules and self.ndim == 4:
                own = np.atleast_1d(np.arange(self.shape[1])[chosen])
                rules = self._rules if len(self._rules) == 1 else [self._rules[board] for board in own]
                boards = len(own)
            case _:
                return part
        return History.of(part.reshape(len(part), boards, *self._boards_shape[2:]), part.shape[1:], rules)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain

    def _repr_html_(self) -> str | None:
        if self._rules is None or not self.size:
            return None
        frames = np.asarray(self).reshape(self._boards_shape)
        if frames.shape[2] == 1:
            frames = frames.swapaxes(0, 2)
        shown = shown_boards(*frames.shape[1:])
        colours = colours_of(self._rules[:shown])
        first = sheet_of(frames[0, :shown], colours)
        stride = stride_for(len(frames), first.size // 4)
        sheets = np.stack([sheet_of(frame[:shown], colours) for frame in frames[::stride]])
        film = base64.b64encode(_native.gif(sheets)).decode()
        notes = [f"{shown} of {frames.shape[1]} boards"] * (shown < frames.shape[1])
        notes += [f"one frame in {stride}"] * (stride > 1)
        return (
            f'<img src="data:image/gif;base64,{film}" width="{first.shape[1] * scale_for(first)}" '
            f'style="image-rendering: pixelated" alt="A history of shape {self.shape}">'
        ) + (f"<br>{', '.join(notes)}" if notes else "")
