from functools import cache
from importlib import import_module
from random import Random

import pytest

from support import cli_json
from testbed.games import LoadedPlugin
from testbed_gofish import Table, rules
from testbed_gofish.engines import worlds
from testbed_gofish.refereeing import RANDOM, play
from testbed_gofish.solution import solve
from testbed_gofish.tournaments import seating


def player(name):
    module = import_module(f"testbed_gofish.players.{name}")
    return LoadedPlugin(name, {"ask": module.gofish_ask, "answer": module.gofish_answer})


@cache
def outcomes(table):
    """Without the game's history, which the solver does not know."""
    fresh = Table(**vars(table) | {"_earlier": frozenset()})
    return {ask: [fresh.after(ask, yes) for yes in fresh.answers(ask)] for ask in fresh.asks()}


@pytest.mark.parametrize(("players", "positions"), [(2, 7), (3, 4698)])
def test_solve(players, positions):
    solved = cli_json("gofish", "solve", "--players", players)
    assert (solved["positions"], solved["result"]) == (positions, "draw")


def test_two_players_have_twelve_positions_by_the_plain_engine():
    found, waiting = set(), [rules.start(2, worlds.ENGINE)]
    while waiting:
        table = waiting.pop()
        renamed = tuple(hand[::-1] for hand in table.bounds)
        if not table.result and (table.turn, table.bounds) not in found:
            found |= {(table.turn, table.bounds), (table.turn, renamed)}
            waiting += [after for results in outcomes(table).values() for after in results]
    assert len(found) == 12


def test_each_value_follows_from_the_next_by_the_readable_rules():
    solution, winners = solve(3)[0], set()

    def forced(table, side, is_reached):
        def best(chooser, options):
            return any(options) if chooser in side else all(options)

        asks = outcomes(table).items()
        return best(
            table.turn,
            [best(ask.target, [is_reached(solution.value(t)) for t in ends]) for ask, ends in asks],
        )

    for table in (t for seed in range(80) for t, _, _ in play([RANDOM] * 3, str(seed))):
        winner, turns, beaten = solution.value(table)
        winners.add(winner)
        for me in range(3):
            assert forced(table, {me}, lambda v, me=me: v.winner == me) == (winner == me)
            assert forced(table, {0, 1, 2} - {me}, lambda v, me=me: me in v.beaten) == (
                me in beaten
            )
        if winner is not None:  # and the win does come, so it is no circular claim
            assert forced(table, {winner}, lambda v, w=winner, n=turns: v[0] == w and v[1] < n)
    assert winners == {None, 0, 1, 2}


def test_a_forced_win_takes_no_fewer_turns_than_is_said():
    solution, lengths = solve(3)[0], set()
    for table in (t for seed in range(80) for t, _, _ in play([RANDOM] * 3, str(seed))):
        winner, turns, _ = solution.value(table)
        if winner is not None:
            lengths.add(turns)
            asks = [
                (min if ask.target == winner else max)(
                    v.turns if v.winner == winner else 99 for v in map(solution.value, ends)
                )
                for ask, ends in outcomes(table).items()
            ]
            assert turns == 1 + (min if table.turn == winner else max)(asks)
    assert lengths >= {1, 2}


@pytest.mark.parametrize("name", ["perfect", "trapper"])
def test_a_player_from_the_solved_game_never_lets_a_forced_win_go(name):
    solution, converted = solve(3)[0], 0
    for game in range(120):
        turns = list(play(seating([player(name), RANDOM, RANDOM], game), str(game)))
        if any(solution.value(table).winner == game % 3 for table, _, _ in turns):
            assert turns[-1][2].winner == game % 3
            converted += 1
    assert converted > 50


def test_perfect_never_loses_with_two_players():
    command = ("gofish", "tournament", "perfect", "random", "--games", 200, "--jobs", 1)
    standings = cli_json(*command)["players"]
    assert standings[0]["won"] > standings[1]["won"] == 0


@pytest.mark.parametrize("players", [3, 5])
def test_lookahead_takes_a_win_and_gives_none_away(players):
    ask, answer = player("lookahead").hooks.values()
    taken = kept = 0
    games = (list(play([RANDOM] * players, str(n))) for n in range(100 // players))
    for table, turn, _ in (each for turns in games for each in turns[-6:]):  # where wins are near
        winners = {
            each: {table.after(each, yes).winner for yes in table.answers(each)}
            for each in table.asks()
        }
        chosen = winners[ask(table, Random(1))]
        if {table.turn} in winners.values():
            assert chosen == {table.turn}
            taken += 1
        assert chosen <= {None, table.turn} or all(w - {None, table.turn} for w in winners.values())
        harmless = {None, turn.ask.target}
        if winners[turn.ask] & harmless and winners[turn.ask] - harmless:
            assert table.after(turn.ask, answer(table, turn.ask, Random(1))).winner in harmless
            kept += 1
    assert min(taken, kept) > 3


TOURNAMENT = ("gofish", "tournament", "lookahead", "random", "random", "--games")


def test_workers_change_nothing():
    assert cli_json(*TOURNAMENT, 20, "--jobs", 1) == cli_json(*TOURNAMENT, 20, "--jobs", 2)


def test_lookahead_clearly_beats_random():
    result = cli_json(*TOURNAMENT, 150, "--jobs", 1)
    lookahead, *others = result["players"]
    assert all(lookahead["interval"][0] > 2 * other["interval"][1] for other in others)
    assert result["draws"] + sum(each["won"] for each in result["players"]) == 150


def test_every_entry_gets_every_seat():
    assert [seating("abc", game).index("a") for game in range(4)] == [0, 1, 2, 0]


@pytest.mark.slow
def test_trapper_wins_most_games_against_two_of_lookahead():
    command = ("gofish", "tournament", "trapper", "lookahead", "lookahead", "--games", 150)
    assert cli_json(*command)["players"][0]["interval"][0] > 0.55
