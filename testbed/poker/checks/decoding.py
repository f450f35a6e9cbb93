"""Whether decode names a hand's rank, and the cards that play."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, format_cards
from testbed.model.findings import Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import by_category_if_few
from testbed.poker.evaluators.adapter import NO_CARD
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.words import a_rank, described, title, with_faces
from testbed.util.text import counted


def decode_findings(answers: Answers, decoded: NDArray[np.int64]) -> Iterator[Finding]:
    """`decoded` is from `Decoder.decodings`."""
    name, variant = answers.adapter.name, answers.adapter.variant
    misranked = np.flatnonzero(decoded[:, 0] != answers.ranks)

    def decode_rank(n: int) -> Finding:
        hand, said = answers.hand(misranked[n]), a_rank(int(decoded[misranked[n], 0]))
        message = f"{name}'s decode says that {described(variant, hand)} is {said}."
        return Finding("decode_rank", message, (hand,))

    yield from by_category_if_few(answers, misranked, decode_rank)
    if not (answers.adapter.decoder and answers.adapter.decoder.gives_cards):
        return
    wrong = np.flatnonzero(~are_best_cards(answers, decoded[:, 1:]))

    def decode(n: int) -> Finding:
        hand = answers.hand(wrong[n])
        flaw = _flaw(variant, hand, decoded[wrong[n], 1:].tolist())
        message = f"For {described(variant, hand)}, {name}'s decode gives {flaw}."
        return Finding("decode", message, (hand,))

    yield from by_category_if_few(answers, wrong, decode)


def are_best_cards(answers: Answers, chosen: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Any cards of the hand will do, in any order, if they may play and have its class."""
    variant, hands = answers.adapter.variant, answers.hands
    oracle = variant.oracle
    # Each of a hand's cards is looked for among the chosen, so a repeated one is found only once.
    plays = np.array([np.logical_or.reduce([card == c for c in chosen.T]) for card in hands.T])
    needed = oracle.cards_played[answers.classes]
    right = (plays.sum(axis=0) == needed) & ((chosen != NO_CARD).sum(axis=1) == needed)
    if illegal := [five for each in variant.play.illegal_choices() for five in each.places]:
        as_bits = sum(row.astype(np.int32) << place for place, row in enumerate(plays))
        right &= ~np.isin(as_bits, (1 << np.array(illegal)).sum(axis=1), kind="table")
    for size in np.unique(needed[needed > 0]).tolist():
        rows = np.flatnonzero(right & (needed == size))
        playing = hands[rows][plays.T[rows]].reshape(-1, size)
        right[rows] = oracle.classes_when_playing(playing) == answers.classes[rows]
    return np.asarray(right)


def _flaw(variant: Variant, hand: Sequence[int], chosen: list[int]) -> str:
    rules = variant.play
    needed = len(rules.best_cards(hand))
    if needed < 5:
        chosen = [card for card in chosen if card != NO_CARD]
    names = " ".join(format_cards([c]) if c in DECK else f"[{c}]" for c in chosen) or "no cards"
    if len(chosen) != needed:
        return f"{names}, but the hand plays {counted(needed, 'card')}"
    if len({*chosen} & {*hand}) < needed:
        count = "five " if needed == 5 else ""
        return f"{names}, which are not {count}different cards of that hand"
    for illegal in rules.illegal_choices():
        if tuple(sorted(map(hand.index, chosen))) in illegal.places:
            return f"{names}, which {illegal.reason}"
    if needed < 5:
        return f"{names}, which are not the cards that play"
    strength = rules.strength(chosen)
    return f"{names} ({with_faces(title(strength), strength)}), which is not its best five"
