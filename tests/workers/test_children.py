"""The processes that a plugin starts are counted and ended with its worker."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from long_jobs import solver, survey
from support import cli

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a worker adopt orphans"),
]

STARTS_A_CHILD = """
    import time
    def on_deal_40():
        shared = b"x" * {shared_mb} * 2**20
        if os.fork() == 0:
            {escape}
            own = b"x" * {own_mb} * 2**20
            os.symlink(str(os.getpid()), "child")
            time.sleep(120)
            os._exit(0)
        while not os.path.islink("child"):
            time.sleep(0.01)
        time.sleep(0.3)
        {then}
"""
DAEMON = "os.setsid(); os.fork() and os._exit(0)"


def run(escape="pass", then="pass", shared_mb=0, own_mb=0):
    plugin = solver(STARTS_A_CHILD.format(**locals()))
    return cli(*survey(plugin, "--jobs=1", "--memory-limit=100"))


@pytest.mark.parametrize("escape", ["pass", DAEMON])
def test_a_childs_memory_is_counted(escape):
    done = run(escape, then="time.sleep(120)", own_mb=600)
    assert done.returncode == 1
    assert "used more than 100 MB" in done.stderr


def test_memory_that_a_child_shares_is_counted_once():
    assert run(shared_mb=60).returncode == 0


@pytest.mark.parametrize(
    ("escape", "then"), [("os.setsid()", "pass"), (DAEMON, "pass"), (DAEMON, "os._exit(3)")]
)
def test_a_child_that_leaves_the_group_is_ended(escape, then):
    assert run(escape, then).returncode == (then != "pass")
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(Path("child").readlink().name))
        for _ in range(1000):
            if child.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.01)
        child.kill()
        pytest.fail("the child outlived the run")
