"""The fewest moves of each numbered deal. test_shortest.py tests the prover by brute force."""

import json
import random
from pathlib import Path

import pytest

import testbed
from support import cli, refused, write
from testbed_eightoff import Limits, format_board, numbered_deal, par
from testbed_eightoff.rules import number_of, random_deal
from testbed_eightoff.solvers import search


def test_the_file_has_every_deal_and_no_quick_search_contradicts_it():
    pars = par.recorded()
    assert (len(pars), pars.count(None)) == (32_000, 45)
    lost = [number for number, fewest in enumerate(pars, start=1) if fewest is None]
    for number in [*lost[:3], *random.Random(1).sample(range(1, 32_001), 300)]:
        outcome = search.eightoff_solve(numbered_deal(number), Limits(shorten=3))
        assert (outcome.verdict == "solved") == (pars[number - 1] is not None)
        assert len(outcome.moves) >= (pars[number - 1] or 0)


@pytest.mark.slow
def test_a_seeded_sample_of_the_file_is_proved_again():
    numbers, pars = random.Random(2).sample(range(1, 32_001), 100), par.recorded()
    assert par.prove(numbers, testbed.Settings()) == [pars[number - 1] for number in numbers]


def test_the_command_writes_the_pars_of_a_range_and_replaces_nobodys_file():
    assert cli("eightoff", "par", "par.json", "--deals", "2-3").returncode == 0
    written = json.loads(Path("par.json").read_text())
    assert (written["first_deal"], written["par"]) == (2, par.recorded()[1:3])
    assert "notes.json" in refused("eightoff", "par", write("notes.json", "{}"))


def test_play_gives_the_par_of_a_numbered_deal_however_it_is_given():
    board = write("board.txt", format_board(numbered_deal(3)))
    for start in (["--deal", 3], [board]):
        assert "Par for deal 3 is 66 moves" in cli("eightoff", "play", *start, stdin="").stdout
    assert (number_of(numbered_deal(32_000)), number_of(random_deal(1))) == (32_000, None)


def test_a_win_is_set_beside_the_par():
    moves = cli("eightoff", "solve", "--deal", 3, "--shortest", "--notation").stdout.split()
    typed = "".join(f"{source} {target}\n" for source, target in moves)
    assert (
        "You won, in 66 moves. Par is 66."
        in cli("eightoff", "play", "--deal=3", stdin=typed).stdout
    )
