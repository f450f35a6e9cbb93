"""Ranges as players type them, and whether they can be dealt together."""

import random
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import testbed_equity
from testbed import InputError, parse_cards
from testbed_equity.conflicts import can_be_dealt
from testbed_equity.ranges.parser import read_range
from testbed_equity.reading import read_question
from testbed_equity.rules import Matchup, StartingHand, by_starting_hand, format_range

PAIRS = list(combinations(range(52), 2))


def hands(text, variant="holdem"):
    return read_range(text, variant)


def hand(text):
    return tuple(sorted(parse_cards(text)))


def error(text, variant="holdem"):
    with pytest.raises(InputError) as raised:
        read_range(text, variant)
    return str(raised.value)


@pytest.mark.parametrize(
    ("text", "combos"),
    [
        *[("AA", 6), ("AKs", 4), ("AKo", 12), ("AK", 16), ("AsKs", 1), ("22+", 78), ("A2s+", 48)],
        *[("KTo+", 36), ("T9s-65s", 20), ("22-55", 24), ("A2s-A5s", 16), ("Axs", 48), ("K*", 198)],
        *[("66-", 30), ("A5s-", 16), ("AxKx", 4), ("AxKy", 12), ("TT+!AA", 24), ("*:*", 1326)],
        *[
            ("{ TT+, AQ+ }", 62),
            ("*x*x", 312),
            ("xy", 1014),
            ("hh", 78),
            ("Ah*", 51),
            ("*!A", 1128),
        ],
        ("22+,A2s+,KTs+,QTs+,JTs,ATo+,KQo", 210),
    ],
)
def test_a_range_has_the_combos_that_players_count(text, combos):
    assert len(hands(text)) == combos


@pytest.mark.parametrize(
    ("typed", "plainly"),
    [
        ("QQ+", "QQ,KK,AA"),
        ("KTs+", "KTs,KJs,KQs"),
        ("AKs+,32s-", "AKs,32s"),
        ("AQs+,KQs+", "AQs,AKs,KQs"),
        ("22+,Ax", "22+,A2+"),
        ("Axs,Kxs", "A2s+,K2s+"),
        ("J8s-,44-", "J2s-J8s,22-44"),
        ("66- A5s-", "22-66,A2s-A5s"),
        ("AxQx+,TxTy", "AQs+,TT"),
        ("9s8s-7s6s,Ah5h-Ah4h", "9s8s,8s7s,7s6s,Ah5h,Ah4h"),
        ("As-Kd", "AsKd"),
        ("A[2-4,T],[Q+]x2x", "A2-A4,AT,Q2s,K2s,A2s"),
        ("AK:xx@10, AK:xy@5", "AKs:0.1,AKo:0.05"),
        ("75:xx,76:hh", "75s,7h6h"),
        ("(QQ+,AK)!As!(KK,AKo)", "QQ,AhAd,AhAc,AdAc,AhKh,AdKd,AcKc"),
        ("TT+!AA@50", "TT-KK:0.5"),
        ("(AA,KK)@50", "KK+:0.5"),
        ("AA@2,22@1", "AA:0.02,22:0.01"),
        ("AA@100,KK@0.5", "AA,KK:0.005"),
        ("[80.0]AA[/80.0],[0.5]KK[/0.5],[12,5]QQ[/12,5]", "AA:0.8,KK:0.005,QQ:0.125"),
        ("[22,33]", "22-33"),
        ("100:QQ+,AKs,40:JJ,AQs,15:76s", "QQ+,AKs,0.4(JJ,AQs),76s:0.15"),
        ("100: AA, 75: 22, 55: 55-44, 75s", "AA,22:0.75,0.55(44,55,75s)"),
        ("100:AA,22,50:KK", "AA,22,KK:0.5"),
        ("75:AQs,KK", "0.75(AQs,KK)"),
        ("75:0.5,22:1,33:0", "22,57:50%"),
        ("AA:0,55:1,KK:0,44+:0,QQ:1,33", "55,QQ,33"),
        ("AA:0.0,55,KK:0,66,QQ:0.5", "55,66,QQ:0.5"),
        ("3d3c: 0,3h3c: 1", "3h3c"),
        ("AA:1.0000001", "AA"),
        ("AA, AQs+; Weights: AA:25%, AQs:75%", "AA:0.25,AKs,AQs:0.75"),
        ('{"AA": 0.5, "22": 1,\n "KK": 0}', "AA:0.5,22"),
        ("# Button\nhand,weight\nAA,0.5\n22,1\n", "AA:0.5,22"),
        ("AA # always\n\nKK\n", "KK+"),
        ("AA\n1.0;250.0\n22\n0.5;-3.5\n33\n0.0;22\n", "AA,22:0.5"),
        ("AA\n5.0E-4;250.0\nKK 2.50E-01", "AA:0.0005,KK:0.25"),
        ("AA:0.5,QQ+", "QQ+,AA:0.5"),
        ("65s-T9s", "65s,76s,87s,98s,T9s"),
        ("J9o-86o", "J9o,T8o,97o,86o"),
        ("A5s \u2013 A3s", "A3s,A4s,A5s"),
        ("TT-88", "88,99,TT"),
        ("aks qq;\r\n jj,", "AKs,QQ,JJ"),
        ("KAs,A10S,1010,109o", "AKs,ATs,TT,T9o"),
        ("\ufeff\u201cAA\u201d,\u00a0'KK'", "AA,KK"),
        ("As Kd, [10h 9h], Q♠J♠", "AsKd,Th9h,QsJs"),
        ("AsKs QdJd 22", "AsKs,QdJd,22"),
        ("AA:50%, KK@50, QQ: .5, JJ:5e-1", "0.5(JJ+)"),
        ("40%(ATs+, As Kd) 22", "ATs+:0.4,AsKd:0.4,22"),
        ("[25%]AKs,QQ[/25%],[50.0]JJ[/50.0]TT", "AKs:0.25,QQ:0.25,JJ:0.5,TT"),
        ("QQ+,AA:0", "QQ,KK"),
        ("QQ+:0.5,AA", "QQ:0.5,KK:0.5,AA"),
        ("AK,AKs", "AK"),
    ],
)
def test_dialects_mean_the_same(typed, plainly):
    assert hands(typed) == hands(plainly)


