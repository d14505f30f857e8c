PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-lowest lint prepare vectors

# Tests start the app hundreds of times. Without cached bytecode, each start would compile it again.
unexport PYTHONDONTWRITEBYTECODE
# Two workers already fill two cores, and a library's waiting threads would only take time from them.
test test-slow test-lowest: export OPENBLAS_NUM_THREADS = 1

# Tests that take long, or need a browser, the default vectors, the reference data, R or a fresh install.
SLOW := slow or browser or model or reference or r or install

run: .venv/.run
	$(BIN)/codenames-lab serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not llm and not ($(SLOW))" $(ARGS)

# Many of these wait for a clock or a page, so a third worker keeps two cores busy.
# The app's models work at the lowest priority. Beside tests at the usual one, they would get no time at all.
test-slow: vectors
	nice -n 17 $(BIN)/pytest -n 3 --dist worksteal -m "not llm and ($(SLOW))" $(ARGS)

# With every dependency at the lowest version that we allow. Of the browser tests, the whole job is run.
# The comparisons with R and with the reference data check our methods, not the libraries, so they are not repeated.
test-lowest: .venv-lowest/.dev
	nice -n 17 .venv-lowest/bin/pytest -n 2 --dist worksteal -m "not (llm or install or r or reference) and (not browser or whole_job)" $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

vectors: .venv/.dev
	$(BIN)/python -m tests.warm_cache

# Each of these keeps only one core busy, so CI runs them side by side: `make -j 2 prepare`.
prepare: vectors lint .venv-lowest/.dev

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e ".[dev]"
	touch $@ .venv/.run

.venv-lowest/.dev: requirements.txt pyproject.toml .ci/lowest.py
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python .ci/lowest.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/pip install --no-compile -c .venv-lowest/constraints.txt -e ".[dev]"
	touch $@
