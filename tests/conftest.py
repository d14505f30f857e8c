import gc
import os
from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import settings

from codenames_core import Lab, LabError, clock
from tests.helpers import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("install"))


def pytest_collection_finish():
    """All that has been imported stays until the end, so the garbage collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, request):
    """No test sees the user's database, password or keys, and only tests of the real model share their vector cache."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("CODENAMES_LAB_", "OPENAI_", "PROLIFIC_", "PORT")) and name != "CODENAMES_LAB_CACHE":
            monkeypatch.delenv(name)
    if not request.node.get_closest_marker("model"):
        monkeypatch.setenv("CODENAMES_LAB_CACHE", str(tmp_path / "cache"))
    if request.node.get_closest_marker("reference") and not (SHARED / "human").is_dir():
        pytest.skip("the human data in ../shared is absent")


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path / "codenames.duckdb") as opened:
        yield opened
        with suppress(LabError):  # the test may have closed it
            opened.db.rows("PRAGMA disable_checkpoint_on_shutdown")  # nobody reads the file again


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock forward by some minutes."""
    real, ahead = clock.now, [timedelta()]
    monkeypatch.setattr(clock, "now", lambda: real() + ahead[0])
    return lambda minutes: ahead.__setitem__(0, ahead[0] + timedelta(minutes=minutes))


def missing_tool(message):
    """A skip for users, a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