def test_hands_and_weights_are_those_that_were_typed():
    assert hands("AsKs:0.25,2c2d") == {hand("AsKs"): 0.25, hand("2c2d"): 1}
    assert hands("AKs") == {hand(f"A{suit}K{suit}"): 1 for suit in "cdhs"}
    assert hands("Ac Kc 2d 2h, 9s8s7s6s:0.5", "omaha") == {
        hand("AcKc2d2h"): 1,
        hand("9s8s7s6s"): 0.5,
    }


def test_random_is_every_hand_of_the_deck():
    assert [hands(text) for text in ("random", "Any", "*", "**", "100%")] == [None] * 5
    assert hands("****", "omaha") is None
    assert len(hands("random,AA:0")) == 1320
    assert len(hands("random:0.5", "short-deck")) == 630
    assert len(hands("Axo,77-", "short-deck")) == 96 + 12


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("T9s+", "T9s", "T9s-AKs"),
        ("22+,KQo+", "KQo", "KQo-AKo"),
        ("AKs,KQs+,76+", "76", "76-AK"),
        ("76s-", "76s-72s", "76s-32s"),
        ("AK-", "AK-A2", "AK-32"),
        ("KxTx+", "KxTx-KxQx", "KxTx-AxJx"),
        ("xx", "random", "*x*x"),
        ("Ax", "A2-AK", "A2-AK,AA"),
        ("Kxs", "K2s-KQs", "K2s-KQs,AKs"),
        ("AKh", "AhKh", "KhA"),
        ("KxAs", "AsK", "AsKy"),
        ("AA@0.5", "0.5%", "50%"),
        ("AA@1.0", "1%", "100%"),
        ("[0.25]AA[/0.25]", "0.25%", "25%"),
        ("22:75", "75:22%", "22:75%"),
    ],
)
def test_a_text_with_two_meanings_is_refused_with_a_spelling_for_each(text, one, other):
    assert f"Write {one} or {other}, whichever you mean" in error(text)
    start = "AA:" if one[0] in "01" else ""
    assert hands(start + one) != hands(start + other)


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("AA:0,55", ("0.55", "0, 55")),
        ("KK,AA@12,55 QQ", ("12.55", "12, 55")),
        ("AA:0,5,KK:0,25", ("0.5",)),
        ("AA:1,0", ("1.0",)),
        ("100:AA,37,5:KK", ("37.5", "37, 5")),
        ("33,33:AA", ("33.33", "33, 33")),
        ("AA:12,5%", ("12.5%",)),
        ("AsKs:0,75\nAhKh:0,25\n", ("0.75",)),
        ("AK- AT", ("AK-AT", "AK-, AT")),
    ],
)
def test_a_comma_or_a_dash_that_may_belong_to_its_neighbour_is_refused(text, spellings):
    assert all(spelling in error(text).splitlines()[0] for spelling in spellings)


