import pytest

from support import cli, cli_json
from testbed_gofish import solution
from testbed_gofish.solution import POSITIONS


@pytest.mark.parametrize(
    ("players", "draws", "widest"),
    [(2, 200_000, 1.5), (3, 400_000, 1.25), pytest.param(4, 300_000, 3, marks=pytest.mark.slow)],
)
def test_the_interval_is_narrow_and_holds_the_known_count(players, draws, widest):
    least, most = solution.estimate(players, draws, seed=1)["interval"]
    assert least <= POSITIONS[players] <= most < widest * least


def test_searches_that_give_up_widen_the_interval(monkeypatch):
    monkeypatch.setattr(solution, "_MOST_SEEN", 5)
    result = solution.estimate(3, 200_000, seed=1)
    assert result["undecided"] > result["reached"]
    assert result["interval"][0] < POSITIONS[3] < result["interval"][1]


def test_the_command():
    command = ("gofish", "estimate", "--players", 3, "--draws", 20_000, "--seed")
    result = cli_json(*command, 1)
    assert result != cli_json(*command, 2)
    assert "there are {:,} to {:,} positions".format(*result["interval"]) in cli(*command, 1).stdout
