import json
import re

import numpy as np
import pytest

from support import DATA, TRICKY, cli, cli_json, python_evaluator, python_function, refused
from testbed import InputError, parse_cards
from testbed.games import Fault
from testbed.poker import Rank, judge

ROYAL, BOAT = "As Ks Qs Js Ts", "9h 9d 9c 2s 2d"


def test_several_hands_get_a_winner():
    lines = cli("eval", BOAT, ROYAL + " 2c", "2h 3h 4h 5h 7d 8c 9c").stdout.splitlines()
    assert "full house" in lines[0]
    assert "royal flush" in lines[1]
    assert lines[1].endswith("class 7462  share 1  best five: As Ks Qs Js Ts")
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
            "share": None,
        }
    ]


def test_a_table_with_other_columns():
    done = cli("eval", "--file", DATA / "tricky-hands.csv", "--json")
    assert [(h["rank"], str(h["class"])) for h in json.loads(done.stdout)] == [
        (row["category"], row["class"]) for row in TRICKY
    ]
    assert "Not read: category, class, best_five and kind" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["As,", "Ks", "Q♠\ufe0f", "js", "10s"],
        ["[As", "Ks", "Qs", "Js", "Ts]"],
        ["Ace", "of", "Spades,", "King of Spades", "🂭", "SJ", "S10"],
        ["Js", "Ts", "on", "As", "Ks", "Qs"],
    ],
)
def test_a_hand_typed_without_quotes(arguments):
    assert [hand["cards"] for hand in cli_json("eval", *arguments)] == [ROYAL.split()]


def test_parts_of_a_hand_are_not_joined():
    message = refused("eval", "As Ks Qs", "Js Ts 2c")
    assert "hand 1: a hand has 5, 6 or 7 cards, but there are 3" in message


def test_the_library_takes_lists():
    names, numbers = [ROYAL.split(), BOAT.split()], [parse_cards(ROYAL), parse_cards(BOAT)]
    for hands in ([ROYAL, BOAT], names, numbers, np.array(numbers), np.array(names)):
        assert judge(hands) == judge(*hands) == judge(iter(hands)) == judge(ROYAL, BOAT)
        assert judge(hands[0]) == judge(ROYAL)
    assert judge([["As", "Ks"]], board=["Qs", "Js", "Ts"])[0].hand_class == 7462
    assert judge() == []


def meanings(message):
    return re.findall(r"'([^']+)'", message)


@pytest.mark.parametrize("text", ["AdKd AcAs 6sJc5h", "6s Jc 5h | Ad Kd | Ac As"])
def test_several_players_or_one_hand_is_refused_with_both_spellings(text):
    *players, whole = meanings(refused("eval", text))
    assert [(h["rank"], h["share"]) for h in cli_json("eval", *players)] == [
        ("high_card", 0),
        ("pair", 1),
    ]
    assert [hand["rank"] for hand in cli_json("eval", whole)] == ["three_of_a_kind"]
    with pytest.raises(InputError, match="several players"):
        judge(text)


def test_omaha_or_holdem_is_refused_with_both_spellings():
    omaha, holdem = meanings(refused("eval", "As Ks Qs Js, Ts 2c 3c"))
    assert judge(omaha, variant="omaha")[0].rank == Rank.HIGH_CARD
    assert judge(holdem)[0].rank == Rank.STRAIGHT_FLUSH


NINE = "As Ks Qs Js 2s 7d 9h 3s 4s"


@pytest.mark.parametrize("text", [NINE, NINE.replace(" ", ""), NINE.replace(" ", ",")])
def test_omaha_cards_with_no_board_marked_are_refused_with_both_spellings(text):
    spellings = ["As Ks Qs Js on 2s 7d 9h 3s 4s", "7d 9h 3s 4s on As Ks Qs Js 2s"]
    assert meanings(refused("eval", "--variant=omaha", text)) == spellings
    for file in (text, f'id,cards\n1,"{text}"', json.dumps([text]), json.dumps({"cards": text})):
        assert meanings(refused("eval", "--variant=omaha", "-f-", stdin=file)) == spellings
    with pytest.raises(InputError, match="if the hole cards come first"):
        judge(text, variant="omaha")


