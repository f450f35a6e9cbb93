"""Showdowns that one rule decides.

Hands are made so that rare ones are common, and each is described by the traits that might make a
calculator misjudge it, such as "two threes of a kind among the seven cards". A mistake changes a
pot only if it moves a hand past its rival, so each meets the hands next below and above it on its
board, and one that ties. A showdown is kept if it is the first in which some rule decides.
"""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from testbed import format_cards, poker
from testbed.games import Card, alive, face_of, suit_of
from testbed_equity.calculators import plain
from testbed_equity.checks.cases import FLOP, PREFLOP, RIVER, TURN, Case, Dealer
from testbed_equity.hand_array import Array
from testbed_equity.rules import FACES, FULL_BOARD, RULES, Hand, Matchup, Tally

#: A topic, and then whatever tells this rule from the others.
Rule: TypeAlias = tuple[Any, ...]

#: So many hands are made, and of those so many are kept for each trait.
_HANDS, _EXAMPLES = 4000, 5
#: The rival below, the one that ties if there is one, and the one above.
_NEIGHBOURS = 3
_FULL_TABLES = 300  # for each number of players
_ACE, _EIGHT = FACES.index("A"), FACES.index("8")


class _Table(NamedTuple):
    board: tuple[Card, ...]
    holes: tuple[Hand, ...]


class _Held(NamedTuple):
    """A player's hand on a board. `faces` are of the cards that play, in the order that decides."""

    hole: Hand
    hand_class: int
    category: str
    faces: tuple[int, ...]
    #: The next best category that other cards of the hand would make.
    runner_up: str
    #: The best class that other cards of the hand would make, and the best in that next category.
    next_best: int
    next_best_category: int
    #: Which of the board's cards and then the hole's play, by their places.
    places: tuple[int, ...]


def showdowns(variant: str, seed: int) -> Iterator[Case]:
    """The showdowns that are kept.

    A tenth are asked again before the river, with all cards dead but those that are to come.
    """
    rng, rules = random.Random(f"{seed} showdowns"), RULES[variant]
    dealer, shown = Dealer(variant, f"{seed} showdowns"), set[Rule]()
    kept: list[tuple[str, _Table]] = []
    lows = _lows(dealer, variant) if rules.low else ()
    for source in (_heads_up(variant, rng), lows, _full_tables(dealer, variant)):
        for table, its_rules in source:
            if new := [rule for rule in its_rules if rule not in shown]:
                shown.update(new)
                kept.append((new[0][0], table))
    for _, some in groupby(kept, key=lambda each: len(each[1].holes)):
        topics, tables = zip(*some, strict=True)
        for topic, table, shares in zip(topics, tables, _shares(tables, variant), strict=True):
            matchup = Matchup(tuple({hole: 1.0} for hole in table.holes), table.board, (), variant)
            wins, ties = [int(s == 1) for s in shares], [int(0 < s < 1) for s in shares]
            yield (case := Case(topic, matchup, Tally(shares, 1, wins, ties)))
            if rng.random() < 0.1:
                street = rng.choice([PREFLOP, FLOP, TURN])
                dead = tuple(sorted(set(rules.deck).difference(table.board, *table.holes)))
                earlier = replace(matchup, board=table.board[:street], dead=dead)
                yield replace(case, topic="dead cards", matchup=earlier)


def _shares(tables: Sequence[_Table], variant: str) -> list[list[float]]:
    alive()
    boards, holes = (np.array(each, np.uint8) for each in zip(*tables, strict=True))
    shares: list[list[float]] = plain.plugin.shares(variant, boards, holes).T.tolist()
    return shares


def _heads_up(variant: str, rng: random.Random) -> Iterator[tuple[_Table, Iterable[Rule]]]:
    hands = _hands_of_every_kind(variant, rng)
    tables = list(_with_rivals(hands, variant, rng))
    for (board, _), (held, *rivals) in zip(tables, _judged(tables, variant), strict=True):
        traits = list(_traits(board, held, variant))
        for place, rival in enumerate(rivals):
            low, high = sorted([held, rival], key=lambda each: each.hand_class)
            rules = [("categories", low.category, "below", high.category), *_between(low, high)]
            if place < _NEIGHBOURS:
                # The hand's fall must take it past the rival, or the showdown shows nothing.
                steps = (
                    held.next_best_category,
                    held.next_best,
                    held.hand_class,
                    held.hand_class + 1,
                )
                closeness = bisect(steps, rival.hand_class), rival.category == held.category
                rules += [(*trait, *closeness) for trait in traits]
            yield _Table(board, tuple(rng.sample([held.hole, rival.hole], 2))), rules


