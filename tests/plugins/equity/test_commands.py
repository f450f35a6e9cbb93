"""`testbed equity`, and the function behind it."""

import doctest
import json
import re
from functools import reduce
from pathlib import Path
from xml.etree import ElementTree

import pytest

import testbed
from brute_force_equity import brute_force, matchup_of
from support import cli, cli_json, python_evaluator, refused, write
from testbed_equity import calculating, equity, results
from testbed_equity.calculators import plain, tuned
from testbed_equity.cli import grid
from testbed_equity.reading import read_question
from testbed_equity.refereeing import add_sums, sums_of, tally_of
from testbed_equity.rules import RULES


def column(found, name):
    return [player[name] for player in found["players"]]


def test_the_example_in_the_docstring():
    assert doctest.testmod(results) == (0, 2)


def test_the_json_has_exact_counts():
    found = cli_json("equity", "Ac As", "KhKd")
    assert (found["exact"], found["cases"], found["notes"]) == (True, 1_712_304, [])
    assert found["players"][0] == {
        "range": "Ac As",
        "combos": 1,
        "wins": 1_388_072,
        "ties": 6538,
        "equity": pytest.approx((1_388_072 + 6538 / 2) / 1_712_304),
        "margin": 0,
    }
    assert found == json.loads(json.dumps(equity("Ac As", "KhKd").to_json()))


def test_weights_multiply_the_cases():
    whole, half = (equity(r, "QQ", board="Kc7d2h") for r in ("AA,72o", "AA:0.5,72o"))
    aces = equity("AA", "QQ", board="Kc7d2h")
    assert half.cases == whole.cases - aces.cases / 2
    assert half.players[0].wins == whole.players[0].wins - aces.players[0].wins / 2


def test_hands_may_be_card_numbers():
    found = equity([51, 38], "KK", board=[0, 1, 15], dead=[2])
    assert found == equity("As Ah", "KK", board="2c 3c 4d", dead="4c")
    assert found == equity(["As", "Ah"], "KK", board=["2c", "3c", "4d"], dead=["4c"])


@pytest.mark.parametrize(
    ("arguments", "percent"),
    [
        ("AsKs QdQc --dead 2s --dead 3s --dead 4s", "44.62"),
        ("AsKs QdQc --dead 2s-4s-3s", "44.62"),
        ("AsKs QdQc --dead 2s-3s,4s", "44.62"),
        ("T9s QQ", "19.71"),
        ("T9s-AKs QQ", "27.42"),
        ("AA:1.0,AKo:0.0,22:0.5 JJ --board 8c5d3h", "64.9495"),
        ("AA:1.0,AKo:0.0,22:0.5,72o:1e-15 JJ --board 8c-5d --board 3h", "64.9495"),
        ("100:QQ+,AKs,40:JJ,AQs,15:76s TcTd --board 8h-5h-2s", "78.6390"),
        ("9s9h AdKd --board Qd7d", "32.3287"),
        ("--variant omaha5-hilo Ah2h4cKcQd As3s6d6cJh --board 5h7sKd", "76.2483"),
    ],
)
def test_known_answers(arguments, percent):
    first = cli_json("equity", *arguments.split())["players"][0]["equity"]
    assert f"{100 * first:.{len(percent) - 3}f}" == percent


def test_a_range_is_read_from_a_file():
    Path("my range.txt").write_bytes("\ufeffAA:1.0\r\nAKo:0.0\r\n22:0.5\r\n".encode())
    found = cli_json("equity", "@my range.txt", "JJ", "--board", "8c5d3h")
    assert column(found, "range") == ["@my range.txt", "JJ"]
    assert column(found, "equity")[0] == pytest.approx(0.649495, abs=1e-6)
    for given in ("@my range.txt", Path("my range.txt")):
        assert equity(given, "JJ", board="8c5d3h").to_json() == found


def test_a_range_file_that_cannot_be_read_is_named():
    write("bad.txt", "AA\nKZ\n")
    Path("large.txt").write_text("AA," * 2**19)
    assert "range 2 (bad.txt), line 2, character 1" in refused("equity", "JJ", "@bad.txt")
    assert "large.txt is larger than the limit of 1 MB" in refused("equity", "@large.txt", "JJ")
    assert "range 1: cannot read none.txt" in refused("equity", "@none.txt", "JJ")
    assert "write @bad.txt" in refused("equity", "bad.txt", "JJ")
    assert "a file's name after @" in refused("equity", "@", "JJ")


