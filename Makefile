PYTHON ?= python3
BIN := .venv/bin
NEEDED := $(shell cat .python-version)
PYTEST := $(BIN)/python -m compileall -q src && OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

SLURM_PACKAGES := slurm-wlm slurmdbd munge mariadb-server-core mariadb-client-core iproute2

.PHONY: demo test test-slow test-slurm lint

demo: .venv/installed
	$(BIN)/signmine demo

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

# As root on Debian. The plugin gets an environment of its own, as it slows Snakemake's start where there is no cluster.
test-slurm: .venv/slurm/installed
	test -x /usr/sbin/slurmdbd || (apt-get update && apt-get install -y --no-install-recommends $(SLURM_PACKAGES))
	.venv/slurm/bin/pytest tests/slurm

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Made anew, as an older Python may have made it.
.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(NEEDED)".split("."))))' || { \
		echo "signmine needs Python $(NEEDED) or newer, and $(PYTHON) is not that. Try: make PYTHON=python$(NEEDED) $(MAKECMDGOALS)" >&2; \
		exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/slurm/installed: .venv/installed
	$(BIN)/python -m venv .venv/slurm
	.venv/slurm/bin/pip install --quiet --editable ".[dev,slurm]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
