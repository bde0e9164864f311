#!/usr/bin/env bash
# Put a file of questions to SmolLM2-135M on a real Ollama, in choice form and then in schema form.
#
# Usage: tests/benchmarks/small_model.sh [QUESTIONS.jsonl] [OPTIONS FOR tieout eval]
#
#   TIEOUT_BENCH_CACHE  where Ollama and the model are kept (default: ~/.cache/tieout-bench)
#   TIEOUT_BENCH_OUT    a folder in which to keep each form's page, and the home with the runs
#
# Wrong answers are what is measured, so they do not fail it. A crash or unusable input does.
set -euo pipefail

MODEL=HuggingFaceTB/SmolLM2-135M-Instruct
BUDGET=calls=24
root=$(cd "$(dirname "$0")/../.." && pwd)
python=$root/.venv/bin/python
cache=${TIEOUT_BENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tieout-bench}

fail() {
  echo "$*" >&2
  exit 2
}

[ -x "$python" ] || fail "Set Tieout up first: ./build.sh run"
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
work=$(mktemp -d)
out=${TIEOUT_BENCH_OUT:-$work}
server= looks=0
trap '[ -z "$server" ] || { kill "$server" && wait "$server"; } 2>/dev/null || :; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$out"

ollama=$(command -v ollama || echo "$cache/env/bin/ollama")
if [ ! -x "$ollama" ]; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "Install Ollama, or else micromamba, with which this installs it."
  echo "Installing Ollama in $cache" >&2
  "$conda" create -q -y -p "$cache/env" --override-channels -c conda-forge 'ollama=*=cpu*' >&2
fi

port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1 OLLAMA_NOPRUNE=1
unset OLLAMA_API_KEY
HOME=$work "$ollama" serve >"$work/ollama.log" 2>&1 & # It writes a key of its own into its home.
server=$!
until "$ollama" list >/dev/null 2>&1; do
  if ! kill -0 "$server" 2>/dev/null || [ $((++looks)) -gt 300 ]; then
    fail "Ollama did not start: $(tail -n 5 "$work/ollama.log")"
  fi
  sleep 0.2
done

if ! "$ollama" show smol >/dev/null 2>&1; then
  echo "Making the model from $MODEL" >&2
  if [ ! -x "$cache/venv/bin/hf" ]; then
    "$python" -m venv "$cache/venv"
    "$cache/venv/bin/pip" install -q huggingface_hub
  fi
  "$cache/venv/bin/hf" download "$MODEL" --local-dir "$cache/smol" \
    --include '*.json' --include '*.safetensors' --include '*.txt' >&2
  echo 'FROM ./smol' >"$cache/Modelfile"
  "$ollama" create smol -f "$cache/Modelfile" >"$work/create.log" 2>&1 ||
    fail "Ollama could not make the model: $(tail -n 5 "$work/create.log")"
fi

for form in choice schema; do
  rm -f "$out/$form.html"
  status=0
  TIEOUT_HOME=$out/home "$python" -m tieout_console.cli eval --model ollama:smol --form "$form" \
    --budget "$BUDGET" --html "$out/$form.html" "$@" || status=$?
  # A crash exits 1 as a wrong answer does, but it leaves no page.
  [ "$status" -le 1 ] && [ -f "$out/$form.html" ] || exit "$status"
done
