"""Long jobs on local processes."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from long_jobs import greedys_result, solver, survey
from support import cli, cli_json, refused
from testbed.games import Shards


@given(st.integers(0, 50), st.integers(1, 5000), st.integers(1, 100))
def test_shards_hold_every_number_once(first, count, largest):
    shards = Shards(range(first, first + count), largest)
    assert [number for shard in shards for number in shard] == list(shards.numbers)
    assert all(1 <= len(shard) <= largest for shard in shards)


@pytest.mark.parametrize(
    "job",
    [
        "eightoff survey --games 70 --seed 3 --max-positions 40",
        "guess score --cards 2 --solver first",
        "gofish tournament random random random --games 70",
    ],
)
def test_the_number_of_workers_changes_nothing(job):
    one, three = (cli(*job.split(), "--json", "--jobs", jobs) for jobs in (1, 3))
    assert json.loads(one.stdout)
    assert one.stdout == three.stdout


def test_a_killed_worker_loses_nothing_and_counts_nothing_twice():
    plugin = solver("def on_deal_40(): first_time() and os.kill(os.getpid(), 9)")
    assert cli_json(*survey(plugin), MARK="killed") == greedys_result()
    assert Path("killed").exists()


def test_a_crash_is_tried_once_more_and_is_then_a_finding():
    done = cli(*survey(solver("def on_deal_40(): print('trying'); os.abort()")))
    assert (done.returncode, done.stdout, done.stderr.count("trying")) == (1, "", 2)
    assert "crashed (Aborted) while solving deal 40" in done.stderr


def test_only_an_exhaustive_check_is_a_long_job():
    assert "go with --exhaustive" in refused("check", "BIT", "--quick", "--checkpoint=saved")
    assert "name just one" in refused("check", "BIT", "HSH", "--exhaustive", "--checkpoint=saved")
