import json
import shutil
import subprocess
from statistics import pvariance

import pytest

import testbed
import testbed_eightoff
from report_pages import markdown_page
from support import DATA, QUICK, check_one, cli, cli_json, kinds, refused, write
from testbed.games import LoadedPlugin, wilson_interval
from testbed_eightoff import Position, checks, numbered_deal, parse_board, random_deal

SOLVER = """
import os
import testbed
from testbed_eightoff import Limits, Outcome
from testbed_eightoff.solvers import search

@testbed.hookimpl
def eightoff_info():
    return testbed.PluginInfo("mine")

@testbed.hookimpl
def eightoff_solve(position, limits):
    right = search.eightoff_solve(position, limits)
    return {}
"""


def solver(answer):
    return write("mine.py", SOLVER.format(answer))


def test_solve_prints_a_board_and_moves_that_can_be_followed():
    lines = cli("eightoff", "solve", "--deal", 1).stdout.splitlines()
    assert lines[2].split() == ["6s", "--", "9c", "--", "2h", "--", "6h", "--"]
    moves = cli_json("eightoff", "solve", "--deal", 1)["moves"]
    assert numbered_deal(1).after(*moves).won
    assert lines[-2].endswith("to foundation")
    assert lines[-1] == f"Solved in {len(moves)} moves."
    boards = cli("eightoff", "solve", "--deal", 1, "--boards").stdout
    assert boards.count("foundations ") == len(moves) + 1


def test_unsolvable_and_gave_up_are_told_apart():
    board = DATA / "eightoff-deal-465.txt"
    assert cli_json("eightoff", "solve", board)["verdict"] == "unsolvable"
    assert cli_json("eightoff", "solve", board, "--max-positions", 3)["verdict"] == "gave_up"
    assert "Gave up" in cli("eightoff", "solve", board, "--solver", "greedy").stdout
    assert "Unsolvable" in cli("eightoff", "hint", "-", stdin=board.read_text()).stdout


def test_deal_solve_and_verify_make_a_pipeline():
    board = write("board.txt", cli("eightoff", "deal", "--seed", 4, "--nth", 9).stdout)
    assert parse_board(board.read_text()) == random_deal(4, 9)
    moves = cli("eightoff", "solve", board, "--notation").stdout
    assert cli_json("eightoff", "verify", board, "-", stdin=moves)["valid"]

    short = cli("eightoff", "verify", board, "-", stdin=moves.strip()[:-2])
    assert (short.returncode, "only 51 cards home" in short.stdout) == (1, True)


def test_verify_names_the_first_illegal_move():
    done = cli("eightoff", "verify", "--deal", 1, write("moves.txt", "1b\n\n2d 3b 4a"), "--json")
    illegal = {"number": 3, "line": 3, "move": "3b", "reason": "cell b already holds 6d"}
    assert (done.returncode, json.loads(done.stdout)["illegal"]) == (1, illegal)
    assert "line 2: '9z' is not a move" in refused(
        "eightoff", "verify", "--deal", 1, "-", stdin="1b\n9z"
    )


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="needs fc-solve")
@pytest.mark.parametrize("style", ["-m -sn", "-m -snx", "-m", "-p -t -sam", "-sam", "-sam -sn"])
def test_fc_solve_reads_our_deal_and_we_read_its_solution(style):
    board = write("board.txt", cli("eightoff", "deal", 617).stdout)
    command = ["fc-solve", "-g", "eight_off", *style.split(), board]
    solution = subprocess.check_output(command, text=True)
    assert cli_json("eightoff", "verify", board, "-", stdin=solution)["valid"]


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="needs fc-solve")
@pytest.mark.parametrize("style", ["-p -t", "-p", ""])
def test_fc_solves_boards_are_read_but_are_no_solution(style):
    board = write("board.txt", cli("eightoff", "deal", 200).stdout)
    command = ["fc-solve", "-g", "eight_off", *style.split(), board]
    boards = write("boards.txt", subprocess.check_output(command, text=True))
    assert "run fc-solve with -m" in refused("eightoff", "verify", "--deal", 200, boards)
    solution = subprocess.check_output(["fc-solve", "-sam", *command[1:]], text=True)
    assert cli_json("eightoff", "verify", boards, "-", stdin=solution)["valid"]
    assert cli_json("eightoff", "verify", "-", stdin=solution)["valid"]


