#!/usr/bin/env bash
# Installs the committed tree in three ways, each in a clean environment outside the checkout.
# Usage: scripts/try_installs.sh PYTHON...
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$repo" clone
"$1" -m venv tools
tools/bin/python -m pip install --quiet build
tools/bin/python -m build --sdist --outdir sdist clone >/dev/null

try() {
    local python=$1 way=$2 target=$3
    rm -rf env trial
    "$python" -m venv env
    env/bin/python -m pip install --quiet --no-cache-dir "$target"
    for game in isle_of_cats wild_serengeti; do
        env/bin/boardcore list | grep "^$game" >/dev/null
        env/bin/boardcore simulate "$game" --games 2 --json >/dev/null
    done
    env/bin/boardcore balance isle_of_cats --games 4 --bots random --output report.html >/dev/null
    rm report.html
    env/bin/boardcore new trial >/dev/null
    env/bin/boardcore check trial/boardcore_trial/game.py --players 2 --games 1 >/dev/null
    if env/bin/python -c 'import boardcore.adapters.pettingzoo as a; a.env("isle_of_cats")' 2>missing; then
        exit 1
    fi
    grep -q 'pip install ".\[pettingzoo\]"' missing
    echo "ok  $("$python" --version)  $way"
}

for python in "$@"; do
    try "$python" sdist sdist/*.tar.gz
    rm -rf wheel
    env/bin/python -m pip wheel --quiet --no-cache-dir --no-deps --wheel-dir wheel sdist/*.tar.gz
    try "$python" wheel wheel/*.whl
    try "$python" git "git+file://$repo"
done
