PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/scanproof demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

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
