import marshal
import os
from dataclasses import replace

import pytest
from hypothesis import settings

from testbed.timing.schedules import SCHEDULES
from testbed_evaluators import tab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One new cache for the whole run, which its parallel processes share as users' would."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TESTBED_CACHE", str(shared / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def saved_tab_tables(tmp_path_factory):
    """Most of the tests' evaluators are TAB with one change. They load its tables from this file.

    Its folder is named as those in the cache are, so that it is not counted among their files.
    """
    file = tmp_path_factory.mktemp("tab") / f"{'0' * 16}-{'0' * 8}" / "tables"
    file.parent.mkdir()
    tab.pet_init()
    file.write_bytes(marshal.dumps((tab._by_faces, tab._by_flush)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAB_TABLES", str(file))
        yield


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def brief_rounds(monkeypatch):
    seconds = {"calibration_seconds": 0, "round_seconds": 0.004, "budget_seconds": 0}
    brief = replace(SCHEDULES["quick"], usual_rounds=2, share_for_cases_in_order=0.1, **seconds)
    monkeypatch.setitem(SCHEDULES, "normal", brief)
