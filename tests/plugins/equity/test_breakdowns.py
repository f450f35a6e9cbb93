"""Equity by combo, by category and by next card; and the sweep, which counts two Omaha ranges."""

import math
import random
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

import testbed
from brute_force_equity import HOLE_CARDS, brute_force, deals, deck_of, matchup_of
from support import cli, cli_json, refused, slow
from testbed import poker
from testbed_equity import calculating, equity
from testbed_equity.breakdowns import broken_down
from testbed_equity.calculating import Method
from testbed_equity.calculators import plain
from testbed_equity.calculators.tuned import counting, sweeping
from testbed_equity.reading import read_question
from testbed_equity.refereeing import add_sums, sums_of, tally_of
from testbed_equity.rules import CATEGORIES, Matchup, hand_name


def typed(*ranges, board="", variant="holdem"):
    return read_question(ranges, board, "", variant).matchup


SMALL = {
    "weights": matchup_of(
        "AsKs,AhKh:0.25,7d7c", "random", "AsAh:0.5,8s9s", board="Qs7s2h", spare="2sJh"
    ),
    "twins and like suits": typed("AKs,QQ", "AKs,QQ", "JTs", board="2c3c4d9c"),
    "two ranges": typed("AK,TT", "AQs,KK:0.3", board="JcTc2c"),
    "before the flop": matchup_of("AsKs,AhKh", "QsQh,AsQs,AhQh", spare="JsTsJhTh2c2d"),
    "short deck": matchup_of(
        "As6s,9h9d", "random", board="7s8s9c", spare="Ts7h7dKs", variant="short-deck-trips"
    ),
    "omaha": matchup_of(
        "AsAhKsQh,AsJsTh9h:0.3", "random", board="Qs7h2h", spare="3s7d7s", variant="omaha"
    ),
    "omaha-hilo": matchup_of(
        "As2sKhKd,As3h4d9c", "Ah2h5s9d", "Ad2dQsQh,KhQhJc3h", spare="7s8h6d", variant="omaha-hilo"
    ),
}


def categories_by_brute_force(matchup):
    deck = set(deck_of(matchup.variant)) - {*matchup.board, *matchup.dead}
    chances = [defaultdict(float) for _ in matchup.ranges]
    for holes, weight, left in deals(matchup.ranges, deck, matchup.rules.hole_cards):
        boards = [matchup.board + rest for rest in combinations(left, 5 - len(matchup.board))]
        for own, hole in zip(chances, holes, strict=True):
            for each in poker.judge([board + hole for board in boards], variant=matchup.rules.high):
                own[each.category] += weight
    return [{name: own[name] / sum(own.values()) for name in CATEGORIES} for own in chances]


def combos_by_brute_force(matchup):
    found = [{} for _ in matchup.ranges]
    for player, own in enumerate(found):
        for hand in matchup.hands_of(player):
            ranges = (*matchup.ranges[:player], {hand: 1}, *matchup.ranges[player + 1 :])
            if (tally := brute_force(replace(matchup, ranges=ranges))).cases:
                own[hand_name(hand)] = tally.equities[player]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("by", ["combo", "category"])
@pytest.mark.parametrize("matchup", SMALL.values(), ids=SMALL)
def test_counts_and_samples_agree_with_brute_force(matchup, by, monkeypatch):
    right = (combos_by_brute_force if by == "combo" else categories_by_brute_force)(matchup)
    for built_in in ("tuned", "plain"):
        with monkeypatch.context() as patch:
            patch.setattr(
                "testbed_equity.breakdowns.calculate",
                lambda matchups, method, name=built_in: calculating._calculate(
                    matchups, method, name
                ),
            )
            _, exact, _ = broken_down(matchup, by, Method(exact=True))
            _, sampled, _ = broken_down(matchup, by, Method(trials=30_000))
        for own, counted, drawn in zip(right, exact, sampled, strict=True):
            assert counted == (pytest.approx(own, abs=1e-12), None)
            assert all(
                abs(e - own[name]) < 2.5 * drawn.margins[name] for name, e in drawn.numbers.items()
            )


def test_every_combo_of_a_whole_deck_has_its_own_equity():
    ranges = "random", "QQ+,AKs"
    combos = equity(*ranges, by="combo").players[0].by_combo
    assert len(combos) == 1326
    for name in ("AsAh", "AdKd", "KsQc", "7c2c", "5h5d"):
        assert combos[name] == pytest.approx(equity(name, ranges[1]).players[0].equity, abs=1e-13)


def test_the_next_card_is_as_if_it_were_on_the_board():
    players = equity("AhKh", "QQ,JsJd", board="Jh7h2c", by="next-card").players
    assert len(players[0].by_next_card) == 47
    for card in ("Qs", "Js", "3h"):
        later = equity("AhKh", "QQ,JsJd", board=f"Jh7h2c{card}").players
        assert [each.by_next_card[card] for each in players] == [each.equity for each in later]
    assert (
        "Qs"
        not in equity("AhKh", "QsQd,QsQc", board="Jh7h2c", by="next-card").players[0].by_next_card
    )


def test_a_card_that_two_wide_ranges_need_cannot_come():
    cards = equity("AA", "AA", board="Js9h4d2c", variant="omaha", by="next-card").players[0]
    assert len(cards.by_next_card) == 48 - 4


