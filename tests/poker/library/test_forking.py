"""A fork while another thread makes the first call of `testbed.poker.evaluate`."""

import os
import subprocess
import sys

import pytest

from support import write
from testbed.native.compiler import find_compiler

# The compiler says when it is building, which is while the thread holds every lock on that path.
COMPILER = """#!/bin/sh
case " $* " in *" -c "*) touch building;; esac
exec {} "$@"
"""
PROGRAM = """
import os, signal, sys, threading, time
from testbed import poker

ROYAL = [[51, 50, 49, 48, 47]]
thread = threading.Thread(target=lambda: poker.evaluate(ROYAL))
thread.start()
while thread.is_alive() and not {moment}:
    time.sleep(0.001)
if (child := os.fork()) == 0:
    signal.alarm(60)
    print(poker.evaluate(ROYAL), flush=True)
    os._exit(0)
print(os.waitpid(child, 0)[1], poker.evaluate(ROYAL), {moment})
"""


@pytest.mark.parametrize("moment", ["'numpy' in sys.modules", "os.path.exists('building')"])
def test_the_child_can_evaluate(tmp_path, moment):
    compiler = write(tmp_path / "cc", COMPILER.format(" ".join(find_compiler("C").command)))
    compiler.chmod(0o755)
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", PROGRAM.format(moment=moment)],
        env=os.environ | {"CC": str(compiler), "CFLAGS": "-O0"},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("[7462]\n0 [7462] True\n", "")
