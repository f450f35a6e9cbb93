"""Players who each play for themselves."""

import re
from contextlib import suppress
from functools import cache
from itertools import count, permutations, product

import pytest

from support import cli, cli_json, refused, slow, write
from testbed_gofish import Table
from testbed_gofish.refereeing import RANDOM, play
from testbed_gofish.solution import Preferences, solve

EVERY_WISH = list(product(*(permutations({0, 1, 2} - {seat}) for seat in range(3))))


def choices(table, forbids_passing):
    for ask in table.asks():
        if True in (answers := table.answers(ask)) or not forbids_passing:
            yield ask.target, [table.after(ask, yes) for yes in answers]


def best_for(seat, winners, wishes):
    return min(winners, key=[seat, None, *wishes[seat]].index)


@pytest.mark.parametrize("wishes", [EVERY_WISH[1], *map(slow, EVERY_WISH[4::3])])
def test_a_search_of_every_line_finds_the_same_winner_near_the_end(wishes):
    """The search knows only the readable rules, by which a position that repeats is a draw."""

    def winner_of(table, visits):
        if next(visits) > 150:
            raise TimeoutError
        if table.result:
            return table.winner
        asks = (
            best_for(target, [winner_of(after, visits) for after in afters], wishes)
            for target, afters in choices(table, forbids_passing=True)
        )
        found = []
        while table.turn not in found and (winner := next(asks, "no more")) != "no more":
            found.append(winner)
        return best_for(table.turn, found, wishes)

    solution, seats = solve(3, preferences=Preferences(wishes, forbids_passing=True))[0], []
    for table, _, _ in (t for n in range(12) for t in [*play([RANDOM] * 3, str(n))][-3:]):
        fresh = Table(**vars(table) | {"_earlier": frozenset()})
        with suppress(TimeoutError, LookupError):  # too large, or reached only by passing
            solved, searched = solution.value(fresh).winner, winner_of(fresh, count())
            seats.append((solved, searched, fresh.turn))
    assert all(solved == searched for solved, searched, _ in seats)
    assert len({(solved - turn) % 3 for solved, _, turn in seats if solved is not None}) > 1


@cache
def whole_game(forbids_passing):
    """Every unfinished position of three players, with its choices."""

    def key(table):
        return table.turn, table.hands, tuple(sorted(zip(*table.bounds, strict=True)))

    found, waiting = {}, [Table.start(3)]
    while waiting:
        if key(table := waiting.pop()) not in found:
            fresh = Table(**vars(table) | {"_earlier": frozenset()})
            options = list(choices(fresh, forbids_passing))
            waiting += [after for _, afters in options for after in afters if after.winner is None]
            ends = [
                (to, [key(t) if t.winner is None else t.winner for t in ts]) for to, ts in options
            ]
            found[key(table)] = table, ends
    return found


@pytest.mark.slow
@pytest.mark.parametrize("forbids_passing", [False, True])
def test_plain_retrograde_analysis_agrees_on_every_position(forbids_passing):
    game = whole_game(forbids_passing)
    for wishes in EVERY_WISH[::2]:
        winners, before = {seat: seat for seat in range(3)}, 0
        while before < (before := len(winners)):
            for key, (table, ends) in reversed(game.items()):
                if key not in winners:
                    asks = [best_for(to, map(winners.get, keys), wishes) for to, keys in ends]
                    if (winner := best_for(table.turn, asks, wishes)) is not None:
                        winners[key] = winner
        solution = solve(3, preferences=Preferences(wishes, forbids_passing))[0]
        assert all(solution.value(t).winner == winners.get(key) for key, (t, _) in game.items())


@pytest.mark.parametrize(
    ("options", "result"), [(["2,3/1,3/2,1"], "draw"), (["2 3 / 1, 3 / 2,1", "--no-passing"], 2)]
)
def test_the_line_of_best_play_is_a_transcript_with_that_result(options, result):
    assert cli_json("gofish", "solve", "--preferences", *options)["result"] == result
    line = write("line.txt", cli("gofish", "solve", "--preferences", *options).stdout)
    replayed = cli_json("gofish", "replay", line)
    ending = (None, True) if result == "draw" else (f"P{result}", False)
    assert (replayed["winner"], replayed["result"] == "repetition") == ending


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["2/1,3/1,2"], "seat 1 must have 2 and 3, each once, but it leaves out 3"),
        (["2,3/3,3/1,2"], "seat 2 .* repeats 3"),
        (["2,3/1,3/3,1,2"], "seat 3 .* names '3'"),
        (["2,3/1,x/1,2"], "names 'x'"),
        (["2,3"], "each of 2 to 4 seats"),
        (["2,3/1,3/1,2", "--players", "4"], "each of 4 seats"),
    ],
)
def test_preferences_that_leave_out_or_repeat_a_player_are_refused(options, message):
    assert re.search(message, refused("gofish", "solve", "--preferences", *options))
