name: App

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [desktop/**, build.sh, constraints.txt, pyproject.toml, .github/workflows/app.yml]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on the glibc that built it, or a newer one.
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: macos-15, name: macos-arm64 }
          - { os: windows-2025, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      ARCHIVE: Tieout-${{ matrix.name }}
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install system packages
        if: runner.os == 'Linux'
        run: sudo ./build.sh system
      - name: Build and smoke-test
        run: ./build.sh smoke
      # Archives of our own, because an artifact loses links and permissions.
      - name: Archive
        run: |
          case "$RUNNER_OS" in
            Linux) tar -C dist -cJf "$ARCHIVE.tar.xz" Tieout ;;
            macOS) ditto -c -k --keepParent dist/Tieout.app "$ARCHIVE.zip" ;;
            Windows) (cd dist && 7z a "../$ARCHIVE.zip" Tieout) ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: ${{ env.ARCHIVE }}.*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Attach the apps to the tag's release
        run: |
          sha256sum Tieout-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" Tieout-* SHA256SUMS --clobber
