import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from bot.folder import DataFolder
from bot.recipe import Recipe
from similarity import Engine

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path):
    """No test sees the settings or data of a real bot, or goes to a real service."""
    for name in [name for name in os.environ if name.startswith(("BANDHOP_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.toml").touch()  # found before the one in the user's config folder
    monkeypatch.setenv("BANDHOP_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BANDHOP_FETCH_PUBLIC_SETS", "false")
    monkeypatch.setenv("BANDHOP_LOOK_UP_ARTISTS", "false")


@pytest.fixture(scope="session")
def starter_folder(tmp_path_factory):
    """A data folder with the starter's catalogue, built once for all of xdist's workers."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    recipe = Recipe(DataFolder(root / "starter"), [], None)
    with FileLock(root / "starter.lock"):
        if not recipe.folder.catalogue.exists():
            recipe.build()
    return recipe.folder


@pytest.fixture(scope="session")
def starter(starter_folder):
    return Engine.load(starter_folder.catalogue)


@pytest.fixture
def data_folder(starter_folder, tmp_path):
    """This test's own data folder, which the settings point at, with the starter's catalogue in it."""
    folder = DataFolder(tmp_path / "data")
    shutil.copytree(starter_folder.catalogue, folder.catalogue)
    (folder.catalogue / "recipe.txt").write_text(Recipe(folder, [], None).fingerprint())
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public measuring data is not beside the project")
    return SHARED
