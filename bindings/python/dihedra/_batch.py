"""Many small boards at once."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arguments import Cells, Counts, Whole, edges_of, shape_of, share, states_of, whole
from ._notebook import History, colours_of, picture_of, shown_boards
from ._rules import Rules, texts_of


class Cycles(NamedTuple):
    """For each board, the generations until its cycle begins, and the cycle's length; or -1."""

    transient: Counts
    period: Counts


def loaded(
    cells: ArrayLike, rule: Rules, edges: str, read_every: int | None
) -> tuple[_native.Batch, tuple[int, ...], list[str]]:
    """Also gives the shape of `cells`, and the rules' texts."""
    states = states_of(cells)
    rules = texts_of(rule, len(states) if states.ndim == 3 else 1)
    if states.ndim not in (2, 3) and not (states.ndim == 1 and _native.is_ring(rules[0])):
        raise ValueError(
            f"cells have the shape (rows, columns) or (boards, rows, columns), not {states.shape}"
        )
    if callable(rule) and states.max(initial=0) > 1:
        raise ValueError(
            f"the cells have state {states.max()}, where a function has 0 and 1; "
            "dihedra.tabulate takes another number of states"
        )
    boards = states.reshape((1,) * (3 - states.ndim) + states.shape)
    return _native.Batch(boards, rules, edges_of(edges), read_every), states.shape, rules


def step(cells: ArrayLike, rule: Rules = "B3/S23", generations: Whole = 1, *, edges: str = "torus") -> Cells:
    """The cells after so many generations, in a new array of the same shape.

    `cells` is one board (H, W) or many (N, H, W); under a rule such as "W30", also one row (W,). `rule` is
    one for all the boards, or N. `edges` is "torus" or "dead", or a rarer kind such as "klein".
    """
    generations = whole("generations", generations)
    boards, shape, _ = loaded(cells, rule, edges, generations)
    boards.step(generations)
    return boards.cells(0, boards.shape[0]).reshape(shape)


