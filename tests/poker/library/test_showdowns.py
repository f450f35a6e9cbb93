"""Shares of the pot, from the command, `judge` and `pot_shares`."""

import csv
import subprocess
import sys
import tracemalloc
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from support import DATA, cli, cli_json, python_evaluator
from testbed import InputError, format_cards, parse_cards
from testbed.poker import Strength, Variant, high_hand, judge, pot_shares
from testbed.poker.library import evaluate as arrays
from testbed.poker.library.pots import deciding_variants
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, SPLIT_GAMES

GAMES = [*(variant.name for variant in BUILT_IN), *SPLIT_GAMES]
HI_LO = "omaha-hilo"
PUBLIC_HANDS = list(csv.DictReader((DATA / "variant-hands.csv").read_text().splitlines()))


def tables(game, count, players, seed=1):
    """Half are dealt from few faces, so that ties and lows are common."""
    variant, rng = deciding_variants(game)[0], np.random.default_rng(seed)
    size = variant.board_size + players * variant.hole_cards
    low_first = sorted(variant.deck, key=lambda card: (card + 1) % 13)
    decks = [low_first, low_first[: max(size, 24)]]
    cards = np.array([rng.choice(decks[n % 2], size, replace=False) for n in range(count)])
    boards, holes = np.hsplit(cards, [variant.board_size])
    return holes.reshape(count, players, -1), boards


def dealt_out(halves):
    """Each half has every player's strength, which is empty if the hand does not qualify."""
    chips, halves = [Fraction(0)] * len(halves[0]), [half for half in halves if any(half)]
    for half in halves:
        best = max(filter(None, half))
        winners = [seat for seat, strength in enumerate(half) if strength and strength == best]
        for seat in winners:
            chips[seat] += Fraction(1, len(halves)) / len(winners)
    return chips


@pytest.mark.parametrize("game", GAMES)
def test_tables_and_arrays_agree_with_a_plain_count(game):
    variants, seen = deciding_variants(game), set()
    for players in (1, 2, 3, variants[0].seats):
        holes, boards = tables(game, 24, players)
        has_board = bool(boards.size)
        found = pot_shares(holes, boards if has_board else None, variant=game)
        for hole, board, row in zip(holes.tolist(), boards.tolist(), found, strict=True):
            halves = [[v.play.best_strength(board + h).order for h in hole] for v in variants]
            expected = dealt_out(halves)
            judged = judge(*hole, board=board if has_board else None, variant=game)
            assert [each.share for each in judged] == list(map(float, expected))
            assert row.tolist() == pytest.approx(expected)
            seen.update(expected)
    assert seen >= ({0, 0.25, 0.5, 0.75, 1} if game == HI_LO else {0, 1})


@pytest.mark.parametrize("game", ["holdem", "short-deck", "omaha", *SPLIT_GAMES])
def test_pokerkit_pays_the_same(game):
    kit = pytest.importorskip("pokerkit")
    kinds = {
        "holdem": [kit.StandardHighHand],
        "short-deck": [kit.ShortDeckHoldemHand],
        "omaha": [kit.OmahaHoldemHand],
        HI_LO: [kit.OmahaHoldemHand, kit.OmahaEightOrBetterLowHand],
        "omaha5-hilo": [kit.OmahaHoldemHand, kit.OmahaEightOrBetterLowHand],
        "stud-hilo": [kit.StandardHighHand, kit.EightOrBetterLowHand],
    }[game]
    holes, boards = tables(game, 40, 3, seed=2)
    shares = pot_shares(holes, boards if boards.size else None, variant=game)
    for hole, board, row in zip(holes, boards, shares, strict=True):
        dealt = (False,) * len(hole[0]), len(board)
        chips = 720  # which halves, and then divides among any number of the players
        state = kit.State(
            tuple(kit.Automation)[:3] + tuple(kit.Automation)[-4:],
            kit.Deck.STANDARD,
            tuple(kinds),
            (kit.Street(False, *dealt, False, kit.Opening.POSITION, 1, None),),
            kit.BettingStructure.NO_LIMIT,
            *(True, chips, 0, 0, chips, len(hole)),
        )
        for cards in hole:
            state.deal_hole(format_cards(cards).replace(" ", ""))
        if len(board):
            state.deal_board(format_cards(board).replace(" ", ""))
        assert np.divide(state.stacks, chips * len(hole)).tolist() == pytest.approx(row)


@pytest.mark.parametrize("row", [row for row in PUBLIC_HANDS if row["winner"]])
def test_the_winners_of_public_reports_take_the_pot(row):
    hands = judge(row["hand_a"], row["hand_b"], variant=row["variant"], board=row["board"] or None)
    assert [hand.share for hand in hands] == [row["winner"] == "a", row["winner"] == "b"]


