PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
LINKS := $(addprefix nightmarket/,games net ai tournaments tui)

# The tests start Python hundreds of times, and without cached bytecode each start compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

# Between them, these use every library that Night Market depends on.
CORE_TESTS := tests/test_released_formats.py tests/ai/learning tests/games/files tests/games/packs \
	tests/net/client tests/net/ssh tests/net/test_discovery.py tests/net/host/test_host.py \
	tests/tournaments/cluster tests/tournaments/report tests/tournaments/stats tests/tournaments/tuning/test_search.py \
	tests/tui/apps tests/tui/theme tests/tui/screens/settings tests/tui/screens/menu/test_menu.py \
	tests/tui/test_snapshots.py tests/e2e/test_commands.py
# Three workers keep two cores busy, since many tests wait on a terminal or another process.
PYTEST := -m pytest -n 3 --dist worksteal

.PHONY: play install fast test test-slow test-compiled test-starters test-training test-lowest test-newest lint translations

play: install
	@$(BIN)/nightmarket play merchants

install: .venv/has-game

# Puts a compiled copy into .venv, in place of the link to this source. Any other target links the source again.
fast: install
	@echo "Compiling the engine; this takes a minute or two."
	$(BIN)/python -m pip install --quiet --no-deps --force-reinstall .
	@rm .venv/has-*
	@$(BIN)/nightmarket --version

test: .venv/has-test
	$(BIN)/python $(PYTEST)

# Whole stories, with many processes, the real ssh and kills.
test-slow: .venv/has-test
	$(BIN)/python $(PYTEST) tests/slow

# Installs as a user does, into a new environment, and compares that engine with the plain one.
test-compiled: .venv/has-test
	$(BIN)/python -m pytest tests/compiled

# What needs PyTorch, which is too large to install for every test run.
test-training: .venv/has-test
	$(INSTALL) '.[train]' sb3-contrib
	$(BIN)/python -m pytest tests/training

# Builds and plays the starter of each language. It needs node, javac and g++, and fails without them.
test-starters: .venv/has-test
	$(BIN)/python $(PYTEST) tests/starters

# The core tests in a new environment, on the lowest versions that pyproject.toml allows or on the newest.
test-lowest test-newest: test-%: .venv/has-test
	$(BIN)/python -m venv --clear build/$*
	$(BIN)/python -m tests.requirements $* > build/$*/requirements.txt
	build/$*/bin/python -m pip install --quiet --upgrade --requirement build/$*/requirements.txt
	build/$*/bin/python -m pip install --quiet --no-build-isolation --no-deps --editable .
	build/$*/bin/python -m pip freeze --exclude-editable | xargs
	build/$*/bin/python $(PYTEST) $(CORE_TESTS)

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples/liars-dice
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
