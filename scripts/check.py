#!/usr/bin/env python3
"""The checks that are not in the test suite. Run it with no arguments for the list."""

from common.menu import run_one_of

if __name__ == "__main__":
    run_one_of("checks", ["pinned", "golly", "fuzz", "kills", "soak", "mutations"])
