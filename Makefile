PYTHON ?= python3
BIN := .venv/bin

SLURM_PACKAGES := slurm-wlm slurmdbd munge mariadb-server-core mariadb-client-core iproute2

.PHONY: demo test test-slurm lint

demo: .venv/installed
	$(BIN)/signmine demo

test: .venv/installed-dev
	$(BIN)/python -m compileall -q src
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# As root on Debian. The plugin gets an environment of its own, as it slows Snakemake's start where there is no cluster.
test-slurm: .venv/slurm/installed
	test -x /usr/sbin/slurmdbd || (apt-get update && apt-get install -y --no-install-recommends $(SLURM_PACKAGES))
	.venv/slurm/bin/pytest tests/slurm

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/slurm/installed: pyproject.toml
	$(PYTHON) -m venv .venv/slurm
	.venv/slurm/bin/pip install --quiet --editable ".[dev,slurm]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
