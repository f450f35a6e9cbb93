import pytest

import testbed
from support import check_one, slow, vector_path
from testbed.poker import judge

VARIANTS = ["omaha", "omaha5", "omaha6", "omaha-low", "omaha5-low"]
EIGHT_HOOKS = ["init", "makecard", "addcard", "evaluate", "rank", "ranktran", "decode", "cleanup"]
FOLDER = testbed.C_SRC / "evaluators"

# The hole cards, the board, and the cards that play.
HIGH = [
    ("Kh 9c 9d 2s", "Kc Kd 5c 5d 5h", "5c 5d 5h 9c 9d"),  # not three kings
    ("Ac Ad 7h 4s", "7c 4d Kh 9s 2c", "7c 7h 4d 4s Kh"),  # not the aces
    ("Ac Kd 3h 2s", "9c 9d 9h 9s Qc", "9c 9d 9h Ac Kd"),
    ("As 2d 3d 8c", "Ks Qs Js Ts 7s", "Ks Qs Js As 8c"),
    ("Ah 2h 9c 9d", "3h 4h 5h 9h 9s", "Ah 2h 3h 4h 5h"),
    ("Ah 2h 9c 9d", "3h 4h Kh 9h 9s", "9c 9d 9h 9s Kh"),
    ("9h 8h 7h 6c", "6h 5h Kh 2c 2d", "Kh 9h 8h 6h 5h"),  # the run needs three hole cards
]
LOW = [
    ("Ac 2d 3h 4s", "Ad 2h 3s Kc Kd", ""),
    ("Ac 2d Kh Ks", "Ad 2h 3s 4c 5d", "Ac 2d 3s 4c 5d"),
    ("Ac 2d 3h 4s", "5c 7d 8h Kc Kd", "Ac 2d 5c 7d 8h"),
    ("Ac 9d Th Js", "2c 3d 4h 5s 6c", ""),
]


@pytest.mark.parametrize(("variant", "deals"), [slow("omaha", HIGH), ("omaha-low", LOW)])
def test_exactly_two_hole_cards_play(variant, deals):
    hands = [f"{hole} on {board}" for hole, board, _ in deals]
    ours, rules = judge(*hands, plugin="OMA", variant=variant), judge(*hands, variant=variant)
    assert [hand.hand_class for hand in ours] == [hand.hand_class for hand in rules]
    for hand, (_, _, best) in zip(ours, deals, strict=True):
        faces = sorted(card[0] for card in hand.to_json()["best"])
        assert faces == sorted(card[0] for card in best.split())


@pytest.mark.parametrize("variant", ["omaha", slow("omaha5"), slow("omaha6"), "omaha-low"])
def test_it_passes_the_quick_check(variant):
    result = check_one("OMA", variant=variant)
    assert result.findings == ()
    assert "note" not in result.details  # which would say that it does not decode


def test_it_has_all_eight_hooks_and_takes_batches():
    header = (FOLDER / "OMA_eval.h").read_text()
    for hook in [*EIGHT_HOOKS, "evaluate_batch", "evaluate_tables"]:
        assert f" OMA_{hook}(" in header


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("flag", "path"),
    [("-mno-avx512vbmi", "AVX2"), ("-mno-avx512f", "AVX2"), ("-mno-avx2", "PORTABLE")],
)
@pytest.mark.slow
def test_the_narrower_paths(flag, path, variant, monkeypatch):
    """The widest path that this CPU allows is the one that the other tests run."""
    if vector_path(flag) != path or vector_path() == path:
        pytest.skip(f"this CPU has no path wider than {path}")
    monkeypatch.setenv("CFLAGS", flag)
    result = check_one("OMA", variant=variant)
    assert result.findings == ()
    assert flag in result.details["flags"]
