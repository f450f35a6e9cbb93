import os
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import settings

import forked_workers
from testbed.timing import rounds
from testbed.timing.planning import Schedule
from testbed.workers import supervisor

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


def pytest_addoption(parser):
    parser.addoption("--real-workers", action="store_true", help="See tests/forked_workers.py.")


@pytest.fixture(scope="session", autouse=True)
def quick_workers(request):
    with pytest.MonkeyPatch.context() as patch:
        if not request.config.getoption("--real-workers"):
            forked_workers.start_server()
            stand_in = SimpleNamespace(**vars(subprocess) | {"Popen": forked_workers.launch})
            patch.setattr(supervisor, "subprocess", stand_in)
        yield


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def brief_rounds(monkeypatch):
    monkeypatch.setitem(rounds.SCHEDULES, "normal", Schedule(2, 2, 0.001))
