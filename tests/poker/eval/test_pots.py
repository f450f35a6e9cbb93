"""Which hands of a file or a command share a pot, and what their seats are called."""

import csv
import io
import json

import numpy as np
import pytest

from support import cli, cli_json, refused, write
from testbed import format_cards
from testbed.poker import judge, pot_shares
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.variants import HOLDEM

ONE, TWO = "2c 7d 9h Js 3s", "4c 8d Th 2h 5s"
ONE_TURNED = "3s Js 9h 7d 2c"
ACES, KINGS, QUEENS, TREYS = "As Ad", "Ks Kd", "Qc Qd", "3c 3d"


def table(header, *rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()


def field(name, text, *options):
    return [hand.get(name) for hand in cli_json("eval", "-f-", *options, stdin=text)]


def outcomes(text):
    return [pot.splitlines()[-1] for pot in cli("eval", "-f-", stdin=text).stdout.split("\n\n")]


@pytest.mark.parametrize(
    ("header", "rows", "shares"),
    [
        pytest.param(
            "deal,player,hole,board",
            [
                (1, "a", ACES, ONE),
                (1, "b", KINGS, ONE),
                (2, "a", "Jc Jd", TWO),
                (2, "b", QUEENS, TWO),
            ],
            [1, 0, 0, 1],
            id="two deals",
        ),
        pytest.param(
            "hole,board",
            [(ACES, ONE), (QUEENS, TWO), (KINGS, ONE_TURNED), (TREYS, TWO)],
            [1, 1, 0, 0],
            id="boards alone, in any order of rows and cards",
        ),
        pytest.param(
            "hole,board",
            [(ACES, ONE), (QUEENS, TWO), (KINGS, ONE), (TREYS, "2c 7d 9h")],
            [1, None, 0, None],
            id="boards that nobody else has",
        ),
        pytest.param(
            "table,hole,board",
            [(1, ACES, ONE), (2, ACES, ONE), (1, KINGS, ONE), (2, TREYS, ONE)],
            [1, 0, 0, 1],
            id="one board at two tables",
        ),
        pytest.param(
            "table,hole,board",
            [
                (1, ACES, ONE),
                (1, KINGS, ONE),
                (1, ACES, TWO),
                (1, QUEENS, TWO),
                (1, ACES, "2c 3c 4c"),
            ],
            [1, 0, 1, 0, None],
            id="several boards at one table",
        ),
        pytest.param(
            "Table,cards",
            [
                (t, f"{h} {b}")
                for t, h, b in [
                    (1, ACES, ONE),
                    (2, TREYS, TWO),
                    (1, KINGS, ONE),
                    (2, QUEENS, TWO),
                    (3, ACES, ONE),
                ]
            ],
            [1, 0, 0, 1, 1],
            id="whole hands at tables that take turns",
        ),
        *(
            pytest.param(
                f"table,{title},cards",
                [
                    (1, n, f"{hole} {ONE}")
                    for n, hole in [(1, ACES), (2, KINGS), (1, TREYS), (2, QUEENS)]
                ],
                [0, 1, 1, 0],
                id=f"a table's deals by {title}",
            )
            for title in ("deal", "hand", "Hand #", "hand_id", "game", "Round No.")
        ),
        pytest.param(
            "table,hand,hole,board",
            [(1, 1, ACES, ONE), (1, 2, KINGS, ONE), (2, 1, ACES, ONE), (2, 2, TREYS, ONE)],
            [1, 0, 0, 1],
            id="hand numbers the players",
        ),
        pytest.param(
            "deal,hole,board",
            [(1, ACES, ONE), (2, ACES, ONE)],
            [None, None],
            id="deals of one hand",
        ),
        pytest.param(
            "game,cards",
            [("holdem", f"{ACES} {ONE}"), ("holdem", f"{KINGS} {TWO}")],
            [None, None],
            id="game names the variant",
        ),
        pytest.param(
            "table,cards",
            [("", f"{ACES} {ONE}"), ("", f"{KINGS} {TWO}")],
            [None, None],
            id="no table is not a table",
        ),
        pytest.param(
            "hand1,hand2,board",
            [(ACES, KINGS, ONE), (ACES, TREYS, ONE)],
            [1, 0, 0, 1],
            id="each row is a table",
        ),
    ],
)
def test_the_rows_that_share_a_pot(header, rows, shares):
    text = table(header, *rows)
    assert field("share", text) == shares
    assert field("share", json.dumps([*csv.DictReader(io.StringIO(text))])) == shares


def test_shuffled_rows_get_the_shares_of_their_deals():
    rng = np.random.default_rng(1)
    cards = deal(HOLDEM, rng, 200, 11)
    holes, boards = cards[:, 5:].reshape(-1, 3, 2), cards[:, :5]
    seats = rng.permutation([*np.ndindex(200, 3)])
    rows = [
        (n % 4, format_cards(holes[n, s]), format_cards(rng.permutation(boards[n])))
        for n, s in seats
    ]
    expected = pot_shares(holes, boards)[tuple(seats.T)]
    assert field("share", table("table,hole,board", *rows)) == pytest.approx(expected.tolist())


@pytest.mark.parametrize(
    "text",
    [
        f"{ACES} {ONE}\n{KINGS} {TWO}",
        f"{ACES} on {ONE}\n{KINGS} on {TWO}",
        json.dumps({"hands": [f"{ACES} {ONE}", f"{KINGS} {TWO}"]}),
    ],
)
def test_unrelated_hands_have_no_pot(text):
    assert field("share", text) == [None, None]
    printed = cli("eval", "-f-", stdin=text).stdout
    assert printed.endswith("\nIn no pot, since no other hand has the same table and board.\n")
    assert "  share" not in printed


@pytest.mark.parametrize("deals", [(1, ""), ("", 1)])
def test_a_deal_that_only_some_rows_give_is_refused(deals):
    text = table("deal,hole,board", *zip(deals, (ACES, KINGS), (ONE, ONE), strict=True))
    assert "line 3: 'deal' must be filled in every row" in refused("eval", "-f-", stdin=text)


def test_the_board_of_the_command_makes_a_file_one_pot():
    assert field("share", f"{ACES}\n{TREYS}\n{KINGS}", "--board", ONE) == [0, 1, 0]


def test_each_object_with_a_board_is_a_table():
    deals = [{"board": ONE, "hands": hands} for hands in ([ACES, KINGS], [ACES, TREYS])]
    for text in (json.dumps(deals), json.dumps({"table": "A", "hands": deals})):
        assert field("share", text) == [1, 0, 0, 1]
        assert field("table", text) == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("hands", "shares"),
    [
        ([f"{ACES} on {ONE}", f"{KINGS} on {TWO}"], [None, None]),
        ([f"{ACES} on {ONE}", f"{QUEENS} on {TWO}", f"{KINGS} on {ONE_TURNED}"], [1, None, 0]),
        ([f"{ACES} on {ONE}", f"{TREYS} {ONE}", f"{KINGS} {TWO}"], [0, 1, None]),
        ([f"{ACES} {ONE}", f"{ACES} {ONE}"], [0.5, 0.5]),
        ([f"{ACES} on {ONE}"], [1]),
    ],
)
def test_the_hands_of_a_command_or_a_call(hands, shares):
    assert [hand["share"] for hand in cli_json("eval", *hands)] == shares
    assert [hand.share for hand in judge(hands)] == shares


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            table(
                "table,player,hole,board",
                (1, "a", ACES, ONE),
                (2, "b", ACES, ONE),
                (1, "c", "As Kd", ONE),
            ),
            [],
            "line 4: a and c both hold As",
        ),
        (f"{ACES} on {ONE}\nKd As on {ONE_TURNED}", [], "line 2: hands 1 and 2 both hold As"),
        (f"{ACES}\nKd As", ["--board", ONE], "line 2: hands 1 and 2 both hold As"),
        (
            table("hero,villain,board", (ACES, "As Kd", ONE)),
            [],
            "line 2: hero and villain both hold As",
        ),
        (
            json.dumps({"board": ONE, "hands": [ACES, "As Kd"]}),
            [],
            "item 1: hands 1 and 2 both hold As",
        ),
        (
            table("table,cards", (1, f"{ONE} {ACES}"), (1, f"{ONE} As Kd")),
            [],
            "line 3: hands 1 and 2 both hold As, and no one board fits all the hands",
        ),
        (
            table("table,cards", (1, "As 2d 3c 4h"), (1, "As 5d 6c 7h")),
            ["--variant=badugi"],
            "line 3: hands 1 and 2 both hold As",
        ),
    ],
)
def test_a_card_held_twice_in_a_pot_is_refused(text, options, message):
    assert f"standard input, {message}" in refused("eval", "-f-", *options, stdin=text)


