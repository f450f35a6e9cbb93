PYTHON ?= python3
# More to install. `make report EXTRAS=peers` adds the evaluators from PyPI to the report.
EXTRAS ?=
# How long `make report` times each entrant: quick, normal or rigorous.
EFFORT ?= quick
# `make report VARIANT=all` takes each entrant in all its variants, and not just its first.
VARIANT ?=

BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: report test slow-test benchmark lint install clean

report: install
	$(BIN)/testbed run --verbose $(if $(VARIANT),--variant $(VARIANT)) --effort $(EFFORT) -o reports/latest

test:
	$(MAKE) install EXTRAS=test
	$(PYTEST) -m "not slow"

slow-test:
	$(MAKE) install EXTRAS=test
	$(PYTEST) -m slow

# It needs node, cargo and a JDK, and a quiet machine.
benchmark: install
	missed=0; for each in languages changes; do $(BIN)/python tests/benchmarks/$$each.py || missed=1; done; exit $$missed

lint:
	$(MAKE) install EXTRAS=lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	find c_src -name '*.[ch]' | xargs $(BIN)/clang-format --dry-run --Werror
	sh .ci/c-warnings

# Under PYTHONDONTWRITEBYTECODE, each of a run's many workers would compile the source again.
install: $(INSTALLED)
	$(BIN)/python -m compileall -q testbed evaluators plugins

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.$(if $(EXTRAS),[$(EXTRAS)])'
	touch $@

clean:
	rm -rf .venv reports/latest
