import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from testbed import InputError, format_cards, parse_cards


def test_cards_are_suit_major():
    assert parse_cards("2c Ac 2d 2h 2s As") == (0, 12, 13, 26, 39, 51)
    assert format_cards([51, 21]) == "As Td"


@pytest.mark.parametrize(
    "text",
    [
        "As Th 2c",
        "AS TH 2C",
        "as 10h 2c",
        "As10h2c",
        "A♠ 10♥ 2♣",
        "A♠\ufe0f10♥\ufe0f2♣\ufe0e",
        "A♤ T♡ 2♧",
        "[As 10h] (2c)",
        "SA H10 c2",
        "♠A♥\ufe0fT♣2",
        "As T❤\ufe0f 2c",
        "🂡🂺 🃒",
        "Ace of Spades, ten of hearts, 2 OF CLUBS",
        "ace_of_spades 10  of\u00a0Hearts deuce of clubs",
        ["As", "10H", "two of clubs"],
        "As,Th;\t2c",
        "As-Th-2c",
        "As - 10h - 2c",
        "AsTh\u20132c",
        "[A♠\ufe0f-10♥ 2♣]",
        "SA-H10-C2",
        "Ace of Spades-Ten of Hearts - 2c",
        "  As\u00a0Th , 2c,",
        "\"As\", 'Th', \u201c2c\u201d",
    ],
)
def test_spellings(text):
    assert parse_cards(text) == (51, 34, 0)


@pytest.mark.parametrize(
    "token",
    [
        "1s",
        "Ax",
        "A",
        "s",
        "11h",
        "AsK",
        "010h",
        "A-s",
        "A-Ks",
        "As-K",
        "As-",
        "-As",
        "As--Ks",
        "\ufe0f",
        "AKs",
        "H1",
        "S13",
        "🂬",
        "🂠",
        "ace",
        "three",
        "51",
        "A\u017f",
    ],
)
def test_an_unknown_card_is_named(token):
    with pytest.raises(InputError, match="unknown card") as caught:
        parse_cards(f"2c {token} 3c")
    assert repr(token) in str(caught.value)


def test_every_card_is_read_by_its_picture_and_its_unicode_name():
    names = set()
    for picture in map(chr, range(0x1F0A0, 0x1F0E0)):
        name = unicodedata.name(picture, "").removeprefix("PLAYING CARD ")
        if " OF " in name and "KNIGHT" not in name:
            assert parse_cards(picture) == parse_cards(name)
            names.add(format_cards(parse_cards(name)))
    assert len(names) == 52


@pytest.mark.parametrize("given", [None, 51, [51, 50], ["As", None], [["As"]], b"As"])
def test_only_text_is_parsed(given):
    with pytest.raises(InputError, match="must be text"):
        parse_cards(given)


def test_a_duplicate_is_named_as_it_was_written():
    with pytest.raises(InputError, match=r"duplicate card Th \('10H'\)"):
        parse_cards("Th 2c 10H")


@pytest.mark.parametrize("numbers", [[52], [-1], [1.0], ["As"], [True], [3, 3]])
def test_only_cards_are_printed(numbers):
    with pytest.raises(InputError):
        format_cards(numbers)


@given(st.lists(st.integers(0, 51), unique=True), st.sampled_from(["", " ", ",", "; ", "\t", "-"]))
def test_printed_cards_read_back(cards, separator):
    assert parse_cards(format_cards(np.array(cards, int)).replace(" ", separator)) == tuple(cards)


@given(st.text('AKT2105shx♠ ,-\ufe0f\n"İ'))
def test_no_card_is_dropped_from_any_text(text):
    try:
        cards = parse_cards(text)
    except InputError:
        return
    assert len(cards) == sum(map(text.count, "sh♠"))
