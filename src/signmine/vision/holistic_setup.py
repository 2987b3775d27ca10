"""Make the environment in which `tracker: holistic` runs.

mediapipe 0.10.21 needs NumPy 1 and Python 3.12 or older, so it can't be installed beside signmine. Its interpreter
comes from conda-forge, and its packages through pip.
"""

import logging
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
lazy import asyncio

import platformdirs
from filelock import FileLock
lazy import rattler

from signmine import PIPELINE
from signmine.errors import InputError
from signmine.wording import last_line

REQUIREMENTS = PIPELINE / "envs" / "holistic.txt"
CONDA_PACKAGES = ["python=3.12", "pip"]
LINUX_LIBRARIES = ["libgl", "libglib"]  # mediapipe's OpenCV links to them, and servers often lack them
OWN_ENVIRONMENT = f"Or install {REQUIREMENTS} under Python 3.12, and name that Python as holistic_python."

log = logging.getLogger(__name__)


def holistic_python(given: Path | None = None) -> Path:
    """The interpreter of an environment with `envs/holistic.txt`. By default it is made once, in the user's cache."""
    if given:
        if not given.is_file():
            raise InputError(given, "is named as holistic_python, but there is no such program")
        return given
    folder = platformdirs.user_cache_path("signmine") / "holistic"
    python = folder / "bin" / "python"
    installed = folder / REQUIREMENTS.name  # written last, so it vouches for the rest
    with FileLock(folder.with_suffix(".lock")):  # other runs may share the cache
        if not (python.exists() and installed.exists() and installed.read_bytes() == REQUIREMENTS.read_bytes()):
            _install(folder, python)
            installed.write_bytes(REQUIREMENTS.read_bytes())
    return python


def _install(folder: Path, python: Path) -> None:
    if not find_spec("rattler"):
        raise InputError("tracker: holistic", 'needs an extra. In signmine\'s folder: pip install ".[holistic]"')
    log.info("Installing Python 3.12 and mediapipe into %s (about 1.5 GB, once)", folder)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        asyncio.run(_fetch_python(folder))
    except Exception as error:  # rattler's errors have no common base
        cause = f"Python 3.12 could not be fetched from conda-forge ({last_line(str(error))})"
        raise InputError(folder, f"{cause}. Try again with a network. {OWN_ENVIRONMENT}") from error
    # Isolated, or pip would count the packages on the user's PYTHONPATH as installed.
    result = subprocess.run([python, "-I", "-m", "pip", "install", "-r", REQUIREMENTS], capture_output=True, text=True)
    if result.returncode:
        raise InputError(folder, f"mediapipe could not be installed ({last_line(result.stderr)}). {OWN_ENVIRONMENT}")


async def _fetch_python(folder: Path) -> None:
    wanted = CONDA_PACKAGES + LINUX_LIBRARIES if sys.platform == "linux" else CONDA_PACKAGES
    packages = await rattler.solve(["conda-forge"], wanted, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, folder, show_progress=False)
