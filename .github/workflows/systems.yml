# Tests on each system, makes the packages, and tries those on each system.
name: systems

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # ARM Linux has no `-latest`.
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/tools
      - name: Tests
        run: cargo xtask test unit doc
        env:
          # With CI=true, a test fails that lacks PostgreSQL or the outside data, which is not in the repository.
          CI: "false"
      - name: Golden files
        if: ${{ !cancelled() }}
        run: cargo xtask golden --target godot --target csharp --target node --target jvm

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/tools
      - run: cargo xtask dist --cross
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: target/dist
          if-no-files-found: error

  try:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/tools
      - uses: actions/download-artifact@v7
        with:
          name: packages
          path: target/dist
      - run: cargo xtask dist --try