# From github.com/siavashg87/poker-odds-calc/issues/8 and andrewprock/pokerstove/issues/17.
@pytest.mark.parametrize(
    ("variant", "board", "hands", "wins"),
    [
        ("omaha", "2d 5c Qh Js", ["5d Qs Qc 7d", "Kd Kh Ad Ks"], [35, 5]),
        ("holdem", "6s Jc 5h", ["Ad Kd", "Ac As"], [19, 971]),
    ],
)
def test_the_same_players_on_every_board(variant, board, hands, wins):
    holes, known = [parse_cards(hand) for hand in hands], parse_cards(board)
    rest = set(range(52)).difference(known, *holes)
    boards = [known + more for more in combinations(rest, 5 - len(known))]
    assert pot_shares(holes, boards, variant=variant).sum(axis=0).tolist() == wins


@pytest.mark.parametrize(
    ("board", "hands", "shares", "outcome"),
    [
        (  # the cards of github.com/ItalyToast/PokerHandHistoryParser/pull/55
            "Ad 2d 3c 5d Jh",
            ["5h Kh Ah Ks", "8c Th 8s 3d"],
            ["1/2", "1/2"],
            "Hand 1 wins the high. Hand 2 wins the low.",
        ),
        (
            "3c 6h 8d Ks 9s",
            ["As 2s Kd Kh", "Ad 2d Qc Jc"],
            ["3/4", "1/4"],
            "Hand 1 wins the high. Hands 1 and 2 tie for the low.",
        ),
        (
            "3c 6h 8d Ks 9s",
            ["Ah 2h Qd Jd", "As 2s 4d 4h", "Ad 2d Qc Jc", "Kd Kh Ts Js"],
            ["1/6", "1/6", "1/6", "1/2"],
            "Hand 4 wins the high. Hands 1, 2 and 3 tie for the low.",
        ),
        ("3c 6h 8d Ks 9s", ["As 2s Kd Kh", "Ad 4d Qc Jc"], ["1", "0"], "Hand 1 scoops."),
        (
            "3c 6h Td Ks 9s",
            ["As 2s 4d 4h", "Kd Kh Ts Js"],
            ["0", "1"],
            "Hand 2 scoops, with no low.",
        ),
        (
            "3c 6h Td Ks 9s",
            ["Qs Js 4d 4h", "Qd Jd 2s 2c"],
            ["1/2", "1/2"],
            "Hands 1 and 2 tie, with no low.",
        ),
    ],
)
def test_hi_lo(board, hands, shares, outcome):
    command = ["eval", "--variant", HI_LO, "--board", board, *hands]
    *lines, last = cli(*command).stdout.splitlines()
    assert ([line.split("share ")[1].split()[0] for line in lines], last) == (shares, outcome)
    assert [each["share"] for each in cli_json(*command)] == [float(Fraction(s)) for s in shares]


def test_hi_lo_shows_both_hands():
    command = ["eval", "--variant", HI_LO, "--board=Ad 2d 3c 5d Jh", "5h Kh Ah Ks", "8c Th 8s 3d"]
    first, second = cli_json(*command)
    assert (first["category"], first["low"]) == ("two pair", None)
    assert second["low"]["best"] == ["8c", "5d", "3d", "2d", "Ad"]
    lines = cli(*command).stdout.splitlines()
    assert lines[0].endswith("best five: Ad Ah 5d 5h Jh  no low")
    assert lines[1].endswith("best five: 8c 8s Ad Jh 5d  low: 8c 5d 3d 2d Ad")


def test_with_no_low_nobody_wins_a_pot_for_the_low():
    hands = ["Kd Kh Ad Ks", "5d Qs Qc 7d"]
    printed = cli_json("eval", "--variant=omaha-low", "--board=2d 5c Qh", *hands)
    assert [each["share"] for each in printed] == [0, 0]


def test_the_command_shares_by_the_rules_whatever_an_evaluator_says():
    plugin = python_evaluator("@hookimpl\ndef pet_evaluate(hand): return ROYAL\ndel pet_decode")
    done = cli("eval", "-p", plugin, "--board=6s Jc 5h 2c 9d", "Ad Kd", "Ac As")
    assert [line.split("share ")[1][0] for line in done.stdout.splitlines()[:4:2]] == ["0", "1"]


def test_a_share_is_no_part_of_what_a_hand_is():
    loser, _ = judge("2c 3c 4c 5c 7d", "As Ks Qs Js Ts")
    assert (loser.share, loser) == (0, *judge("2c 3c 4c 5c 7d"))


def test_a_few_showdowns_need_no_numpy():
    code = """if True:
        import sys
        from testbed.cli import main
        arguments = ["eval", "--variant=omaha-hilo", "--board=2d5c8h", "--file=-", "--json"]
        main(arguments, standalone_mode=False)
        print("numpy" in sys.modules)
    """
    text = "hand1,hand2\n5dQsQc7d,KdKhAd3s"
    assert subprocess.check_output([sys.executable, "-c", code], input=text, text=True).endswith(
        "]\nFalse\n"
    )


