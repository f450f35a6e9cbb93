"""`testbed compare` with two plugins. The verdicts are tested in results/test_noise.py."""

import json

import pytest

import testbed
from support import QUICK, cli, python_function, refused, slow
from testbed.results.records import Timing
from testbed.timing.schedules import SCHEDULES

pytestmark = pytest.mark.usefixtures("brief_rounds")


@pytest.fixture(autouse=True)
def quick_is_brief(brief_rounds, monkeypatch):
    monkeypatch.setitem(SCHEDULES, "quick", SCHEDULES["normal"])


def test_two_plugins_are_checked_and_raced_on_the_first_workload():
    old, new = (f"{python_function(path=f'{n}/mine.py')}:right" for n in ("old", "new"))
    found = json.loads(cli("compare", old, new, "--json", "--seed=5", "--quick").stdout)
    (change,) = found["changes"]
    assert (change["name"], change["workload"], found["margin"]) == ("new_right", "deal", 0.02)
    assert change["ratio"] == pytest.approx(change["new_seconds"] / change["old_seconds"])
    assert change["interval"][0] < change["ratio"] < change["interval"][1]
    assert change["verdict"] == "unsure"  # after so few rounds
    assert [each["verdict"] for each in found["checks"]] == ["passed"] * 2
    assert found["environment"]["seed"] == "5"


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("right", "wrong", 1, "There is a regression."),
        ("wrong", "worse", 1, "There is a regression."),
        ("wrong", "right", 0, "it fails the check.\nNo speeds were compared."),
    ],
)
def test_only_the_new_plugin_must_pass(old, new, status, said):
    python_function("wrong = worse = len")
    done = cli("compare", f"mine.py:{old}", f"mine.py:{new}", "--quick")
    assert (done.returncode, said in done.stdout, "FAILED" in done.stdout) == (status, True, True)


@pytest.mark.slow
def test_a_plugin_can_race_itself_and_an_engine_skips_the_tournament():
    (change,) = testbed.compare("gofish.flow", "gofish.flow", settings=QUICK).changes
    assert (change.name, change.workload) == ("gofish.flow_again", "turn-2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("guess", "HSH"), "compare takes two plugins"),
        (("HSH", "OMA"), "HSH plays poker holdem, and OMA plays poker omaha"),
        (("HSH", "BIT", "--workload=deel"), "Did you mean deal"),
        (("gone.py:score", "HSH"), "gone.py"),
        (("mine.py:rihgt", "mine.py:right"), "mine.py:rihgt cannot be loaded"),
        (("HSH", "BIT", "--margin=0"), "more than 0"),
        (("typo.jsn", "real.json"), "there is no file typo.jsn"),
        slow(("gofish.flow", "gofish.random"), "do not both take part"),
    ],
)
def test_what_cannot_be_raced_is_refused(arguments, message):
    python_function()
    assert message in refused("compare", *arguments)


@pytest.mark.parametrize(
    ("new", "budgets"),
    [
        ((1.1, 1.11) * 3, 0),
        ((1.0, 1.001) * 3, 0),
        ((2, 4) * 3, 1),  # a verdict, but a wide interval
        ((0.98, 1.06) * 3, 2.5),  # no verdict
    ],
)
def test_a_race_goes_on_until_it_knows(new, budgets, monkeypatch):
    monkeypatch.undo()
    flags = {"items": 1, "complete": False, "batch": False, "baseline": False, "at_random": True}
    timings = [Timing("x", "s", "w", each, **flags) for each in (new, (1,) * len(new))]
    schedule = SCHEDULES["normal"].to_compare(0.02, first_workload_only=True)
    assert schedule.seconds_for(timings) == budgets * schedule.budget_seconds
    # If the usual rounds took three budgets, only a close race gets more time than they took.
    after_slow_rounds = schedule.seconds_for(timings, 3 * schedule.budget_seconds)
    assert after_slow_rounds == (4.5 if budgets > 1 else budgets) * schedule.budget_seconds
