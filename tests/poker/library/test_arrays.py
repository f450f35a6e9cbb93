import numpy as np
import pytest

from testbed import InputError
from testbed.poker import evaluate
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.library import evaluate as arrays
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import combinations_of
from testbed.poker.rules.variants import HOLDEM

HANDS = deal(HOLDEM, np.random.default_rng(5), 40_000)


@pytest.fixture(params=["C", "NumPy"], autouse=True)
def engine(request, monkeypatch):
    if request.param == "NumPy":
        monkeypatch.setenv("CC", "no-such-compiler")
    arrays._kernel.cache_clear()
    assert (arrays._kernel() is None) == (request.param == "NumPy")
    yield
    arrays._kernel.cache_clear()


def test_known_hands():
    assert evaluate([[51, 50, 49, 48, 47], [5, 16, 28, 40, 0]]).tolist() == [7462, 1]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_class(size):
    hands = combinations_of(range(52), 5) if size == 5 else quick_hands(HOLDEM, 1)[0][:, :size]
    assert (evaluate(hands) == HOLDEM.oracle.classes(hands)).all()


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
    [HANDS[0], HANDS[:, :4], HANDS.astype(float), HANDS > 9, [[1, 2], [3]], [["As"] * 5], None],
)
def test_what_is_not_hands_is_refused(hands):
    with pytest.raises(InputError, match="hands must"):
        evaluate(hands)
