import json

import pytest

from support import DATA, TRICKY, cli, python_evaluator, refused, write
from testbed import InputError, parse_cards
from testbed.games import Fault
from testbed.poker import Rank, judge
from testbed.poker.hand_text import HandReader
from testbed.poker.rules.variants import HOLDEM

ROYAL, BOAT = "As Ks Qs Js Ts", "9h 9d 9c 2s 2d"
parse_arguments, read_hands = HandReader(HOLDEM).arguments, HandReader(HOLDEM).file
BOTH = [parse_cards(ROYAL), parse_cards(BOAT)]


def test_several_hands_get_a_winner():
    lines = cli("eval", BOAT, ROYAL + " 2c", "2h 3h 4h 5h 7d 8c 9c").stdout.splitlines()
    assert "full house" in lines[0]
    assert "royal flush" in lines[1]
    assert lines[1].endswith("class 7462  best five: As Ks Qs Js Ts")
    assert lines[3] == "Hand 2 wins."


def test_a_board_that_plays_is_a_tie():
    assert cli("eval", ROYAL + " 2c 3c", ROYAL + " 9d 9h").stdout.endswith("Hands 1 and 2 tie.\n")


def test_json_from_standard_input():
    assert json.loads(cli("eval", "--file", "-", "--json", stdin="5♠ 4h 3c 2d A♠ Kc\n").stdout) == [
        {
            "cards": ["5s", "4h", "3c", "2d", "As", "Kc"],
            "rank": "straight",
            "category": "straight",
            "class": 5854,
            "best": ["5s", "4h", "3c", "2d", "As"],
        }
    ]


def test_a_table_with_other_columns():
    done = cli("eval", "--file", DATA / "tricky-hands.csv", "--json")
    assert [(h["rank"], str(h["class"])) for h in json.loads(done.stdout)] == [
        (row["category"], row["class"]) for row in TRICKY
    ]
    assert "Not read: category, class, best_five, kind" in done.stderr


def test_a_hand_typed_without_quotes():
    assert parse_arguments(["As,", "Ks", "Q♠\ufe0f", "js", "10s"]) == BOTH[:1]
    with pytest.raises(InputError, match="hand 1: a hand has 5, 6 or 7 cards, but there are 3"):
        parse_arguments(["As Ks Qs", "Js Ts 2c"])


