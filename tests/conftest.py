import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from makers import AWKWARD_RUN, signmine, write_awkward_project

from signmine.vision.models import fetch_models

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    return fetch_models()


@pytest.fixture(scope="session")
def awkward_run(tmp_path_factory):
    """A finished project, which tests only read."""
    folder = tmp_path_factory.mktemp("awkward")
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