def test_the_best_cards_of_a_ranking_in_which_different_faces_tie():
    def only_the_rank(faces, suited):
        usual = high_hand(faces, suited)
        return Strength((usual.rank,), usual.rank, usual.faces)

    variant = Variant("coarse", 6, only_the_rank, faces=range(6, 13))
    hands = deal(variant, np.random.default_rng(1), 600)
    rules = variant.play
    for hand, judged in zip(hands.tolist(), judge(hands, variant=variant), strict=True):
        assert set(judged.best) <= set(hand)
        assert rules.class_of(judged.best) == rules.class_of(hand) == judged.hand_class


def test_omaha_without_a_compiler(monkeypatch, caplog):
    holes, boards = tables(HI_LO, 100, 3)
    expected = pot_shares(holes, boards, variant=HI_LO)
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setattr(arrays, "kernel_for", arrays.kernel_for.__wrapped__)
    assert (pot_shares(holes, boards, variant=HI_LO) == expected).all()
    assert "is using NumPy" in caplog.text


def test_omaha_on_the_flop():
    holes = [parse_cards("5d Qs Qc 7d"), parse_cards("Kd Kh Ad Ks")]
    assert pot_shares(holes, parse_cards("2d 5c Qh"), variant="omaha").tolist() == [1, 0]


CARDS = deal(HOLDEM, np.random.default_rng(5), 30_000, 11)
HOLES, BOARDS = CARDS[:, 5:].reshape(-1, 3, 2), CARDS[:, :5]


def test_any_dtype_and_layout():
    expected = pot_shares(HOLES, BOARDS)
    assert expected.sum(axis=1) == pytest.approx(1)
    assert expected[-1].tolist() == [each.share for each in judge(HOLES[-1], board=BOARDS[-1])]
    for kind in ("i1", ">i2", "u4", "i8", "u8"):
        holes, boards = np.asfortranarray(HOLES.astype(kind)), BOARDS.astype(kind)[:, ::-1]
        assert (pot_shares(holes, boards) == expected).all()
    assert pot_shares(HOLES[:0], BOARDS[:0]).shape == (0, 3)
    assert pot_shares(HOLES[0], BOARDS[0]).tolist() == expected[0].tolist()


def test_stud_needs_no_board():
    hands = [parse_cards("As Ks Qs Js 9d 2c 3c"), parse_cards("2d 2h 4c 5d 7h 8s Td")]
    assert pot_shares([hands]).tolist() == [[0, 1]]
    assert pot_shares([hands], variant="razz").tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("column", "card", "message"),
    [
        (10, 5, "player 0 and player 2 both hold"),
        (7, 2, "the board and player 1 both hold"),
        (6, 5, "duplicate card"),
        (0, 1, "duplicate card"),
        (9, 52, "card number 52 is outside"),
        (3, -1, "card number -1 is outside"),
        (9, 256, "card number 256 is outside"),
    ],
)
def test_the_first_bad_table_is_named(column, card, message):
    """A `card` that is the number of a column stands for the card there."""
    cards, rows = CARDS.astype(np.int64), [20_001, 29_000]
    cards[rows, column] = cards[rows, card] if card in range(11) else card
    with pytest.raises(InputError, match=f"row 20001: {message}"):
        pot_shares(cards[:, 5:].reshape(-1, 3, 2), cards[:, :5])


@pytest.mark.parametrize(
    ("holes", "boards", "variant", "message"),
    [
        (HOLES, BOARDS[:, :2], "holdem", r"boards must have the shape \(N, 3\), \(N, 4\) or"),
        (HOLES, BOARDS, "omaha", r"holes must have the shape \(N, players, 4\), not \(30000, 3"),
        (HOLES, None, "holdem", "needs boards"),
        ([[0, 1, 2, 3]], None, HI_LO, "needs boards"),
        (HOLES, BOARDS, "razz", "razz has no board"),
        (HOLES, BOARDS[:7], "holdem", "holes has 30000 tables, but boards has 7"),
        (HOLES[:, :0], BOARDS, "holdem", "a table must have a player"),
        (HOLES / 1, BOARDS, "holdem", "holes must be integers"),
        ([[1, 2], [3]], BOARDS, "holdem", "its rows differ"),
        (None, BOARDS, "holdem", "holes must have the shape"),
        ([[4, 5], [6, 0]], [7, 8, 9], "short-deck", "row 0: 2c is not in the deck of short-deck"),
    ],
)
def test_what_is_not_tables_is_refused(holes, boards, variant, message):
    with pytest.raises(InputError, match=message):
        pot_shares(holes, boards, variant=variant)


def test_memory_grows_only_by_the_result():
    boards = np.broadcast_to(BOARDS[0], (1_000_000, 5))
    pot_shares(HOLES[0], BOARDS[0])
    tracemalloc.start()
    try:
        found = pot_shares(HOLES[0], boards)
        assert tracemalloc.get_traced_memory()[1] < found.nbytes + (3 << 20)
    finally:
        tracemalloc.stop()