@pytest.mark.parametrize("variant", ["holdem", "short-deck", "omaha-hilo", "omaha5-hilo"])
@pytest.mark.parametrize("board", ["8d", "8d7d", "8d8s"])
def test_a_board_of_one_or_two_cards(variant, board):
    size = 2 * RULES[variant].hole_cards
    ranges = ("9s9h2c3cKh"[:size], "AdKd2s4hJc"[:size])
    spare = "6d9dTdTs6c7sAsAhQc" + ("" if variant == "short-deck" else "3d5c")
    matchup = matchup_of(*ranges, board=board, spare=spare, variant=variant)
    right, asked = brute_force(matchup), {"board": board, "dead": matchup.dead, "variant": variant}
    counted, sampled = equity(*ranges, **asked), equity(*ranges, trials=200_000, **asked)
    assert (counted.cases, counted.players[0].wins) == (right.cases, right.wins[0])
    assert plain.plugin.equity_count(matchup).equities == pytest.approx(right.equities)
    assert counted.players[0].equity == pytest.approx(right.equities[0])
    assert sampled.players[0].equity == pytest.approx(right.equities[0], abs=0.005)


def test_omaha_hi_lo_splits_the_pot():
    arguments = ("equity", "5hKhAhKs", "8cTh8s3d", "--board", "Ad2d3c5dJh", "--variant")
    split = cli_json(*arguments, "omaha-hilo")
    assert [column(split, name) for name in ("equity", "wins", "ties")] == [
        [0.5, 0.5],
        [0, 0],
        [1, 1],
    ]
    assert column(cli_json(*arguments, "omaha"), "equity") == [1, 0]


def test_what_is_too_large_to_count_is_sampled_from_the_seed():
    arguments = ("equity", "AA", *["random"] * 5)
    found = cli_json(*arguments)
    assert (found["exact"], found["cases"]) == (False, 10_000_000)
    assert all(0 < margin < 0.0004 for margin in column(found, "margin"))
    assert found == cli_json(*arguments) != cli_json(*arguments, "--seed", 2)
    assert "Sampled: 10,000,000 trials from seed 1" in cli(*arguments).stdout


def test_the_text_says_what_cannot_be_dealt_and_never_rounds_to_certainty():
    text = cli("equity", "T9s,AA", "AhKh", "--board", "QhJhTh").stdout
    assert "1 of 10 combos cannot be dealt, because of Th" in text
    assert re.search(r"AhKh +1 +100.00%", text)
    nearly = cli("equity", "AhKh,2c3d:1e-6", "AsAd", "--board", "QhJhTh").stdout
    assert ">99.99%" in nearly
    assert "<0.01%" in nearly


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("AA KK --exact --trials 5", "either --exact or --trials"),
        ("AA KK --dead 2s-5s", "Write '2s 5s' or '2s 3s 4s 5s'"),
        ("AA KK --dead 7d --dead 9h,Qc\u201310c", "Write 'Qc Tc' or 'Tc Jc Qc'"),
        ("AA KK --dead 2c --dead 2c", "duplicate card 2c"),
        ("AA KK --board 2c3c4c --board 5c6c7c", "at most 5 cards, not 6"),
        ("AA KK --trials 0", "trials must be"),
        ("AA KK --checkpoint job.json", "go with --exact or --trials"),
        ("AA KK -p TAB --solver plain", "--plugin goes without"),
        ("AA KK --solver nobody", "equity has no entrant called 'nobody'"),
        ("AA KK --picture grid.gif", "ends in .png or .svg"),
        ("random random --variant omaha --grid", "omaha has none"),
        ("random random --variant omaha -p HSH", "HSH does not play omaha"),
        ("random " * 9 + "--exact", "more than a year"),
    ],
)
def test_options_that_cannot_work_are_refused(arguments, cause):
    assert cause in refused("equity", *arguments.split())


def test_without_a_compiler_the_plain_calculator_answers():
    arguments = ("equity", "AA", "KK", "--board", "2c3c4d")
    done = cli(*arguments, "--json", CC="no-such-compiler", PYTHONPATH="")
    assert "The plain calculator is used" in done.stderr
    assert column(json.loads(done.stdout), "wins") == column(cli_json(*arguments), "wins")