@pytest.mark.parametrize(
    "text",
    [
        f"{ROYAL}\n{BOAT}",
        f"\ufeff{ROYAL}\r\n\r\n{BOAT}\r\n",
        f"{ROYAL}\r{BOAT}\r",
        f"# two hands\n{ROYAL}  # the best\n \t\n{BOAT}\n,,,,\n",
        f'hand\n"{ROYAL}"\n"{BOAT}"\n',
        f'\ufeff"Cards"\r\n"{ROYAL}"\r\n"{BOAT}"\r\n',
        "cards\nAs,Ks,Qs,Js,Ts\n9h,9d,9c,2s,2d\n",
        "card1,card2,card3,card4,card5,card6,card7\nAs,Ks,Qs,Js,10s,,\n9h,9d,9c,2s,2d,,\n",
        "c1 c2 c3 c4 c5\nAs Ks Qs Js Ts\n9h 9d 9c 2s 2d\n",
        "Hand;Hole cards;Board\n1;As Ks;Qs Js Ts\n2;9h 9d;9c 2s 2d\n",
        f"player\tcards\nSeat #1\t{ROYAL}\nSeat #2\t{BOAT}\n",
        f"sep=;\r\nid;cards\r\n1;{ROYAL}\r\n2;{BOAT}",
        "hand,flop,turn\nAs,Ks Qs Js,Ts\n9h,9d 9c 2s,2d\n",
        f"id,cards\n#1,{ROYAL}\n# 7,{ROYAL}\n#2,{BOAT}\n",
        f",cards\n0,{ROYAL}\n1,{BOAT}\n",
        f'cards,note\n"As,Ks,Qs,Js,Ts",good\n{BOAT},"fair, too"\n',
    ],
)
def test_files_as_people_save_them(text, tmp_path):
    (tmp_path / "hands").write_bytes(text.encode())
    assert read_hands(tmp_path / "hands") == BOTH


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{ROYAL}\n\nAs Ks Qs Js 1s\n", "line 3: unknown card '1s'"),
        (f"# note\n{ROYAL} AS\n", "line 2: duplicate card As ('AS')"),
        (f"{ROYAL}\n2c 3c 4c 5c\n", "line 2: a hand has 5, 6 or 7 cards, but there are 4"),
        (f"{ROYAL} 2c 3c 4c\n", "line 1: a hand has 5, 6 or 7 cards, but there are 8"),
        (f"Ax Kx Qx Jx Tx\n{BOAT}\n", "line 1: unknown card 'Ax'"),
        (f"C2 C3 C4 C5 C6\n{BOAT}\n", "line 1: unknown card 'C2'"),
        (f"cards\n{BOAT}\ncards\n", "line 3: unknown card 'cards'"),
        ("cards,note\nAs Ks Qs Js 9s,Ts,x\n", "line 2 has 3 columns, and the header 2"),
        (f"cards,note\n{BOAT},x\n,lost\n", "line 3: a hand has 5, 6 or 7 cards, but there are 0"),
        (f"hero,board\nAh Ad,{BOAT}\n", "line 2: the column 'hero' holds cards too"),
        ("cards\n# nothing\n", "holds no hands"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(InputError) as caught:
        read_hands(write("hands.txt", text))
    assert message in str(caught.value)


def test_bad_input_exits_2(tmp_path):
    assert "hand 2: unknown card 'Zz'" in refused("eval", ROYAL, "Zz 2c 3c 4c 5c")
    assert "either hands or --file" in refused("eval")
    assert "cannot read missing.txt" in refused("eval", "--file", "missing.txt")
    (tmp_path / "wide.txt").write_text(ROYAL, encoding="utf-16")
    assert "save it as UTF-8" in refused("eval", "--file", "wide.txt")
    (tmp_path / "huge.txt").write_bytes(b"\n" * (17 << 20))
    assert "limit of 16 MB" in refused("eval", "--file", "huge.txt")


@pytest.mark.parametrize("bad", [52, -1, 2**70, 1.5, 0])
def test_no_unchecked_number_reaches_c(bad):
    with pytest.raises(InputError, match="hand 1"):
        judge([0, 1, 2, 3, 4, 5, bad], plugin="DAG")


def test_the_rules_judge_hands_that_are_too_short_for_an_evaluator(caplog):
    short, full = judge(ROYAL, BOAT + " 3c 4c", plugin="BIT")
    assert (short.hand_class, full.rank) == (7462, Rank.FULL_HOUSE)
    assert "BIT takes 7 cards" in caplog.text


def test_an_evaluator_that_does_not_decode_still_has_a_class():
    (judged,) = judge(ROYAL + " 2c 3d", plugin=python_evaluator("del pet_decode"))
    assert (judged.hand_class, judged.best) == (7462, ())


@pytest.mark.parametrize("short", [ROYAL, ROYAL + " 2c"])
def test_the_command_says_that_an_evaluator_cannot_take_a_short_hand(short):
    message = refused("eval", "-p", "BIT", BOAT + " 3c 4c", short)
    assert f"BIT cannot evaluate hand 2, {short}: it takes 7 cards" in message


def test_a_wrong_evaluator_is_shown_beside_the_truth():
    plugin = python_evaluator("""
        @hookimpl
        def pet_evaluate(hand):
            value = tab.pet_evaluate(hand)
            return value - (1 << 20) if value >> 20 == 7 else value
    """)
    boat, royal = BOAT + " 3c 4c", ROYAL + " 3c 4c"
    done = cli("eval", "-p", plugin, boat, royal)
    first, remark, second, outcome = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (1, "XYZ is wrong about 1 hand.\n")
    assert "full house       true class 7225" in first
    assert remark.strip() == f"XYZ's value: {0x677700}. Wrong: XYZ says that {boat} is a flush."
    assert "royal flush      class 7462" in second
    assert outcome == "By the rules: Hand 2 wins."

    wrong, right = json.loads(cli("eval", "-p", plugin, boat, royal, "--json").stdout)
    assert (wrong["rank"], wrong["class"], wrong["plugin_value"]) == ("full_house", 7225, 0x677700)
    assert (wrong["plugin_mistake"]["kind"], right["plugin_mistake"]) == ("rank", None)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("tab.pet_evaluate(hand) >> 4 << 4", "ties with"),
        ("tab.pet_evaluate(hand) ^ 15", "XYZ prefers Ah Kh Qh Jh 8d"),
        ("tab.pet_evaluate(hand) + (hand[0] == LONE) * 7", "to which XYZ gives"),
    ],
)
def test_a_right_decode_does_not_hide_wrong_values(value, words):
    hands = "As Ks Qs Js 9d 2c 3c", "Ah Kh Qh Jh 8d 2c 3c"
    plugin = python_evaluator(f"""
        LONE = sum(map(pet_makecard, testbed.parse_cards("{hands[0]}")))

        @hookimpl
        def pet_evaluate(hand):
            return {value}

        @hookimpl
        def pet_decode(hand, value):
            return tab.pet_decode(hand, tab.pet_evaluate(hand))
    """)
    done = cli("eval", "-p", plugin, *hands)
    assert done.returncode == 1
    assert words in done.stdout


def test_the_library_raises_where_an_evaluator_gives_no_judgement():
    plugin = python_evaluator("@hookimpl\ndef pet_ranktran(rank): return 12")
    with pytest.raises(Fault, match="not a valid rank"):
        judge(BOAT + " 3c 4c", plugin=plugin)
