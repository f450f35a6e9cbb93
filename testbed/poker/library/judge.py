"""Judging hands, and settling their pots. `judge` and `testbed eval` both do it here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from testbed import InputError, Settings
from testbed.model.findings import Fault
from testbed.model.settings import PathLike, as_names
from testbed.poker.library.given_hands import Given, Hand, HandReader, held_twice, pots_among
from testbed.poker.library.judgement import Evaluation, Judgement
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.pots import deciding_variants, shares, winners
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM

if TYPE_CHECKING:
    from testbed.poker.library.evaluator import ChosenEvaluator

#: For each variant that decides a pot, whether each of the pot's hands wins in it.
Won: TypeAlias = tuple[tuple[bool, ...], ...]

_FEW_HANDS = 500  # plain Python judges these in less time than NumPy takes to start
_HANDS_AT_ONCE = 1 << 13
_NO_CARD = b"\xff"


class Ranked(NamedTuple):
    """The class of each hand in one variant, and its cards that play."""

    variant: Variant
    classes: list[int]
    best: list[bytes]


class Showdown(NamedTuple):
    """`rankings` are the high and, in hi-lo, the low. `answers` are an evaluator's, if any."""

    hands: Sequence[Hand]
    pots: Sequence[Sequence[int]]
    rankings: Sequence[Ranked]
    answers: Sequence[Evaluation]

    def who_wins(self, pot: Sequence[int]) -> Won:
        return tuple([winners([*map(each.classes.__getitem__, pot)]) for each in self.rankings])


def judge(
    *hands: Given | Iterable[Given],
    plugin: PathLike | None = None,
    settings: Settings | None = None,
    variant: str | Variant | None = None,
    board: Given | None = None,
) -> list[Judgement]:
    """Judge hands, and share a pot among them. In hold'em, a hand has 5 to 7 cards.

    A hand is a text, or a list of cards by name or by number 0..51. The hands may come in one list.
    With a `board`, each hand is a player's hole cards. Without one, an Omaha hand is the text
    `HOLE on BOARD`, or a list of the board and then the hole cards.

    Hands on different boards share no pot, and nor do players who hold the same card. They are
    still judged, and a hand that is in no pot has the share None.

    With `plugin`, that evaluator judges the hands, in a worker process. They must have a size that
    it plays. `variant` is by default the evaluator's first, and without an evaluator it is hold'em.
    It may be `omaha-hilo`, if there is no evaluator.

    >>> [hand.rank.name for hand in judge("As Ks Qs Js Ts", "9h 9d 9c 2s 2d 5c Kh")]
    ['STRAIGHT_FLUSH', 'FULL_HOUSE']
    >>> [hand.category for hand in judge("As 2d 3d 9c", variant="omaha", board="Ks Qs Js Ts")]
    ['high card']
    >>> table = judge("As 2s Kd Kh", "Ad 2d Qc Jc", variant="omaha-hilo", board="3c 6h 8d Ks 9s")
    >>> [(hand.category, hand.low.category, hand.share) for hand in table]
    [('three of a kind', 'eight-high', 0.75), ('high card', 'eight-high', 0.25)]
    """
    if not variant and settings and settings.variant:
        variant, *others = as_names(settings.variant)
        if others:
            raise InputError("hands are judged in one variant; name just one")
    evaluator, variants = evaluator_and_variants(plugin, variant, settings)
    given = HandReader(variants[0], board).compared(hands)
    pots = [pot for pot in pots_among(given) if not held_twice(variants[0], given, pot)]
    showdown = settle(given, pots, variants, evaluator)
    judged, *lows = (_judgements(given, each) for each in showdown.rankings)
    for index, answer in enumerate(showdown.answers):
        if answer.mistake and not answer.judgement:
            raise Fault(answer.mistake)
        judged[index] = answer.judgement or judged[index]
        showdown.rankings[0].classes[index] = judged[index].hand_class
    share = {
        index: float(part)
        for pot in pots
        for index, part in zip(pot, shares(showdown.who_wins(pot)), strict=True)
    }
    low = {n: each for half in lows for n, each in enumerate(half) if each.hand_class}
    return [replace(each, share=share.get(n), low=low.get(n)) for n, each in enumerate(judged)]


def settle(
    hands: Sequence[Hand],
    pots: Sequence[Sequence[int]],
    variants: Sequence[Variant],
    evaluator: ChosenEvaluator | None,
) -> Showdown:
    """The classes are the true ones. Where an evaluator is right, the best cards are its own."""
    cards = [hand.cards for hand in hands]
    answers = evaluator.evaluations(cards, pots) if evaluator else []
    rankings = [_by_the_rules(each, cards) for each in variants]
    for index, answer in enumerate(answers):
        if answer.judgement and not answer.mistake:
            rankings[0].best[index] = bytes(answer.judgement.best)
    return Showdown(hands, pots, rankings, answers)


def evaluator_and_variants(
    plugin: PathLike | None, variant: str | Variant | None, settings: Settings | None
) -> tuple[ChosenEvaluator | None, tuple[Variant, ...]]:
    """The evaluator to ask, if any; and the variants that decide a pot."""
    if not plugin:
        return None, deciding_variants(variant or HOLDEM)
    from testbed.poker.library.evaluator import ChosenEvaluator  # it imports NumPy

    evaluator = ChosenEvaluator(plugin, variant, settings)
    return evaluator, (evaluator.variant,)


def _by_the_rules(variant: Variant, hands: Sequence[bytes]) -> Ranked:
    if len(hands) <= _FEW_HANDS:
        rules = variant.play
        best = [bytes(rules.best_cards(hand)) for hand in hands]
        return Ranked(variant, [*map(rules.class_of, hands)], best)
    import numpy as np

    sizes, classes = np.array([*map(len, hands)]), np.empty(len(hands), np.uint16)
    playing = np.empty((len(hands), MOST_PLAYING), np.uint8)
    for size in variant.play.hand_sizes:
        alike = np.flatnonzero(sizes == size)
        for start in range(0, len(alike), _HANDS_AT_ONCE):
            some = alike[start : start + _HANDS_AT_ONCE]
            rows = np.frombuffer(b"".join([hands[n] for n in some.tolist()]), np.uint8)
            classes[some] = found = variant.oracle.classes(rows.reshape(-1, size))
            playing[some] = variant.oracle.best_cards(rows.reshape(-1, size), found, ord(_NO_CARD))
    best = [row.rstrip(_NO_CARD) for row in playing.view(f"V{MOST_PLAYING}")[:, 0].tolist()]
    return Ranked(variant, classes.tolist(), best)


def _judgements(hands: Sequence[Hand], ranked: Ranked) -> list[Judgement]:
    strengths = ranked.variant.play.strengths
    return [
        Judgement((*hand.cards,), strengths[each].rank, each, (*best,), strengths[each].category)
        for hand, each, best in zip(hands, ranked.classes, ranked.best, strict=True)
    ]