def _hands_of_every_kind(variant: str, rng: random.Random) -> list[_Table]:
    """A few hands with each trait. Each table has a single player."""
    tables = [_made_hand(variant, rng) for _ in range(_HANDS)]
    kept, examples = [], Counter[Rule]()
    for table, (held,) in zip(tables, _judged(tables, variant), strict=True):
        traits = list(_traits(table.board, held, variant))
        if any(examples[trait] < _EXAMPLES for trait in traits):
            examples.update(traits)
            kept.append(table)
            if not RULES[variant].is_omaha:  # a kicker decides only if it is the player's own
                cards = sorted(table.board + held.hole, key=lambda c: face_of(c) == held.faces[-1])
                kept.append(_Table(tuple(cards[:FULL_BOARD]), (tuple(sorted(cards[FULL_BOARD:])),)))
    return kept


def _made_hand(variant: str, rng: random.Random) -> _Table:
    """A hand put together from runs, suited cards and cards of one face, which often overlap."""
    faces, size = RULES[variant].faces, FULL_BOARD + RULES[variant].hole_cards
    cards: dict[Card, None] = {}
    suit = rng.randrange(4)
    while len(cards) < size:
        start = rng.choice([face_of(c) for c in cards] if cards and rng.random() < 0.4 else faces)
        length = rng.choice([4, 5, 5, 5, 6, 7])
        run = [faces[(start - faces[0] + step) % len(faces)] for step in range(length)]
        match rng.choice(["suited run", "run", "suited", "one face", "one face", "pairs", "any"]):
            case "suited run":
                more = [13 * suit + face for face in run]
            case "run":
                more = [13 * rng.choice([suit, *range(4)]) + face for face in run]
            case "suited":
                more = [13 * suit + face for face in rng.sample(faces, length)]
            case "one face":
                more = [13 * each + start for each in rng.sample(range(4), rng.randint(2, 4))]
            case "pairs":
                pairs = rng.sample(faces, rng.randint(2, 3))
                more = [13 * each + face for face in pairs for each in rng.sample(range(4), 2)]
            case _:
                more = [13 * rng.randrange(4) + face for face in rng.sample(faces, length - 3)]
        cards |= dict.fromkeys(more)
    dealt = rng.sample(list(cards)[:size], size)
    return _Table(tuple(dealt[:FULL_BOARD]), (tuple(sorted(dealt[FULL_BOARD:])),))


def _with_rivals(hands: Sequence[_Table], variant: str, rng: random.Random) -> Iterator[_Table]:
    """Each hand, then its neighbours on its board, and then some others.

    Its rivals are every two of the cards that are left, in Omaha with some others beside them.
    """
    rules = RULES[variant]
    left = range(len(rules.deck) - FULL_BOARD - rules.hole_cards)
    choices = np.array(
        [
            [*two, *rng.sample([n for n in left if n not in two], rules.hole_cards - 2)]
            for two in combinations(left, 2)
        ]
    )
    for board, (hole,) in hands:
        alive()
        rest = [card for card in rules.deck if card not in board and card not in hole]
        holes = np.vstack([hole, np.array(rng.sample(rest, len(rest)))[choices]])
        rows = np.hstack([np.tile(board, (len(holes), 1)), holes])
        classes = poker.evaluate(rows, variant=rules.high)
        order = np.argsort(classes[1:], kind="stable") + 1
        below, above = (np.searchsorted(classes[order], classes[0] + step) for step in (0, 1))
        neighbours = [below - 1, rng.randint(below, max(below, above - 1)), above]
        others = [0, len(order) - 1, below - rng.randint(2, 100), rng.randrange(len(order))]
        chosen = order[np.clip([*neighbours, *others], 0, len(order) - 1)]
        yield _Table(board, (hole, *(tuple(sorted(each)) for each in holes[chosen].tolist())))


