"""Tables at which the winner is hard to name, for a function with `--winners`.

Random deals seldom give a tie, or a pot that the last kicker decides. So each table is built around
one given hand, and the other seats get the hands that come nearest to it on its board.
"""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from testbed.model.cards import DECK
from testbed.poker.checks.quick_hands import one_hand_per_class, quick_hands
from testbed.poker.checks.tables import opponents
from testbed.poker.evaluators.convention import EMPTY
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import NEXT_SUIT, Hands, are_distinct, card_faces, card_sets
from testbed.poker.rules.variant import Variant

# The other seats are chosen from the rest of a deal, the given hole cards in other suits, and so
# many random ones.
_CANDIDATES, _TABLES_AT_ONCE = 300, 128
_TABLES_A_KIND = 2000


def chosen_tables(variant: Variant, seed: int) -> Hands:
    """Around a hand of each class, rare hands, and hands whose board plays."""
    rng = np.random.default_rng([seed, *b"tables"])
    rare = rng.permutation(quick_hands(variant, seed)[0])
    kinds = [one_hand_per_class(variant, seed)[0], rare[:_TABLES_A_KIND]]
    if variant.board_size == MOST_PLAYING and not variant.play.board_is_apart:
        played = _with_the_best_on_the_board(variant, rare)
        is_counterfeited_pair = card_faces(played[:, -1]) == card_faces(played[:, -2])
        kinds += [played[:_TABLES_A_KIND], played[is_counterfeited_pair][: _TABLES_A_KIND // 2]]
    return tables_around(variant, rng, np.vstack(kinds))


def _with_the_best_on_the_board(variant: Variant, hands: Hands) -> Hands:
    best = variant.oracle.best_cards(hands, variant.oracle.classes(hands), EMPTY)
    is_spare = (hands[:, :, None] != best[:, None, :]).all(axis=2)
    return np.take_along_axis(hands, np.argsort(is_spare, axis=1, kind="stable"), axis=1)


def tables_around(variant: Variant, rng: np.random.Generator, hands: Hands) -> Hands:
    """For each hand a table, at which it wins, ties, or loses to the next better hand."""
    size, choices = variant.board_size, random.Random(int(rng.integers(2**63)))
    tables = np.full((len(hands), size + variant.seats * variant.hole_cards), EMPTY, np.uint8)
    tables[:, :size], moves = hands[:, :size], np.arange(0, len(DECK), NEXT_SUIT, dtype=np.uint8)
    for start in range(0, len(hands), _TABLES_AT_ONCE):
        some = hands[start : start + _TABLES_AT_ONCE]
        others = np.tile(deal(variant, rng, _CANDIDATES, variant.hole_cards), (len(some), 1, 1))
        full_table = opponents(variant, some, rng)[:, size:].reshape(
            variant.seats - 1, len(some), -1
        )
        in_each_suit = (some[:, None, size:] + moves[:, None]) % len(DECK)
        holes = np.hstack([in_each_suit[:, :1], full_table.swapaxes(0, 1), in_each_suit, others])
        boards = np.repeat(some[:, None, :size], holes.shape[1], axis=1)
        every = np.concatenate([boards, holes], axis=2).reshape(-1, variant.cards)
        classes, is_a_hand = np.full(len(every), -1), are_distinct(every)
        classes[is_a_hand] = variant.oracle.classes(every[is_a_hand])
        held = card_sets(holes.reshape(-1, variant.hole_cards))
        by_table = (each.reshape(len(some), -1).tolist() for each in (classes, held))
        for number, (its_classes, its_held) in enumerate(zip(*by_table, strict=True)):
            seated = _players(its_classes, its_held, choices.randint(2, variant.seats), choices)
            cards = holes[number, seated].ravel()
            tables[start + number, size : size + len(cards)] = cards
    return tables


def _players(
    classes: Sequence[int], held: Sequence[int], count: int, choices: random.Random
) -> list[int]:
    """So many candidates that share no card, in a random order. The first is always among them.

    A candidate has a class, which is -1 if it holds a card of the board, and a bit for each card.
    """
    seated, taken = [0], held[0]

    def seat(candidates: Iterable[int], until: int) -> None:
        nonlocal taken
        for each in candidates:
            if len(seated) >= until:
                return
            if not held[each] & taken:
                seated.append(each)
                taken |= held[each]

    dealt = [each for each, its_class in enumerate(classes) if its_class >= 0]
    rising = sorted(dealt, key=classes.__getitem__)
    if choices.random() < 0.3:
        seat((each for each in rising if classes[each] > classes[0]), 2)
    best, losers = classes[seated[-1]], len(seated) - 1
    if choices.random() < 0.5:
        tied = (each for each in dealt if classes[each] == best)
        seat(tied, min(count, losers + choices.randint(2, count)))
    nearest_or_any = reversed(rising) if choices.random() < 0.5 else dealt
    seat((each for each in nearest_or_any if classes[each] < best), count)
    seat(rising, count)
    return choices.sample(seated, len(seated))
