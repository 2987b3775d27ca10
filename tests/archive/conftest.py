"""A small archive that has been mined, before and after a broadcast arrives."""

import shutil

import pytest
from archives import MEMBERS, NEW, run
from makers import write_pose_corpus


@pytest.fixture(scope="session")
def basis_run(tmp_path_factory):
    project = tmp_path_factory.mktemp("basis")
    write_pose_corpus(project / "tv", dict.fromkeys(MEMBERS, 1.5), sentences=28)
    (project / "words.txt").write_text("rain\nsnow\ncoast\nmorning\nhail\n")
    run(project)
    return project


@pytest.fixture(scope="session")
def grown_run(basis_run, tmp_path_factory):
    """With a newcomer. Also its jobs, its summary and the newcomer's signs."""
    project = shutil.copytree(basis_run, tmp_path_factory.mktemp("grown") / "project")
    truth = write_pose_corpus(project / "tv", {NEW: 3.0}, sentences=12, first_seed=7)
    subtitles = project / f"tv/{NEW}.vtt"
    subtitles.write_text(subtitles.read_text().replace(" the ", " hail the ", 6).replace("coast", "coasts"))
    return project, *run(project), truth


@pytest.fixture
def project(grown_run, tmp_path):
    return shutil.copytree(grown_run[0], tmp_path / "moved", symlinks=True)
