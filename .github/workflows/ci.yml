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
    timeout-minutes: 60
    # The checks need a container of Debian, with the right to mount a small disk and fill it.
    container:
      image: rust:1-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            target
            /usr/local/cargo/registry
          key: cargo-${{ hashFiles('Cargo.lock') }}
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run

  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            target
            ~/.cargo/registry
            ~/.cache/judge
          key: grade-${{ hashFiles('Cargo.lock', 'solutions/**') }}
          restore-keys: grade-
      - run: cargo run -p judge -- --sandbox require --junit judge.xml --html judge.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports
          path: |
            judge.xml
            judge.html
