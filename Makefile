# Each target first sets up what it needs in .venv. Paths are relative, so spaces do no harm.

PYTHON ?= python3
VENV ?= .venv
NOTEBOOKS ?= notebooks/*.ipynb
BIN := $(VENV)/bin
INSTALL := @echo "Installing into $(VENV). The first time takes a minute or two."; \
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: lab test lint bench notebooks gallery site dist oracle

# Open the lessons. FOLDER="my lessons" chooses where your copies are kept.
lab: $(VENV)/has-tensorlab
	$(BIN)/python -m tensorlab lab $(if $(FOLDER),"$(FOLDER)") $(ARGS)

# Unit tests, doctests, and every notebook against its saved outputs. ARGS go on to pytest.
test: $(VENV)/has-extra-test
	$(BIN)/python -m pytest --nbval --nbval-current-env -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/has-extra-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Install real PyTorch, which the benchmarks need and the tests compare with when they find it.
oracle: $(VENV)/has-extra-oracle

bench: $(VENV)/has-extra-test oracle
	set -e; for file in tests/benchmarks/[!_]*.py; do \
		$(BIN)/python -m "tests.benchmarks.$$(basename "$$file" .py)"; \
	done

# Run the notebooks, and save their outputs with still pictures in place of live widgets.
notebooks: $(VENV)/has-tensorlab
	TENSORLAB_STILLS=1 $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False --coalesce-streams $(NOTEBOOKS)

gallery: $(VENV)/has-tensorlab
	$(BIN)/python docs/gallery.py

# The manual and the lessons, to read at site/index.html. A broken link is an error.
site: $(VENV)/has-extra-site
	rm -rf site build/site
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs/site \
		--doctree-dir build/doctrees . build/site
	mv build/site site

dist: $(BIN)/python
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
	@ls dist/*.whl

$(BIN)/python:
	@"$(PYTHON)" -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tensorlab needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	"$(PYTHON)" -m venv $(VENV)

$(VENV)/has-tensorlab: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/has-extra-%: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@ $(VENV)/has-tensorlab
