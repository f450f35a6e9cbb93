"""Children spend CPU time by their own clocks, so these hold however busy the machine is."""

import subprocess
import sys

import pytest

from testbed.util.stopwatch import Stopwatch

BURN = """
import sys, time
for line in sys.stdin:
    end = time.process_time() + 0.05
    while time.process_time() < end: pass
    print(flush=True)
"""
THROUGH_A_PARENT = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {BURN!r}])"


@pytest.mark.parametrize("program", [BURN, THROUGH_A_PARENT], ids=["child", "grandchild"])
def test_a_running_descendant_is_charged(program):
    stopwatch = Stopwatch()
    with subprocess.Popen([sys.executable, "-c", program], stdin=-1, stdout=-1, bufsize=0) as child:
        with stopwatch:
            child.stdin.write(b"\n")
            child.stdout.readline()
        child.stdin.close()
    assert stopwatch.cpu >= 0.045


def test_a_child_that_has_ended_is_charged():
    stopwatch = Stopwatch()
    with stopwatch:
        subprocess.run([sys.executable, "-c", BURN], input=b"\n", stdout=subprocess.DEVNULL)
    assert stopwatch.cpu >= 0.045
