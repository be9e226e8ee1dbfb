name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  SETOUT_REQUIRE_ALL: "1"

jobs:
  background:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        id: newest
        with:
          python-version: "3.13"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Name the cache and Python 3.13
        env:
          NEWEST: ${{ steps.newest.outputs.python-path }}
        run: |
          echo "SETOUT_CACHE=$RUNNER_TEMP/setout" >> "$GITHUB_ENV"
          echo "PYTHON313=$NEWEST" >> "$GITHUB_ENV"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libxfixes3 libxi6 libxrender1 libxxf86vm1 libxkbcommon0 libsm6 \
            libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make dist test-versions

  window:
    runs-on: ubuntu-latest
    container: debian:trixie # for its Blender
    timeout-minutes: 45
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends blender python3-numpy python3-requests libgl1-mesa-dri \
            libglx-mesa0 libegl1 libegl-mesa0 xvfb xdotool make git npm ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE/.git"
      - run: make --keep-going lint validate test-window test-background check-install

  engine:
    runs-on: ubuntu-latest
    container: debian:bookworm # for its Godot
    timeout-minutes: 15
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends godot3-server python3.11-venv make ca-certificates \
            libxfixes3 libxi6 libxrender1 libxxf86vm1 libxkbcommon0 libsm6 libgl1 libegl1
      - uses: actions/checkout@v4
      - run: make test-engine