def test_the_short_decks_categories_come_in_its_own_order():
    chances = equity("AsKs", "QQ", variant="short-deck-trips", by="category").players[0].by_category
    assert [*chances][3:7] == ["straight", "three of a kind", "full house", "flush"]


def two_ranges(variant, seed):
    """With many cards in common, on a deck that has lows, flushes and few cards to spare."""
    rng, size = random.Random(f"{variant} {seed}"), HOLE_CARDS[variant]
    deck = [card for card in range(52) if card % 13 in (12, 0, 1, 2, 3, 4, 6, 11) or card < 13]
    live, known = rng.sample(deck, 2 * size + 8), rng.choice([2 * (size - 4), 3, 3, 4, 5])
    weights = rng.choice([[1], [1, 0.3, 1e-6]])
    hands = [tuple(sorted(rng.sample(live[known:], size))) for _ in range(70)]
    ranges = tuple({hand: rng.choice(weights) for hand in rng.sample(hands, 40)} for _ in range(2))
    ranges = (ranges[0], None) if known > 3 and seed % 2 else ranges
    return Matchup(ranges, tuple(live[:known]), tuple({*range(52)} - {*live}), variant)


@pytest.mark.parametrize(
    "variant", [slow("omaha"), "omaha-hilo", slow("omaha5"), slow("omaha5-hilo")]
)
def test_the_sweep_agrees_with_the_plain_calculator_whole_and_in_parts(variant):
    for seed in range(12):
        matchup = replace(two_ranges(variant, seed), by=("", "combo", "category")[seed % 3])
        right = plain.plugin.equity_count(matchup)
        halves = (sums_of(sweeping.count(matchup, part, 2)) for part in range(2))
        for found in (sweeping.count(matchup, 0, 1), tally_of(add_sums(*halves))):
            for field in ("cases", "wins", "ties", "equities", "breakdown"):
                expected = pytest.approx(getattr(right, field) or 0, rel=1e-9, abs=1e-12)
                assert (getattr(found, field) or 0) == expected


def test_wide_omaha_ranges_are_swept_and_agree_with_counting_deal_by_deal():
    matchup = typed("AAK", "[2-5][2-5]$ds:A", board="3s7h8d9s", variant="omaha-hilo")
    assert counting.seconds(matchup) == sweeping.seconds(matchup)
    swept, dealt = counting.count(matchup), counting._count_omaha(matchup, 0, 1)
    assert swept == dealt
    assert type(swept.cases) is int


def test_only_a_job_that_was_cut_for_counting_deal_by_deal_is_not_swept(monkeypatch):
    whole = typed("random", "random", board="3s7h8d", variant="omaha")
    turn = replace(whole, board=(*whole.board, 0))
    old_parts = math.ceil(counting._omaha_seconds(whole) / calculating._BRIEF_SECONDS)
    parts = math.ceil(counting.seconds(whole) / calculating._BRIEF_SECONDS)
    monkeypatch.setattr(sweeping, "count", lambda *asked: "swept")
    monkeypatch.setattr(counting, "_count_omaha", lambda *asked: "deal by deal")
    assert counting.count(whole, 1, old_parts) == "deal by deal"
    assert counting.count(whole, 1, parts) == counting.count(turn, 1, parts) == "swept"


@pytest.mark.parametrize("by", ["combo", "category", "next-card"])
def test_the_command_gives_json_text_and_a_picture(by):
    arguments = "equity", "AKs,JJ", "QQ", "--board", "Jh7h2c", "--by", by
    field = f"by_{by.replace('-', '_')}"
    first, second = cli_json(*arguments)["players"]
    assert {*first} == {*second} == {"range", "combos", "wins", "ties", "equity", "margin", field}
    name = {"combo": "AhKh", "category": "flush", "next-card": "Ts"}[by]
    text = cli(*arguments, "--picture", "by.svg").stdout
    assert f"{100 * first[field][name]:.{1 + (by == 'category')}f}" in text
    assert "AKs,JJ" in Path("by.svg").read_text()
    sampled = cli_json(*arguments, "--trials", "2000")["players"][0]
    assert sampled["by_margins"].keys() == sampled[field].keys()


def test_a_long_job_keeps_its_breakdown(monkeypatch):
    asked = {"board": "Jh7h2c", "by": "combo", "exact": True}
    at_once = equity("AK,22+", "QQ+", **asked).players[0].by_combo
    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 1e-4)
    for _ in ("begun", "resumed"):
        job = equity("AK,22+", "QQ+", **asked, settings=testbed.Settings(checkpoint="job"))
        assert job.players[0].by_combo == pytest.approx(at_once)


def test_a_range_with_too_many_combos_gets_a_note():
    result = equity("random", "AsAhKsKh2d", variant="omaha5", trials=100, by="combo")
    assert [each.by_combo and len(each.by_combo) for each in result.players] == [None, 1]
    assert "too many to give one by one" in result.notes[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--by next-card --board 2c3c4c5c7d", "no next card"),
        ("--by combo --grid", "either --grid or --by"),
        ("--by combo --picture by.gif", ".png or .svg"),
    ],
)
def test_what_cannot_be_broken_down_is_refused(arguments, cause):
    assert cause in refused("equity", "AA", "KK", *arguments.split())
