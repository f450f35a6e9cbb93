"""The plain calculator: deal the cases, evaluate each hand, and split each pot.

It is written to be verified by eye, and every other calculator is checked against it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import TypeAlias

import numpy as np

import testbed
from testbed import games, poker
from testbed_equity.hand_array import Array, HandArray, card_sets, combinations_of
from testbed_equity.rules import FULL_BOARD, RULES, VARIANTS, Hand, Matchup, Tally, margin

#: A hand for each player, and the product of their weights.
Deal: TypeAlias = tuple[tuple[Hand, ...], float]
#: Some cases: the hole cards [case, player, card], the rest of the board [case, card], and weights.
Cases: TypeAlias = tuple[Array, Array, Array]

_AT_ONCE = 1 << 16  # cases
_SECONDS_FOR_A_HAND = {"count": 1e-7, "sample": 5e-7}
#: If none of this many deals is free of a shared card, the ranges overlap too much to sample.
_MOST_REJECTED = 1 << 22


class Plain:
    """`evaluate(hands, variant=)` gives a number for each row; the larger wins, and 0 is no low."""

    def __init__(self, evaluate: Callable[..., Array] = poker.evaluate) -> None:
        self._evaluate = evaluate

    @testbed.hookimpl
    def equity_info(self) -> testbed.PluginInfo:
        summary = "The reference: evaluates every hand of every case"
        return testbed.PluginInfo("plain", summary=summary, revision="1", variants=VARIANTS)

    @testbed.hookimpl
    def equity_count(self, matchup: Matchup) -> Tally:
        return self.equity_count_part(matchup, 0, 1)

    @testbed.hookimpl
    def equity_count_part(self, matchup: Matchup, part: int, parts: int) -> Tally:
        deals = islice(_every_deal(matchup, (), 1), part, None, parts)
        cases, wins, ties, pots, _, sums = self._totals(matchup, _with_every_board(matchup, deals))
        equities, breakdown = (pots / (cases or 1)).tolist(), sums.tolist() or None
        return Tally(equities, cases.item(), wins.tolist(), ties.tolist(), None, breakdown)

    @testbed.hookimpl
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        drawn = _random_cases(matchup, trials, np.random.default_rng(seed))
        cases, wins, ties, pots, squares, sums = self._totals(matchup, drawn)
        if cases < trials:
            return None
        means = pots / trials
        margins = [*map(margin, means, squares / trials - means**2, [trials] * len(means))]
        breakdown = sums.tolist() or None
        return Tally(means.tolist(), trials, wins.tolist(), ties.tolist(), margins, breakdown)

    @testbed.hookimpl
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        hands = (trials or matchup.most_cases) * len(matchup.ranges)
        return hands * _SECONDS_FOR_A_HAND["sample" if trials else "count"]

    def _totals(self, matchup: Matchup, blocks: Iterable[Cases]) -> Sequence[Array]:
        """The cases; each player's wins, ties, shares and their squares; and the breakdown."""
        totals = [np.array(0), *np.zeros((4, len(matchup.ranges)), int)]
        breakdown = _Breakdown(matchup)
        for holes, rest, weights in blocks:
            games.alive()
            known = np.tile(np.array(matchup.board, np.uint8), (len(rest), 1))
            boards = np.hstack([known, rest])
            shares = self.shares(matchup.variant, boards, holes)
            breakdown.add(boards, holes, weights, shares)
            wins, ties = shares == 1, (shares > 0) & (shares < 1)
            more = weights.sum(), *(each @ weights for each in (wins, ties, shares, shares**2))
            totals = [total + part for total, part in zip(totals, more, strict=True)]
        return [*totals, breakdown.sums]

    def shares(self, variant: str, boards: Array, holes: Array) -> Array:
        """Each player's part of the pot, [player, case], with whole boards, [case, card]."""
        rules, (cases, players, _) = RULES[variant], holes.shape
        hands = np.vstack([np.hstack([boards, holes[:, player]]) for player in range(players)])
        high = _split(self._evaluate(hands, variant=rules.high).reshape(players, cases))
        if not rules.low:
            return high
        lows = self._evaluate(hands, variant=rules.low).reshape(players, cases)
        return np.where(lows.any(axis=0), (high + _split(lows)) / 2, high)


