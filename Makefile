PYTHON ?= python3
BIN = .venv/bin

.PHONY: install demo test test-fast lint

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@# A try that stopped halfway, or used another Python, is started afresh.
	test -e $@ || rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	$(BIN)/python -m pip install --no-deps --editable .
	touch $@

demo: install
	$(BIN)/evalsite demo $(ARGS)

test: install
	@# Each process has a core. Ordered by their number of tests, the slowest files would come last.
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		--no-loadscope-reorder $(ARGS)

test-fast:
	$(MAKE) test ARGS="-m 'not slow' $(ARGS)"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/evalsite makemigrations --check --dry-run
