"""Whether the players can all be dealt a hand at once. Three cannot all hold aces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

from testbed import InputError
from testbed.games import DECK, Card, face_of, listing, suit_of
from testbed_equity.rules import Matchup, Range, card_set, is_array

# The problem is NP-hard, so the search has a limit: about a third of a second.
_MOST_COMPARISONS = 5_000_000
#: The search takes only so many of the hands that Omaha's patterns give a range.
_MOST_HANDS = 4000
_NOT_FOUND = "these ranges overlap so much that no deal was found. There may be none"


class _GaveUp(Exception):
    pass


def can_be_dealt(matchup: Matchup) -> bool:
    return not _players_in_conflict(matchup)


def require_a_deal(matchup: Matchup) -> None:
    if players := _players_in_conflict(matchup):
        names = listing(str(player + 1) for player in players)
        raise InputError(f"ranges {names} cannot be dealt together: they need the same cards")


def _players_in_conflict(matchup: Matchup) -> Sequence[int]:
    """Some players who cannot all be dealt a hand, or none if a deal is possible.

    A random hand takes the cards that are left, so it is never in conflict.
    """
    ranges = {n: hands for n, hands in enumerate(matchup.ranges) if hands}
    if _first_fit(ranges.values()):  # almost always, and much sooner
        return ()
    is_thinned = any(is_array(each) and len(each) > _MOST_HANDS for each in ranges.values())
    if is_thinned and (short := _short_of_a_face_or_suit(matchup, ranges)):
        return short
    hands = _thinned(ranges) if is_thinned else {n: [*map(card_set, r)] for n, r in ranges.items()}
    try:
        if _Search(list(hands.values())).finds_a_deal():
            return ()
        is_proved = True
    except _GaveUp:
        is_proved = False
    if is_thinned:
        raise InputError(_NOT_FOUND)
    size = len(next(iter(next(filter(None, matchup.ranges)))))
    for count in range(2, len(hands) + 1):
        # Of players with equal ranges, it is enough to try the first ones.
        groups = {
            tuple(sorted(hash(frozenset(hands[n])) for n in players)): players
            for players in reversed([*combinations(hands, count)])
        }
        for players in sorted(groups.values()):
            if _most_players({hand for n in players for hand in hands[n]}, size, count) < count:
                return players
    if is_proved:
        return list(hands)
    raise InputError(_NOT_FOUND)


def _first_fit(ranges: Iterable[Range]) -> bool:
    used = set[Card]()
    for hands in sorted(ranges, key=len):
        candidates = hands.without(used) if is_array(hands) else hands
        if not (free := next(filter(used.isdisjoint, candidates), None)):
            return False
        used.update(free)
    return True


def _short_of_a_face_or_suit(matchup: Matchup, ranges: dict[int, Range]) -> list[int]:
    """The players who need more cards of one face or suit than are left, or none."""
    from testbed_equity.hand_array import HandArray

    arrays, live = {n: HandArray.of(hands) for n, hands in ranges.items()}, matchup.live_cards
    for kind_of in (face_of, suit_of):
        for kind in {*map(kind_of, live)}:
            cards = [card for card in live if kind_of(card) == kind]
            needs = {n: hands.fewest_of(cards) for n, hands in arrays.items()}
            if sum(needs.values()) > len(cards):
                return [n for n in needs if needs[n]]
    return []


def _thinned(ranges: dict[int, Range]) -> dict[int, list[int]]:
    """Some hands of each long range, without those that need a card of a given hand."""
    from testbed_equity.hand_array import HandArray

    given = [card for hands in ranges.values() if len(hands) == 1 for card in next(iter(hands))]
    rng, thinned = Random(0), {}
    for player, hands in ranges.items():
        sets = HandArray.of(hands).without(given if len(hands) > 1 else ()).sets
        thinned[player] = sets[rng.sample(range(len(sets)), min(len(sets), _MOST_HANDS))].tolist()
    if not all(thinned.values()):
        raise InputError(_NOT_FOUND)
    return thinned


class _Search:
    """Backtracking. The player with the fewest hands goes first, and takes the least wanted."""

    def __init__(self, ranges: list[list[int]]) -> None:
        self._ranges, self._comparisons = ranges, 0

    def finds_a_deal(self) -> bool:
        wanted = [
            sum(sum(hand >> card & 1 for hand in hands) / len(hands) for hands in self._ranges)
            for card in DECK
        ]

        def demand(hand: int) -> float:
            return sum(wanted[card] for card in _cards_of(hand))

        return self._deal([sorted(hands, key=demand) for hands in self._ranges])

    def _deal(self, ranges: list[list[int]]) -> bool:
        if not ranges:
            return True
        narrowest, *others = sorted(ranges, key=len)
        for taken in narrowest:
            self._comparisons += 50 + sum(map(len, others))  # a step costs as much as 50 more
            if self._comparisons > _MOST_COMPARISONS:
                raise _GaveUp
            if self._deal([[hand for hand in hands if not hand & taken] for hands in others]):
                return True
        return False


def _most_players(hands: set[int], size: int, enough: int) -> int:
    """An upper bound on how many of these hands can be dealt at once, up to `enough`.

    At most one player holds any one card. Without some cards, the other hands fall into groups that
    share no card, and each group serves only as many players as it has cards for. This is the
    Tutte-Berge bound, with the commonest cards as those that are left out.
    """
    bound = enough
    for left_out in range(enough):
        bound = min(bound, left_out + sum(cards.bit_count() // size for cards in _groups(hands)))
        # With so many hands, leaving out a few more cards will not lower the bound.
        if not hands or len(hands) > (enough - left_out) * len(DECK):
            break
        ((commonest, _),) = Counter(c for hand in hands for c in _cards_of(hand)).most_common(1)
        hands = {hand for hand in hands if not hand >> commonest & 1}
    return bound


def _groups(hands: set[int]) -> list[int]:
    """The sets of cards that are linked by these hands."""
    groups: list[int] = []
    for hand in hands:
        linked = [group for group in groups if group & hand]
        groups = [group for group in groups if not group & hand] + [sum(linked) | hand]
    return groups


def _cards_of(hand: int) -> list[int]:
    cards = []
    while hand:
        cards.append(card := hand.bit_length() - 1)
        hand ^= 1 << card
    return cards
