"""Small solvers and jobs for the tests of sharding."""

import json
import textwrap
from contextlib import closing
from functools import cache
from pathlib import Path

import testbed
from support import cli_json, write
from testbed.jobs.bundle import Bundle
from testbed.jobs.job import Job
from testbed.jobs.worker_pool import WorkerPool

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
    """Of 16 deals, which is one a shard. Seven come before deal 40."""
    return ["eightoff", "survey", "--deals=33-48", f"--solver={solver}", *options]


@cache
def greedys_result():
    """What the survey gives with any of these solvers, if nothing is lost or counted twice."""
    return cli_json(*survey("greedy", "--jobs=1"))


def shards_done(checkpoint):
    return json.loads(Path(checkpoint).read_text())["done"]


def job_for(plugin, **settings):
    settings = testbed.Settings(**settings)
    sources = [testbed.list_plugins(plugin, settings=settings)[0].source]
    about = {"title": "", "identity": {}, "shards": 1, "function": print, "arguments": ()}
    return Job(**about, sources=sources, culprit="it", settings=settings)


def started_plugins(plugin, **settings):
    with closing(WorkerPool(job_for(plugin, **settings))) as workers:
        return workers.inventory()


def digests(plugin, **settings):
    """What a checkpoint would know the plugin by."""
    files = started_plugins(plugin, **settings).files
    return {name: file.digest for name, file in files.items()}


def sent_copy(plugin, root):
    """The folder that a Dask worker would find it in, with its files unpacked under `root`."""
    plugins = started_plugins(plugin)
    return Bundle(plugins, plugins.files).unpack(job_for(plugin), root).sources[0].folder
