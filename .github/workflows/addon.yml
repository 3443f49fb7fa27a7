# Builds the Godot addon on each desktop system, and joins the three into one addon.
name: addon

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, because the library needs the C library that it was built on, or a newer one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - name: Install the toolchain that rust-toolchain.toml pins
        run: rustup toolchain install
      - run: cargo xtask dist godot
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: target/dist/wallwalk-godot-*.zip
          if-no-files-found: error

  join:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          path: parts
      - name: Unpack the three over each other
        run: for part in parts/*/*.zip; do unzip -oq "$part" -d joined; done
      - uses: actions/upload-artifact@v4
        with:
          name: wallwalk-godot
          path: joined
          if-no-files-found: error
