"""Omaha ranges in ProPokerTools' generic syntax, against definitions that try every hand."""

import pickle
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import refused
from testbed import InputError, parse_cards
from testbed_equity import equity
from testbed_equity.ranges.parser import read_range
from testbed_equity.rules import least_weight

FACES = "23456789TJQKA"


@cache
def in_order(faces):
    return tuple(sorted(faces))


@cache
def choices_of(faces):
    return {some for count in range(6) for some in combinations(faces, count)}


class Hand:
    def __init__(self, cards):
        self.set = sum(1 << card for card in cards)
        self.names = {FACES[card % 13] + "cdhs"[card // 13] for card in cards}
        self.faces = Counter(name[0] for name in self.names)
        self.suits = Counter(name[1] for name in self.names)
        self.choices = choices_of(in_order("".join(self.faces.elements())))
        self.by_face = sorted(self.faces.values(), reverse=True)
        self.by_suit = sorted(self.suits.values(), reverse=True)

    def has(self, *lists):
        """Whether it has all the faces of one of these lists."""
        return not self.choices.isdisjoint(map(in_order, lists))

    def among(self, faces):
        return sum(self.faces[face] for face in faces)

    def suited(self, faces):
        return [suit for suit in "cdhs" if all(face + suit in self.names for face in faces)]


@cache
def hands_to_try(size):
    """Every 17th hand of four cards, and as many of five. The slow test tries all of four."""
    every = [*combinations(range(52), 4)][::17]
    if size == 5:
        every = {tuple(sorted({*cards, n % 52})) for n, cards in enumerate(every)}
    return [Hand(cards) for cards in every if len(cards) == size]


@cache
def rundowns(*steps):
    """The faces of each run that falls by these steps, in any order."""
    runs = product({*permutations(steps)}, range(sum(steps), 13))
    return [{FACES[top - sum(each[:n])] for n in range(4)} for each, top in runs]


MEANINGS = {
    "AA": lambda h: h.has("AA"),
    "aa**": lambda h: h.has("AA"),
    "AAKK": lambda h: h.has("AAKK"),
    "As": lambda h: "As" in h.names,
    "A♠K♥": lambda h: {"As", "Kh"} <= h.names,
    "99:As": lambda h: h.has("99") and "As" in h.names,
    "AsKh": lambda h: {"As", "Kh"} <= h.names,
    "10sA": lambda h: "Ts" in h.names and h.has("A"),
    "ss": lambda h: h.suits["s"] >= 2,
    "Ass": lambda h: "As" in h.names and h.suits["s"] >= 2,
    "xx": lambda h: h.by_suit[0] >= 2,
    "wxyz": lambda h: len(h.suits) == 4,
    "sxx": lambda h: h.suits["s"] and any(h.suits[suit] >= 2 for suit in "cdh"),
    "AxKx": lambda h: h.suited("AK"),
    "AxKxyy": lambda h: any(h.suits[y] >= 2 for x in h.suited("AK") for y in "cdhs" if y != x),
    "AxAyxy": lambda h: sum(h.suits[suit] >= 2 for suit in h.suited("A")) >= 2,
    "RR": lambda h: h.by_face[0] >= 2,
    "AARR": lambda h: h.has(*("AA" + 2 * face for face in FACES[:-1])),
    "RxRyOxOy": lambda h: any(len(h.suited(two)) >= 2 for two in combinations(h.faces, 2)),
    "RONP": lambda h: len(h.faces) >= 4,
    "[T-A]": lambda h: h.among("TJQKA"),
    "[A-T][T+][T-A][T-A]": lambda h: h.among("TJQKA") >= 4,
    "A[2-5][5-]": lambda h: h.has("A") and h.among("2345") >= 2,
    "[A,K,3-2]s": lambda h: h.names & {"As", "Ks", "3s", "2s"},
    "$B$B$M": lambda h: h.among("AKQJ") >= 2 and h.among("T987"),
    "$L$L$Z": lambda h: h.among("A2345678") >= 3 and h.among("23456"),
    "$W$W$N": lambda h: h.among("A2345") >= 2 and h.among("KQJT9"),
    "$F$R": lambda h: h.among("KQJ") and h.among("AKQJT") >= 2,
    "$ds": lambda h: h.by_suit[1:2] >= [2],
    "$ss": lambda h: h.by_suit[0] >= 2 and len(h.suits) >= 3,
    "$o": lambda h: len(h.suits) > 1,
    "AA$s": lambda h: h.has("AA") and h.by_suit[0] >= 2,
    "$np": lambda h: h.by_face[0] == 1,
    "$nt": lambda h: h.by_face[0] < 3,
    "$op": lambda h: h.by_face[0] >= 2 and len(h.faces) >= 3,
    "$tp": lambda h: h.by_face[1:2] >= [2],
    "$0g": lambda h: any(map(set(h.faces).issuperset, rundowns(1, 1, 1))),
    "$1g": lambda h: any(map(set(h.faces).issuperset, rundowns(1, 1, 2))),
    "$2g": lambda h: any(map(set(h.faces).issuperset, rundowns(1, 1, 3))),
    "QQ+": lambda h: h.has("QQ", "KK", "AA"),
    "JJ-99": lambda h: h.has("JJ", "TT", "99"),
    "KK**+": lambda h: h.has("KK", "AA"),
    "7654-": lambda h: h.has("7654", "6543", "5432"),
    "JT98+": lambda h: h.has("JT98", "QJT9", "KQJT", "AKQJ"),
    "Ax2x-Ax4x": lambda h: h.suited("A2") or h.suited("A3") or h.suited("A4"),
    "AA,KK": lambda h: h.has("AA", "KK"),
    "AA** KK**": lambda h: h.has("AA", "KK"),
    "AA:22": lambda h: h.has("AA22"),
    "99:AK": lambda h: h.has("99AK"),
    "AA!K": lambda h: h.has("AA") and not h.has("K"),
    "*!A!$ds": lambda h: not h.has("A") and h.by_suit[1:2] < [2],
    "(AA,KK)$ds": lambda h: h.has("AA", "KK") and h.by_suit[1:2] >= [2],
    "AA,KK:ss!(Q,J)": lambda h: (
        h.has("AA") or (h.has("KK") and h.suits["s"] > 1 and not h.among("QJ"))
    ),
    "[AA-KK]:[2-3]": lambda h: h.has("AA", "KK") and h.among("23"),
}


def assert_means(text, variant, size):
    hands = hands_to_try(size)
    found = np.isin([each.set for each in hands], read_range(text, variant).sets.astype(np.int64))
    assert found.tolist() == [bool(MEANINGS[text](each)) for each in hands], text


@pytest.mark.parametrize("text", MEANINGS)
def test_each_form_has_the_hands_that_it_describes(text):
    assert_means(text, "omaha-hilo", 4)


@pytest.mark.slow
def test_each_form_has_as_many_combos_as_brute_force_finds():
    every = [*map(Hand, combinations(range(52), 4))]
    for text, meaning in MEANINGS.items():
        assert len(read_range(text, "omaha")) == sum(map(bool, map(meaning, every))), text


@pytest.mark.slow
def test_each_form_with_five_cards():
    for text in MEANINGS.keys() - {"AA** KK**", "xx"}:  # one is ambiguous, and one is every hand
        assert_means(text, "omaha5", 5)
    assert len(read_range("AA", "omaha5-hilo")) == sum(
        comb(4, n) * comb(48, 5 - n) for n in (2, 3, 4)
    )


def test_the_known_equity_of_aces():
    result = equity("AA**", "KhQh9c8c", board="Qs9h4d2sKd", variant="omaha")
    assert len(read_range("AA**", "omaha")) == 6961
    assert (result.cases, round(100 * result.players[0].equity, 4)) == (4603, 3.5194)


def test_weights_and_named_hands_go_with_patterns():
    found = dict(read_range("AA:0.5, AAKK:25%, As Ah Ks Kh, 7c6c5d4d@10, AAAA:0", "omaha"))
    assert Counter(found.values()) == {0.5: 6961 - 36 - 1, 0.25: 35, 1: 1, 0.1: 1}
    assert found[tuple(sorted(parse_cards("AsAhKsKh")))] == 1
    assert {*read_range("40:AA", "omaha").values()} == {0.4}


@pytest.mark.parametrize(
    "hands", ["(As7h5sKh,QsQhJsJh)", "A♠7♥5♠K♥,QsQhJsJh", "\nAs  7h-5s Kh,QsQhJsJh"]
)
def test_among_whole_hands_two_digits_are_a_weight(hands):
    assert [*read_range(f"75:{hands}", "omaha").values()] == [0.75, 0.75]


def test_all_hands_are_a_random_hand():
    assert read_range("****", "omaha") is read_range("RR,$np", "omaha") is None
    assert len(read_range("random:0.5", "omaha")) == comb(52, 4)


def test_a_range_survives_the_trip_to_a_worker_and_cannot_be_changed():
    found = read_range("AAK:0.5", "omaha")
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, repr(copy)) == (found, repr(found))
    assert repr(found) != repr(read_range("AAK:0.4", "omaha"))
    with pytest.raises(ValueError, match="read-only"):
        copy.weights[0] = 1


@pytest.mark.parametrize(
    ("text", "marked", "cause"),
    [
        ("AA,KKq7g", "KKq7g", "cannot read 'g'"),
        ("AA,AKQJT", "AKQJT", "more cards than the 4"),
        ("AA,15%", "15%", "programs disagree on which hands are the best"),
        ("$qq", "$qq", "cannot read '$qq'"),
        ("$dsAA", "$dsAA", "can follow $ds"),
        ("AAKKds", "AAKKds", "AAKK$ds"),
        ("AKs", "AKs", "AxKx"),
        ("AKo", "AKo", "AxKx"),
        ("AT+", "AT+", "Write both ends"),
        ("A234+", "A234+", "Write both ends"),
        ("AK-T8", "AK-T8", "moves by the same number"),
        ("AA-TTT", "AA-TTT", "as many cards"),
        ("xx+", "xx+", "runs between faces"),
        ("[A-K-Q]x", "[A-K-Q]x", ""),
        ("AA KK", "AA", "write AAKK or AA, KK"),
        ("As,Ah,Ks,Kh", "As,Ah,Ks,Kh", "write AsAhKsKh for all"),
        ("(AK)(QJ)", ")(", "Suited cards are AxKx"),
        ("{AK}", "{", "braces"),
        ("AsAs", "AsAs", "duplicate"),
        ("AsKAs", "AsKAs", "no hand is like that"),
        ("AAA:KK", ":", "no hand is on both sides"),
        ("AA:0.5,KK:0.3", "KK", "neither of those is narrower"),
        ("AAxx", "AAxx", "AA** for any other cards, or AAx*x for one suit"),
        ("AA:ds", "ds", "write $ds"),
        ("AAss", "AAss", "AA:Ax*x"),
        ("AKQJ $ds", "$ds", "write AKQJ$ds or AKQJ, $ds"),
        ("As,Ah,Ks,Kh\nQs,Qh,Js,Jh", "As,Ah,Ks,Kh", "write AsAhKsKh for all"),
        ("AsAhKsKh,QsQhJs", "QsQhJs", "write QsQhJs*"),
        ("As7h5sKh:75", ":75", "write 75%"),
        ("AsKsQhJh,25", "25", "AsKsQhJh:25% for a weight"),
        ("AAKK 5", "5", "AAKK:5% for a weight"),
        ("100:AA,75:KK", "75", "75%: for a weight"),
    ],
)
def test_what_is_not_understood_is_pointed_at(text, marked, cause):
    with pytest.raises(InputError) as raised:
        read_range(text, "omaha")
    message, shown, marks = str(raised.value).splitlines()
    assert cause in message
    assert shown[marks.index("^") : len(marks)] in marked


@pytest.mark.parametrize(
    ("text", "variant", "limit"),
    [
        ("(" * 21 + "AA" + ")" * 21, "omaha", "at most 20 deep"),
        (",".join(map("".join, permutations(FACES, 3))), "omaha", "at most 1,000 patterns"),
        (",".join(map("".join, permutations(FACES, 3))), "omaha5", "at most 200 patterns"),
        ("AA", "omaha6", "a range is hands of 6 cards"),
    ],
    ids=["depth", "four cards", "five cards", "six cards"],
)
def test_a_limit_is_refused_before_any_hand_is_matched(text, variant, limit, monkeypatch):
    monkeypatch.delattr("testbed_equity.ranges.matching.Classes")
    with pytest.raises(InputError, match=limit):
        read_range(text, variant)


def test_cards_that_the_shell_has_split_are_not_taken_for_ranges():
    assert "as one word" in refused(
        "equity", "--variant", "omaha", "As", "Ah", "Ks", "Kh", "random"
    )


def test_ranges_that_cannot_be_dealt_together():
    with pytest.raises(InputError, match="ranges 1, 2 and 4 cannot be dealt together"):
        equity("AA", "AA", "KK", "A", variant="omaha")
    with pytest.raises(InputError, match="no deal was found"):
        equity(*["[K-A][K-A]"] * 5, variant="omaha")
    assert equity("A", "A", "A", "A", variant="omaha", trials=100).cases == 100


@pytest.mark.slow
def test_a_full_table_of_wide_ranges_is_refused_as_input():
    assert "overlap too much" in refused("equity", "--variant", "omaha", *["$ds:$np"] * 9)


@settings(max_examples=300, deadline=None)
@given(st.text("AK29T10RsohxyB$d+-,:@!%.()[]* ", max_size=9))
def test_any_text_is_a_range_or_an_input_error(text):
    try:
        found = read_range(text, "omaha")
    except InputError:
        return
    assert found is None or 0 < least_weight(found) <= 1
