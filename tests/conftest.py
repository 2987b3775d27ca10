import os
from pathlib import Path

import pytest
from hypothesis import settings

from signmine.vision.models import fetch_models

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    return fetch_models()


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("SIGNMINE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the test recordings are not beside this checkout")
    return folder
