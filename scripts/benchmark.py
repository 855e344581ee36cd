#!/usr/bin/env python3
"""Measures speed and memory. Run it with no arguments for the list."""

from common.menu import run_one_of

if __name__ == "__main__":
    run_one_of(
        "benchmarks",
        [
            "grids",
            "boards",
            "card",
            "files",
            "search",
            "search_vs_bgolly",
            "window",
            "browser",
            "host",
            "instructions",
        ],
    )
