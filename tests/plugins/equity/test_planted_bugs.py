"""Calculators with one plausible bug each, which the matchups that the rules choose must show."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import pytest

from testbed.games import LoadedPlugin, face_of, suit_of
from testbed.poker import Rank
from testbed.poker.rules import ranking
from testbed.poker.rules.ranking import ACE, EIGHT, FIVE, NINE, SIX, TWO
from testbed.poker.rules.variants import variant_named
from testbed_equity import Tally
from testbed_equity.calculators import tuned
from testbed_equity.checks import changes, decisive, draws, showdowns
from testbed_equity.checks.counts import check_counts
from testbed_equity.checks.explaining import Covered
from testbed_equity.rules import RULES, VARIANTS, starting_hand_of

SEED = 1
STRAIGHTS = (Rank.STRAIGHT, Rank.STRAIGHT_FLUSH)


@cache
def cases_of(maker, variant, seed):
    return list(maker(variant, seed))


def in_samples(sample, maker, variant):
    calculator = LoadedPlugin("equity.XYZ", {"sample": sample})
    # The spare matchups are asked while there is time, on which a test must not depend.
    cases = [case for case in cases_of(maker, variant, SEED) if not decisive._is_spare(case)]
    return first_findings(
        decisive.check_decisive(calculator, [case], seed, 1, Covered("sampled"))
        for seed, case in enumerate(cases)
    )


def in_counts(count, maker, variant):
    calculator = LoadedPlugin("equity.XYZ", {"count": count, "seconds": tuned.equity_seconds})
    cases = cases_of(maker, variant, SEED)
    return first_findings(check_counts(calculator, [c], Covered("counted"), {}) for c in cases)


def first_findings(results):
    return next(filter(None, results), [])


@cache
def strength(rank, cards):
    return rank(tuple(map(face_of, cards)), len({*map(suit_of, cards)}) == 1)


class Simple:
    """A sampler as a beginner would write it. Each bug below replaces one of its steps."""

    def __init__(self, variant, **bugs):
        self.rules = RULES[variant]
        self.rank = variant_named(self.rules.high).ranking
        vars(self).update(bugs)
        self.shares = cache(self.shares)  # most matchups here have only a few showdowns

    def fives(self, board, hole):
        if not self.rules.is_omaha:
            return list(combinations(board + hole, 5))
        return [three + two for three in combinations(board, 3) for two in combinations(hole, 2)]

    low_fives = fives

    def five(self, found):
        return found.order

    def high(self, right, hands, cards):
        """`right` is the best of `hands`, which are the strengths of each five of the `cards`."""
        return max(map(self.five, hands))

    def low(self, five):
        return strength(ranking.eight_or_better_low, five).order

    def split(self, values):
        return [(value == max(values)) / values.count(max(values)) for value in values]

    split_low = split

    def deck(self, matchup):
        return matchup.live_cards

    def deck_for_hands(self, deck):
        return deck

    def draw(self, hands, rng):
        return rng.choices(list(hands), list(hands.values()))[0]

    def deal(self, matchup, rng):
        for _ in range(1000):
            holes = [hands and self.draw(hands, rng) for hands in matchup.ranges]
            if len(cards := [card for hole in holes for card in hole or ()]) == len(set(cards)):
                return holes
        raise RanOut

    def shares(self, board, holes):
        highs = []
        for hole in holes:
            hands = [strength(self.rank, five) for five in self.fives(board, hole)]
            highs.append(self.high(max(hands), hands, board + hole))
        shares = self.split(highs)
        lows = [max(map(self.low, self.low_fives(board, h))) for h in holes if self.rules.low]
        if not any(lows):
            return shares
        return [(a + b) / 2 for a, b in zip(shares, self.split_low(lows), strict=True)]

    def __call__(self, matchup, trials, seed):
        rng, pots, live = random.Random(seed), [0] * len(matchup.ranges), self.deck(matchup)
        for _ in range(trials):
            holes = self.deal(matchup, rng)
            held = {card for hole in holes for card in hole or ()}
            deck = [card for card in live if card not in held]
            for seat, hole in enumerate(holes):
                if not hole:
                    holes[seat] = take(self.deck_for_hands(deck), self.rules.hole_cards, rng)
                    deck = [card for card in deck if card not in holes[seat]]
            board = matchup.board + take(deck, 5 - len(matchup.board), rng)
            pots = [*map(sum, zip(pots, self.shares(board, tuple(holes)), strict=True))]
        return Tally([pot / trials for pot in pots])


def take(deck, count, rng):
    if len(deck) < count:
        raise RanOut
    return tuple(rng.sample(deck, count))


class RanOut(Exception):
    """A bug may leave no way to deal. That must not be what gives it away."""


def sampler(**bugs):
    in_variant = cache(partial(Simple, **bugs))

    def sample(matchup, trials, seed):
        try:
            return in_variant(matchup.variant)(matchup, trials, seed)
        except RanOut:
            return tuned.equity_sample(matchup, trials, seed)

    return sample


def overlooking(is_overlooked):
    return {"five": lambda found: () if is_overlooked(found) else found.order}


def cut_short(rank, faces):
    return {"five": lambda found: found.order[: 1 + faces] if found.rank == rank else found.order}


def when(is_wrong, wrong):
    """`wrong` gives the value of a hand for which `is_wrong` holds."""
    return {"high": lambda *hand: wrong(*hand) if is_wrong(*hand) else hand[0].order}


def without_its_rank(right, hands, cards):
    return max((hand.order for hand in hands if hand.rank != right.rank), default=())


def lowest_of_its_rank(right, hands, cards):
    return min(hand.order for hand in hands if hand.rank == right.rank)


def has(*groups):
    return lambda right, hands, cards: (
        sorted((n for n in Counter(map(face_of, cards)).values() if n > 1), reverse=True)
        == [*groups]
    )


def is_a(rank, *also):
    return lambda right, hands, cards: right.rank == rank and {*also} <= {h.rank for h in hands}


def suited(cards):
    return max(Counter(map(suit_of, cards)).values())


def with_a_single_kicker(right, hands, cards):
    """The kicker is the highest card that is in no pair."""
    faces = [*map(face_of, cards)]
    return (*right.order[:5], max(face for face in faces if faces.count(face) == 1))


def with_the_pair_as_kicker(right, hands, cards):
    faces = [*map(face_of, cards)]
    return (*right.order[:5], next(face for face in faces if faces.count(face) == 2))


def wrapping_around(found):
    is_wrapped = set(found.faces) == {ACE - 2, ACE - 1, ACE, TWO, TWO + 1}
    return (Rank.STRAIGHT, TWO + 1) if is_wrapped and found.rank < Rank.STRAIGHT else found.order


def ace_high(rank):
    return {"five": lambda f: (rank, ACE) if (f.rank, f.faces[0]) == (rank, FIVE) else f.order}


def is_straight(high, *ranks):
    return lambda found: found.rank in ranks and found.faces[0] == high


def omaha_fives(is_allowed):
    def fives(board, hole):
        every = combinations(board + hole, 5)
        return [five for five in every if is_allowed([c for c in five if c in hole], five, hole)]

    return fives


def low_if(qualifies, order=lambda low: low.order):
    def low(five):
        found = strength(ranking.ace_to_five_low, five)
        return order(found) if found.rank == Rank.HIGH_CARD and qualifies(found.faces) else ()

    return {"low": low}


def to_the_first(values):
    return [float(seat == values.index(max(values))) for seat in range(len(values))]


def among_the_first(seats):
    return {"split": lambda v: [*Simple.split(None, v[:seats]), *[0] * len(v[seats:])]}


def between_the_first_two_winners(values):
    winners = [seat for seat, value in enumerate(values) if value == max(values)][:2]
    return [(seat in winners) / len(winners) for seat in range(len(values))]


RULE_BUGS = {
    "holdem": {
        "no wheel": overlooking(is_straight(FIVE, *STRAIGHTS)),
        "the wheel is ace high": ace_high(Rank.STRAIGHT),
        "no suited wheel": overlooking(is_straight(FIVE, Rank.STRAIGHT_FLUSH)),
        "no royal flush": overlooking(is_straight(ACE, Rank.STRAIGHT_FLUSH)),
        "the suited wheel is ace high": ace_high(Rank.STRAIGHT_FLUSH),
        "one straight flush is missing": overlooking(is_straight(NINE, Rank.STRAIGHT_FLUSH)),
        "Q-K-A-2-3 is a straight": {"five": wrapping_around},
        "the wheel hides a six-high straight": when(
            lambda right, hands, _: is_straight(SIX, Rank.STRAIGHT)(right), lowest_of_its_rank
        ),
        "the lowest straight flush": when(is_a(Rank.STRAIGHT_FLUSH), lowest_of_its_rank),
        "a straight and a flush are a straight flush": when(
            is_a(Rank.FLUSH, Rank.STRAIGHT), lambda *_: (Rank.STRAIGHT_FLUSH,)
        ),
        "a straight hides a flush": when(is_a(Rank.FLUSH, Rank.STRAIGHT), without_its_rank),
        "three of a kind hide a straight": when(
            is_a(Rank.STRAIGHT, Rank.THREE_OF_A_KIND), without_its_rank
        ),
        "two threes are no full house": when(has(3, 3), without_its_rank),
        "the lower three of two": when(has(3, 3), lowest_of_its_rank),
        "the lower pair fills the house": when(has(3, 2, 2), lowest_of_its_rank),
        "a full house hides four of a kind": when(has(4, 3), without_its_rank),
        "a third pair is no kicker": when(has(2, 2, 2), with_a_single_kicker),
        "a pair is the kicker of four": when(has(4, 2), with_the_pair_as_kicker),
        "seven suited cards are no flush": when(
            lambda right, _, cards: right.rank == Rank.FLUSH and suited(cards) == 7,
            without_its_rank,
        ),
        "a sixth suited card breaks a tie": when(
            is_a(Rank.FLUSH), lambda right, _, cards: (*right.order, suited(cards))
        ),
        "no kicker for four of a kind": cut_short(Rank.FOUR_OF_A_KIND, 4),
        "no fifth card in a flush": cut_short(Rank.FLUSH, 4),
        "no fifth card in a high card": cut_short(Rank.HIGH_CARD, 4),
        "no second kicker for three of a kind": cut_short(Rank.THREE_OF_A_KIND, 4),
        "the board never plays": {"fives": lambda b, h: list(combinations(b + h, 5))[1:]},
        "no ninth seat": among_the_first(8),
        "at most two split a pot": {"split": between_the_first_two_winners},
    },
    "short-deck": {
        "no A-6-7-8-9": overlooking(is_straight(NINE, *STRAIGHTS)),
        "no suited A-6-7-8-9": overlooking(is_straight(NINE, Rank.STRAIGHT_FLUSH)),
        "a full house beats a flush": {"five": lambda found: (found.rank, *found.faces)},
        "three of a kind beat a straight": {"rank": ranking.short_deck_trips_high},
    },
    "short-deck-trips": {
        "a straight hides three of a kind": when(
            is_a(Rank.THREE_OF_A_KIND, Rank.STRAIGHT), without_its_rank
        ),
    },
    "omaha": {
        "four of a kind hide a straight flush": when(
            is_a(Rank.STRAIGHT_FLUSH, Rank.FOUR_OF_A_KIND), without_its_rank
        ),
        "a flush hides a full house": when(is_a(Rank.FULL_HOUSE, Rank.FLUSH), without_its_rank),
        "a suited board plays": {
            "fives": omaha_fives(
                lambda own, five, _: len(own) == 2 or (not own and suited(five) == 5)
            )
        },
        "three suited hole cards play": {
            "fives": omaha_fives(
                lambda own, five, _: len(own) == 2 or len(own) * suited(five) == 15
            )
        },
    },
    "omaha6": {
        "the last two hole cards never play together": {
            "fives": omaha_fives(lambda own, _, hole: len(own) == 2 and own != [*hole[-2:]])
        },
    },
    "omaha-hilo": {
        "a nine is low": low_if(lambda faces: faces[0] <= NINE),
        "the wheel is no low": low_if(lambda faces: FIVE < faces[0] <= EIGHT),
        "lows are compared from the bottom": low_if(
            lambda faces: faces[0] <= EIGHT, lambda low: low.order[::-1]
        ),
        "no fifth card in a low": low_if(lambda f: f[0] <= EIGHT, lambda low: low.order[:-1]),
        "no quarters": {"split_low": to_the_first},
        "three hole cards make a low": {
            "low_fives": omaha_fives(lambda own, *_: len(own) in (2, 3))
        },
    },
}


@pytest.mark.parametrize(
    ("variant", "bug"), [(variant, bug) for variant, bugs in RULE_BUGS.items() for bug in bugs]
)
def test_a_wrong_rule_is_found_in_samples_and_in_counts(variant, bug):
    sample = sampler(**RULE_BUGS[variant][bug])
    assert in_samples(sample, showdowns.showdowns, variant)
    # Each showdown has a single case, so one trial is its count.
    assert in_counts(lambda matchup: sample(matchup, 1, 0), showdowns.showdowns, variant)


def one_after_the_other(order):
    def deal(matchup, rng):
        holes = {}
        for seat, hands in list(enumerate(matchup.ranges))[::order]:
            used = {card for hole in holes.values() for card in hole or ()}
            free = hands and {hand: w for hand, w in hands.items() if used.isdisjoint(hand)}
            if free == {}:
                return deal(matchup, rng)
            holes[seat] = free and Simple.draw(None, free, rng)
        return [holes[seat] for seat in sorted(holes)]

    return {"deal": deal}


def drawing_from(changed):
    return {"draw": lambda hands, rng: Simple.draw(None, changed(list(hands.items())), rng)}


DEALING_BUGS = {
    "the last card is never drawn": {"deck": lambda m: m.live_cards[:-1]},
    "a random hand lacks a card": {"deck_for_hands": lambda deck: [c for c in deck if c != 17]},
    "one dead card is ignored": {"deck": lambda m: replace(m, dead=m.dead[1:]).live_cards},
    "a lone dead card is ignored": {
        "deck": lambda m: (m if m.dead[1:] else replace(m, dead=())).live_cards
    },
    "the last hand is never drawn": drawing_from(lambda hands: dict(hands[:-1] or hands)),
    "a byte chooses the hand": drawing_from(lambda hands: dict(hands[:256])),
    "weights are whole percentages": drawing_from(
        lambda hands: {hand: max(1, round(100 * weight)) for hand, weight in hands}
    ),
    "a weight has a floor": drawing_from(lambda hands: {h: max(w, 1e-6) for h, w in hands}),
    "the first player is dealt first": one_after_the_other(1),
    "the last player is dealt first": one_after_the_other(-1),
}


@pytest.mark.parametrize("bug", DEALING_BUGS)
def test_a_wrong_deal_is_found(bug):
    assert in_samples(sampler(**DEALING_BUGS[bug]), draws.draws, "holdem")


@pytest.mark.parametrize("variant", ["holdem", "short-deck"])
def test_each_card_is_some_matchups_only_out(variant):
    cases = [case for case in cases_of(draws.draws, variant, SEED) if case.topic == "each card"]
    for card in RULES[variant].deck:
        for at_random in (False, True):
            own = (c for c in cases if (None in c.matchup.ranges) == at_random)
            without = (
                (case, replace(case.matchup, dead=(*case.matchup.dead, card)))
                for case in own
                if card not in case.matchup.dead and card in draws.undealt(case.matchup)
            )
            assert any(
                tuned.equity_count(matchup).equities[0] == pytest.approx(case.mistaken)
                and case.truth.equities[0] != pytest.approx(case.mistaken)
                for case, matchup in without
            )


@pytest.mark.parametrize("card", [0, 30, 51])
def test_a_missing_card_is_found_in_a_sampler_that_takes_no_dead_cards(card):
    def sample(matchup, trials, seed):
        is_held = card not in draws.undealt(matchup)
        lacking = matchup if is_held else replace(matchup, dead=(card,))
        return None if matchup.dead else tuned.equity_sample(lacking, trials, seed)

    calculator, cases = (
        LoadedPlugin("XYZ", {"sample": sample}),
        cases_of(draws.draws, "holdem", SEED),
    )
    usable = [case for case in cases if case.topic in ("each card", draws.ONE_OUT)]
    assert decisive.check_decisive(calculator, usable, SEED, 0, Covered("sampled"))


def known_cards(matchup):
    return frozenset(set(range(52)) - set(draws.undealt(matchup)))


def only(street, key):
    return lambda m: key(m) if len(m.board) == street else m


CACHE_KEYS = {
    "no dead cards": lambda m: replace(m, dead=()),
    "no dead cards before the flop": only(0, lambda m: replace(m, dead=())),
    "the number of dead cards": lambda m: replace(m, dead=len(m.dead)),
    "the dead cards' faces": lambda m: replace(m, dead=sorted(map(face_of, m.dead))),
    "the board's faces": lambda m: replace(m, board=[*map(face_of, m.board)]),
    "the flop": lambda m: replace(m, board=m.board[:3]),
    "the board and dead cards together": lambda m: replace(
        m, board=sorted(m.board + m.dead), dead=()
    ),
    "starting hands": lambda m: replace(
        m, ranges=[r and {starting_hand_of(h): w for h, w in r.items()} for r in m.ranges]
    ),
    "the players in any order": lambda m: replace(m, ranges=sorted(map(repr, m.ranges))),
    "two players": lambda m: (replace(m, ranges=m.ranges[:2]), len(m.ranges)),
    "no weights": lambda m: replace(m, ranges=[list(r or ()) for r in m.ranges]),
    "the sum of the weights": lambda m: replace(
        m, ranges=[r and (list(r), sum(r.values())) for r in m.ranges]
    ),
    "a range's first hand and size": lambda m: replace(
        m, ranges=[r and (next(iter(r)), [*r.values()]) for r in m.ranges]
    ),
    "one set of the known cards": lambda m: (known_cards(m), len(m.ranges), len(m.board)),
    "no variant": lambda m: replace(m, variant=""),
}


def remembering(function, key):
    answers = {}

    def answer(matchup, *more):
        if (asked := repr((key(matchup), more))) not in answers:
            answers[asked] = function(matchup, *more)
        return answers[asked]

    return answer


@pytest.mark.parametrize("bug", CACHE_KEYS)
def test_a_cache_whose_key_leaves_something_out_is_found(bug):
    count, sample = (
        remembering(f, CACHE_KEYS[bug]) for f in (tuned.equity_count, tuned.equity_sample)
    )
    first, *_ = in_counts(count, changes.changed_cases, "holdem")
    assert "when asked just after" in first.message
    assert in_samples(sample, changes.changed_cases, "holdem")


def test_a_cache_that_leaves_out_the_trials_is_found():
    answers = {}

    def sample(matchup, trials, seed):
        return answers.setdefault(repr((matchup, seed)), tuned.equity_sample(matchup, trials, seed))

    assert in_samples(sample, draws.draws, "holdem")


def test_a_count_that_gives_back_a_sample_is_found():
    answers = {}

    def either(matchup, *more):
        fresh = tuned.equity_sample(matchup, *more) if more else tuned.equity_count(matchup)
        return answers.setdefault(repr(matchup), Tally(fresh.equities))

    calculator = LoadedPlugin("XYZ", {"count": either, "sample": either})
    cases = cases_of(changes.changed_cases, "holdem", SEED)
    assert check_counts(calculator, cases, Covered("counted"), {})


@pytest.mark.parametrize(
    "variant",
    [v if v == "holdem" else pytest.param(v, marks=pytest.mark.slow) for v in VARIANTS],
)
def test_without_a_bug_nothing_is_found(variant):
    for maker in (showdowns.showdowns, draws.draws, changes.changed_cases):
        assert in_samples(sampler(), maker, variant) == []
        assert in_counts(remembering(tuned.equity_count, repr), maker, variant) == []
    assert all(c.matchup.most_cases == 1 for c in cases_of(showdowns.showdowns, variant, SEED))
