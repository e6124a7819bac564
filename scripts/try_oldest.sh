#!/usr/bin/env bash
# Tests the committed tree with the oldest versions that pyproject.toml allows, and with the plain C
# that compilers other than gcc and clang get.
# Usage: scripts/try_oldest.sh PYTHON
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "$(dirname "$0")/.." "$work/clone"
cd "$work/clone"

"$1" -m venv .venv
export PATH=$PWD/.venv/bin:$PATH
python - >"$work/oldest.txt" <<'END'
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))
for wanted in project["build-system"]["requires"] + project["project"]["dependencies"]:
    print(wanted.replace(">=", "=="))
END
pip install --quiet --upgrade 'pip>=25.1'
pip install --quiet --group test --requirement "$work/oldest.txt"
CFLAGS=-DBOARDCORE_NO_BUILTINS pip install --quiet --no-build-isolation --editable .
python -m pytest -q -n auto --ignore tests/browser
