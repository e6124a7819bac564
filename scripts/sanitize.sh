#!/usr/bin/env bash
# Builds a copy under AddressSanitizer and UBSan, and runs the compiled code's tests in it.
# Usage: scripts/sanitize.sh PYTHON, the one of the development environment.
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git -C "$(dirname "$0")/.." ls-files -z | (cd "$(dirname "$0")/.." && xargs -0 cp --parents -t "$work")
cd "$work"

flags="-fsanitize=address,undefined -fno-sanitize-recover=all"
CFLAGS="$flags" LDFLAGS="$flags" "$python" setup.py --quiet build_ext --inplace >/dev/null
# Python's own allocator would hide overruns, and the interpreter never frees everything.
LD_PRELOAD=$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
    PYTHONPATH="$work:$work/plugins" "$python" -m pytest -q \
    tests/{grid,growing,engine,bots,interaction,plugins} tests/test_{fuzz,no_crash}.py \
    tests/adapters/test_{batch,board_planes,encoding,observations,pettingzoo}.py \
    -m "not slow" -n auto