def test_the_plain_calculator_runs_on_any_evaluator_right_or_wrong():
    asked = {"board": "2c 7c 9d Jc"}
    right = equity("AsAh", "5c4c", **asked)
    assert equity("AsAh", "5c4c", plugin="HSH", **asked) == right
    backwards = python_evaluator("""
        @hookimpl
        def pet_evaluate(hand):
            return -tab.pet_evaluate(hand)
    """)
    wrong = equity("AsAh", "5c4c", plugin=backwards, **asked)
    assert (right.players[0].equity, wrong.players[0].equity) == (0, 1)


@pytest.mark.slow
def test_an_evaluator_can_settle_both_halves_of_hi_lo():
    hands, asked = ("AcAd2c3d", "KhKsQhQs"), {"board": "4c8hKd", "variant": "omaha-hilo"}
    assert equity(*hands, plugin="OMA", **asked) == equity(*hands, **asked)


SAMPLER = """
import testbed
from testbed_equity import Tally
from testbed_equity.calculators import tuned

@testbed.hookimpl
def equity_info():
    return testbed.PluginInfo("bare", variants=["holdem"])

@testbed.hookimpl
def equity_sample(matchup, trials, seed):
    return None if matchup.dead else Tally(tuned.equity_sample(matchup, trials, seed).equities)
"""


def test_a_calculator_may_give_only_equities_and_may_decline():
    solver = ("--solver", write("bare.py", SAMPLER))
    found = cli_json("equity", "AsAh", "KsKh", "--board", "2c3c4d", *solver)
    assert (found["exact"], column(found, "wins")) == (False, [None, None])
    assert all(0 < margin < 0.01 for margin in column(found, "margin"))
    assert "equity.bare does not sample AA KK --dead 2c" in refused(
        "equity", "AA", "KK", "--dead", "2c", "--trials", 10, *solver
    )
    assert "a board of 3 to 5 cards" in refused("equity", "AA", "KK", "--board", "2c", *solver)
    assert "does not count AA KK" in refused("equity", "AA", "KK", "--exact", *solver)
    assert "and not omaha" in refused("equity", "random", "random", "--variant=omaha", *solver)


def test_an_exact_answer_must_share_out_one_pot_and_a_long_job_needs_parts():
    code = (
        SAMPLER
        + """
@testbed.hookimpl
def equity_count(matchup):
    return Tally([0.5, 0.4])
"""
    )
    arguments = ("equity", "AA", "KK", "--exact", "--solver", write("bare.py", code))
    assert "equity_count_part" in refused(*arguments, "--checkpoint=job.json")
    done = cli(*arguments)
    assert (done.returncode, "add up to 0.900000" in done.stderr) == (1, True)


def test_the_grid_has_each_starting_hand():
    cells = cli_json("equity", "random", "random", "--grid")["grid"]
    assert len(cells) == 169
    assert cells["AA"] == {"combos": 6, "equity": pytest.approx(0.8520371330), "margin": 0}
    assert sum(cell["combos"] * cell["equity"] for cell in cells.values()) == pytest.approx(663)
    assert min(cells, key=lambda name: cells[name]["equity"]) == "32o"


def test_the_grid_puts_suited_hands_above_the_diagonal_and_leaves_the_rest_blank():
    arguments = ("equity", "AKs,KQo,QQ,JJ", "JJ", "JJ", "--grid", "--board", "2h3h9h")
    cells = {name: cell["equity"] for name, cell in cli_json(*arguments)["grid"].items()}
    lines = cli(*arguments).stdout.splitlines()
    shown = {
        (row, place): float(text)
        for row, line in enumerate(lines[2:15])
        for place, text in enumerate(line.split()[1:])
        if text != "."
    }
    places = {"AKs": (0, 1), "KQo": (2, 1), "QQ": (2, 2)}
    assert shown == {places[name]: round(100 * value, 1) for name, value in cells.items()}
    assert lines[-1] == "The other ranges leave no deal for JJ."


@pytest.mark.slow
def test_the_grid_as_a_picture():
    for name in ("grid.svg", "grid.PNG") * 2:
        done = cli("equity", "TT+,AQs+", "KK", "--variant", "short-deck", "--picture", name)
        assert len(done.stdout.splitlines()[1].split()) == 9
    assert Path("grid.PNG").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse("grid.svg").getroot().tag.endswith("svg")
    assert "<!-- AQs -->" in Path("grid.svg").read_text()