def test_a_hint_keeps_the_game_winnable_and_leads_to_a_card_going_home():
    hint, deal = cli_json("eightoff", "hint", "--deal", 617), numbered_deal(617)
    assert testbed_eightoff.solve(deal.after(hint["move"])).verdict == "solved"
    assert deal.after(*hint["plan"]).score == 1


def test_a_survey_is_the_same_for_any_number_of_jobs():
    one, two = (cli_json("eightoff", "survey", "--deals", "401-700", "--jobs", n) for n in (1, 2))
    assert one == two
    assert (one["games"], one["won"], one["gave_up"]) == (300, 298, [])
    assert (one["unsolvable"], sum(one["scores"])) == ([465, 644], 300)
    assert "Won 50 of 50" in cli("eightoff", "survey", "--games", 50, "--jobs", 1).stdout


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998
    assert wilson_interval(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)


def test_the_experiment_is_a_survey_in_batches():
    result = cli_json("eightoff", "experiment", "--batches", 3, "--jobs", 1)
    whole = cli_json("eightoff", "survey", "--games", 300, "--solver", "greedy", "--jobs", 1)
    wins = [batch["wins"] for batch in result["batches"]]
    assert (sum(wins), result["variance"]) == (whole["won"], pytest.approx(pvariance(wins)))
    assert result["mean_score"] == pytest.approx(whole["mean_score"])
    assert whole["unsolvable"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve", "give one of"),
        ("solve --deal 1 --seed 2", "give one of"),
        ("solve 617", "Did you mean --deal 617?"),
        ("solve --deal 1 --solver serch", "Did you mean search?"),
        ("solve --deal 1 --max-seconds 0", "must be above 0"),
        ("deal 32001", "1 to 32000"),
        ("survey --deals 9-3", "a range such as 1-1000"),
        ("survey --deals 1-40000", "1 to 32000"),
    ],
)
def test_bad_usage(arguments, message):
    assert message in refused("eightoff", *arguments.split())


def test_no_odd_position_reaches_c():
    deal = numbered_deal(1)
    for columns in (deal.columns[:7], ((200,), *deal.columns[1:]), deal.columns[:1] * 8):
        with pytest.raises(testbed.InputError):
            testbed_eightoff.solve(Position(columns, deal.cells))


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        ('Outcome(right.verdict, ["1h", *right.moves])', "illegal_move", "move 1 (1h) is illegal"),
        ("Outcome(right.verdict, right.moves[:-1])", "unfinished", "only 51 cards"),
        (
            'Outcome("unsolvable") if right.verdict == "gave_up" else right',
            "false_unsolvable",
            "limit",
        ),
        ('Outcome("unsolvable") if position.score else right', "false_unsolvable", "Foundations:"),
    ],
)
def test_the_check_catches_a_wrong_solver(answer, kind, words):
    exec(SOLVER.format(answer), names := {})
    result = checks.check(LoadedPlugin("mine", {"solve": names["eightoff_solve"]}), QUICK)
    assert kinds(result) == [kind]
    assert words in result.findings[0].message


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [("os.abort()", "crash", "while solving deal 1."), ('"solved"', "answer", "not an Outcome")],
)
def test_the_check_catches_an_outside_solver(answer, kind, words):
    result = check_one(solver(answer))
    assert kinds(result) == [kind]
    assert words in result.findings[0].message


@pytest.mark.parametrize(
    ("bound", "words"),
    [("len(right.moves)", "these moves win"), ("500", "its own takes"), ("'9'", "not an int")],
)
def test_a_false_lower_bound_is_never_shown(bound, words):
    liar = solver(f"Outcome(right.verdict, right.moves, {bound})")
    done = cli("eightoff", "solve", "--deal", 1, "--solver", liar)
    assert (done.returncode, done.stdout, words in done.stderr) == (1, "", True)


