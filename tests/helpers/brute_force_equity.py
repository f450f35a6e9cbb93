"""Small equity matchups, and their tallies found by listing every case."""

import math
from itertools import combinations

import numpy as np

from testbed import parse_cards, poker
from testbed_equity.rules import FULL_BOARD, Matchup, Tally

HOLE_CARDS = {"omaha": 4, "omaha-hilo": 4, "omaha5": 5, "omaha5-hilo": 5, "omaha6": 6}


def cards(text):
    return tuple(sorted(parse_cards(text))) if text else ()


def hands(text):
    """A range from text such as `AsAh,KsKh:0.5`, or None for `random`."""
    if text == "random":
        return None
    parts = [part.partition(":") for part in text.split(",")]
    return {cards(hand): float(weight or 1) for hand, _, weight in parts}


def any_two(text, weight=1.0):
    return dict.fromkeys(combinations(cards(text), 2), weight)


def deck_of(variant):
    return [card for card in range(52) if card % 13 >= 4 or not variant.startswith("short")]


def matchup_of(*ranges, board="", spare=None, variant="holdem"):
    """If there are `spare` cards, all are dead but those, the board and the cards of the ranges."""
    ranges = tuple(hands(each) if isinstance(each, str) else each for each in ranges)
    live = {*cards(board), *cards(spare)}
    live.update(card for each in ranges for hand in each or () for card in hand)
    dead = () if spare is None else tuple(card for card in deck_of(variant) if card not in live)
    return Matchup(ranges, cards(board), dead, variant)


def deals(ranges, deck, hole_cards):
    """Each way to give the players hands, with its weight and the cards that are left."""
    if not ranges:
        yield (), 1, deck
        return
    first = ranges[0] or dict.fromkeys(combinations(sorted(deck), hole_cards), 1)
    for hand, weight in first.items():
        if deck.issuperset(hand):
            for others, product, left in deals(ranges[1:], deck.difference(hand), hole_cards):
                yield (hand, *others), weight * product, left


def shares_and_weights(matchup):
    """Each player's share of the pot in each case, and each case's weight."""
    deck = set(deck_of(matchup.variant)) - {*matchup.board, *matchup.dead}
    rows, weights = [], []
    for holes, weight, left in deals(matchup.ranges, deck, HOLE_CARDS.get(matchup.variant, 2)):
        for rest in combinations(left, FULL_BOARD - len(matchup.board)):
            rows += [matchup.board + rest + hole for hole in holes]
            weights.append(weight)
    if not rows:
        return np.zeros((0, len(matchup.ranges))), np.zeros(0)

    def half(variant):
        classes = poker.evaluate(rows, variant=variant).reshape(len(weights), -1)
        best = classes.max(axis=1, keepdims=True)
        return (classes == best) / (classes == best).sum(axis=1, keepdims=True), best > 0

    high, _ = half(matchup.variant.removesuffix("-hilo"))
    if not matchup.variant.endswith("-hilo"):
        return high, np.array(weights)
    low, has_low = half(matchup.variant.replace("-hilo", "-low"))
    return np.where(has_low, (high + low) / 2, high), np.array(weights)


def brute_force(matchup):
    shares, weights = shares_and_weights(matchup)
    cases = math.fsum(weights)
    return Tally(
        equities=list(weights @ shares / (cases or 1)),
        cases=cases,
        wins=list(weights @ (shares == 1)),
        ties=list(weights @ ((shares > 0) & (shares < 1))),
    )
