"""Rules as users give them: text, a table's file, or a function."""

import base64
import hashlib
import itertools
import os
from collections.abc import Callable, Iterable, Set
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import whole

Function: TypeAlias = Callable[[int, tuple[int, ...]], Any]
Rule: TypeAlias = str | os.PathLike[str] | Function
Rules: TypeAlias = Rule | Iterable[Rule]

MOST_CASES = 2**21

# The nine places around a cell are numbered in reading order.
MIDDLE = 4
NEIGHBOURHOODS = {
    "moore": [0, 1, 2, 3, 5, 6, 7, 8],
    "hexagonal": [0, 1, 3, 5, 7, 8],
    "von-neumann": [1, 3, 5, 7],
}
# The places that one of Golly's trees looks at, from the root down.
TREE_ORDER = [0, 2, 6, 8, 1, 3, 5, 7, MIDDLE]


def tabulate(
    function: Function,
    states: int = 2,
    neighbourhood: Literal["moore", "hexagonal", "von-neumann"] = "moore",
) -> str:
    """The text of the rule under which a cell becomes `function(cell, neighbours)`.

    `neighbours` is a tuple of states in the order NW, N, NE, W, E, SW, S, SE. A hexagon has no NE and SW, and
    a von Neumann neighbourhood no corners. The function is called once for each case, and there may be 2^21:
    enough for 5 states on eight neighbours, 8 on six, or 18 on four.

    The text goes wherever a rule does. A function of two states on eight neighbours can also go there itself.
    """
    states = whole("states", states, 2, 256)
    if neighbourhood not in NEIGHBOURHOODS:
        raise ValueError(f"a neighbourhood is one of {', '.join(NEIGHBOURHOODS)}, not {neighbourhood!r}")
    places = NEIGHBOURHOODS[neighbourhood]
    if (cases := states ** (len(places) + 1)) > MOST_CASES:
        raise ValueError(
            f"{states} states on {len(places)} neighbours make {cases} cases, and the limit is {MOST_CASES}"
        )

    def next_state(cell: int, neighbours: tuple[int, ...]) -> int:
        state = function(cell, neighbours)
        if state not in range(states):
            raise ValueError(
                f"the function gives {state!r} for cell {cell} among {neighbours}, where the states are 0 to "
                f"{states - 1}; dihedra.tabulate takes another number of states"
            )
        return int(state)

    around = itertools.product(range(states), repeat=len(places))
    answers = np.array([next_state(cell, neighbours) for neighbours in around for cell in range(states)])
    # An axis for each of the nine places, which has one entry if the function does not see it.
    by_place = np.moveaxis(answers.reshape([states] * (len(places) + 1)), -1, len(places) // 2)
    table = by_place.reshape([states if place in (*places, MIDDLE) else 1 for place in range(9)])
    if states == 2:
        bits = np.packbits(np.broadcast_to(table, [2] * 9).ravel())
        return "MAP" + base64.b64encode(bits.tobytes()).decode().rstrip("=")
    return tree_text(table.transpose(TREE_ORDER), states)


def group_rule(table: ArrayLike) -> str:
    """The text of the automaton over a group, where `table[a][b]` is a * b and 0 is the identity.

    Its counts are B3/S234. Others, and the order of the fold, can follow it, as in `"/B2/S12V/N-E-S-W"`.
    """
    products = np.asarray(table)
    if products.ndim != 2:
        raise ValueError(f"a Cayley table has rows and columns, and this has the shape {products.shape}")
    return _native.group_rule("\n".join(" ".join(map(str, row)) for row in products.tolist()))


def tree_text(table: NDArray[Any], states: int) -> str:
    """Golly's `.rule` file for a table whose axes are in the tree's order. Equal branches are shared."""
    lines: list[str] = []
    entries = table.ravel()
    for height, length in enumerate(reversed(table.shape), 1):
        nodes, numbers = np.unique(entries.reshape(-1, length), axis=0, return_inverse=True)
        entries = numbers.ravel() + len(lines)
        branches = np.broadcast_to(nodes, (len(nodes), states)).tolist()
        lines += [" ".join(map(str, [height, *node])) for node in branches]
    tree = "\n".join([f"num_states={states}", "num_neighbors=8", f"num_nodes={len(lines)}", *lines])
    return f"@RULE Function-{hashlib.sha256(tree.encode()).hexdigest()[:12]}\n@TREE\n{tree}\n"


def text_of(rule: Rule) -> str:
    if isinstance(rule, str | os.PathLike):
        return os.fspath(rule)
    if callable(rule):
        return tabulate(rule)
    raise ValueError(f"a rule is a text, a table's path or a function, not {rule!r}")


def texts_of(rules: Rules, boards: int) -> list[str]:
    """One text for all the boards, or one for each."""
    if isinstance(rules, np.ndarray):
        return texts_of(rules.tolist(), boards)
    if isinstance(rules, str) or not isinstance(rules, Iterable):
        return [text_of(rules)]
    if isinstance(rules, Set | bytes):
        raise ValueError(f"the rules come in a list, in the boards' order, and not in {type(rules)}")
    listed = list(rules)
    if len(listed) != boards:
        raise ValueError(
            f"there are {len(listed)} rules for {boards} boards; give one alone, or one for each"
        )
    others = {id(rule): rule for rule in listed if not isinstance(rule, str)}
    texts = {key: text_of(rule) for key, rule in others.items()}
    return [rule if isinstance(rule, str) else texts[id(rule)] for rule in listed]
