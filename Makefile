PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve test lint bench stress fuzz

serve: .venv/installed
	$(BIN)/mkdocs serve $(ARGS)

test: lint
	@sh tests/support/install-chromium.sh $(BIN)/python
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py $(ARGS)

stress: .venv/installed-dev
	$(BIN)/python benchmarks/stress.py $(ARGS)

fuzz: .venv/installed-dev
	$(INSTALL) atheris
	$(BIN)/python benchmarks/fuzz.py frontmatter $(ARGS)
	$(BIN)/python benchmarks/fuzz.py wiki_links $(ARGS)

# Debian and Ubuntu leave ensurepip out of Python, so pip may have to come from the system's.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || $(PYTHON) -m pip --python .venv install --quiet pip
	@touch $@

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/installed
