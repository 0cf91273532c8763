# Every target sets up .venv first. Choose the interpreter with `make PYTHON=python3.12 ...`.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
EXAMPLE := examples/trading

.PHONY: demo setup test lint gate bench

demo: $(READY)
	$(BIN)/askgraph ask $(EXAMPLE) "How much more revenue did we make in Germany than in France in 2024?"
	@echo
	$(BIN)/askgraph ask $(EXAMPLE) "What is the total revenue?" || test $$? -eq 1

setup: $(READY)

test: lint
	$(BIN)/pytest -q -n auto --dist worksteal
	@$(MAKE) --no-print-directory gate

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gate: $(READY)
	$(BIN)/askgraph eval $(EXAMPLE) $(EXAMPLE)/cases.yaml

# Choose sizes with `make bench LINES=100000`.
bench: $(READY)
	$(BIN)/python -m benchmarks $(LINES)

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "askgraph needs Python 3.11 or later; try: make PYTHON=python3.11" >&2; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt -e .
	$(BIN)/python -m compileall -q askgraph
	touch $@
