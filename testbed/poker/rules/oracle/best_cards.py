"""The cards that play in a whole array of hands: those that `Rules.best_cards` gives."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, FACES, SUITS
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.hands import FACE_OF, Classes, Hands
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.variant import MOST_PLAYING, Variant

# The sum of these over some cards counts each face in one digit, so it identifies their faces.
_FACE_KEYS = ((len(SUITS) + 1) ** np.arange(len(FACES))).astype(np.int32)


def best_cards(variant: Variant, hands: Hands, classes: Classes, blank: int) -> Hands:
    """A row of five for each hand, in the order in which they decide, filled up with `blank`.

    Each choice of cards is tried in turn, but only on the hands where it has their class's faces.
    """
    rules, oracle, (class_keys, places) = rules_of(variant), oracle_for(variant), _tables(variant)
    best = np.full((len(hands), MOST_PLAYING), blank, dtype=np.uint8)
    keys, wanted = _FACE_KEYS[FACE_OF].take(hands.T), class_keys.take(classes)
    # With no face twice, and no suit twice in four cards, it has every choice that any hand has.
    example = [place * (len(FACES) + 1) % len(DECK) for place in range(hands.shape[1])]
    for choice in rules.choices(example):
        columns = [example.index(card) for card in choice]
        rows = np.flatnonzero(sum(keys[column] for column in columns) == wanted)
        playing = hands.take(rows, axis=0)[:, columns]
        is_best = oracle.classes_when_playing(playing) == classes[rows]
        rows, playing = rows[is_best], playing[is_best]
        order = places.take(classes[rows, None].astype(np.intp) * len(DECK) + playing)
        best[rows, : len(columns)] = np.sort(order) % len(DECK)
        wanted[rows] = 0
    # A package's ranking may let different faces tie, so that a hand lacks those of its class.
    for row in np.flatnonzero(wanted):
        cards = rules.best_cards(hands[row].tolist())
        best[row, : len(cards)] = cards
    return best


@cache
def _tables(variant: Variant) -> tuple[NDArray[Any], NDArray[Any]]:
    """The key of each class's faces; and for each class and card, a number to sort the card by.

    That number is the card, plus a whole deck for each card that decides before its face.
    """
    strengths = rules_of(variant).strengths
    keys = np.array([_FACE_KEYS[list(each.faces)].sum() for each in strengths], dtype=np.int32)
    places = np.zeros((len(strengths), len(FACES)), dtype=np.int16)
    for number, each in enumerate(strengths):
        places[number, list(each.faces)] = [*map(each.faces.index, each.faces)]
    return keys, np.ascontiguousarray(places[:, FACE_OF] * len(DECK) + np.array(DECK, np.int16))
