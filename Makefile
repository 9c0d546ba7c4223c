PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
LINKS := $(addprefix nightmarket/,games net ai tournaments tui)

# The tests start Python hundreds of times, and without cached bytecode each start compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play install fast test lint translations

play: install
	@$(BIN)/nightmarket play merchants

install: .venv/has-game

# Puts a compiled copy into .venv, in place of the link to this source. Any other target links the source again.
fast: install
	@echo "Compiling the engine; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --no-deps --force-reinstall .
	@rm .venv/has-*
	@$(BIN)/nightmarket --version

# Three workers keep two cores busy, since many tests wait on a terminal or another process.
test: .venv/has-test
	$(BIN)/python -m pytest -n 3 --dist worksteal

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

translations: .venv/has-test
	$(BIN)/python -m tests.tui.catalogue

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Night Market needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-game: pyproject.toml setup.py constraints.txt | $(BIN)/python $(LINKS)
	@echo "Installing Night Market into .venv; this takes about a minute, once."
	$(INSTALL) .
	@touch $@

# One install for the game, the tests and the linters.
.venv/has-test: pyproject.toml setup.py constraints.txt | $(BIN)/python $(LINKS)
	$(INSTALL) '.[test,lint]'
	@touch .venv/has-game $@

# mypy and import-linter find the subpackages only through these links.
$(LINKS):
	@ln -s ../$(notdir $@) $@
