PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo

.PHONY: demo test benchmark

demo: .venv/.installed
	$(BIN)/textedit train AES-v0 --minutes 1 --out $(DEMO)
	$(BIN)/textedit eval $(DEMO)
	$(BIN)/textedit pairs AES-v0 --split test | cut -f 1 | grep '(' | sed -n 1,3p | $(BIN)/textedit edit $(DEMO) --trace

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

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
