#!/usr/bin/env bash
# Installs llama.cpp's server and a small instruction-tuned model, on which the tests play both games.
set -euo pipefail
if ! command -v llama-server >/dev/null; then
	if ! command -v micromamba >/dev/null; then
		echo "Without llama-server or micromamba, the test on a real model is skipped. Install either to run it." >&2
		exit 0
	fi
	[ -x "$SILICUS_TOOLS/llama/bin/llama-server" ] || micromamba create -y -q -p "$SILICUS_TOOLS/llama" -c conda-forge 'llama.cpp=*=cpu*'
	ln -sf "$SILICUS_TOOLS/llama/bin/llama-server" "$SILICUS_TOOLS/bin/"
fi
model=$SILICUS_TOOLS/SmolLM2-135M-Instruct.gguf
[ -f "$model" ] && exit
venv=$(mktemp -d)
trap 'rm -rf "$venv"' EXIT
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile gguf huggingface_hub safetensors
HF_HUB_DISABLE_PROGRESS_BARS=1 "$venv/bin/python" "$(dirname "$0")/gguf_model.py" HuggingFaceTB/SmolLM2-135M-Instruct "$model.part"
mv "$model.part" "$model"
