import os
import shutil
from pathlib import Path

import pytest
from browsing import browser, context, workbench  # noqa: F401
from filelock import FileLock
from hypothesis import settings
from makers import AWKWARD_RUN, signmine, write_awkward_project

from signmine.vision.models import fetch_models

# What pyproject.toml asks of the tests' own process, for the commands and jobs that they start.
os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning,error::FutureWarning,error:::/signmine.*/"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    return fetch_models()


@pytest.fixture(scope="session")
def awkward_run(tmp_path_factory, worker_id):
    """A finished project, which tests only read. The first worker to need it makes it for all."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if worker_id != "master" else base) / "awkward"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "results/report/index.html").exists():
            write_awkward_project(folder)
            run = signmine(*AWKWARD_RUN, cwd=folder)
            assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture
def awkward(awkward_run, tmp_path):
    return shutil.copytree(awkward_run, tmp_path / "project")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("SIGNMINE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the test recordings are not beside this checkout")
    return folder