MENTIONS = {"22+": 0.1, "QQ+": 0.2, "AA": 0, "AsAh": 0.4, "random": 0.5, "AK": 0.6, "AKs": 1}


@given(st.permutations(list(MENTIONS.items())))
def test_the_narrower_mention_counts_in_any_order(mentions):
    found = hands(",".join(f"{word}:{weight}" for word, weight in mentions))
    asked = ("2s2h", "KsKh", "AcAd", "AsAh", "7s2h", "AsKh", "AsKs")
    assert [found.get(hand(each), 0) for each in asked] == [0.1, 0.2, 0, 0.4, 0.5, 0.6, 1]


@pytest.mark.parametrize(
    "text", ["AA:0.5,AA", "QQ+:0.5,JJ-KK", "JJ-KK,QQ+:0.5", "AKs:0.5,Ah*", "AsKs:0,KsAs:1"]
)
def test_two_weights_are_refused_if_neither_mention_is_narrower(text):
    assert "neither of those is narrower" in error(text)


def test_a_narrowest_mention_settles_what_wider_ones_leave_open():
    assert hands("QQ+:0.5,JJ-QQ:0.25,QQ") == hands("KK+:0.5,JJ:0.25,QQ")


LAYOUTS = [
    ("{hand}:{weight}", ","),
    ("{hand}: {weight}", ","),
    ("{hand}:{weight:.1E}", "\r\n"),
    ("{hand}: {weight},", "\r"),
    ("{hand} {weight}", "\n"),
    ("{hand}\t{weight}", "\r\n"),
    ('"{hand}","{weight}"', "\r\n"),
    ("{hand};{comma}", "\n"),
    ("{hand}\r\n{weight:.3f};-250.0", "\r\n"),
    ("{hand}@{percent}", ","),
    ("[{percent}]{hand}[/{percent}]", ","),
    ("{percent}:{hand}", ","),
]


@pytest.mark.parametrize(("layout", "between"), LAYOUTS)
@pytest.mark.parametrize("by_combo", [True, False])
def test_a_whole_range_as_a_solver_saves_it(layout, between, by_combo):
    rng, right, lines = random.Random(1), {}, []
    groups = by_starting_hand(dict.fromkeys(PAIRS, 1))
    for some in [{each: 1} for each in PAIRS] if by_combo else groups.values():
        weight = (percent := rng.choice([0, 0, 1, 22, 50, 75, 100])) / 100
        comma, text = f"{weight:g}".replace(".", ","), format_range(some)
        number = weight if layout.endswith("}:{weight}") else int(weight) or weight or 0
        lines.append(layout.format(hand=text, weight=number, percent=percent, comma=comma))
        right |= dict.fromkeys(some if weight else (), weight)
    assert hands(between.join(lines) + between) == right


def test_monkersolver_writes_omaha_hands_by_their_suits():
    found = hands("AA(2A)\n0.5;1687.9\n(KA)(QJ)\n1.0;-3.0\n23JQ\n0.0;0.0\n5589\n1.0;2\n", "omaha")
    assert len(found) == 12 + 12 + 12
    asked = ("As2sAhAd", "As2cAhAd", "AsKsQhJh", "AsKsQsJs", "5s5h8d9c", "5s5h8s9c")
    assert [found.get(hand(each), 0) for each in asked] == [0.5, 0, 1, 0, 1, 0]


