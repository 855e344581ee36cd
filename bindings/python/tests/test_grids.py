"""Grids, and what patterns become."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

import dihedra

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
R_PENTOMINO = [[0, 1, 1], [1, 1, 0], [0, 1, 0]]


def test_a_grid_steps_as_a_board_does():
    cells = np.random.default_rng(1).integers(0, 2, (9, 35))
    grid = dihedra.Grid(cells, edges="dead")
    grid.step(5)
    expected = dihedra.step(cells, generations=5, edges="dead")
    same(grid.cells(), expected)
    assert (grid.generation, grid.population, grid.edges) == (5, expected.sum(), "dead")
    assert grid._repr_png_().startswith(b"\x89PNG")


def test_a_grid_on_the_plane_is_saved_opened_and_pickled(tmp_path):
    grid = dihedra.Grid(GLIDER, "B3/S23", "infinite")
    grid.step(40)
    grid.save(tmp_path / "glider.rle")
    for other in [grid, dihedra.Grid.open(tmp_path / "glider.rle"), pickle.loads(pickle.dumps(grid))]:
        assert (other.bounds, other.generation, other.rule) == ((10, 10, 3, 3), 40, "B3/S23")
        same(other.cells(), GLIDER)
    same(grid.cells((11, 12, 3, 1)), [[1, 1, 0]])
    empty = dihedra.Grid.from_text("o!")
    empty.step()
    assert empty.bounds is None and empty.cells().shape == (0, 0)


def test_wrong_grids_are_refused(tmp_path):
    with pytest.raises(FileNotFoundError):
        dihedra.Grid.open(tmp_path / "missing.rle")
    for call in [
        lambda: dihedra.Grid([[2]]),
        lambda: dihedra.Grid([GLIDER]),
        lambda: dihedra.Grid.from_text("?"),
    ]:
        with pytest.raises(ValueError):
            call()


def test_a_text_an_array_and_a_grid_are_identified():
    for pattern in ["bo$2bo$3o!", GLIDER, dihedra.Grid.from_text("xq4_153")]:
        found = dihedra.identify(pattern)
        assert (found["apgcode"], found["name"], found["period"]) == ("xq4_153", "glider", 4)


def test_lifespans_and_a_census():
    same(dihedra.lifespans([R_PENTOMINO, GLIDER, np.eye(3)]), [1103, 0, 2])
    census = dihedra.search("B3/S23", 20, 1)
    assert census["rule"] == "B3/S23" and census["engine"] == "gpu" and "xs4_33" in str(census["objects"])


def test_a_named_pattern_gets_the_size_that_is_given(tmp_path):
    grid = dihedra.Grid.from_text("glider", edges="torus", size=(8, 12))
    assert np.asarray(grid).shape == grid.shape == (8, 12) and "(8, 12)" in repr(grid)
    grid.save(tmp_path / "glider.rle")
    assert (
        dihedra.identify(tmp_path / "glider.rle")["apgcode"]
        == dihedra.identify("glider")["apgcode"]
        == "xq4_153"
    )
    with pytest.warns(UserWarning, match="edges cut open"):
        dihedra.identify(dihedra.Grid(np.roll(np.pad(GLIDER, 3), 4, 1)))
    with pytest.raises(FileNotFoundError):
        grid.save(tmp_path / "missing" / "glider.rle")


def test_a_cayley_table_is_a_rule():
    table = np.add.outer(range(5), range(5)) % 5
    assert dihedra.group_rule(table) == "Z5"
    with pytest.raises(ValueError, match="no group"):
        dihedra.group_rule([[0, 1], [1, 1]])


def test_a_reversible_grid_steps_back():
    cells = np.random.default_rng(1).integers(0, 2, (10, 36))
    grid = dihedra.Grid(cells, rule="Critters")
    grid.step(7)
    same(grid.cells(), dihedra.step(cells, rule="Critters", generations=7))
    grid.step_back(7)
    same(grid.cells(), cells)
