PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/python -m pytest -n auto --dist worksteal --ignore tests/browser
COMPILED := $(shell find boardcore -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')

# cython-lint starts pycodestyle by name.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: play demo test test-slow browser lint docs bench sanitize extras build clean

demo: build
	$(BIN)/python docs/examples/programs/demo.py

play: $(VENV)/group-web build
	$(BIN)/boardcore serve $(ARGS)

test: $(VENV)/group-test build
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(VENV)/group-test build
	$(PYTEST) -m slow $(ARGS)

# Playwright drives the system's Chromium, and downloads no browser.
browser: $(VENV)/group-browser build
	$(BIN)/python -m pytest tests/browser $(ARGS)

lint: $(VENV)/group-lint extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h,$(COMPILED))
	$(BIN)/mypy
	rm -rf build/scaffold && mkdir -p build/scaffold
	cd build/scaffold && boardcore new garden > /dev/null
	$(BIN)/mypy build/scaffold/garden/boardcore_garden
	$(BIN)/lint-imports

# Zensical's cache does not see a change to a docstring, so each build is a clean one.
docs: $(VENV)/group-docs build
	PYTHONPATH=scripts $(BIN)/zensical build --clean --strict

bench: $(VENV)/group-test $(VENV)/group-bench build
	$(BIN)/python -m pytest benches --benchmark-columns=min,median,rounds $(ARGS)

sanitize: $(VENV)/group-test extras
	scripts/sanitize.sh $(BIN)/python

# The tests of Dask, Gymnasium, PettingZoo and OpenSpiel are skipped until this has run.
extras: $(VENV)/group-extras

# The tests start many interpreters. Where they may not write bytecode, each would compile it all.
build: $(VENV)/built
	$(BIN)/python -m compileall -q boardcore plugins

$(VENV)/installed: pyproject.toml setup.py
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade 'pip>=25.1' 'setuptools>=77.0.3' 'Cython>=3.1'
	$(PIP) --no-build-isolation --editable .
	touch $@ $(VENV)/built

$(VENV)/built: $(VENV)/installed $(COMPILED) $(shell find boardcore -name '*.so')
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/group-%: $(VENV)/installed
	$(PIP) --group $*
	touch $@

clean:
	rm -rf build site .cache $(VENV) *.egg-info
	find boardcore -name '*.so' -delete