def test_the_library_judges_such_hands_but_pays_none():
    hands = [f"{ACES} on {ONE}", f"As Kd on {ONE}"]
    assert "hands 1 and 2 both hold As" in refused("eval", *hands)
    assert [(h.category, h.share) for h in judge(hands)] == [("pair", None), ("high card", None)]


@pytest.mark.parametrize("name", ["#1 Fan", "#N/A", "# 7", "-", "As", "=1+1", "李", 'a, "b"'])
def test_any_name_is_a_row(name):
    text = table("player,hole,board", (name, ACES, ONE), ("Bob", KINGS, ONE))
    assert (field("seat", text), field("share", text)) == ([name, "Bob"], [1, 0])
    assert outcomes(text) == [f"{name} wins."]


@pytest.mark.parametrize(
    ("text", "seats", "outcome"),
    [
        (
            table("hand1,hand2,hand3,board", ("", ACES, KINGS, ONE)),
            ["hand2", "hand3"],
            "hand2 wins.",
        ),
        (table("hand1,hand2,board", ("", ACES, ONE)), ["hand2"], "hand2 wins."),
        (table("hand2,hand1,board", (ACES, KINGS, ONE)), ["hand2", "hand1"], "hand2 wins."),
        (
            table(
                "P2 card 1,P2 card 2,Hero card 1,Hero card 2,board", ("Ks", "Kd", "As", "Ad", ONE)
            ),
            ["P2", "Hero"],
            "Hero wins.",
        ),
        (
            table("player1,hand1,player2,hand2,board", ("Ann", KINGS, "", ACES, ONE)),
            ["Ann", "hand2"],
            "hand2 wins.",
        ),
        (table("seat,hole,board", (5, ACES, ONE), (2, KINGS, ONE)), ["5", "2"], "Hand 5 wins."),
        (table("hand,hole,board", (8, KINGS, ONE), (9, ACES, ONE)), ["8", "9"], "Hand 9 wins."),
        (f"3. {ACES} on {ONE}\n1. {KINGS} on {ONE}", ["3", "1"], "Hand 3 wins."),
        (
            json.dumps(
                {"board": ONE, "players": ["Ann", "Bob"], "hands": [KINGS, ACES], "won": ACES}
            ),
            ["Ann", "Bob"],
            "Bob wins.",
        ),
        (json.dumps({"board": ONE, "hands": [None, ACES, "", KINGS]}), ["2", "4"], "Hand 2 wins."),
        (
            json.dumps(
                {"name": "final", "board": ONE, "players": [{"name": "Ann", "hole": ACES}, KINGS]}
            ),
            ["Ann", None],
            "Ann wins.",
        ),
        (
            table(
                "table,deal,name,hole,board",
                ("B", 7, "Ann", ACES, ONE),
                ("B", 7, "Bob", "Ac Ah", ONE),
            ),
            ["Ann", "Bob"],
            "Table B, deal 7: Ann and Bob tie.",
        ),
    ],
)
def test_seats_keep_their_names(text, seats, outcome):
    assert (field("seat", text), outcomes(text)) == (seats, [outcome])


