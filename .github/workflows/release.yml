# Packs the programs on each system. A version tag also makes a draft release of the packages.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        include:
          # Programs run on the Linux that built them and on newer ones, whatever the runner's own is.
          - system: ubuntu-latest
            image: rust:1-bookworm
    runs-on: ${{ matrix.system }}
    container:
      image: ${{ matrix.image }}
      # The packages are tried in a sandbox, which mounts folders.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: git config --global --add safe.directory "$PWD"
      - run: rustup update --no-self-update stable && rustup default stable && rustup component add rust-docs
      - if: runner.os == 'Linux'
        run: make check-dist
      - if: runner.os != 'Linux'
        run: npm ci && .ci/dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes "Only the Linux packages have been tested." bxp*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
