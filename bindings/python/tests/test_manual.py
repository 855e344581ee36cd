"""Runs each block of `docs/python.md` as it is printed. A `text` block is what the one before it prints."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?s)```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", PAGE)


def test_the_page_has_its_recipes():
    assert len(BLOCKS) >= 4


@pytest.mark.parametrize("number", range(len(BLOCKS)))
def test_a_block_runs_and_gives_what_the_page_says(number, run_script, tmp_path):
    code, printed = BLOCKS[number]
    assert run_script(code, MPLBACKEND="Agg").stdout == printed
    for name in re.findall(r'save\w*\("(.+?)"', code):
        assert (tmp_path / name).stat().st_size > 1000