def test_a_name_cannot_control_the_terminal():
    name = "\x1b[2J\u202eAnn\nBob wins."
    text = table(f"table,player,cards,{name}", (name, name, f"{ACES} {ONE}", 1))
    done = cli("eval", "-f", write("names.csv", text))
    assert not {"\x1b", "\u202e"} & {*done.stdout, *done.stderr}
    assert (len(done.stdout.splitlines()), len(done.stderr.splitlines())) == (2, 1)
    assert field("seat", text) == [name]


@pytest.mark.parametrize("extra", [{"won": True}, {"name": "Ann"}, {"best": ACES}])
def test_a_key_that_only_some_objects_have_does_not_part_a_pot(extra):
    rows = [{"hand": 7, "hole": hole, "board": ONE} for hole in (ACES, KINGS, QUEENS)]
    rows[0] = dict(reversed((rows[0] | extra).items()))
    assert field("share", json.dumps(rows)) == [1, 0, 0]


@pytest.mark.parametrize(
    ("titles", "seats"), [("hole1,hole2", ["hole1", "hole2"]), ("hand,hand", ["1", "2"])]
)
def test_columns_that_each_have_a_players_hole_cards_are_seats(titles, seats):
    text = table(f"{titles},board", (KINGS, ACES, ONE))
    assert (field("seat", text), field("share", text)) == (seats, [0, 1])
    assert field("share", table(titles, (KINGS, ACES)), "--board", ONE) == [0, 1]
    assert field("rank", text, "--variant", "omaha") == ["pair"]


def test_a_seat_that_comes_again_at_a_table_with_no_board_is_refused():
    rows = [(1, "Ann", ONE), (1, "Bob", TWO), (1, "Ann", "As Ks Qs Jd Td")]
    message = refused("eval", "-f-", stdin=table("table,player,cards", *rows))
    assert "line 4: the seat 'Ann' has two hands at one table" in message
    assert "a column `deal`" in message


@pytest.mark.parametrize("other", [f"As Kd {TWO}", "Ks Kd 2c 7d 9h Js 4s"])
def test_whole_hands_that_share_cards_but_no_board_are_refused(other):
    text = table("table,cards", (1, f"{ACES} {ONE}"), (1, other))
    assert "no one board fits" in refused("eval", "-f-", stdin=text)


def test_players_best_fives_may_share_part_of_a_board():
    text = table("table,cards", (1, "As Ad Js 9h 7d"), (1, "2s 2d 2c Js 3s"))
    assert field("share", text) == [0, 1]


def test_an_objects_player_may_be_an_empty_seat_or_have_only_a_number():
    players = [{"name": "Ann", "hole": ACES}, {"seat": 5, "hole": None}, {"seat": 6, "hole": KINGS}]
    assert field("seat", json.dumps({"board": ONE, "players": players})) == ["Ann", "6"]
