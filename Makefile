PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/scanproof demo

# `make test MARKS=` runs the slow tests too. Without bytecode, every process that a test starts
# would compile the package again.
MARKS ?= not slow
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist worksteal -m "$(MARKS)"

lint: .venv/installed-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

# mypy needs PyTorch's types for the training code.
.venv/installed-train: .venv/installed-dev
	$(BIN)/pip install -q torch==2.13.0 -e '.[train]'
	touch $@
