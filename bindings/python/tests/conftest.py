import os
import subprocess
import sys

import pytest

import dihedra


@pytest.fixture(scope="session", autouse=True)
def on_the_gpu():
    """Otherwise small calls would go to the reference, and so would all of them without an adapter."""
    dihedra.configure(engine="gpu")
    assert dihedra.adapter() is not None


@pytest.fixture
def run_script(tmp_path):
    """Runs Python in a process and a folder of its own, and gives what it printed."""

    def run(script, **environment):
        command = [sys.executable, "-c", script]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, done.stderr
        return done

    return run
