# Holds the shaders to the CPU reference on DX12 and Metal, which .ci/run cannot reach from Linux.
name: verify

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # WARP, Windows' software adapter, calls itself the Microsoft Basic Render Driver.
          - { name: windows-warp, runner: windows-latest, backend: dx12, adapter: Basic Render }
          - { name: macos-metal, runner: macos-latest, backend: metal, adapter: Apple }
    defaults:
      run:
        # Named, bash also fails a step when the left side of a pipe fails.
        shell: bash
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      ADAPTER: ${{ matrix.adapter }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the Rust that Cargo.toml names
        run: |
          version=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --no-self-update
          rustup default "$version"
      - name: Build
        run: cargo build --release --locked
      - name: Verify
        # Shorter than the job's limit, so that a stalled shader compiler is named as the cause.
        timeout-minutes: 45
        run: target/release/dihedra verify --adapter "$ADAPTER" --json | tee verify.json
      - name: Keep the report, also of a failure
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: verify-${{ matrix.name }}
          path: verify.json
