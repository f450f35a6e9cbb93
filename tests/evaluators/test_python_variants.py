"""The Python entrants in every variant: REF on known hands, and the others against REF."""

import random
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import pytest

from testbed import parse_cards
from testbed.poker import Rank
from testbed_evaluators import omt, prm, ref, tab
from testbed_evaluators.peers import pkk, trs

ENTRANTS = {
    "PRM": prm,
    "TAB": tab,
    "OMT": omt,
    "TRS": trs.Treys(),
    "PKK": pkk.PokerKit(),
}
CARDS = {"six": 6, "five": 5, "deuce-seven": 5, "badugi": 4}
CARDS |= {"omaha": 9, "omaha5": 10, "omaha6": 11, "omaha-low": 9, "omaha5-low": 10}

# Each hand beats the next. In Omaha the board comes first.
LADDERS = {
    "five": [("2c 3d 4h 5s 6c", "straight"), ("Ac 2d 3h 4s 5c", "straight")],
    "omaha": [
        ("As Ks Qs Js 2d  3s 4s 7h 8h", "flush"),
        ("9c 9d 9h 9s 2d  Ac Kd 7h 8h", "three_of_a_kind"),
        ("As Ks Qs Js 2d  Ts 4c 7h 8h", "high_card"),
    ],
    "omaha-low": [
        ("Ac 2c 3c Kd Kh  4c 5c Qs Qh", "high_card"),
        ("8c 7d 6h Kd Kh  4c 5c Qs Qh", "high_card"),
        ("Ac 2c 3d 4d 5h  6c 9c Qs Qh", "invalid"),
    ],
    "short-deck": [
        ("6c 7c 8c 9c Jc Kd Qh", "flush"),
        ("Ac Ad Ah Kc Kd 6s 7s", "full_house"),
        ("Ac 6d 7h 8s 9c 9d 9h", "straight"),
        ("Ac Ad Ah Kc Qd 6s 7s", "three_of_a_kind"),
    ],
    "short-deck-trips": [
        ("6c 6d 6h 7s 8c 9d Th", "three_of_a_kind"),
        ("Ac Kd Qh Js Tc 6d 7h", "straight"),
    ],
    "razz": [
        ("Ac 2c 3c 4c 5c Kd Kh", "high_card"),
        ("Kc Qd Jh Ts 9c 9d 9h", "high_card"),
        ("Ac Ad Kh Ks Qc Qd Jh", "pair"),
        ("2c 2d 3h 3s 4c 4d 5h", "pair"),
        ("Ac Ad Ah As 2c 2d 2h", "full_house"),
    ],
    "stud-low": [
        ("Ac 2c 3c 4c 5c Kd Kh", "high_card"),
        ("8c 7d 6h 5s 4c 4d 4h", "high_card"),
        ("Ac Ad 2h 3s 4c 9d 9h", "invalid"),
    ],
    "deuce-seven": [
        ("7c 5d 4h 3s 2c", "high_card"),
        ("Kc Qd Jh Ts 8c", "high_card"),
        ("Ac 2d 3h 4s 5c", "high_card"),
        ("2c 3d 4h 5s 6c", "straight"),
        ("Ac 2c 3c 4c 5c", "flush"),
    ],
    "badugi": [
        (cards, "high_card")
        for cards in ("Ac 2d 3h 4s", "Kc Qd Jh Ts", "Ac 2d 3h 4h", "Ac Ad 2c 2d", "Ac 2c 3c 4c")
    ],
}


@contextmanager
def playing(plugin, variant):
    """Gives a function from cards to their value, their rank and what decode returns."""

    def play(cards):
        hand = [0] * hand_size
        for card in cards:
            plugin.pet_addcard(hand, plugin.pet_makecard(card))
        value = plugin.pet_evaluate(hand)
        decoded = plugin.pet_decode(hand, value) if hasattr(plugin, "pet_decode") else None
        return sign * value, plugin.pet_ranktran(plugin.pet_rank(value)), decoded

    info = plugin.pet_info()
    if info.unavailable:
        pytest.skip(info.unavailable)
    hand_size, sign = info.hand_size, -1 if info.lower_wins else 1
    takes_variant = "variant" in plugin.pet_init.__code__.co_varnames
    assert (plugin.pet_init(variant) if takes_variant else plugin.pet_init()) == 0
    try:
        yield play
    finally:
        getattr(plugin, "pet_cleanup", lambda: None)()


def sample(variant, count):
    """Two hands in three have few faces or few suits, so that the rare ranks come up."""
    rng = random.Random(variant)
    every_face = range(4 if variant.startswith("short-deck") else 0, 13)
    for number in range(count):
        faces = rng.sample(every_face, rng.randint(3, 6)) if number % 3 == 1 else every_face
        suits = rng.sample(range(4), 2) if number % 3 == 2 else range(4)
        deck = [13 * suit + face for suit in suits for face in faces]
        yield rng.sample(deck, CARDS.get(variant, 7))


@pytest.mark.parametrize("variant", LADDERS)
def test_ref_on_the_hands_that_set_a_variant_apart(variant):
    with playing(ref, variant) as play:
        played = [play(parse_cards(cards)) for cards, _ in LADDERS[variant]]
    assert [Rank(rank).name.lower() for _, rank, _ in played] == [r for _, r in LADDERS[variant]]
    assert all(better[0] > worse[0] for better, worse in pairwise(played))


@pytest.mark.parametrize(
    ("name", "variant"),
    [(name, variant) for name, each in ENTRANTS.items() for variant in each.pet_info().variants],
)
def test_an_entrant_agrees_with_ref(name, variant):
    hands = [list(parse_cards(cards)) for cards, _ in LADDERS.get(variant, [])]
    hands += sample(variant, 30 if name == "PKK" else 150)
    choices, ranking = ref.RULES[variant]
    score, pairs = partial(ref.score_of, ranking=ranking), set()
    with playing(ENTRANTS[name], variant) as play:
        for cards in hands:
            value, rank, decoded = play(cards)
            right = max(map(score, choices(cards)))
            pairs.add((right, value))
            assert rank == ref.rank_of(right)
            if decoded:
                best = [set(each) for each in choices(cards) if score(each) == right]
                assert decoded[0] == rank
                assert set(decoded[1]) in ([set()] if rank == Rank.INVALID else best)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(sorted(pairs)))


def test_the_quick_entrants_play_every_variant_between_them():
    assert sorted(tab.pet_info().variants + omt.pet_info().variants) == sorted(ref.RULES)
