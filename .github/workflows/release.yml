# Builds the wheel and the program for Linux, Windows and macOS, and keeps them as artifacts. It publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.product }} on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        product: [wheel, program]
        runner: [ubuntu-22.04, windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the Rust that Cargo.toml names
        id: rust
        run: |
          version=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --no-self-update
          rustup default "$version"
          echo "version=$version" >> "$GITHUB_OUTPUT"

      - if: matrix.product == 'program'
        name: Build the program
        run: |
          cargo install --locked --path crates/cli --root built
          mv built/bin dist
          dist/dihedra run --pattern glider --gens 4 --engine reference

      - if: matrix.product == 'wheel'
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: matrix.product == 'wheel'
        name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: ${{ steps.rust.outputs.version }}
      - if: matrix.product == 'wheel'
        name: Install it, and step a board
        run: |
          pip install dist/*.whl
          python -c 'import dihedra; assert dihedra.step([[1, 1, 1]], edges="dead").tolist() == [[0, 1, 0]]'

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.product }}-${{ matrix.runner }}
          path: dist
