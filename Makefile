PYTHON ?= python3
BIN := .venv/bin
OLD := .venv-imitation
DEMO := runs/demo

.PHONY: demo test test-current test-imitation benchmark

demo: .venv/.installed
	$(BIN)/textedit train AES-v0 --minutes 1 --out $(DEMO)
	$(BIN)/textedit eval $(DEMO)
	$(BIN)/textedit pairs AES-v0 --split test | cut -f 1 | grep '(' | sed -n 1,3p | $(BIN)/textedit edit $(DEMO) --trace

test: test-current test-imitation

test-current: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# imitation pins older releases of Gymnasium and Stable-Baselines3, so it gets its own environment.
test-imitation: $(OLD)/.installed
	$(OLD)/bin/pytest tests/envs tests/rewards tests/wrappers tests/bridges

benchmark: .venv/.installed-dev
	$(BIN)/python benchmarks/speed.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: setup.cfg constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable .
	touch $@

.venv/.installed-dev: setup.cfg constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/.installed

$(OLD)/.installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(OLD)
	$(OLD)/bin/pip install --constraint constraints.txt --editable '.[imitation,minari]' hypothesis pytest
	$(OLD)/bin/python -c 'import imitation'
	touch $@