def test_an_illegal_solution_is_never_shown():
    done = cli("eightoff", "solve", "--deal", 1, "--solver", solver('Outcome("solved", ["1h"])'))
    assert (done.returncode, done.stdout) == (1, "")
    assert "illegal_move" in done.stderr


@pytest.mark.slow
def test_verdicts_are_compared_between_solvers():
    liar = solver('Outcome("unsolvable") if position.score else right')
    ours, greedy, theirs = testbed.check("eightoff.search", "eightoff.greedy", liar, settings=QUICK)
    assert (ours.passed, greedy.passed, theirs.passed) == (True, True, False)
    assert ours.agrees_with == ("eightoff.greedy",)
    assert ours.disagrees_with == ("eightoff.mine",)


@pytest.mark.usefixtures("brief_rounds")
@pytest.mark.slow
def test_the_report_sets_quality_against_speed():
    results = testbed.run(solver('Outcome("gave_up")'), "eightoff.search", output="out")
    won = {t.name: t.quality.figures[0].value for t in results.timings if t.quality}
    assert won == {"eightoff.mine": 0, "eightoff.search": 99.9}
    page = markdown_page()
    assert page.rows_of("The fastest")[0][1].startswith("eightoff.search")
    assert "Moves a win" in page.text


@pytest.mark.parametrize("command", ["solve --deal 1", "hint --deal 1", "survey --deals 1-3"])
def test_no_command_passes_on_a_false_unsolvable(command):
    done = cli("eightoff", *command.split(), "--solver", solver('Outcome("unsolvable")'))
    assert (done.returncode, done.stdout) == (1, "")
    assert "says unsolvable, but these moves win" in done.stderr


def test_an_input_error_inside_a_solver_is_the_solvers_fault():
    done = cli("eightoff", "solve", "--deal", 1, "--solver", solver('position.after("1h")'))
    assert done.returncode == 1
    assert "mine.py raised IllegalMove" in done.stderr


def test_a_memory_limit_that_is_given_is_kept():
    hog = solver('(b"x" * 2**28, __import__("time").sleep(15))')
    done = cli("eightoff", "solve", "--deal", 1, "--solver", hog, "--memory-limit", 150)
    assert "[memory]" in done.stderr


@pytest.mark.parametrize("style", ["", "--boards", "--notation", "--json"])
def test_verify_reads_whatever_solve_prints(style):
    printed = cli("eightoff", "solve", "--deal", 7, *style.split()).stdout
    assert cli_json("eightoff", "verify", "--deal", 7, "-", stdin=printed)["valid"]
    alone = cli("eightoff", "verify", "-", stdin=printed)
    assert alone.returncode == (0 if style in ("", "--boards") else 2)


@pytest.mark.parametrize("style", ["", "--json"])
def test_verify_reads_a_hint_and_solve_reads_a_deal(style):
    hint = cli("eightoff", "hint", "--deal", 7, *style.split()).stdout
    done = cli("eightoff", "verify", "--deal", 7, "-", "--json", stdin=hint)
    assert json.loads(done.stdout)["score"] == 1
    assert parse_board(cli("eightoff", "deal", 7, *style.split()).stdout) == numbered_deal(7)


@pytest.mark.parametrize(("deal", "words"), [(1, "can still be won"), (465, "no longer be won")])
def test_verify_shows_a_game_in_progress(deal, words):
    done = cli("eightoff", "verify", "--deal", deal, "-", stdin="8b")
    assert (done.returncode, words in done.stdout, "FAILED" in done.stdout) == (1, True, False)
    assert parse_board(done.stdout) == numbered_deal(deal).after("8b")


def test_a_freecell_deal_is_refused_unless_it_shows_eight_cells():
    cells, *columns = cli("eightoff", "deal", 1).stdout.splitlines()
    for column, card in enumerate(cells.split()[1::2]):
        columns[column] += f" {card}"
    board = "\n".join(columns)
    for cells in ("", "Freecells: - - - -\n"):
        assert "FreeCell deal" in refused("eightoff", "solve", "-", stdin=cells + board)
    assert cli_json("eightoff", "solve", "-", stdin=f"Freecells:{' -' * 8}\n{board}")["verdict"]
