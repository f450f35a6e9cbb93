"""Mostly with three players, whose solution is kept in the same way as that for four."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from support import check_one, cli, cli_json
from testbed import games
from testbed_gofish import Table, solution, solution_cache
from testbed_gofish.players import perfect
from testbed_gofish.solution_cache import cached, solve_and_keep


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.setenv("TESTBED_TABLES", str(folder := tmp_path / "tables"))
    folder.mkdir()
    return folder


@pytest.fixture
def times_solved(capsys):
    return lambda: capsys.readouterr().err.count("Solving the game")


def test_it_is_solved_once(tables, times_solved):
    first, second = cached(3), cached(3)
    assert times_solved() == 1
    assert first.data[:] == second.data[:]
    assert second.value(Table.start(3)) == (None, 0, {0, 1, 2})


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b + b"\n", lambda b: b"\0" + b[1:]]
)
def test_a_damaged_file_is_made_again(tables, times_solved, damage):
    cached(3)
    (file,) = tables.glob("*.bin")
    file.write_bytes(damage(whole := file.read_bytes()))
    cached(3)
    assert (times_solved(), file.read_bytes()) == (2, whole)


def test_other_code_replaces_the_file(tables, times_solved, tmp_path, monkeypatch):
    copy = shutil.copytree(solution.SOURCE.parent, tmp_path / "games")
    monkeypatch.setattr(solution_cache, "SOURCE", copy / "gofish.c")
    cached(2), cached(3)
    (stale,) = tables.glob("gofish-3-*")
    (copy / "gofish" / "moves.h").write_text("/* other rules */")
    cached(3)
    assert times_solved() == 3
    assert (stale.exists(), len(list(tables.glob("*.bin")))) == (False, 2)


def test_solving_afresh_fills_the_cache_but_does_not_read_it(tables, times_solved):
    assert solve_and_keep(3)[1] == solve_and_keep(3)[1] == solution.POSITIONS[3]
    cached(3)
    assert times_solved() == 2


@pytest.mark.slow
def test_perfect_plays_four_from_what_solve_kept(tmp_path):
    cache = {"TESTBED_CACHE": str(tmp_path / "cache")}
    solved = cli_json("gofish", "solve", "--players=4", **cache)
    assert solved == {"positions": 23_589_913, "result": "draw", "beaten_by_the_rest": [1, 2, 3, 4]}
    table = ["perfect", "random", "random", "random"]
    done = cli("gofish", "tournament", *table, "--games=80", "--jobs=1", "--json", **cache)
    assert "Solving" not in done.stderr
    ours, *others = json.loads(done.stdout)["players"]
    assert all(ours["interval"][0] > other["interval"][1] for other in others)
    shutil.rmtree(tmp_path / "cache")  # pytest would keep its 336 MB


def test_one_that_cannot_be_kept_is_still_used(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "a-file").touch()
    monkeypatch.setenv("TESTBED_TABLES", str(file))
    assert cached(3).value(Table.start(3)).winner is None
    assert "Cannot keep the solution" in capsys.readouterr().err


def test_a_second_user_waits_and_shows_signs_of_life(tables, times_solved, monkeypatch):
    solving, waiting = Event(), Event()

    def solve_once_another_waits(players, progress, preferences):
        solving.set()
        assert waiting.wait(60)
        return solution.solve(players)

    monkeypatch.setattr(solution_cache, "solve", solve_once_another_waits)
    monkeypatch.setattr(games, "alive", waiting.set)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(cached, 3)
        assert solving.wait(60)
        assert cached(3).data[:] == first.result().data[:]
    assert times_solved() == 1


def test_solving_shows_progress_and_signs_of_life(tables, monkeypatch, capsys):
    beats = []
    monkeypatch.setattr(solution, "_POSITIONS_A_STEP", 100)
    monkeypatch.setattr(games, "alive", lambda: beats.append(1))
    cached(3)
    assert "Solved 20%.\nSolved 40%.\n" in capsys.readouterr().err
    assert len(beats) > 40


def test_the_check_does_not_solve_four_players():
    assert perfect.gofish_most_players() == 4
    assert check_one("gofish.perfect").coverage == "65 seeded games of 2 to 3 players"
