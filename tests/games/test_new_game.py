"""A game that `testbed new game` writes, tried by its path."""

import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from support import QUICK, cli, cli_json, refused, write


@pytest.fixture
def game():
    assert cli("new", "game", "Crib").returncode == 0
    solver = Path("Crib/crib_sums.py").read_text()
    write("Crib/wrong.py", solver.replace('"sums"', '"wrong"').replace("(15)", "(14)"))


def verdicts(plugin):
    return {each.name: each.passed for each in testbed.check(plugin, settings=QUICK)}


def test_a_games_folder_or_file_stands_for_its_solvers(game):
    assert verdicts("Crib") == {"crib.sums": True, "crib.wrong": False}
    assert [each["name"] for each in cli_json("list", "Crib/crib_game.py")] == [*verdicts("Crib")]
    assert verdicts("Crib/wrong.py") == {"crib.wrong": False}


def test_it_is_timed_and_is_not_known_afterwards(game, brief_rounds):
    timings = testbed.bench("Crib/crib_sums.py").timings
    assert {(each.name, each.workload) for each in timings} == {
        ("crib.sums", "hands"),
        ("crib.idle", "hands"),
    }
    assert "crib" not in {each["suite"] for each in cli_json("list")}


def test_a_game_and_its_solver_share_their_types(game):
    rules = Path("Crib/crib_game.py")
    strict = rules.read_text().replace("answer != right", "type(answer) is not Total")
    rules.write_text(f"{strict}\n\nclass Total(int):\n    pass\n")
    solver = Path("Crib/crib_sums.py")
    typed = solver.read_text().replace("sums.count(15)", "Total(sums.count(15))")
    solver.write_text(typed.replace("import Hand,", "import Total, Hand,"))
    assert verdicts(solver) == {"crib.sums": True}


def test_a_mistake_in_the_game_is_named(game):
    rules = Path("Crib/crib_game.py")
    rules.write_text(rules.read_text().replace("CHECKED_HANDS = 2000", "CHECKED_HANDS = many"))
    done = cli("check", "Crib/crib_sums.py")
    assert (done.returncode, "crib_game.py, line 16" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["guess"], "is taken"),
        (["pet"], "is taken"),
        (["my-game"], "cannot name a game"),
        (["crib", "--variant=omaha"], "no variants"),
    ],
)
def test_a_game_that_could_not_work_is_not_written(arguments, cause):
    assert cause in refused("new", "game", *arguments)
    assert list(Path().iterdir()) == []


def test_a_game_with_no_solver_is_refused(game):
    for name in ("crib_sums.py", "wrong.py"):
        Path("Crib", name).unlink()
    assert "holds a game, but no solver" in refused("check", "./Crib")


@pytest.mark.slow
def test_its_own_test_passes(game):
    done = subprocess.run([sys.executable, "-m", "pytest", "Crib"], capture_output=True, text=True)
    assert "1 passed" in done.stdout


def test_a_quality_that_is_no_number_is_a_finding_and_not_the_loss_of_the_run(game, brief_rounds):
    rules = Path("Crib/crib_game.py")
    quality = """    def quality(self, solver, workload, seed):
        from testbed.games import Figure, Quality
        return Quality(0, [Figure("Mean", float("nan"), "")])

    def task("""
    rules.write_text(rules.read_text().replace("    def task(", quality))
    ((finding,),) = (each.findings for each in testbed.bench("Crib/crib_sums.py").checks)
    assert "'Mean' must be a finite number" in finding.message
