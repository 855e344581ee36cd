"""Threads, signals, forks, and machines with no adapter."""

import ast
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal as same

import dihedra

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no fork, and other signals")


def test_threads_take_turns_with_a_batch():
    shared, alone = (dihedra.Batch.soups(70, (9, 35), seed=1) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (shared.step(3), shared.populations()), range(20)))
    alone.step(60)
    same(shared.cells(), alone.cells())


@posix
def test_another_thread_runs_meanwhile_and_ctrl_c_leaves_a_whole_generation(run_script):
    done = run_script("""
import io, os, signal, sys, threading, dihedra

class Terminal(io.StringIO):
    def isatty(self):
        return True
    def write(self, text):
        if "%" in text:
            shown.set()

def interrupt():
    shown.wait()
    os.kill(os.getpid(), signal.SIGINT)

# A shell's background job inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
shown = threading.Event()
batch = dihedra.Batch.soups(3, 8, "D3")
start = batch.cells()
threading.Thread(target=interrupt).start()
sys.stderr = Terminal()
try:
    batch.step(10**18)
except KeyboardInterrupt:
    sys.stderr = sys.__stderr__
    print((batch.cells() == dihedra.step(start, "D3", batch.generation)).all())
""")
    assert done.stdout == "True\n"


@posix
def test_a_fork_works_before_the_first_call_and_fails_clearly_after_it(run_script):
    done = run_script("""
import os, sys, dihedra

def in_a_fork(work):
    if os.fork() == 0:
        try:
            print(work())
        except RuntimeError as error:
            print(error)
        sys.exit()
    assert os.wait()[1] == 0

in_a_fork(lambda: dihedra.step([[1]]))
batch = dihedra.Batch.soups(3, 8)
in_a_fork(batch.cells)
batch.step(2)
""")
    assert done.stdout.startswith("[[0]]\n") and "spawn" in done.stdout


def test_with_no_adapter_it_runs_on_the_cpu_and_says_so_once(run_script):
    script = """
import warnings, dihedra
warnings.simplefilter("always")
batch = dihedra.Batch.soups(70, (9, 35), noise=0.1)
batch.step(3)
print(dihedra.step(batch.cells()).tobytes().hex())
"""
    without = run_script(script, WGPU_BACKEND="noop")
    assert without.stderr.count("running on the CPU") == 1
    assert without.stdout == run_script(script).stdout


def test_a_batch_past_the_memory_goes_through_in_pieces(run_script):
    script = """
import dihedra
dihedra.configure(memory=MEMORY)
batch = dihedra.Batch.soups(300, 7)
print([list(counts) for counts in batch.run_until_periodic(40)], batch.cells().tobytes().hex())
"""
    assert (
        run_script(script.replace("MEMORY", "10_000")).stdout
        == run_script(script.replace("MEMORY", "None")).stdout
    )


def test_the_stub_lists_what_the_native_module_has():
    stub = ast.parse((Path(__file__).parents[1] / "dihedra/_native.pyi").read_text())

    def check(definition, value):
        named = [item for item in definition.body if isinstance(item, ast.FunctionDef | ast.ClassDef)]
        assert {item.name for item in named} - {"__new__"} == {
            name for name in dir(value) if name[0] != "_"
        } - {"VERSION"}
        return named

    for item in check(stub, dihedra._native):
        if isinstance(item, ast.ClassDef):
            check(item, getattr(dihedra._native, item.name))
