"""Functions that name the winners at a table."""

import numpy as np
import pytest

import testbed
from support import QUICK, check_one, kinds, only_finding, python_function, refused, slow
from testbed.poker.checks.close_tables import chosen_tables
from testbed.poker.evaluators import winners
from testbed.poker.evaluators.convention import EMPTY
from testbed.poker.rules.variants import HOLDEM, variant_named

CODE = """
def best(values):
    return [seat for seat, value in enumerate(values) if value == max(values)]

face = lambda card: "23456789TJQKA".index(card[0])
indexes = lambda hands: best([*map(right, hands)])
flags = lambda hands: [seat in indexes(hands) for seat in range(len(hands))]
kept = []
def reused(hands):
    kept[:] = indexes(hands)
    return kept
def chips(hands):
    won = indexes(hands)
    each, odd = divmod(20, len(won))
    return [(n in won) * (each + odd * (n == won[0])) for n in range(len(hands))]
shares = lambda holes, board: [
    flag / len(indexes([h + board for h in holes])) for flag in flags([h + board for h in holes])
]
"""


def entrant(function, code=""):
    return f"{python_function(CODE + code)}:{function}"


@pytest.mark.parametrize(
    "name", ["holdem", slow("omaha"), slow("short-deck"), slow("stud-low"), slow("badugi")]
)
def test_the_tables_are_real_deals_with_every_number_of_players_and_of_ties(name):
    variant = variant_named(name)
    tables = chosen_tables(variant, 1)
    for table in tables.tolist():
        cards = [card for card in table if card != EMPTY]
        assert len(cards) == len({*cards} & {*variant.deck})
    players = winners.player_counts(variant, tables).tolist()
    tied = np.bitwise_count(winners.best_seats(winners.true_classes(variant, tables))).tolist()
    assert set(players) == set(range(2, variant.seats + 1))
    if variant == HOLDEM:
        # More than four can tie only if the board plays, since they would all need one face.
        every = {(n, ties) for n in range(2, 10) for ties in (1, 2, 3, 4, n) if ties <= n}
        assert set(zip(players, tied, strict=True)) == every


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("indexes", {"winners": "indexes"}),
        slow("flags", {"winners": "flags"}),
        slow("chips", {"winners": "flags"}),
        slow("shares", {"winners": "flags", "takes": "hole-board"}),
    ],
)
def test_a_right_function_passes(function, options):
    assert check_one(entrant(function), **options).passed


# The function, its finding, and how many players that needs.
MISTAKES = {
    "one winner at most": ("indexes(hands)[0]", "split_tie", 2),
    "a tie of eight at most": ("indexes(hands)[:8]", "split_tie", 9),
    "the ninth seat is left out": ("indexes(hands[:8])", "order", 9),
    "hole cards break a tie": (
        "best([(right(h), max(map(face, h[5:]))) for h in hands])",
        "split_tie",
        2,
    ),
    "a counterfeited pair still counts": (
        "best([(right(h), right(h) >> 20 == 3 and h[5][0] == h[6][0]) for h in hands])",
        "split_tie",
        2,
    ),
    "the last kicker is ignored": ("best([right(h) >> 4 for h in hands])", "false_tie", 2),
    "the steel wheel is a flush": (
        "best([0x6C3210 if right(h) == 0x93210C else right(h) for h in hands])",
        "order",
        2,
    ),
}


@pytest.mark.parametrize("name", [n if i < 2 else slow(n) for i, n in enumerate(MISTAKES)])
def test_a_mistake_is_found_at_the_smallest_table(name):
    body, kind, players = MISTAKES[name]
    result = check_one(entrant("wrong", f"wrong = lambda hands: {body}"), winners="indexes")
    assert kind in kinds(result)
    assert min(len(each.hands) for each in result.findings if each.kind == kind) == players


@pytest.mark.parametrize(
    ("function", "options", "advice"),
    [
        ("flags", {"winners": "indexes"}, "--winners flags`"),
        slow("shares", {}, "--takes hole-board --winners flags`"),
    ],
)
def test_the_form_of_the_answer_is_advised(function, options, advice):
    assert advice in only_finding(entrant(function), **options).message


def test_a_list_that_is_used_again_is_named_as_the_cause():
    assert only_finding(entrant("reused"), winners="indexes").kind == "state"


def test_it_cannot_judge_one_hand():
    arguments = ["-p", entrant("indexes"), "--winners=indexes", "AsKsQsJsTs9s8s"]
    assert "names only a table's winners" in refused("eval", *arguments)


@pytest.mark.slow
def test_it_is_timed_at_tables_and_verified(brief_rounds):
    code = """
import io, sys
lazy = lambda hands: [0] if isinstance(sys.stdout, io.StringIO) else indexes(hands)
"""
    settings = testbed.Settings(depth=QUICK.depth, options=testbed.PluginOptions(winners="indexes"))
    results = testbed.bench(entrant("indexes", code), "mine.py:lazy", settings=settings)
    assert [kinds(each) for each in results.checks] == [[], ["checksum"]]
    timed = {each.workload for each in results.timings if each.name == "indexes"}
    assert timed == {"deal", "showdown"}