def history(
    cells: ArrayLike, rule: Rules, generations: Whole, *, every: Whole = 1, edges: str = "torus"
) -> History:
    """Generation 0 and every `every`th up to `generations`, along a new first axis.

    The other arguments are those of `step`. A notebook shows the result as a film.
    """
    generations, every = whole("generations", generations), whole("every", every, 1)
    boards, shape, rules = loaded(cells, rule, edges, every)
    return History.of(boards.history(generations // every, every), shape, rules)


class Batch:
    """Boards that stay on the GPU between calls. `cells`, `rule` and `edges` are as for `step`.

    In each generation the rule is applied to `update_share` of the cells, and then `noise` of all the cells
    are flipped, or under more than two states drawn again. Which cells those are depends only on the `seed`,
    the board's index, the cell and the generation.

    `batch[7]` and `batch[10:20]` copy only those boards' cells. Threads may share a batch, and take turns. It
    can be pickled. A notebook shows its first boards, up to 64.
    """

    def __init__(
        self,
        cells: ArrayLike,
        rule: Rules = "B3/S23",
        *,
        edges: str = "torus",
        noise: float = 0,
        update_share: float = 1,
        seed: Whole = 0,
    ) -> None:
        self._set_up(*loaded(cells, rule, edges, None), edges, (noise, update_share, whole("seed", seed)))

    def _set_up(
        self,
        boards: _native.Batch,
        shape: tuple[int, ...],
        rules: list[str],
        edges: str,
        chance: tuple[float, float, int],
    ) -> None:
        boards.set_randomness(share("noise", chance[0]), share("update_share", chance[1]), chance[2])
        self._boards, self._shape, self._rules, self._edges, self._chance = (
            boards,
            shape,
            rules,
            edges,
            chance,
        )
        # Keeps a step from coming between the calls that pickle it.
        self._turn = threading.RLock()
        # A generation and its changes, from before it was pickled.
        self._kept_changes: tuple[int, Counts] | None = None

    @classmethod
    def soups(
        cls,
        count: Whole,
        size: ArrayLike,
        rule: Rules = "B3/S23",
        *,
        seed: Whole = 0,
        density: float | None = None,
        edges: str = "torus",
        noise: float = 0,
        update_share: float = 1,
    ) -> Batch:
        """`count` random boards, which are made on the GPU. `size` is a side, or (H, W).

        `density` is the share of cells that are drawn: by default 0.5, or 0.2 under a group rule. A board's
        cells depend only on the seed and its index, so a larger count begins with the same boards.
        """
        shape = (whole("count", count), *shape_of(size))
        density = None if density is None else share("density", density)
        rules, seed = texts_of(rule, shape[0]), whole("seed", seed)
        batch = cls.__new__(cls)
        boards = _native.Batch.soups(shape, rules, edges_of(edges), seed, density)
        batch._set_up(boards, shape, rules, edges, (noise, update_share, seed))
        return batch

    @property
    def generation(self) -> int:
        """How many generations the boards have been stepped by."""
        return self._boards.generation()

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `cells()`."""
        return self._shape

    @property
    def rule(self) -> str | list[str]:
        """The text of all the boards' rule, or of each one's."""
        return self._rules[0] if len(self._rules) == 1 else list(self._rules)

    @property
    def edges(self) -> str:
        """The kind of edges, such as "torus"."""
        return self._edges

    @property
    def noise(self) -> float:
        """The share of the cells that is flipped or drawn again in each generation."""
        return self._chance[0]

    @property
    def update_share(self) -> float:
        """The share of the cells that the rule is applied to in each generation."""
        return self._chance[1]

    def __len__(self) -> int:
        return self._boards.shape[0]

    def __getitem__(self, index: SupportsIndex | slice) -> Cells:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self._boards.cells(chosen, 1).reshape(self._shape[-2:])
        first, last = sorted((chosen[0], chosen[-1])) if chosen else (0, -1)
        return self._boards.cells(first, last + 1 - first)[:: chosen.step]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.cells(), dtype)

    def step(self, n: Whole = 1) -> None:
        """Runs `n` generations. After a `KeyboardInterrupt`, every board is at `generation`."""
        with self._turn:
            self._boards.step(whole("n", n))

    def cells(self) -> Cells:
        """A copy of every state."""
        return self._boards.cells(0, len(self)).reshape(self._shape)

    def history(self, generations: Whole, *, every: Whole = 1) -> History:
        """As `dihedra.history`, from the present cells. The boards stay at its last generation."""
        generations, every = whole("generations", generations), whole("every", every, 1)
        with self._turn:
            return History.of(self._boards.history(generations // every, every), self._shape, self._rules)

    def populations(self) -> Counts:
        """For each board, how many cells are not 0."""
        return self._boards.populations()

    def changes(self) -> Counts:
        """For each board, how many cells differ from the generation before; 0 before the first step."""
        with self._turn:
            if self._kept_changes and self._kept_changes[0] == self.generation:
                return self._kept_changes[1].copy()
            return self._boards.changes()

    def run_until_periodic(self, limit: Whole) -> Cycles:
        """Steps until every board has repeated an earlier generation, or else by `limit` generations.

        Gives each board's transient, counted from the present generation, and its period. Both are -1 if
        their sum is over `limit`. A board that is subject to chance has no period.
        """
        with self._turn:
            return Cycles(*self._boards.run_until_periodic(whole("limit", limit, 0, 2**62)))

    def __getstate__(self) -> dict[str, Any]:
        with self._turn:
            state = {"cells": self.cells(), "generation": self.generation, "changes": None}
            # An interrupted step leaves none.
            with suppress(RuntimeError):
                state["changes"] = self.changes()
        return state | {"version": 1, "rules": self._rules, "edges": self._edges, "chance": self._chance}

    def __setstate__(self, state: dict[str, Any]) -> None:
        rules = state["rules"][0] if len(state["rules"]) == 1 else state["rules"]
        self._set_up(*loaded(state["cells"], rules, state["edges"], None), state["edges"], state["chance"])
        self._boards.set_generation(state["generation"])
        if state["changes"] is not None:
            self._kept_changes = state["generation"], state["changes"]

    def __repr__(self) -> str:
        return f"<dihedra.Batch of shape {self._shape}, edges {self._edges}, generation {self.generation}>"

    def _repr_png_(self) -> bytes | None:
        count = shown_boards(*self._boards.shape)
        return picture_of(self[:count], colours_of(self._rules[:count]))
