"""Batches, against rules that are written here in NumPy."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

import dihedra

AROUND = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]


def soups(*shape, states=2):
    return np.random.default_rng(1).integers(0, states, shape, np.uint8)


def neighbours(cells, edges="torus"):
    height, width = cells.shape[-2:]
    padded = np.pad(
        cells, [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2, "wrap" if edges == "torus" else "constant"
    )
    return [padded[..., 1 + y : 1 + y + height, 1 + x : 1 + x + width] for y, x in AROUND]


def life_like(cells, generations=1, birth=(3,), survival=(2, 3), edges="torus"):
    for _ in range(generations):
        count = sum(neighbours(cells, edges))
        cells = np.where(cells, np.isin(count, survival), np.isin(count, birth)).astype(np.uint8)
    return cells


@pytest.mark.parametrize("edges", ["torus", "dead"])
@pytest.mark.parametrize("shape", [(1, 1), (9, 35), (70, 9, 35), (0, 4, 4)])
def test_step_gives_the_same_shape_later(shape, edges):
    cells = soups(*shape)
    later = dihedra.step(cells, generations=7, edges=edges)
    assert later.dtype == np.uint8 and later.flags.writeable
    same(later, life_like(cells, 7, edges=edges))
    same(cells, soups(*shape))


def test_each_board_can_have_its_own_rule():
    cells = soups(40, 9, 35)
    sets = [[np.flatnonzero(row) for row in rule] for rule in soups(40, 2, 9)]
    rules = ["B{}/S{}".format(*("".join(map(str, counts)) for counts in rule)) for rule in sets]
    expected = [life_like(board, 5, *rule) for board, rule in zip(cells, sets, strict=True)]
    same(dihedra.step(cells, rules, 5), expected)
    same(dihedra.step(cells, np.array(rules), 5), expected)


def test_any_array_of_states_is_taken():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return cells.astype(np.float32)

    cells = soups(3, 9, 35)
    strided = cells.repeat(2, axis=2)[:, :, ::2]
    for given in [
        cells > 0,
        cells.astype(">i8"),
        np.asfortranarray(cells),
        strided,
        cells.tolist(),
        Tensor(),
    ]:
        same(dihedra.step(given), life_like(cells))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dihedra.step([[0, 2]]), "row 0, column 1: B3/S23 has states 0 to 1, not 2"),
        (lambda: dihedra.step([[[2]], [[2]]], ["D3", "Life"]), "board 1"),
        (lambda: dihedra.step([[256]]), r"element \[0, 0\]: 256"),
        (lambda: dihedra.step([[0, -255]]), "-255"),
        (lambda: dihedra.step([[0.5]]), "0.5"),
        (lambda: dihedra.step([[np.nan]]), "nan"),
        (lambda: dihedra.step([["1"]]), "type"),
        (lambda: dihedra.step([0, 1]), "shape"),
        (lambda: dihedra.step(np.zeros((3, 0))), "size of 0"),
        (lambda: dihedra.step([[0]], "B9/S"), "0 to 8"),
        (lambda: dihedra.step([[[0]], [[0]]], ["Life", "B9/S"]), "rule 1"),
        (lambda: dihedra.step([[[0]], [[0]]], ["Life"]), "1 rules for 2 boards"),
        (lambda: dihedra.step([[0]], 30), "a rule is"),
        (lambda: dihedra.step([[0]], generations=-1), "generations"),
        (lambda: dihedra.step([[0]], generations=1.5), "generations"),
        (lambda: dihedra.step([[0]], edges="infinite"), "edges"),
        (lambda: dihedra.history([[0]], "Life", 4, every=0), "every"),
        (lambda: dihedra.Batch([[0]], noise=1.5), "noise"),
        (lambda: dihedra.Batch([[0]], update_share=np.nan), "share"),
        (lambda: dihedra.Batch([[0]], noise=0.1).run_until_periodic(5), "no period"),
        (lambda: dihedra.Batch(np.zeros((12, 12)), "Bosco", noise=0.1), "range 1"),
        (lambda: dihedra.Batch.soups(1, 4, density=2), "density"),
        (lambda: dihedra.Batch.soups(10**12, 32), "at most"),
        (lambda: dihedra.Batch.soups(10**6, 4000), "needs"),
        (lambda: dihedra.tabulate(lambda cell, around: 0, 6), "limit"),
        (lambda: dihedra.step([[0]], lambda cell, around: 2), "gives 2"),
    ],
)
def test_wrong_input_is_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_history_has_generation_0_and_every_so_many():
    cells = soups(3, 9, 35)
    history = dihedra.history(cells, "Life", 7, every=3)
    same(history, [life_like(cells, generations) for generations in (0, 3, 6)])
    assert type(history[0]) is type(history + 1) is np.ndarray and isinstance(history.sum(), np.integer)
    same(pickle.loads(pickle.dumps(history)), history)
    same(dihedra.history([0, 0, 1, 0, 0], "W30", 2), [[0, 0, 1, 0, 0], [0, 1, 1, 1, 0], [1, 1, 0, 0, 1]])
    with pytest.raises(MemoryError):
        dihedra.history(cells, "Life", 10**15)


def test_a_batch_counts_its_cells_and_their_changes():
    batch = dihedra.Batch.soups(70, (9, 35), seed=3, density=0.3)
    start = batch.cells()
    assert start.mean() == pytest.approx(0.3, abs=0.02) and not batch.changes().any()
    same(dihedra.Batch.soups(5, (9, 35), seed=3, density=0.3).cells(), start[:5])
    batch.step(4)
    before, after = life_like(start, 3), life_like(start, 4)
    assert (batch.generation, len(batch)) == (4, 70)
    same(batch.cells(), after)
    same(batch.populations(), after.sum((1, 2)))
    same(batch.changes(), (before != after).sum((1, 2)))


def test_transients_and_periods_are_the_first_repeat():
    cells, limit = soups(70, 7, 7), 30
    frames = [life_like(cells, generations) for generations in range(limit + 1)]

    def first_repeat(board):
        seen = [frame[board].tobytes() for frame in frames]
        repeats = ((seen.index(key), at - seen.index(key)) for at, key in enumerate(seen) if key in seen[:at])
        return next(repeats, (-1, -1))

    batch = dihedra.Batch(cells)
    transient, period = batch.run_until_periodic(limit)
    same(np.stack([transient, period], 1), [first_repeat(board) for board in range(70)])
    assert period.min() == -1 and period.max() > 1 and batch.generation == limit
    same(batch.cells(), frames[limit])


def test_chance_takes_its_share_and_is_pinned():
    def stepped(cells, rule, **chance):
        batch = dihedra.Batch(np.full((200, 9, 35), cells), rule, **chance)
        batch.step()
        return batch.cells()

    flipped = stepped(0, "B/S", noise=0.1, seed=1)
    assert flipped.mean() == pytest.approx(0.1, abs=0.005)
    for axis in range(3):
        assert (flipped & np.roll(flipped, 1, axis)).mean() == pytest.approx(0.01, abs=0.002)
    assert (flipped != stepped(0, "B/S", noise=0.1, seed=2)).any()
    assert stepped(1, "B/S", update_share=0.25).mean() == pytest.approx(0.75, abs=0.01)
    assert np.bincount(stepped(0, "D3", noise=0.6).ravel())[1:] / flipped.size == pytest.approx(
        0.1, abs=0.005
    )

    # Users keep seeds, so the function is stated once more here.
    def mix(value):
        value %= 2**32
        value = (value ^ value >> 16) * 0x7FEB352D % 2**32
        value = (value ^ value >> 15) * 0x846CA68B % 2**32
        return value ^ value >> 16

    first = mix(mix(1 ^ 0x9E3779B9) + 7)
    stream = mix(mix(first) ^ mix(mix(first) + 1))
    for y, x in np.ndindex(9, 35):
        key = mix(stream + 3 * (2 * y + x // 32) + 1) ^ first
        number = sum((mix(key + bit * 0x9E3779B9) >> x % 32 & 1) << 31 - bit for bit in range(32))
        assert flipped[7, y, x] == (number < round(0.1 * 2**32))


def test_a_pickled_batch_goes_on_as_the_original_does():
    batch = dihedra.Batch(soups(200, 9, 35), "B/S", noise=0.1, seed=4)
    batch.step(3)
    for other in [pickle.loads(pickle.dumps(batch)), copy.deepcopy(batch)]:
        assert other.generation == 3
        same(other.changes(), batch.changes())
    other.step(5)
    batch.step(2)
    batch.step(3)
    same(other.cells(), batch.cells())
    same(other.changes(), batch.changes())


def test_a_function_is_tabulated_once_with_its_neighbours_in_order():
    calls = []

    def from_the_north_east(cell, around):
        calls.append(cell)
        return around[2] ^ (cell & around[3])

    cells = soups(3, 9, 35)
    around = neighbours(cells)
    same(dihedra.step(cells, [from_the_north_east] * 3), around[2] ^ (cells & around[3]))
    assert len(calls) == 512
    life = dihedra.tabulate(lambda cell, around: sum(around) == 3 or (cell and sum(around) == 2))
    assert dihedra.Grid([[0]], life).rule == "B3/S23"

    cells = soups(3, 9, 35, states=3)
    around = neighbours(cells)
    for neighbourhood, places in [("moore", (0, 5)), ("hexagonal", (0, 6)), ("von-neumann", (1, 6))]:
        own = {"moore": 5, "hexagonal": 4, "von-neumann": 3}[neighbourhood]
        rule = dihedra.tabulate(
            lambda cell, seen, own=own: (cell * seen[0] + 2 * seen[own]) % 3, 3, neighbourhood
        )
        same(dihedra.step(cells, rule), (cells * around[places[0]] + 2 * around[places[1]]) % 3)


def test_a_batch_gives_any_of_its_boards():
    rules = ["Life", "D3", "B2/S/C3"] * 7
    batch = dihedra.Batch.soups(21, np.array([9, 35]), np.array(rules), noise=0.5)
    cells = np.asarray(batch)
    assert (cells.shape, batch.rule, batch.edges, batch.noise) == ((21, 9, 35), rules, "torus", 0.5)
    for index in [0, 4, -1, slice(5, 12), slice(None, None, -4), slice(19, 2, -5), slice(3, 3)]:
        same(batch[index], cells[index])
    same(list(batch), cells)
    same(dihedra.step(cells.astype(object), rules), dihedra.step(batch, rules))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"noise": np.array([0.1, 0.2])}, "noise is one number"),
        ({"edges": None}, "edges are a text"),
        ({"rule": {"Life", "D3"}}, "in the boards' order"),
        ({"rule": "B3/S23:T4,4"}, "leave it out"),
        ({"rule": lambda cell, _: cell}, "dihedra.tabulate"),
    ],
)
def test_a_refusal_says_what_to_give(arguments, words):
    with pytest.raises(ValueError, match=words):
        dihedra.Batch(np.full((2, 4, 4), 2 if callable(arguments.get("rule")) else 1), **arguments)
