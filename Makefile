PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: grade test release sync figures

grade: $(INSTALLED)
	$(BIN)/python -m autograder grade solutions --results results.json --trusted

test: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -q
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -rfs -n 2 --dist loadgroup tests/staff

release: $(INSTALLED)
	$(BIN)/python -m autograder release --out release

sync: $(INSTALLED)
	$(BIN)/python -m autograder sync

figures: $(INSTALLED)
	for name in gridworld corridor exploration cliff divergence; do \
		$(BIN)/python -m assignment3 demo $$name --code=solutions --out handout-figures; \
	done
	$(BIN)/python -m benchmarks.reference_curves

$(INSTALLED): $(wildcard requirements*.txt)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
