"""Files of hands as people have them, and as the testbed prints them."""

import json

import numpy as np
import pytest

from support import cli, cli_json, python_evaluator, refused, write
from testbed import CheckResult, Finding, InputError, format_cards, parse_cards
from testbed.checking.failures import write_failures
from testbed.poker import judge
from testbed.poker.eval.read import HandFile
from testbed.poker.library.given_hands import HandReader
from testbed.poker.library.pots import deciding_variants
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.variants import BUILT_IN, HOLDEM, SPLIT_GAMES

ROYAL, BOAT = "As Ks Qs Js Ts", "9h 9d 9c 2s 2d"
GAMES = [*(variant.name for variant in BUILT_IN), *SPLIT_GAMES]
UCI_NUMBERS = "S1,C1,S2,C2,S3,C3,S4,C4,S5,C5,CLASS\n2,10,2,12,2,1,2,13,2,11,9\n"
HAND_HISTORY = """PokerStars Hand #1: Hold'em No Limit ($1/$2)
Seat 1: Ann ($200 in chips)
*** HOLE CARDS ***
Dealt to Ann [As Kd]
"""


def read(path):
    hands = HandFile(path, HandReader(HOLDEM), [HOLDEM]).hands()
    return [format_cards(hand.cards) for hand in hands]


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
        f"player\tcards\nSeat #1\t{ROYAL}\nSeat #2\t{BOAT}\n",
        f"sep=;\r\nid;cards\r\n1;{ROYAL}\r\n2;{BOAT}",
        "c1,c2,c3,c4,c5\nAs,Ks,Qs,Js,Ts\n9h,9d,9c,2s,2d\n",
        "Hand;Hole cards;Board\n1;Js Ts;As Ks Qs\n2;2s 2d;9h 9d 9c\n",
        "hole,flop,turn,note\nJs Ts,As Ks Qs\n2s 2d,9h 9d 9c,",
        "hole_1,hole_2,board_cards\nJs,Ts,As-Ks-Qs\n2s,2d,9h-9d-9c",
        "pocket,cards\nJs Ts,As Ks Qs\n2s 2d,9h 9d 9c",
        "hand,hole,board\nroyal flush,Js Ts,As Ks Qs\nfull house,2s 2d,9h 9d 9c",
        f"id,cards\n#1,{ROYAL}\n# a note, or two\n# 7,{BOAT}\n",
        f"Hands\n\n#\tcards\n1\t{ROYAL}\n2\t{BOAT}",
        f"#1 is the best\n{ROYAL} #1\n#2c 3c 4c 5c 6c\n{BOAT}",
        f'{{"hole": ["Js", "Ts"], "board": "As Ks Qs"}}\n{{"Hand": "{BOAT}", "board": null}}',
        json.dumps([[*ROYAL.split(), None], BOAT.split()]),
        f",cards\n0,{ROYAL}\n1,{BOAT}\n",
        f"Tuesday's hands\nExported as CSV\n\nid,cards\n1,{ROYAL}\n2,{BOAT}",
        f"#,cards\n1,{ROYAL}\n2,{BOAT}",
        f'cards,note\n{ROYAL},"two\nlines"\n{BOAT},',
        f"state,cards,seat\nCA,{ROYAL},S2\nHI,{BOAT},S3",
        "hand1,hand2,hand3,hand4,hand5\nAs,Ks,Qs,Js,Ts\n9h,9d,9c,2s,2d",
        f"| id | cards |\n|--:|:--|\n| 1 | {ROYAL} |\n| 2 | {BOAT} |",
        f"1. {ROYAL}\n2) {BOAT}",
        "[As Ks] [Qs Js Ts]\n[9H,9D,9C,2S,2D]",
        "id,cards\nhand,SA SK SQ SJ S10\nhand,H9 D9 C9 S2 D2",
        "SA SK SQ SJ S10\nH9 D9 C9 S2 D2",
        f"{ROYAL.split()}\n{tuple(BOAT.split())}",
        json.dumps([ROYAL.split(), BOAT.split()]),
        json.dumps([ROYAL, BOAT], indent=2),
        f"cards,note\n{ROYAL},haha\n{BOAT},sack",
        f"{json.dumps(ROYAL.split())}\n{json.dumps(BOAT.split())}\n",
        json.dumps({"title": "two", "hands": [{"id": 1, "cards": ROYAL}, BOAT.split()]}),
        f'cards,note\n"As,Ks,Qs,Js,Ts",good\n{BOAT},"fair, too"\n',
    ],
)
def test_files_as_people_save_them(text, tmp_path):
    (tmp_path / "hands").write_bytes(text.encode())
    assert read(tmp_path / "hands") == [ROYAL, BOAT]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{ROYAL}\n\nAs Ks Qs Js 1s\n", "line 3: unknown card '1s'"),
        (f"# note\n{ROYAL} AS\n", "line 2: duplicate card As ('AS')"),
        (f"{ROYAL}\n2c 3c 4c 5c\n", "line 2: a hand has 5, 6 or 7 cards, but there are 4"),
        (f"{ROYAL} 2c 3c 4c\n", "line 1: a hand has 5, 6 or 7 cards, but there are 8"),
        (f"Ax Kx Qx Jx Tx\n{BOAT}\n", "line 1: unknown card 'Ax'"),
        (f"C10 C3 C4 C5 Cx\n{BOAT}\n", "line 1: unknown card 'Cx'"),
        (f"cards\n{BOAT}\ncards\n", "line 3: unknown card 'cards'"),
        ("cards,note\nAs Ks Qs Js 9s,Ts,x\n", "line 2: there are 3 columns, and the header has 2"),
        (f"cards,note\n{BOAT},x\n,lost\n", "line 3: no player holds cards"),
        (f"Ann,board\nAh Ad,{BOAT}\n", "line 1: no column has a player's cards"),
        (f"player,board\nAh Ad,{BOAT}\n", "line 1: no column has a player's cards"),
        ("player,villain,board\nAh Ad,Ks Kd,2c 3c 7d", "line 2: the column 'player' holds cards"),
        (f"cards,kicker\n{BOAT},Ah\n", "line 2: the column 'kicker' holds cards too"),
        # Nothing that may be a hand is taken for a comment, or for an empty seat.
        (f"{ROYAL}\n#2 {BOAT}", "line 2: '#2' is no card"),
        (f"cards\n{ROYAL}\n#N/A", "line 3: unknown card '#N/A'"),
        (f"name,cards\nAnn,{ROYAL}\n#1 Fan,AsKx", "line 3: unknown card 'AsKx'"),
        ("hand1,hand2,board\n#REF!,Ac As,6s Jc 5h", "line 2: unknown card '#REF!'"),
        (f"player,hole,board\nAnn,,{BOAT}", "line 2: no player holds cards"),
        (f'{{"hand": "{ROYAL}", "hand": "{BOAT}"}}', "a key is repeated"),
        (
            json.dumps({"board": BOAT, "hands": ["As Ks"], "others": ["Ah Ad"]}),
            "item 1: the column 'others' holds cards too",
        ),
        # A hand and its value.
        ("Ts Js Qs Ks As 1", "line 1: '1' is no card, and stands beside a whole hand"),
        ("0.53,Ts,Js,Qs,Ks,As", "line 1: '0.53' is no card, and stands beside a whole hand"),
        ("TsJsQsKsAs\tflush", "line 1: 'flush' is no card, and stands beside a whole hand"),
        ('[["Ah9s4s5h3c", 6600]]', "item 1: '6600' is no card, and stands beside a whole hand"),
        (json.dumps([[ROYAL.split(), 1]]), "item 1: '1' is no card, and stands beside"),
        ('["Ah9s4s5h3c", 6600]', "item 2: 6600 is no hand. If it is a hand's value"),
        ('{"Ah9s4s5h3c": 6600}', "The hand 'Ah9s4s5h3c' is itself a key"),
        (
            json.dumps({"cases": [{"input": {"hands": [ROYAL, BOAT]}}]}),
            "The cards at cases[0].input.hands are nested",
        ),
        (
            json.dumps({"board": BOAT, "seats": [{"hole": "As Ks"}]}),
            "The cards at seats[0].hole are nested",
        ),
        ("cards\n# nothing\n", "holds no hands"),
        ("[]", "holds no hands"),
        (f"Tuesday night\n{ROYAL}", "line 1: this is no hand, and no header with a column"),
        (f'cards,note\n{ROYAL},"good\n{BOAT},fair\n', "line 2: a quote is opened here"),
        (UCI_NUMBERS, "line 2: unknown card '10': programs number the cards in different ways"),
        ("[[51, 50, 49, 48, 47]]", "line 1: unknown card '51': programs number"),
        (HAND_HISTORY, "hands.txt: this is a hand history"),
        (
            f'["{ROYAL}",\n"{BOAT}" "x"]',
            "txt: this is not valid JSON: Expecting ',' delimiter: line 2",
        ),
        (f'["{ROYAL}", "{BOAT}"', "this is not valid JSON"),
        ('{"a":' * 5000, "is nested too deeply"),
        (f'["{ROYAL}", ["As", "Kx"]]', "item 2: unknown card 'Kx'"),
        (f'[{{"mine": "{ROYAL}"}}]', "item 1: no key is called `cards`"),
        (f'[{{"hand": "{ROYAL}", "extra": ["2c"]}}]', "item 1: the column 'extra' holds cards"),
        # Several players, or Omaha's hole cards, must not pass for one hand of hold'em.
        ("Ad Kd,Ac As,6s Jc 5h", "line 1: these may be the cards of several players"),
        ("Ad Kd,6s Jc 5h,Ac As", "several players"),
        ("note,cards\nmy hand,AsKsQsJsTx", "line 2: unknown card 'AsKsQsJsTx'"),
        (f"A c K c Q c J c T c\n{BOAT}", "line 1: unknown card 'A'"),
        ("AdKd AcAs 6sJc5h", "several players"),
        ("Ad-Kd Ac-As 6s-Jc-5h", "several players"),
        ("AdKd-AcAs-6sJc5h", "several players"),
        ("Ad Kd - Ac As - 6s Jc 5h", "several players"),
        ('"AdKd AcAs 6sJc5h"', "several players"),
        ("[6s Jc 5h] [Ad Kd] [Ac As]", "several players"),
        ("Ad Kd | Ac As | 6s 6c", "several players"),
        ("Ad Kd,Ac As,6s Jc 5h 2c 3c", "several players"),
        ('[[["Ad", "Kd"], ["Ac", "As"], ["6s", "Jc", "5h"]]]', "several players"),
        ("hand1 hand2 board\nAd Kd Ac As 6s Jc 5h", "line 1: this is no hand, and no header"),
        ("hole,board\n5d Qs Qc 7d,2d 5c Qh", "line 2: holdem has 2 hole cards, not 4. Did you"),
        ("c1,c2,c3,c4,flop\n5d,Qs,Qc,7d,2d 5c Qh", "Did you mean --variant omaha?"),
        ("5d Qs Qc 7d,2d 5c Qh", "give '5d Qs Qc 7d on 2d 5c Qh' with --variant omaha"),
        ('{"hole": "5d Qs Qc 7d", "board": "2d 5c Qh"}', "Did you mean --variant omaha?"),
        ("hero,villain,board\nAs,Qd,2c 3d 7h", "line 2: holdem has 2 hole cards, not 1"),
        ("hand1,hand2,board\nAd Kd,Ac 6s,6s Jc 5h", "line 2: 6s is on the board too"),
        ("hand1,hand2,board\nAdKx,AcAs,6s Jc 5h", "line 2: unknown card 'AdKx'"),
        ("hand1,hand2,board\nAd Kd,Ac As,6s Jc 5h\n,,2c 3c 4c", "line 3: no player holds cards"),
        ("hand1,hand2,board\nAd Kd,Ac As,", "Give the board too"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(InputError) as caught:
        read(write("hands.txt", text))
    assert message in str(caught.value)


def test_other_notations():
    lines = [
        "🂡 🂮 🂭 🂫 🂪",
        "Ten of Spades, Jack of Spades, Queen of Spades, King of Spades, Ace of Spades",
        "D5 H6 D7 S8 C9",
        "A♠\ufe0f K❤\ufe0f Q♦\ufe0f J♣\ufe0f 10♠\ufe0f",
    ]
    hands = cli_json("eval", "--file=-", stdin="\n".join(lines))
    assert [hand["class"] for hand in hands] == [7462, 7462, 5858, 5863]


@pytest.mark.parametrize("text", ["As Ks, Qs Js Ts, 2c, 3d", "AsKs QsJsTs2c3d", "AsKsQsJsTs 2c3d"])
def test_groups_that_can_only_be_one_hand(text):
    assert read(write("hands", text)) == [f"{ROYAL} 2c 3d"]


@pytest.mark.parametrize(
    "text",
    [
        "hand1,hand2,board\nAd Kd,Ac As,6s Jc 5h",
        "Board;Player 1;Player 2;Player 3\n6s Jc 5h;Ad Kd;Ac As;",
        "hero,villain,flop,turn\nAdKd,AcAs,6sJc5h,",
        "hand,hand_a,hand_b,board,winner\n17,Ad Kd,Ac As,6s Jc 5h,b",
        "p1,p1_card1,p1_card2,p2,p2_card1,p2_card2,board\nAnn,Ad,Kd,Bob,Ac,As,6s Jc 5h",
        "hand1,hand2\n6s Jc 5h Ad Kd,6s Jc 5h Ac As",
        '{"hand1": "Ad Kd", "hand2": "Ac As", "board": "6s Jc 5h"}',
        '[{"board": ["6s", "Jc", "5h"], "hands": [["Ad", "Kd"], ["Ac", "As"]]}]',
        '{"board": "6sJc5h", "players": [{"name": "Ann", "hole": "AdKd"}, {"hole": "AcAs"}]}',
    ],
)
def test_a_row_of_several_players(text):
    assert read(write("hands", text)) == ["6s Jc 5h Ad Kd", "6s Jc 5h Ac As"]


TWO_TABLES = "hand1,hand2,hand3,board\nAd Kd,Ac As,,6s Jc 5h\n2c 3d,2d 3c,7h 2h,As Ks Qd Qh 3s\n"


def test_each_such_row_has_its_own_pot():
    hands = cli_json("eval", "--file", write("hands.csv", TWO_TABLES))
    assert [hand["table"] for hand in hands] == [1, 1, 2, 2, 2]
    assert [hand["share"] for hand in hands] == [0, 1, 0.5, 0.5, 0]
    first, second = cli("eval", "--file", "hands.csv").stdout.split("\n\n")
    assert (first.splitlines()[-1], second.splitlines()[-1]) == (
        "hand2 wins.",
        "hand1 and hand2 tie.",
    )


def test_rows_of_players_may_share_the_board_of_the_command():
    file = write("hands.csv", "hand1,hand2\nAd Kd,Ac As\n6c 6d,Ad Ah")
    hands = cli_json("eval", "--board=6s Jc 5h", "--file", file)
    assert [hand["share"] for hand in hands] == [0, 1, 1, 0]


def assert_reads_what_it_prints(*arguments, options=()):
    text, as_json = (cli("eval", *arguments, *options, *form).stdout for form in ([], ["--json"]))
    hands = json.loads(as_json)
    for printed in (as_json, json.dumps(hands, indent=2)):
        assert cli_json("eval", "--file=-", *options, stdin=printed) == hands
    assert cli("eval", "--file=-", *options, stdin=text).stdout == text


@pytest.mark.parametrize("game", GAMES)
def test_it_reads_what_it_prints(game):
    variant, rng = deciding_variants(game)[0], np.random.default_rng(1)
    hands = [
        variant.play.written(hand)
        for n in variant.play.hand_sizes
        for hand in deal(variant, rng, 4, n)
    ]
    cards, size = rng.permutation(variant.deck).tolist(), variant.hole_cards
    board = cards[3 * size :][: variant.board_size]
    players = [variant.play.written(board + cards[n * size :][:size]) for n in range(3)]
    for some in (hands[:1], players + hands):
        assert_reads_what_it_prints(*some, options=[f"--variant={game}"])


def test_it_reads_back_any_name():
    names = [
        "# 7",
        "#1 Fan",
        "As",
        "a: b",
        "1. x",
        "hero, cards",
        "Wrong: x",
        "y wins.",
        BOAT,
        "12",
    ]
    rows = [
        {"deal": n // 2, "name": name, "cards": [ROYAL, BOAT][n % 2]}
        for n, name in enumerate(names)
    ]
    rows.append({"name": f"{ROYAL}: class 3", "cards": BOAT})
    assert cli_json("eval", "-f", write("names.json", json.dumps(rows)))[0]["seat"] == "# 7"
    again = cli_json("eval", "-f-", stdin=cli("eval", "-f", "names.json").stdout)
    assert again == cli_json("eval", "-f", "names.json")


def test_it_reads_the_tables_that_it_prints():
    assert_reads_what_it_prints("--file", write("hands.csv", TWO_TABLES))


def test_it_reads_what_it_prints_of_a_wrong_evaluator():
    plugin = python_evaluator("@hookimpl\ndef pet_ranktran(rank): return 1", name="AH")
    hands = [f"{ROYAL} 2c 3d", "2c 3d 4h 5s 7c 8d 9h"]
    for form in ([], ["--json"]):
        printed = cli("eval", "-p", plugin, *hands, *form).stdout
        assert "AH says that" in printed
        assert read(write("printed", printed)) == hands


def test_failing_hands_are_read_in_their_own_variant():
    rng = np.random.default_rng(2)
    hands = {variant: tuple(deal(variant, rng, 1)[0].tolist()) for variant in BUILT_IN[2:]}
    checks = [
        CheckResult(findings=[Finding("crash", "", (hand,))], name="XYZ", variant=variant.name)
        for variant, hand in hands.items()
    ]
    file = write("failures.csv", "")
    write_failures(file, checks)
    for variant, hand in hands.items():
        done = cli("eval", "--file", file, "--variant", variant.name, "--json")
        assert [parse_cards(each["cards"]) for each in json.loads(done.stdout)] == [hand]
        assert "are left out; see --variant" in done.stderr
    write_failures(file, [each for each in checks if each.variant == "razz"])
    assert "its hands are of razz; choose one with --variant" in refused("eval", "--file", file)


@pytest.mark.parametrize("delimiter", ",;")
def test_failing_hands_of_omaha_are_board_first_and_share_no_pot(delimiter):
    text = """plugin,kind,group,cards
score/omaha,order,flush against pair,As Ks Qs Js 2s 7d 9h 3c 4d
score/omaha,order,flush against pair,As Ks Qs Js 2s 7d 9h 3s 4s
"""
    file = write("failures.csv", text.replace(",", delimiter))
    hands = cli_json("eval", "--variant=omaha", "-f", file)
    assert [(h["rank"], h["share"]) for h in hands] == [("high_card", None), ("flush", None)]
    assert_reads_what_it_prints("-f", file, options=["--variant=omaha"])


@pytest.mark.parametrize("game", GAMES)
def test_a_long_file_is_judged_as_a_few_hands_are(game, monkeypatch):
    variant, rng = deciding_variants(game)[0], np.random.default_rng(3)
    # Half the deck makes flushes, and many cards of one face, far more common.
    decks = [
        variant.deck,
        variant.deck[: len(variant.deck) // 2],
        sorted(variant.deck, key=lambda c: c % 13)[:20],
    ]
    sizes = rng.choice(variant.play.hand_sizes, 150)
    hands = [rng.choice(decks[n % 3], size, replace=False) for n, size in enumerate(sizes)]
    expected = [judge(hand, variant=game)[0].to_json() for hand in hands]
    monkeypatch.setattr("testbed.poker.library.showdown._FEW_HANDS", 10)
    monkeypatch.setattr("testbed.poker.library.showdown._HANDS_AT_ONCE", 30)
    monkeypatch.setattr("testbed.poker.eval.show._HANDS_AT_ONCE", 70)
    rows = [{"table": n, "cards": format_cards(hand).split()} for n, hand in enumerate(hands)]
    printed = cli_json("eval", "--variant", game, "-f-", stdin=json.dumps(rows))
    no_low = {"low": None} if game in SPLIT_GAMES else {}
    assert printed == [no_low | each | {"table": n} for n, each in enumerate(expected, start=1)]


def test_a_very_wide_table():
    others = 30_000
    titles = ",".join(f"x{n}" for n in range(others))
    done = cli("eval", "-f", write("wide.csv", f"{titles},cards\n{'1,' * others}{ROYAL}"))
    assert "royal flush" in done.stdout
    assert done.stderr.endswith("x19 and 29980 more.\n")