@pytest.mark.parametrize(
    ("variant", "text"),
    [
        ("omaha", "As Ks Qs Js, 7d 9h 3s 4s"),
        ("omaha", "AsKs QsJs 7d9h3s4s"),
        ("omaha5", "AsKsQsJsTs 7d9h3s4s5s"),
    ],
)
def test_groups_that_do_not_say_which_is_the_board(variant, text):
    assert "if the hole cards come first" in refused("eval", "--variant", variant, text)


def test_lists_of_omaha_cards_are_board_first():
    (expected,) = judge("7d 9h 3s 4s on As Ks Qs Js 2s", variant="omaha")
    for hand in (NINE.split(), parse_cards(NINE), "As Ks Qs Js 2s, 7d 9h 3s 4s"):
        assert judge(hand, variant="omaha") == [expected]
    for item in (NINE.split(), [NINE.split()], {"cards": NINE.replace("Qs", "Q♠").split()}):
        (hand,) = cli_json("eval", "--variant=omaha", "-f-", stdin=json.dumps(item))
        assert hand["class"] == expected.hand_class


def test_a_list_of_groups_is_held_to_one_reading():
    hand = ["5d Qs Qc 7d", "2d 5c Qh"]
    with pytest.raises(InputError, match="hand 1: if the hole cards come first"):
        judge(hand, hand, variant="omaha")


@pytest.mark.parametrize("hand", [5, None, ["As", 1, 2, 3, 4], [ROYAL, 7], [], {"As": 1}])
def test_the_library_names_what_is_no_hand(hand):
    with pytest.raises(InputError, match=r"hand \d: "):
        judge(hand)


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


def test_the_rules_never_answer_for_an_evaluator():
    with pytest.raises(InputError, match=f"BIT cannot evaluate hand 1, {ROYAL}: it takes 7 cards"):
        judge(ROYAL, BOAT + " 3c 4c", plugin="BIT")


def test_an_evaluator_that_does_not_decode_still_has_a_class():
    (judged,) = judge(ROYAL + " 2c 3d", plugin=python_evaluator("del pet_decode"))
    assert (judged.hand_class, judged.best) == (7462, ())


@pytest.mark.parametrize("short", [ROYAL, ROYAL + " 2c"])
def test_the_command_says_that_an_evaluator_cannot_take_a_short_hand(short):
    message = refused("eval", "-p", "BIT", BOAT + " 3c 4c", short)
    assert f"BIT cannot evaluate hand 2, {short}: it takes 7 cards" in message


def test_a_wrong_evaluator_is_shown_beside_the_truth():
    plugin = python_evaluator("""
        pet_decode = tab.pet_decode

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


ONE_BOARD = """
def compare(first, second):
    faces = [sorted(card[0] for card in hand[5:]) for hand in (first, second)]
    if first != second and first[:5] == second[:5] and faces[0] == faces[1]:
        return {}
    return {} * (right(first) - right(second))
"""
BY_SUIT = "1 if first[5:] < second[5:] else -1"


@pytest.mark.parametrize(
    ("answer", "sign", "holes", "kinds"),
    [
        ("0", 1, ["As Ks", "Ad Kd"], ["false_tie", None]),
        ("0", -1, ["Ad Kd", "Jh Jc", "As Ks"], [None, None, "false_tie"]),
        (BY_SUIT, 1, ["As Ks", "Ad Kd"], ["order", None]),
    ],
)
def test_a_comparator_is_asked_about_the_players_of_a_pot(answer, sign, holes, kinds):
    plugin = f"{python_function(ONE_BOARD.format(answer, sign))}:compare"
    options = ["--compares", "--json", "--board", "2s 7s 9s Jd 3c", *["--lower-wins"] * (sign < 0)]
    result = cli("eval", "-p", plugin, *options, *holes)
    mistakes = [hand["plugin_mistake"] for hand in json.loads(result.stdout)]
    assert (result.returncode, [each and each["kind"] for each in mistakes]) == (1, kinds)