class _Breakdown:
    """The sums that `Matchup.breakdown_spans` describes."""

    def __init__(self, matchup: Matchup) -> None:
        self._matchup = matchup
        self._spans = {n: span for n, span in enumerate(matchup.breakdown_spans) if span}
        self.sums = np.zeros(matchup.breakdown_spans[-1].stop)
        #: Each player's hands as sets of cards, and the order that sorts those.
        self._hands: dict[int, tuple[Array, Array]] = {}
        for player in self._spans if matchup.by == "combo" else ():
            sets = HandArray.of(matchup.hands_of(player)).sets
            self._hands[player] = sets, sets.argsort()

    def add(self, boards: Array, holes: Array, weights: Array, shares: Array) -> None:
        for player, span in self._spans.items():
            sums = self.sums[span.start : span.stop]
            if self._matchup.by == "category":
                np.add.at(sums, self._ranks(np.hstack([boards, holes[:, player]])) - 1, weights)
                continue
            sets, order = self._hands[player]
            combos = order[sets.searchsorted(card_sets(holes[:, player]), sorter=order)]
            np.add.at(sums, 2 * combos, weights)
            np.add.at(sums, 2 * combos + 1, weights * shares[player])

    def _ranks(self, hands: Array) -> Array:
        variant = self._matchup.rules.high
        classes = poker.evaluate(hands, variant=variant)
        _, examples, kinds = np.unique(classes, return_index=True, return_inverse=True)
        return np.array([each.rank for each in poker.judge(hands[examples], variant=variant)])[
            kinds
        ]


def _split(values: Array) -> Array:
    """In each column, the players with the best hand share one pot equally."""
    best = values == values.max(axis=0)
    shares: Array = best / best.sum(axis=0)
    return shares


def _with_every_board(matchup: Matchup, deals: Iterator[Deal]) -> Iterator[Cases]:
    """Each deal, with each way to complete the board from the cards that the deal leaves."""
    live, missing = np.array(matchup.live_cards, np.uint8), FULL_BOARD - len(matchup.board)
    left = len(live) - len(matchup.ranges) * matchup.rules.hole_cards
    places = combinations_of(left, missing)
    while some := list(islice(deals, max(1, _AT_ONCE // len(places)))):
        holes = np.array([hands for hands, _ in some], np.uint8)
        weights = np.array([w for _, w in some], float if matchup.is_weighted else int)
        decks = _remaining(live, holes)
        for block in np.split(places, range(_AT_ONCE, len(places), _AT_ONCE)):
            rest = decks[:, block].reshape(len(some) * len(block), missing)
            yield holes.repeat(len(block), axis=0), rest, weights.repeat(len(block))


def _every_deal(matchup: Matchup, dealt: tuple[Hand, ...], weight: float) -> Iterator[Deal]:
    """Every way to give hands to the remaining players, with the product of the weights."""
    if len(dealt) == len(matchup.ranges):
        yield dealt, weight
        return
    used, hands = set(chain(*dealt)), matchup.ranges[len(dealt)]
    size = matchup.rules.hole_cards
    games.alive()
    for hand in hands or combinations(sorted(set(matchup.live_cards) - used), size):
        if used.isdisjoint(hand):
            yield from _every_deal(matchup, (*dealt, hand), weight * (hands[hand] if hands else 1))


def _random_cases(matchup: Matchup, trials: int, rng: np.random.Generator) -> Iterator[Cases]:
    """Each player draws from their own range. If two share a card, the whole deal is thrown away.

    Drawing again for just one of them would favour some deals. Random hands and the board then come
    from a shuffle of the cards that are left.
    """
    live, size = np.array(matchup.live_cards, np.uint8), matchup.rules.hole_cards
    ranged = [player for player, hands in enumerate(matchup.ranges) if hands]
    at_random = [player for player, hands in enumerate(matchup.ranges) if not hands]
    arrays = [HandArray.of(hands) for hands in matchup.ranges if hands]
    missing, rejected = FULL_BOARD - len(matchup.board), 0
    while trials and rejected < _MOST_REJECTED:
        count = min(_AT_ONCE, trials + rejected)
        holes = np.empty((count, len(matchup.ranges), size), np.uint8)
        for player, hands in zip(ranged, arrays, strict=True):
            holes[:, player] = rng.choice(hands.cards, count, p=hands.weights / hands.weights.sum())
        cards = np.sort(holes[:, ranged].reshape(count, -1))
        holes = holes[(cards[:, 1:] != cards[:, :-1]).all(axis=1)][:trials]
        trials, rejected = trials - len(holes), 0 if len(holes) else rejected + count
        if len(holes):
            decks = rng.permuted(_remaining(live, holes[:, ranged]), axis=1)
            dealt = decks[:, missing : missing + len(at_random) * size]
            holes[:, at_random] = dealt.reshape(len(holes), len(at_random), size)
            yield holes, decks[:, :missing], np.ones(len(holes), int)


def _remaining(live: Array, holes: Array) -> Array:
    """For each deal, the live cards that nobody holds."""
    held = np.zeros((len(holes), len(games.DECK)), bool)
    np.put_along_axis(held, holes.reshape(len(holes), -1), True, axis=1)
    return np.tile(live, (len(holes), 1))[~held[:, live]].reshape(len(holes), -1)


plugin = Plain()