@pytest.mark.parametrize("name", ["photo.png", "drawing.svg"])
def test_a_picture_replaces_no_file_of_the_users_and_refuses_before_the_work(name, monkeypatch):
    Path(name).write_bytes(b"mine")
    monkeypatch.setattr(grid, "calculate", None)
    assert name in refused("equity", "AA", "KK", "--picture", name)
    assert Path(name).read_bytes() == b"mine"


HALF_DEAD = "2d3d4d5d6d7d8d9dTdJdQd 2c3c5c6c7c8c9cTcJcQc 2h3h4h5h6h"
LONG_JOBS = [
    (["QQ+,AK", "TT+"], {"board": "Ks7h"}),
    (["AcAd2c3d", "KhKsQhQs,5h5s6h6s"], {"board": "4c", "variant": "omaha"}),
    (["QQ+,AK:0.5", "AA,KK", "random"], {"board": "Ks7h2h"}),
    (["TT+,AK"] * 4, {}),
    (["random"] * 2, {"board": "4c8hKd9s", "variant": "omaha", "dead": HALF_DEAD}),
    (["AcAd2c3d", "random"], {"board": "4c8hKd9s", "variant": "omaha-hilo"}),
    (["AcAd2c3d,KhKsQhQs", "AcJcTd9d,5h5s6h6s"], {"board": "4c8hKd", "variant": "omaha"}),
]


@pytest.mark.parametrize(("ranges", "options"), LONG_JOBS)
def test_the_parts_of_a_count_have_each_case_once(ranges, options):
    matchup = read_question(ranges, **options).matchup
    whole = tuned.equity_count(matchup)
    for parts in (2, 7, 200):
        some = [tuned.equity_count_part(matchup, part, parts) for part in range(parts)]
        total = tally_of(reduce(add_sums, map(sums_of, some)))
        assert sum(tally.cases > 0 for tally in some) > 1
        assert (total.cases, total.wins, total.ties) == (whole.cases, whole.wins, whole.ties)
        assert total.equities == pytest.approx(whole.equities, abs=1e-12)


def test_a_long_job_gives_the_same_answer_and_resumes_under_another_estimate(monkeypatch):
    arguments = ("equity", "QQ+,AK", "TT+,AQs+", "88+,AJs+,KQs", "--exact")
    at_once = cli_json(*arguments)
    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 1e-3)
    job = cli_json(*arguments, "--checkpoint", "job.json", "--jobs", 2)
    assert json.loads(Path("job.json").read_text())["shards"] > 1
    assert (job["cases"], column(job, "wins")) == (56_453_132_736, column(at_once, "wins"))
    assert column(job, "equity") == pytest.approx(column(at_once, "equity"), abs=1e-12)

    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 2.0)
    again = cli(*arguments, "--checkpoint", "job.json", "--json")
    assert (json.loads(again.stdout), "Resuming" in again.stderr) == (job, True)
    assert "a different job" in refused(*arguments, "--dead", "2c", "--checkpoint", "job.json")


def test_a_count_does_not_resume_with_its_hands_in_another_order(monkeypatch):
    """Its parts would then overlap, and leave some cases out."""
    hands = ["AcAd2c3d", "KhKsQhQs", "5h5s6h6s", "9c9dTcTd"]
    options = ("JcJd8s7s", "--board", "4c8hKd", "--variant", "omaha", "--exact")
    whole = cli_json("equity", ",".join(hands), *options)
    job = (*options, "--checkpoint", "job.json", "--jobs", 1)
    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 1e-4)
    merged = calculating._merged

    def stopping(total, more):
        if total["0"]["cases"] and not Path("stopped").exists():
            Path("stopped").touch()
            raise KeyboardInterrupt
        return merged(total, more)

    monkeypatch.setattr(calculating, "_merged", stopping)
    assert cli("equity", ",".join(hands), *job).returncode == 130
    assert "in another order" in refused("equity", ",".join(hands[::-1]), *job)
    assert column(cli_json("equity", ",".join(hands), *job), "wins") == column(whole, "wins")


def test_the_shards_of_a_sample_add_up_to_one_sample(monkeypatch):
    whole = equity("AA", "random", trials=1_000_003)
    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 1e-3)
    job = equity("AA", "random", trials=1_000_003, settings=testbed.Settings(jobs=1))
    aces = job.players[0]
    assert job != whole
    assert job.cases == aces.wins + aces.ties + job.players[1].wins == 1_000_003
    assert aces.margin == pytest.approx(whole.players[0].margin, rel=0.2)
    assert aces.equity == pytest.approx(0.8520371330, abs=2 * aces.margin)
