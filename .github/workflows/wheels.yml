# Builds and tests every wheel. For a tag such as v0.2.0, it attaches them to that release.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  source:
    runs-on: ubuntu-24.04
    outputs:
      pythons: ${{ steps.pythons.outputs.list }}
    steps:
      - uses: actions/checkout@v5
      - run: pipx run build --sdist
      - name: The tag is the package's version
        if: github.ref_type == 'tag'
        run: ls dist/*-"${GITHUB_REF_NAME#v}".tar.gz
      - name: The Pythons that pyproject.toml names
        id: pythons
        shell: python
        run: |
          import json, os, re, tomllib
          with open("pyproject.toml", "rb") as file:
              build = tomllib.load(file)["tool"]["cibuildwheel"]["build"]
          with open(os.environ["GITHUB_OUTPUT"], "a") as output:
              versions = [f"3.{minor}" for minor in re.findall(r"cp3(\d+)", build)]
              print(f"list={json.dumps(versions)}", file=output)
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*

  linux-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: pipx run 'cibuildwheel~=4.4'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: wheelhouse/*.whl

  # With the compiler and the script whose wheel is tried under Wine.
  windows-build:
    needs: source
    strategy:
      fail-fast: false
      matrix:
        python: ${{ fromJSON(needs.source.outputs.pythons) }}
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/windows wheel
        env:
          PYTHON: ${{ matrix.python }}
      - uses: actions/upload-artifact@v7
        with:
          name: windows-${{ matrix.python }}
          path: wheelhouse/*.whl

  windows-test:
    needs: [source, windows-build]
    strategy:
      fail-fast: false
      matrix:
        python: ${{ fromJSON(needs.source.outputs.pythons) }}
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v8
        with:
          name: windows-${{ matrix.python }}
          path: wheelhouse
      - run: pip install "$(ls wheelhouse/*.whl)[test]"
      # With CI set, a test that lacks a browser or an emulator would fail.
      - run: CI='' pytest

  # What an install from source does on Windows. No release waits for it.
  msvc:
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[test]"
      - run: pytest tests/search

  release:
    if: github.ref_type == 'tag'
    needs: [source, linux-and-macos, windows-test]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