def _between(low: _Held, high: _Held) -> Iterator[Rule]:
    """What decides between two hands of one category."""
    if low.category != high.category:
        return
    holes = [sorted(map(face_of, held.hole), reverse=True) for held in (low, high)]
    if low.hand_class == high.hand_class:
        playing = sorted(sum(p >= FULL_BOARD for p in held.places) for held in (low, high))
        yield "split pots", low.category, holes[0] == holes[1], *playing
        return
    differences = [mine - theirs for mine, theirs in zip(high.faces, low.faces, strict=True)]
    decides = next(place for place, difference in enumerate(differences) if difference)
    # A calculator that adds up kickers, or compares the hole cards, gets these the wrong way round.
    yield "kickers", high.category, decides, sum(differences) <= 0
    yield "kickers", high.category, "hole cards", holes[0] > holes[1], holes[0] == holes[1]
    yield "kickers", high.category, "with an ace", _ACE in low.faces, _ACE in high.faces


def _traits(board: Sequence[Card], held: _Held, variant: str) -> Iterator[Rule]:
    """What might make a calculator misjudge this hand."""
    cards, category = [*board, *held.hole], held.category
    faces, suits = Counter(map(face_of, cards)), Counter(map(suit_of, cards))
    (suit, suited), groups = suits.most_common(1)[0], _groups(faces)
    yield "categories", category, held.runner_up
    if "straight" in category:
        yield "straights", category, *held.faces[:2]
        run = _longest_run(
            face_of(c) for c in cards if suit_of(c) == suit or category == "straight"
        )
        is_lowest_but_one = held.faces[-1] == RULES[variant].faces[0] and _ACE not in held.faces
        yield "straights", category, "in a run of", run, _ACE in faces and is_lowest_but_one
        yield "straights", category, "beside", *groups[:2]
    elif category in ("four of a kind", "full house"):
        yield "categories", category, "of aces", held.faces[0] == _ACE, held.faces[-1] == _ACE
    elif category == "flush":
        yield "flushes", "to the ace", held.faces[0] == _ACE
        yield "flushes", "in a run of", _longest_run(c % 13 for c in cards if suit_of(c) == suit)
    elif (run := _longest_run(faces)) >= 4:  # Q-K-A-2-3 is no straight
        yield "straights", "none, in a run of", run
    if suited >= 5:
        yield "flushes", category, suited
        yield "flushes", "flush" in category, "suit", suit
    if not RULES[variant].is_omaha:
        # The last number tells whether the lowest card that plays is one of a pair.
        yield "categories", category, "from", *groups, faces[held.faces[-1]]
        yield "cards that play", category, sum(place >= FULL_BOARD for place in held.places)
        return
    # Exactly two hole cards play, whatever the others would make.
    yield "cards that play", "of the board", held.places[:3]
    yield "cards that play", "of the hole", held.places[3:]
    yield "cards that play", category, "on", *_groups(Counter(map(face_of, board)))
    yield "cards that play", category, "with", *_groups(Counter(map(face_of, held.hole)))[:2]
    if suited >= 5 and "flush" not in category:
        yield "cards that play", "suited", sum(suit_of(card) == suit for card in board)
    if "straight" not in category and _longest_run(faces) >= 5:
        yield "cards that play", "in a run", _longest_run(map(face_of, board))


def _groups(faces: Counter[int]) -> list[int]:
    return sorted((copies for copies in faces.values() if copies > 1), reverse=True)


def _longest_run(faces: Iterable[int]) -> int:
    """The length of the longest run of neighbouring faces, in which the two follows the ace."""
    bits = sum(1 << face for face in set(faces))
    return max(map(len, f"{bits << len(FACES) | bits:b}".split("0")))


