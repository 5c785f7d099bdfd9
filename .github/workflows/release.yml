name: Release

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
        # The oldest Linux, so that the package installs on later ones too.
        os: [ubuntu-22.04, macos-14]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: localdost-${{ runner.os }}
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/dmg/*.dmg
          if-no-files-found: error

  # The sandbox needs Linux, so Windows runs the Linux package in WSL 2.
  windows:
    needs: build
    runs-on: windows-2025
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: localdost-Linux
      - uses: Vampire/setup-wsl@v6
        with:
          distribution: Ubuntu-24.04
      - shell: wsl-bash {0}
        run: |
          apt-get update
          apt-get install -y ./deb/*.deb nodejs npm
          localdost demo

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes deb/* dmg/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
