"""Runs one module of a package, chosen by the first argument."""

import importlib
import subprocess
import sys

from common.programs import Failure


def run_one_of(package: str, names: list[str]) -> None:
    """Each module has a `main`, which reads the other arguments and may return an exit status."""
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name not in names:
        print(f"usage: {sys.argv[0]} NAME [ARGUMENTS]; each NAME has --help\n")
        for listed in names:
            summary = (importlib.import_module(f"{package}.{listed}").__doc__ or "").partition("\n")[0]
            print(f"{listed:18}{summary}")
        sys.exit(0 if name in ("-h", "--help") else 2)
    sys.argv[:2] = [f"{sys.argv[0]} {name}"]
    try:
        sys.exit(importlib.import_module(f"{package}.{name}").main())
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"error: {failure}")
