import numpy as np
import pytest

from testbed import InputError, poker
from testbed.poker import evaluate
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.library.evaluate import _one_hand
from testbed.poker.library.kernels import kernel_for
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import combinations_of
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, variant_named

HANDS = deal(HOLDEM, np.random.default_rng(5), 40_000)


@pytest.fixture(params=["C", "NumPy"], autouse=True)
def engine(request, monkeypatch):
    if request.param == "NumPy":
        monkeypatch.setenv("CC", "no-such-compiler")
        kernel_for.cache_clear()
    assert (kernel_for(HOLDEM) is None) == (request.param == "NumPy")
    yield request.param
    kernel_for.cache_clear()
    _one_hand.clear()


def test_known_hands():
    assert evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]]).tolist() == [7462, 1]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_class(size):
    hands = combinations_of(range(52), 5) if size == 5 else quick_hands(HOLDEM, 1)[0][:, :size]
    assert (evaluate(hands) == HOLDEM.oracle.classes(hands)).all()


@pytest.mark.parametrize("name", [each.name for each in BUILT_IN[1:]])
def test_every_class_and_size_in_the_other_variants(name, engine):
    variant = variant_named(name)
    assert (kernel_for(variant) is None) == (engine == "NumPy")
    hands, classes = quick_hands(variant, 1)
    assert (evaluate(hands, variant=name) == classes).all()
    for size in variant.play.hand_sizes[:-1]:
        fewer = np.ascontiguousarray(hands[:, -size:])
        assert (evaluate(fewer, variant=name) == variant.oracle.classes(fewer)).all()


@pytest.mark.parametrize("name", ["holdem", "five", "omaha6", "short-deck", "razz", "stud-low"])
def test_one_hand_gives_an_int(name):
    variant = variant_named(name)
    for size in variant.play.hand_sizes:
        hands = deal(variant, np.random.default_rng(size), 50, size)
        for hand, expected in zip(hands, variant.oracle.classes(hands), strict=True):
            forms = (hand.tolist(), tuple(hand.tolist()), hand, [*hand])
            found = [evaluate(form, variant=name) for form in forms]
            assert found == [expected] * 4
            assert {*map(type, found)} == {int}


@pytest.mark.parametrize(
    ("last", "words"),
    [
        (51, "duplicate card As"),
        (52, "52 is outside"),
        (-1, "-1 is outside"),
        (2**32 + 5, "is outside"),
        (0, "2c is not in the deck"),
        (4.0, "must be integers"),
        ("As", "must be integers"),
        (None, "must be integers"),
    ],
)
def test_one_bad_hand_is_refused(last, words):
    assert evaluate([51, 50, 49, 48, 47], variant="short-deck") == 1404
    with pytest.raises(InputError, match=words):
        evaluate([51, 50, 49, 48, last], variant="short-deck")


@pytest.mark.parametrize("name", ["short-deck", "omaha6", "badugi"])
def test_every_byte_and_every_duplicate_is_judged_in_other_variants(name):
    variant = variant_named(name)
    good = deal(variant, np.random.default_rng(1), 600)
    changes = [
        (place, good[300, other]) for place in range(variant.cards) for other in range(place)
    ]
    changes += [(number % variant.cards, number) for number in {*range(256)} - {*variant.deck}]
    for place, number in changes:
        hands = good.copy()
        hands[300, place] = number
        with pytest.raises(InputError, match="row 300: "):
            evaluate(hands, variant=name)


def test_dealt_hands_follow_the_seed():
    hands = poker.deal(5000, variant="short-deck", seed=7)
    assert evaluate(hands, variant="short-deck").shape == (5000,)
    assert (poker.deal(70, variant="short-deck", seed=7) == hands[:70]).all()
    assert (poker.deal(70) != poker.deal(70)).any()
    assert poker.deal(0).shape == (0, 7)
    for bad in ({"n": -1}, {"n": 1.5}, {"n": 2**40}, {"n": 1, "seed": -1}, {"n": 1, "seed": "x"}):
        with pytest.raises(InputError, match="must be an integer"):
            poker.deal(**bad)


def test_any_dtype_and_layout():
    expected = HOLDEM.oracle.classes(HANDS)
    unaligned = np.frombuffer(b"\0" + HANDS.astype("i8").tobytes(), "i8", offset=1).reshape(-1, 7)
    layouts = [HANDS.astype(kind) for kind in ("i1", "u2", ">i2", "i4", ">u4", "i8", "u8")]
    layouts += [unaligned, np.asfortranarray(HANDS), HANDS[:, ::-1], np.repeat(HANDS, 2, 0)[::2]]
    for hands in layouts:
        assert (evaluate(hands) == expected).all()
    for count in (0, 1, 31, 32, 33, 511, 512, 513):
        assert evaluate(HANDS[:count]).tolist() == expected[:count].tolist()


@pytest.mark.parametrize("bad", [52, 63, 64, 256, -1, 2**32 + 3, -(2**63)])
def test_the_first_number_out_of_range_is_named(bad):
    hands = HANDS.astype(np.int64)
    hands[[20_001, 20_002, 30_000], 6] = bad
    with pytest.raises(InputError, match=f"row 20001: card number {bad} is outside"):
        evaluate(hands)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_duplicate_in_any_two_places_is_named(size):
    for first, second in zip(*np.triu_indices(size, 1), strict=True):
        hands = HANDS[:600, :size].copy()
        hands[599, second] = hands[599, first]
        with pytest.raises(InputError, match="row 599: duplicate card"):
            evaluate(hands)


@pytest.mark.parametrize(
    "hands",
    [
        HANDS[0, :4],
        HANDS[None],
        HANDS[:, :4],
        HANDS.astype(float),
        HANDS > 9,
        [[1, 2], [3]],
        [["As"] * 5],
        None,
    ],
)
def test_what_is_not_hands_is_refused(hands):
    with pytest.raises(InputError, match="hands must"):
        evaluate(hands)
