name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian has Chromium as an ordinary package.
    container: python:3.15
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run

  lowest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: bash .ci/lowest

  # The README's commands for a reader without make.
  plain:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: macos-latest, activate: .venv/bin/activate}
          - {os: windows-latest, activate: .venv/Scripts/activate}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - shell: bash
        run: |
          python -m venv .venv
          source ${{ matrix.activate }}
          pip install -r requirements.txt -e .
          jupyter-book build book --path-output . -W -n --keep-going
          pytest -n auto
          pytest -n auto --dist loadscope --nbval --nbval-current-env book