def test_hands_keep_the_order_on_which_checkpoints_depend():
    expected = [*StartingHand(12, 10, True).hands, *StartingHand(12, 10, False).hands]
    assert list(hands("AQ+"))[:16] == expected
    assert list(hands("KK,22,QQ+:0.5"))[::6] == [hand(f"{face}c{face}d") for face in "K2QA"]


def test_an_error_in_a_file_gives_its_line():
    message, shown, marks = error("AA:1\r\nKK:1\r\n  QZ:1\r\nJJ:1").splitlines()
    assert ("line 3, character 3" in message, shown.strip(), marks.strip()) == (True, "QZ:1", "^^")


@pytest.mark.parametrize(
    ("text", "variant", "suggested"),
    [
        ("Ah2h4cKcQd", "omaha-hilo", "omaha5-hilo"),
        ("Ah 2h 4c Kc", "omaha5-hilo", "omaha-hilo"),
        ("Ah2h4cKcQd", "omaha", "omaha5"),
        ("Ah2h4cKcQdJd", "omaha-hilo", ""),
        ("Ah 2h", "omaha-hilo", ""),
        ("AhKhQcJc", "short-deck", ""),
    ],
)
def test_only_the_same_game_is_suggested(text, variant, suggested):
    assert error(text, variant).splitlines()[0].partition("--variant ")[2][:-1] == suggested


@pytest.mark.parametrize(
    ("text", "marked", "cause"),
    [
        ("AA,AKz9,KK", "AKz9", "cannot read 'AKz9'"),
        ("AA,!KK", "!", "stands between two ranges"),
        ("22 +", "+", "cannot read"),
        ("AK -AT", "-AT", "cannot read"),
        ("AA 100%", "100%", "A weight is AA:50%"),
        ("AA\n0.5;250.0\nKK\n", "KK", "each hand needs a weight"),
        ("hand,weight,\nAA,75,\nKK,1,\n", "AA", "each hand needs a weight"),
        ("AA!", "!", "cannot read"),
        ("AA:KK", ":", "no hand is on both sides"),
        ("AA!(KK:0.5)", "!", "have no weight"),
        ("AxAx", "AxAx", "no hand is like that"),
        ("AA,KK,0.5", "0.5", "a weight goes with its hand"),
        ("0.5 0.25 1", "0.5", "a weight goes with its hand"),
        ("#Range0#AA,KK", "#Range0", "give just the hands"),
        ("AA,40:", "", "a hand is missing"),
        ("{AA)", ")", "does not match {"),
        ("(" * 1000, "(", "at most 20 deep"),
        ("AA,15%", "15%", "programs disagree"),
        ("KK,AAs", "AAs", "neither suited nor offsuit"),
        ("A2s-A5o", "A2s-A5o", "both ends"),
        ("A2s-K5s", "A2s-K5s", "the ends must be"),
        ("A2-AA", "A2-AA", "the ends must be"),
        ("AsAs", "AsAs", "duplicate card As"),
        ("As As", "As As", "duplicate card As"),
        ("KK,As", "As", "2 cards, not 1"),
        ("As Ks Qd Jd", "As Ks Qd Jd", "Did you mean --variant omaha?"),
        ("AA:50", ":50", "write 50%"),
        ("AA:-1", ":", "cannot read"),
        ("AA:0.5x", "0.5x", "cannot read"),
        ("AA:0,55", ":0", "with a point"),
        ("AA,:0.5", ":0.5", "cannot read"),
        ("AA:0.5:0.5", ":0.5", "cannot read"),
        ("0.5(AA:0.5)", "AA", "inside another"),
        ("KK,0.5(AA", "0.5(", "never closed"),
        ("[22]", "[22]", "never closed"),
        ("AA)", ")", "closes nothing"),
        ("[25]AA[/50]", "[/50]", "does not match"),
    ],
)
def test_what_is_not_understood_is_an_error_that_points_at_it(text, marked, cause):
    message, shown, marks = error(text).splitlines()
    assert cause in message
    assert "".join(c for c, mark in zip(shown, marks, strict=False) if mark == "^") == marked


