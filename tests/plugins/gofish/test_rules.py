from itertools import product
from random import Random

import pytest

from support import DATA, slow
from testbed import InputError
from testbed_gofish import Ask, Table, rules
from testbed_gofish.cli import display, transcripts
from testbed_gofish.cli.paradoxes import contradicted
from testbed_gofish.engines import flow, worlds
from testbed_gofish.refereeing import RANDOM, play

EXAMPLE = (DATA / "gofish-example.txt").read_text().splitlines()


def game(*lines):
    return transcripts.parse("\n".join(lines), "game")[0]


def test_the_documents_game():
    record = game(*EXAMPLE)
    assert [table.worlds() for table in record.tables] == [120, 30, 16, 10, 7, 2, 1]
    assert (record.table.winner, record.table.result) == (2, "all_known")
    assert record.tables[2].bounds[1][2][0] == 1  # Green has a Turtle, before it has a name
    assert [record.tables[turn].bounds[0][0][0] for turn in (3, 4)] == [2, 3]


def test_had_green_said_no_it_would_have_lost():
    record = game(*EXAMPLE[:3], "Red asks Green for Turtle: no")
    assert record.tables[2].answers(Ask(1, 2)) == [True]
    assert (record.table.result, record.table.loser, record.table.winner) == ("paradox", 1, None)
    assert contradicted(record) == [1, 2]


def test_had_red_said_no_blue_would_have_won():
    record = game(*EXAMPLE[:4], "Blue asks Red for Narwhal: no")
    assert display.ending(record) == "Blue wins with all four cards of Narwhal."


def test_one_suit_too_many_is_the_askers_paradox():
    record = game(*EXAMPLE[:4], "Blue asks Red for Owl: no")
    assert (record.table.loser, contradicted(record)) == (0, [1, 2, 3])


def test_asking_for_what_one_cannot_hold_contradicts_only_the_turn_that_matters():
    record = game(*EXAMPLE[:5], "Green asks Red for Narwhal")
    assert (record.table.loser, contradicted(record)) == (1, [1])


@pytest.mark.parametrize(
    ("players", "count"), [(2, 5), (3, 120), (4, 10147), (5, 2224955), (6, None)]
)
def test_the_worlds_at_the_start(players, count):
    assert Table.start(players).worlds() == count


@pytest.mark.parametrize(("players", "games"), [(2, 100), slow(3, 2000), (4, 25)])
def test_the_two_engines_agree_on_random_games(players, games):
    for seed in range(games):
        plain = rules.start(players, worlds.ENGINE)
        for before, turn, after in play([RANDOM] * players, str(seed)):
            assert plain.answers(turn.ask) == before.answers(turn.ask)
            plain = plain.after(turn.ask, turn.yes)
            assert (plain, plain.worlds()) == (after, after.worlds())


@pytest.mark.parametrize("players", [6, 8])
def test_flows_bounds_are_true_at_large_tables(players):
    """By counting the worlds in which a count is fixed, which takes no cycle."""
    tables = [after for _, _, after in play([RANDOM] * players, "large")]
    for table in tables[len(tables) * 2 // 3 :: 4]:
        known = table._knowledge
        for player, suit in Random(1).sample(list(product(range(players), repeat=2)), 6):
            possible = []
            for count in range(known.least[player][suit], known.most[player][suit] + 1):
                fixed = flow._copy(known)
                fixed.least[player][suit] = fixed.most[player][suit] = count
                possible += [count] * (flow.count_worlds(fixed) > 0)
            assert table.bounds[player][suit] == (min(possible), max(possible))


def test_the_rarer_rules_all_come_up_and_hold():
    seen = set()
    for seed in range(300):
        tables = []
        for before, turn, after in play([RANDOM] * 3, f"rare {seed}"):
            tables.append((before.turn, before.hands, before.bounds))
            if after.turn != (turn.asker + 1) % 3:
                assert after.hands[(turn.asker + 1) % 3] == 0
                seen.add("skipped")
        if after.result == "repetition":
            assert (after.turn, after.hands, after.bounds) in tables
            assert after.winner is None
        elif after.result == "four_of_a_suit":
            assert (4, 4) in after.bounds[after.winner]
            seen.add("off turn" if after.winner != turn.asker else "on turn")
        else:
            assert (after.worlds(), after.winner) == (1, turn.asker)
        seen.add(after.result)
    assert seen >= {"repetition", "four_of_a_suit", "all_known", "off turn", "on turn"}


def test_an_empty_hand_is_skipped_but_may_be_asked():
    asks = ["A asks E for X: yes", "B asks E for Y: yes", "C asks E for Z: yes"]
    record = game("players: A, B, C, D, E", *asks, "D asks E for W: yes")
    assert (record.table.hands[4], record.table.turn) == (0, 0)
    assert record.table.answers(Ask(4, 0)) == [False]


@pytest.mark.parametrize("ask", [Ask(0, 0), Ask(3, 0), Ask(-1, 0), Ask(1, 1), Ask(1, -1)])
def test_an_ask_that_means_nothing_is_bad_input(ask):
    with pytest.raises(InputError):
        Table.start(3).after(ask, True)


def test_every_paradox_is_explained_by_earlier_turns():
    explained = 0
    for seed in range(60):
        record = game("players: A, B, C, D")
        for before, turn, _ in play([RANDOM] * 4, str(seed)):
            if len(before.answers(turn.ask)) == 1:
                lie = record.after(turn.ask, f"S{turn.ask.suit}", not turn.yes)
                assert lie.table.loser == turn.ask.target
                assert set() < set(contradicted(lie)) <= set(range(1, len(lie.turns)))
                explained += 1
            record = record.after(turn.ask, f"S{turn.ask.suit}", turn.yes)
    assert explained > 100
