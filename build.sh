#!/usr/bin/env bash
# Set up Tieout in .venv, then try it, test it or measure it.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat >&2 <<'USAGE'
Usage: ./build.sh COMMAND

  run     answer the sample question, then write, verify and open its report
  test    run ruff, mypy, import-linter and pytest (further arguments go to pytest)
  bench   run the benchmarks (further arguments name the PDF to time, and a question)
USAGE
  exit 2
}

# Debian packages: installed when root, and otherwise named in the exact command.
system_packages() {
  if [ "$(id -u)" -eq 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
  else
    echo "Missing: $*. On Debian or Ubuntu, run: sudo apt-get install -y $*" >&2
    return 1
  fi
}

find_python() {
  for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  echo "Tieout needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
  return 1
}

activate() {
  for bin in "$PWD/.venv/bin" "$PWD/.venv/Scripts"; do
    if [ -d "$bin" ]; then PATH="$bin:$PATH"; fi
  done
}

# Install the project with these extras, unless nothing has changed since the last time.
install() {
  local extras=$1 stamp=".venv/installed$1" wanted python
  wanted="$PWD $(cat pyproject.toml constraints.txt | cksum)"
  if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
    activate
    return
  fi
  echo "Installing Tieout into .venv …" >&2
  python=$(find_python)
  "$python" -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
  "$python" -m venv .venv
  activate
  python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".$extras"
  python -m compileall -q kernel console # As pip does when it installs a wheel.
  echo "$wanted" >"$stamp"
}

test_programs() {
  command -v chromium >/dev/null || command -v google-chrome >/dev/null ||
    system_packages chromium || echo "The tests of the report's page will be skipped." >&2
  PATH="$PATH:$PWD/.venv/cosign/bin"
  if ! command -v cosign >/dev/null && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$PWD/.venv/cosign" -c conda-forge cosign || true
  fi
  command -v cosign >/dev/null || echo "cosign is not installed, so its test will be skipped." >&2
}

command=${1:-}
[ $# -eq 0 ] || shift
case "$command" in
  run)
    install ""
    mkdir -p out
    tieout sample --report out/sample-report.html "$@"
    ;;
  test)
    install "[test]"
    test_programs
    ruff check .
    ruff format --check .
    mypy
    lint-imports
    pytest "$@"
    ;;
  bench)
    install "[bench]"
    python tests/benchmarks/step.py
    python tests/benchmarks/cold_ask.py "$@"
    ;;
  *) usage ;;
esac