def _judged(tables: Sequence[_Table], variant: str) -> Iterator[list[_Held]]:
    """Every five cards that may play are ranked, to learn which do, and what else they make."""
    rules = RULES[variant]
    five_cards = "holdem" if rules.is_omaha else rules.high
    cards = np.array([[*board, *hole] for board, holes in tables for hole in holes], np.uint8)
    choices = [
        places
        for places in combinations(range(cards.shape[1]), 5)
        if not rules.is_omaha or places[2] < FULL_BOARD <= places[3]
    ]
    fives = cards[:, choices]
    classes = poker.evaluate(fives.reshape(-1, 5), variant=five_cards).reshape(len(cards), -1)
    starts, names = _categories(fives.reshape(-1, 5), classes.ravel(), five_cards)
    best, categories = classes.argmax(axis=1), np.searchsorted(starts, classes, side="right")
    top = categories.max(axis=1)
    runners_up = np.where(categories < top[:, None], categories, 0).max(axis=1).tolist()
    rows, highest = np.arange(len(cards)), classes.max(axis=1, keepdims=True)
    lesser = classes < highest, categories < top[:, None]
    next_best = np.array([np.where(each, classes, 0).max(axis=1) for each in lesser]).T.tolist()
    playing, hand_classes = (fives[rows, best] % 13).tolist(), classes[rows, best].tolist()
    each = iter(zip(hand_classes, playing, runners_up, next_best, best.tolist(), strict=True))
    for _, holes in tables:
        yield [
            _Held(
                hole,
                hand_class,
                names[bisect(starts, hand_class)],
                tuple(sorted(faces, key=lambda face: (faces.count(face), face), reverse=True)),
                names[runner_up],
                lower[0],
                lower[1],
                choices[choice],
            )
            for hole, (hand_class, faces, runner_up, lower, choice) in zip(
                holes, each, strict=False
            )
        ]


def _categories(fives: Array, classes: Array, variant: str) -> tuple[list[int], list[str]]:
    """The lowest of these classes in each category; and their names, after an empty one."""
    distinct, examples = np.unique(classes, return_index=True)

    def category(place: int) -> str:
        return poker.judge(format_cards(fives[examples[place]]), variant=variant)[0].category

    places, names, start = [], [""], 0
    while start < len(distinct):
        places.append(start)
        names.append(category(start))
        start = bisect(range(len(distinct)), False, start, key=lambda p: category(p) != names[-1])
    return distinct[places].tolist(), names


def _lows(dealer: Dealer, variant: str) -> Iterator[tuple[_Table, Iterable[Rule]]]:
    cards = [card for card in dealer.deck if _height(face_of(card)) <= _EIGHT + 2]
    tables = [_dealt(dealer.given(2, RIVER, cards)) for _ in range(5 * _FULL_TABLES)]
    for table, shares in zip(tables, _shares(tables, variant), strict=True):
        one, other = lows = [_best_low(table.board, hole) for hole in table.holes]
        rules: list[Rule] = []
        for hole, low, share in zip(table.holes, lows, shares, strict=True):
            on_board, held = ({_height(face_of(c)) for c in cs} for cs in (table.board, hole))
            lowest = sorted(held)[:2]
            rules.append(("lows", "up to", *low[:1], -1 in low, share))
            rules.append(("lows", "counterfeited", len(on_board.intersection(lowest)), share))
            counts = (sum(height <= _EIGHT for height in some) for some in (on_board, held))
            rules.append(("lows", "low cards", *counts, share > 0))
        if one and other and one != other and max(one[0], other[0]) <= _EIGHT:
            decides = next(place for place in range(5) if one[place] != other[place])
            rules.append(("lows", decides, (sum(one) < sum(other)) == (one < other), max(shares)))
        yield table, rules


def _best_low(board: Sequence[Card], hole: Hand) -> list[int]:
    """The five heights of the best low, from the highest down, even if it does not qualify."""
    on_board, held = ({_height(face_of(card)) for card in cards} for cards in (board, hole))
    lows = ([*two, *sorted(on_board.difference(two))[:3]] for two in combinations(held, 2))
    return min((sorted(low, reverse=True) for low in lows if len(low) == 5), default=[])


def _height(face: int) -> int:
    return -1 if face == _ACE else face


def _full_tables(dealer: Dealer, variant: str) -> Iterator[tuple[_Table, Iterable[Rule]]]:
    """Tables at which each seat wins, and each number of players split the pot or a half of it."""
    for players in range(3, dealer.seats + 1):
        tables = [_dealt(dealer.crowded(players)) for _ in range(_FULL_TABLES)]
        for table, shares in zip(tables, _shares(tables, variant), strict=True):
            seats = [seat for seat, share in enumerate(shares) if share]
            are_neighbours = all(b - a == 1 for a, b in pairwise(seats))
            yield (
                table,
                [
                    ("split pots", *sorted(filter(None, shares))),
                    ("many players", "first winner", seats[0], len(seats) > 1),
                    ("many players", "last winner", seats[-1], len(seats) > 1),
                    ("many players", players, seats[-1] == players - 1, are_neighbours),
                ],
            )


def _dealt(matchup: Matchup) -> _Table:
    return _Table(matchup.board, tuple(hand for hands in matchup.ranges for hand in hands or ()))
