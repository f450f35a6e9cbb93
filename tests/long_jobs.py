"""Small solvers and jobs for the tests of sharding."""

import json
import textwrap
from pathlib import Path

from support import write

SOLVER = """
import os
import testbed
from testbed_eightoff import numbered_deal
from testbed_eightoff.solvers import greedy

@testbed.hookimpl
def eightoff_info():
    return testbed.PluginInfo("mine")

@testbed.hookimpl
def eightoff_solve(position, limits):
    always()
    if position == numbered_deal(40):
        on_deal_40()
    return greedy.eightoff_solve(position, limits)

def first_time():
    try:
        os.close(os.open(os.environ["MARK"], os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        return False
    return True

def always(): pass
def on_deal_40(): pass
"""


def solver(changes="", path="mine.py"):
    """The greedy player, with `always` or `on_deal_40` replaced."""
    return write(path, SOLVER + textwrap.dedent(changes))


def survey(solver, *options):
    """Of 64 deals, which is one a shard."""
    return ["eightoff", "survey", "--deals=1-64", f"--solver={solver}", *options]


def shards_done(checkpoint):
    return json.loads(Path(checkpoint).read_text())["done"]
