"""Whether the optional hooks rank, ranktran and decode name a hand's rank and its best cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, format_cards
from testbed.model.findings import Finding
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.grouping import SecondCategory, by_category, by_category_if_few
from testbed.poker.evaluators.adapter import NO_CARD
from testbed.poker.rules.hands import Indexes, distinct
from testbed.poker.rules.ranking import Rank, rank_name
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.words import a_rank, described, faces_of, title, with_faces
from testbed.util.text import counted


def check_ranks(answers: Answers) -> tuple[list[Finding], Answers]:
    """The findings about rank and ranktran, and the answers whose values are still to be checked.

    A hand in the wrong category has been reported, and would show again as ties and order. But if
    most of a category is misnamed, the fault may be in `rank` alone, so its hands stay.
    """
    if not (ranker := answers.adapter.ranker):
        return [], answers
    _, firsts, first_of = np.unique(answers.order, return_index=True, return_inverse=True)
    own, said = ranker.ranks(answers.hands[firsts], answers.values[firsts])[first_of].T
    findings = list(_rank_findings(answers, own, said))
    if (is_right := said == answers.ranks).all():
        return findings, answers
    right = np.bincount(answers.ranks[is_right], minlength=len(Rank))
    is_mostly_wrong = 2 * right <= np.bincount(answers.ranks, minlength=len(Rank))
    return findings, answers.only(np.flatnonzero(is_right | is_mostly_wrong[answers.ranks]))


def _rank_findings(answers: Answers, own: Indexes, translated: Indexes) -> Iterator[Finding]:
    """`own` is what rank said of each hand's value, and `translated` what ranktran made of that."""
    name, variant, true = answers.name, answers.variant, answers.ranks
    valid = (own >= 0) & (own <= 9)
    invalid, wrong = np.flatnonzero(~valid), np.flatnonzero(valid & (translated != true))

    def rank_range(n: int) -> Finding:
        hand, said = answers.hand(invalid[n]), own[invalid[n]]
        message = f"{name}'s rank must be 0..9, but is {said} for {described(variant, hand)}."
        return Finding("rank_range", message, (hand,))

    def rank(n: int) -> Finding:
        hand, said = answers.hand(wrong[n]), a_rank(int(translated[wrong[n]]))
        strength = variant.play.best_strength(hand)
        if strength.faces:
            truth = f"{faces_of(strength)} is {a_rank(strength.rank)}"
        else:
            truth = f"A hand with {strength.category} has the rank 0"
        return Finding(
            "rank", f"{truth}, but {name} says {said}: {variant.play.written(hand)}.", (hand,)
        )

    def ranktran(n: int) -> Finding:
        fix = f"ranktran({own[wrong[n]]}) should be {true[wrong[n]]}"
        if not (answers.adapter.ranker and answers.adapter.ranker.ranktran):
            fix = f"it has no ranktran hook to turn {own[wrong[n]]} into {true[wrong[n]]}"
        message = f"{rank(n).message} Its rank groups the hands correctly, but {fix}."
        return replace(rank(n), kind="ranktran", message=message)

    yield from by_category_if_few(answers, invalid, rank_range)
    if not len(wrong):
        return
    groups = {*zip(own.tolist(), true.tolist(), strict=True)}
    if len(groups) == len({*own.tolist()}) == len({*true.tolist()}):
        yield from by_category_if_few(answers, wrong, ranktran)
    else:
        said = np.where(np.isin(translated[wrong], list(Rank)), translated[wrong], Rank.INVALID)
        called = SecondCategory("called", said, [rank_name(each) for each in Rank])
        yield from by_category(answers, wrong, rank, other=called)


def decode_findings(answers: Answers) -> Iterator[Finding]:
    if not (decoder := answers.adapter.decoder) or not len(answers.hands):
        return
    name, variant, decoded = answers.name, answers.variant, decoder.decodings(answers.hands)
    misranked = np.flatnonzero(decoded[:, 0] != answers.ranks)

    def decode_rank(n: int) -> Finding:
        hand, said = answers.hand(misranked[n]), a_rank(int(decoded[misranked[n], 0]))
        message = f"{name}'s decode says that {described(variant, hand)} is {said}."
        return Finding("decode_rank", message, (hand,))

    yield from by_category_if_few(answers, misranked, decode_rank)
    if not decoder.gives_cards:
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
    variant, hands = answers.variant, answers.hands
    oracle = variant.oracle
    # Each of a hand's cards is looked for among the chosen, so a repeated one is found only once.
    plays = np.array([np.logical_or.reduce([card == c for c in chosen.T]) for card in hands.T])
    needed = oracle.cards_played[answers.classes]
    right = (plays.sum(axis=0) == needed) & ((chosen != NO_CARD).sum(axis=1) == needed)
    if illegal := [five for each in variant.play.illegal_choices() for five in each.places]:
        as_bits = sum(row.astype(np.int32) << place for place, row in enumerate(plays))
        right &= ~np.isin(as_bits, (1 << np.array(illegal)).sum(axis=1), kind="table")
    for size in distinct(needed[needed > 0]).tolist():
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