def test_other_ranges_that_are_refused():
    assert "short-deck has no 2: its deck starts at the 6" in error("22+", "short-deck")
    assert "short-deck has no 5" in error("As5s", "short-deck")
    assert "a range is hands of 6 cards, or random" in error("AAKK", "omaha6")
    assert "random must stand alone" in error("random,AcKc2d2h3s4s", "omaha6")
    assert "is empty" in error(" , ")
    assert "weight 0" in error("AA:0")
    assert "cannot read" in error("AsKsQdJd9c8c-", "omaha6")
    assert "limit of 50,000 words" in error("AA," * 300_000)
    assert "limit of 300,000 combos" in error("*," * 1000)


@given(st.dictionaries(st.sampled_from(PAIRS), st.sampled_from([1.0, 0.5, 1e-5]), min_size=1))
def test_a_range_that_we_write_is_read_back(weights):
    weights |= hands("KK,AKs:0.25")
    assert hands(format_range(weights)) == weights


@settings(max_examples=500)
@given(st.text("AK29T10sohxy+-,;:@!#%.()[]{}/ *\n", max_size=12))
def test_any_text_is_a_range_or_an_input_error(text):
    try:
        found = hands(text)
    except InputError:
        return
    assert found is None or all(0 < weight <= 1 for weight in found.values())


FEW_HANDS = st.sets(st.sampled_from(list(combinations(range(8), 2))), min_size=1, max_size=4)


@settings(max_examples=300)
@given(st.lists(FEW_HANDS, min_size=2, max_size=5))
def test_a_deal_is_found_just_when_there_is_one(ranges):
    possible = any(len(set().union(*deal)) == 2 * len(ranges) for deal in product(*ranges))
    assert can_be_dealt(Matchup(tuple(dict.fromkeys(each, 1.0) for each in ranges))) == possible


@pytest.mark.parametrize(
    ("ranges", "options", "cause"),
    [
        ("AA", {}, "2 to 9 players, not 1"),
        ("random " * 10, {}, "2 to 9 players, not 10"),
        ("AsKs AsQs", {}, "ranges 1 and 2 cannot be dealt together"),
        ("AA KK AA random AA", {}, "ranges 1, 3 and 5 cannot"),
        ("22 A2+ A2+ A2+ 33+ A2+ A2+", {}, "ranges 2, 3, 4, 6 and 7 cannot"),
        ("77+ " * 9, {"dead": "7c8c9cTcJcQcKcAc"}, "cannot be dealt together"),
        ("AsKs,AhKh AsAh,KsKh", {}, "ranges 1 and 2 cannot"),
        ("AA KK", {"board": "As Ad Ah"}, "range 1 has no hand left, with Ad, Ah and As"),
        ("AA KK", {"board": "2c3c4c5c6c7c"}, "the board: it has at most 5 cards"),
        ("AA:1e-12 KK", {}, "depends on weights below 1e-09"),
        ("AsKs,AA:1e-12 KK", {"dead": "Ks"}, "depends on weights below 1e-09"),
        ("AA KK", {"board": "2c3c4c", "dead": "3c"}, "the dead cards: 3c is on the board too"),
        ("AA KK", {"dead": "2c", "variant": "short-deck"}, "the dead cards: short-deck has no 2"),
        ("random " * 8, {"variant": "omaha6"}, "are 53 cards, but the deck has 52"),
        ("AA KK", {"variant": "razz"}, "equity has no variant 'razz'"),
    ],
)
def test_a_question_with_no_answer_is_refused(ranges, options, cause):
    with pytest.raises(InputError, match=cause):
        read_question(ranges.split(), **options)


def test_ranges_that_only_just_fit_are_accepted():
    for ranges in ("A2+ " * 4 + "AA,KK,QQ " * 4, "77+ " * 9, "A2+,K2+ " * 8 + "22+"):
        assert can_be_dealt(Matchup(tuple(map(hands, ranges.split()))))


def test_lines_that_all_end_in_a_percentage_or_a_hand_are_refused():
    with pytest.raises(InputError, match="write AA:55% for a weight"):
        testbed_equity.equity("AA 55\r\nKK,75\r\n", "QQ")
    assert testbed_equity.equity("AA 55\nKK QQ", "JJ").players[0].combos == 24
