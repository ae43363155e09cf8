PYTHON ?= python3
BIN := .venv/bin
# Without it, each of the server's processes would compile every module anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test lint kernels bench pins

run: .venv/.installed
	$(BIN)/tweetrate serve $(ARGS)

demo: .venv/.installed
	env -u DATABASE_URL -u REDIS_URL -u TWEETRATE_DATA_DIR $(BIN)/tweetrate serve --demo $(ARGS)

test: .venv/.installed-dev node_modules/.package-lock.json
	scripts/install-test-programs
	$(MAKE) --jobs 2 lint kernels
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder
	TEST_DATABASE=postgres $(BIN)/pytest -n 2 -m "database and not browser"

lint: .venv/.installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent types

# Once, or each test process would compile them for itself.
kernels: .venv/.installed-dev
	$(BIN)/python -c "import recommender.rehearsal as r; list(r.rehearsal())"

bench: .venv/.installed-dev
	scripts/install-test-programs wrk sqlite3
	$(INSTALL) --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ARGS)

pins: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

INSTALL = $(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[dev]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	scripts/install-test-programs
	npm ci --silent
