"""What a notebook shows."""

import base64
import io
import re

import numpy as np
from numpy.testing import assert_array_equal as same
from PIL import Image, ImageSequence

import dihedra

BLINKER = np.pad([[1, 1, 1]], [(2, 2), (1, 1)])


def frames_of(history):
    film = base64.b64decode(re.search(r"base64,([^\"]+)", history._repr_html_())[1])
    return [np.asarray(frame.convert("L")) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(film)))]


def picture_of(shown):
    return np.asarray(Image.open(io.BytesIO(shown._repr_png_())).convert("L"))


def test_a_blinker_blinks_in_a_film_of_any_length():
    for generations, note in [(200, ""), (400, "<br>one frame in 5"), (1800, "<br>one frame in 7")]:
        history = dihedra.history(BLINKER, "Life", generations)
        first, second, *_ = frames_of(history)
        same(second, first.T)
        assert (first != second).any() and history._repr_html_().endswith(f'">{note}')


def test_a_large_picture_loses_no_row_or_column():
    history = dihedra.history(np.arange(803) == 401, "W90", 400)
    (picture,) = frames_of(history)
    same(picture != picture[0, 0], np.asarray(history))
    cells = np.zeros((5, 4100))
    cells[1, 4099] = 1
    picture = picture_of(dihedra.Batch(cells))
    assert np.argwhere(picture > picture.min()).tolist() == [[0, 1366]] and picture.shape == (2, 1367)
    assert picture_of(dihedra.Batch.soups(64, 256)).shape == (513, 513)


def test_parts_of_a_history_are_films_too():
    history = dihedra.history([BLINKER] * 70, ["B/S"] + ["Life"] * 69, 3)
    assert history._repr_html_().endswith("<br>64 of 70 boards")
    same(frames_of(history[1:, 3]), frames_of(dihedra.history(BLINKER.T, "Life", 2)))
    assert len(frames_of(history[::2])) == 2 and frames_of(history[:, :4])[0].shape == (11, 11)
    same(history[::-1, 1:3], np.asarray(history)[::-1, 1:3])
    assert type(history[0]) is type(history[:, 0, 0]) is np.ndarray


def test_a_grid_has_a_picture_with_no_adapter(run_script):
    script = "import dihedra; print(dihedra.Grid([[1, 0]])._repr_png_()[1:4])"
    assert run_script(script, WGPU_BACKEND="noop").stdout == "b'PNG'\n"
