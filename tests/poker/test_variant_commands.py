"""Variants as users meet them: in commands, manifests, results and `testbed.poker`."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import testbed
from planted import READS_CASE, by_case
from report_pages import csv_rows
from support import (
    QUICK,
    SAMPLE_RESULTS,
    check_one,
    cli,
    cli_json,
    kinds,
    only_finding,
    python_evaluator,
    refused,
    write,
)
from testbed import InputError, parse_cards
from testbed.checking import exhaustive
from testbed.loading.selection import select
from testbed.poker import Variant, evaluate, high_hand, judge
from testbed.testing import assert_conforms

FLOP, QUEENS, KINGS = "2d 5c Qh", "5d Qs Qc 7d", "Kd Kh Ad Ks"
OMAHA_FUNCTIONS = """
    from testbed_evaluators import omt

    omt.pet_init("omaha")
    OWN = [omt.pet_makecard(card) for card in range(52)]

    def board_first(cards):
        hand = [0] * omt.pet_info().hand_size
        for card in cards:
            omt.pet_addcard(hand, OWN[card])
        return omt.pet_evaluate(hand)

    def apart(hole, board):
        return board_first(board + hole)

    def hole_first(cards):
        return apart(cards[:4], cards[4:])
"""
SHORT_DECK = """
    import testbed
    from testbed import hookimpl
    from testbed_evaluators import tab
    from testbed_evaluators.tab import *

    del pet_decode
    pet_info = hookimpl(lambda: testbed.EvaluatorInfo("XYZ", 1, variants=%r))
    pet_init = hookimpl(lambda: tab.pet_init("short-deck"))

    @hookimpl
    def pet_makecard(card):
        assert card %% 13 >= 4
        return tab.pet_makecard(card)
"""


def omaha_header(changes="", path="XYZ_eval.h", **hooks):
    """OMA under another name. A keyword gives the body of a hook's macro."""
    parameters = {"init": "", "makecard": "c", "addcard": "h, c", "evaluate": "h"}
    parameters["decode"] = "h, v, out"
    lines = ['#include "evaluators/OMA_eval.h"', "#define XYZHAND OMAHAND", changes]
    for hook, names in parameters.items():
        lines.append(f"#define XYZ_{hook}({names}) ({hooks.get(hook, f'OMA_{hook}({names})')})")
    return write(path, "\n".join(lines) + "\n")


def taken(*plugins, variant=()):
    entrants = select(plugins, testbed.Settings(variant=variant))
    return [(each.name, each.variant) for each in entrants]


def test_which_entrants_are_taken_in_which_variants():
    assert taken("OMA", "TAB", "gofish.random") == [
        ("OMA", "omaha"),
        ("TAB", "holdem"),
        ("gofish.random", ""),
    ]
    assert taken("TAB", "HSH", variant=["razz", "holdem"]) == [
        ("TAB", "razz"),
        ("TAB", "holdem"),
        ("HSH", "holdem"),
    ]
    assert len(taken("REF", "HSH", "gofish.random", variant="all")) == 14 + 1 + 1
    header = omaha_header()
    assert taken(header) == taken(header, variant="all") == [("XYZ", "holdem")]
    assert taken(header, variant="omaha5") == [("XYZ", "omaha5")]


def test_list_shows_who_plays_a_variant():
    listed = {each["name"]: each for each in cli_json("list", "--variant", "omaha-low")}
    assert {"REF", "OMT", "OMA"} <= listed.keys() <= {"REF", "OMT", "OMA", "ONE", "ARR", "PKK"}
    assert listed["OMA"]["variants"] == ["omaha", "omaha5", "omaha6", "omaha-low", "omaha5-low"]
    assert cli("list", "OMA", "REF", "--variant=omaha5").stdout.endswith("-\nomaha5     OMA REF\n")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check HSH --variant omaha", "HSH does not play omaha; it plays holdem"),
        ("check HSH --variant omha", "there is no variant 'omha'. Did you mean omaha?"),
        ("check OMA --variant omaha-hilo", "omaha for the high, or omaha-low for the low"),
        ("bench poker --variant omaha-hilo", "omaha for the high, or omaha-low for the low"),
        ("new c XYZ --variant omaha-hilo", "omaha for the high, or omaha-low for the low"),
        ("eval -p OMA --variant omaha-hilo AsKs", "omaha for the high, or omaha-low for the low"),
        ("check VEC --variant stud-hilo", "holdem for the high, or stud-low for the low"),
        ("eval --variant omaha-hi-lo AsKs", "Did you mean omaha-hilo?"),
        ("check HSH --variant bridge", "The variants are holdem, six, five, omaha,"),
        ("list eightoff.search --variant razz", "does not play razz; it plays eightoff"),
        ("check gofish --variant razz", "none of these entrants plays razz"),
        ("check OMA --up-to-suits", "--up-to-suits goes with --exhaustive"),
        ("check VEC --variant all --exhaustive --checkpoint c.json", "in one variant"),
        ("profile TAB --variant all", "a profile is of one plugin in one variant"),
        ("bench OMA --workload enumerate", "there is no workload 'enumerate'"),
    ],
)
def test_bad_options(command, message):
    assert message in refused(*command.split())


@pytest.mark.slow
def test_check_gives_an_object_for_each_entrant_and_variant():
    checks = cli_json("check", "VEC", "TAB", "--variant=five", "--variant=short-deck", "--quick")
    assert [(each["name"], each["variant"], each["agrees_with"]) for each in checks] == [
        ("VEC", "five", ["TAB"]),
        ("VEC", "short-deck", ["TAB"]),
        ("TAB", "five", ["VEC"]),
        ("TAB", "short-deck", ["VEC"]),
    ]


def test_hooks_get_only_the_cards_of_the_deck_and_hear_of_a_neighbour():
    plugin = write("xyz.py", SHORT_DECK % (["short-deck", "short-deck-trips"],))
    assert assert_conforms(plugin, QUICK).variant == "short-deck"
    with pytest.raises(AssertionError, match=r"(?s)XYZ/short-deck-trips failed.*right for short-d"):
        assert_conforms(plugin, QUICK, variant="short-deck-trips")


@pytest.mark.parametrize(
    ("declared", "message"),
    [("razz", "must give variants as a list"), (["shortdeck"], "Did you mean short-deck?")],
)
def test_a_bad_declaration(declared, message):
    assert message in only_finding(write("xyz.py", SHORT_DECK % (declared,))).message


@pytest.mark.slow
def test_a_function_takes_the_hole_cards_and_the_board():
    write("mine.py", OMAHA_FUNCTIONS)
    write("mine.toml", 'function = "mine.py:apart"\ntakes = "hole-board"\ncards = "suit-major"\n')
    assert check_one("mine.toml", variant="omaha").passed
    result = check_one("mine.py:hole_first", variant="omaha", cards="suit-major")
    assert "the board comes first. A function may use --takes" in result.findings[0].message


def test_a_manifest_declares_variants():
    omaha_header()
    write("XYZ.toml", 'variant = ["omaha-low", "omaha5"]')
    assert taken("XYZ.toml", variant="all") == [("XYZ", "omaha-low"), ("XYZ", "omaha5")]
    write("XYZ.toml", 'variant = "plo"')
    assert "XYZ.toml: there is no variant 'plo'" in refused("check", "XYZ.toml")


# The variant, what is done to decode's cards, and words of the finding.
WRONG_DECODES = [
    ("omaha", "out[0] = out[1]", "not five different cards"),
    ("omaha", "memcpy(out, board, 5 * sizeof *out)", "uses no hole cards"),
    ("omaha-low", "rank || (out[0] = board[0])", "but the hand plays 0 cards"),
]


@pytest.fixture(scope="module")
def with_wrong_decodes(tmp_path_factory):
    change = by_case([{"change": each} for _, each, _ in WRONG_DECODES], "change", "0", "(void)")
    code = f"""{READS_CASE}
        #include <string.h>
        static int board[PET_CARDS], added, numbers[52];
        static void add(Card *hand, Card card) {{
            for (int number = 0; number < 52; number++)
                if (OMA_makecard(number) == card) board[added++ % PET_CARDS] = number;
            OMA_addcard(hand, card);
        }}
        static int wrong(Card *hand, EquivClass value, int *out) {{
            int rank = OMA_decode(hand, value, out);
            {change};
            return rank;
        }}
        static EquivClass value_of(Card *hand) {{ return added = 0, OMA_evaluate(hand); }}
    """
    hooks = {"addcard": "add(h, c)", "evaluate": "value_of(h)", "decode": "wrong(h, v, out)"}
    path = tmp_path_factory.mktemp("decodes") / "XYZ_eval.h"
    return omaha_header(code, path, init="read_case(), OMA_init()", **hooks)


@pytest.mark.parametrize("case", range(len(WRONG_DECODES)))
def test_decode_must_name_cards_that_may_play(case, with_wrong_decodes, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-Og")  # it compiles sooner
    monkeypatch.setenv("CASE", str(case))
    variant, _, words = WRONG_DECODES[case]
    finding = only_finding(with_wrong_decodes, variant=variant)
    assert (finding.kind, words in finding.message) == ("decode", True)


@pytest.fixture
def three_shards(monkeypatch):
    """The exhaustive check stops after its first three boards. Returns its jobs."""
    jobs, run_job = [], exhaustive.run_job

    def shortened(job, merge):
        jobs.append(job)
        return run_job(replace(job, shards=3), merge)

    monkeypatch.setattr(exhaustive, "run_job", shortened)
    return jobs


@pytest.mark.slow
def test_omaha_is_a_long_job_with_an_estimate_and_a_smaller_pass(three_shards):
    command = ["check", "OMA", "--exhaustive", "--checkpoint=omaha.json"]
    done = cli(*command)
    assert "Checking OMA/omaha on 463,563,500,400 cases will take about" in done.stderr
    assert "of a different job" in refused(*command, "--up-to-suits")
    assert "of a different job" in refused(*command, "--variant=omaha-low")
    (smaller,) = cli_json(*command[:3], "--up-to-suits")
    assert smaller["coverage"].startswith("23,982,779,535 hands, on all 134,459 boards up to")
    assert smaller["verdict"] == "passed"
    assert three_shards[0].shards == 134_459  # without a checkpoint, quick ones are put together


@pytest.mark.usefixtures("three_shards")
@pytest.mark.parametrize(("effect", "kind"), [("h[OMAHAND] = 1", "overflow"), ("abort()", "crash")])
@pytest.mark.slow
def test_the_exhaustive_check_names_the_deal_in_a_run_that_shares_a_board(effect, kind):
    board, hole = parse_cards("2c 3c 4c 5c 6c"), parse_cards("9d Th Js Ks")
    masks = [" | ".join(f"oma_bit({card})" for card in cards) for cards in (board, hole)]
    holds = "(h[OMA_{0}] & ({1})) == ({1})"
    is_it = f"{holds.format('BOARD', masks[0])} && {holds.format('HOLE', masks[1])}"
    header = omaha_header(evaluate=f"({is_it}) ? (void)({effect}) : (void)0, OMA_evaluate(h)")
    result = check_one(header, variant="omaha", depth="exhaustive")
    assert kinds(result) == [kind]
    assert sorted(result.findings[0].hands[0]) == sorted(board + hole)


@pytest.mark.slow
@pytest.mark.usefixtures("brief_rounds")
def test_results_keep_the_variants_apart():
    settings = testbed.Settings(variant="all")
    results = testbed.run("HSH", "OMA", output="out", settings=settings)
    timed = {(t.variant, t.workload) for t in results.timings if t.name == "OMA"}
    in_full = {("omaha", name) for name in ("deal", "random", "showdown", "latency", "call")}
    assert timed == {
        *((v, "deal") for v in ("omaha5", "omaha6", "omaha-low", "omaha5-low")),
        *in_full,
    }

    file = json.loads(Path("out/results.json").read_text())
    names = {each["metadata"]["name"] for each in file["benchmarks"]}
    assert {"HSH/deal", "OMA/omaha-low/deal", "NUL/omaha/deal"} <= names
    assert "NUL/omaha6/deal" not in names
    assert file["metadata"]["testbed_format"] == 4
    assert testbed.load_results("out/results.json") == results
    assert len(testbed.compare(results, results).changes) == 6 + len(timed)
    assert "Results of poker, omaha-low" in Path("out/README.md").read_text()
    rows = csv_rows()
    assert {(row["variant"], row["workload"]) for row in rows if row["name"] == "OMA"} == timed


def test_the_first_releases_results_are_of_holdem():
    results = testbed.load_results(SAMPLE_RESULTS)
    assert {each.variant for each in (*results.checks, *results.timings) if each.suite} == {
        "holdem"
    }


def test_eval_on_a_flop():
    lines = cli("eval", "--variant", "omaha", "--board", FLOP, QUEENS, KINGS).stdout.splitlines()
    assert lines[0].startswith(f"1. {QUEENS} on {FLOP}  three of a kind")
    assert lines[1].endswith("best five: Kd Kh Qh 5c 2d")
    assert lines[2] == "Hand 1 wins."


@pytest.mark.parametrize(
    "text",
    [
        f"{QUEENS} on {FLOP}",
        f"{FLOP}, {QUEENS}",
        f"hole,board\n{QUEENS},{FLOP}",
        f"pocket,cards\n{QUEENS},{FLOP}",
        f"Flop;Hand;Player\n{FLOP};{QUEENS};Ann",
    ],
)
def test_an_omaha_hand_in_a_file(text):
    (hand,) = cli_json("eval", "--variant=omaha", "--file", write("hands.csv", text))
    assert hand["cards"] == f"{FLOP} {QUEENS}".split()


def test_a_header_that_cannot_be_split_into_hole_and_board_is_refused():
    file = write("hands.txt", f"hole board\n{QUEENS} {FLOP}")
    assert "line 1: this is no hand, and no header" in refused(
        "eval", "--variant=omaha", "--file", file
    )


@pytest.mark.parametrize("parameters", ["variant", "variant='holdem'", "*, variant='holdem'"])
def test_init_is_told_the_variant_however_it_takes_it(parameters):
    code = f"@hookimpl\ndef pet_init({parameters}):\n    return variant"
    assert "returned 'razz'" in only_finding(python_evaluator(code), variant="razz").message


def test_judge_takes_the_variant_of_its_settings():
    (hand,) = judge("As 2s 3s 4s 5s Kd Kh", settings=testbed.Settings(variant="razz"))
    assert hand.category == "five-high"
    royal = Variant("royal", 7, high_hand, faces=range(8, 13))
    with pytest.raises(InputError, match="royal must have an entry point"):
        judge("As Ks Qs Js Ts", plugin="REF", variant=royal)
    with pytest.raises(InputError, match="variant must be a name"):
        assert_conforms("REF", variant=royal)


def test_failing_hands_can_be_read_back():
    write("mine.py", "def highest(cards):\n    return max(cards)")
    cli("check", "mine.py:highest", "--variant=badugi", "--cards=suit-major", "--failures=f.csv")
    assert {len(each["cards"]) for each in cli_json("eval", "--variant=badugi", "-f", "f.csv")} == {
        4
    }


def test_hands_that_play_fewer_than_five_cards():
    assert cli("eval", "--variant=badugi", "Ac 2c 3d 3h").stdout.endswith("best cards: 3d Ac\n")
    done = cli("eval", "--variant=omaha-low", "--board", FLOP, QUEENS, KINGS)
    assert done.stdout.endswith("no low           class    0  share 0\nNo hand qualifies.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--variant=short-deck", "As Ks Qs Js 5s"], "hand 1: 5s is not in the deck of short-deck"),
        (["--variant=badugi", "As Ks Qs Js Ts"], "a hand of badugi has 4 cards, but there are 5"),
        (["--variant=omaha", QUEENS], "Give the board too"),
        (["--variant=omaha", f"{QUEENS}, {FLOP}"], f"write '{QUEENS} on {FLOP}'"),
        (["--variant=omaha", f"[{QUEENS}] [{FLOP}] [Js]"], f"write '{QUEENS} on {FLOP} Js'"),
        (["--variant=omaha", "5dQsQc7d 2d5cQh"], f"write '{QUEENS} on {FLOP}'"),
        (["--variant=razz", "--board", FLOP, QUEENS], "razz has no board"),
        (
            ["--variant=omaha", "--board=2d 5c", QUEENS],
            "a board has 3, 4 or 5 cards in omaha, not 2",
        ),
        (["--board", FLOP, QUEENS], "not 4. Did you mean --variant omaha?"),
        (["--board", FLOP, "2d As"], "hand 1: 2d is on the board too"),
        (["--board", FLOP, "As Ks", "As Kd"], "hands 1 and 2 both hold As"),
        (["--board", FLOP, f"As Ks on {FLOP}"], "leave out --board"),
        (["-p", "HSH", "--variant=razz", "As Ks Qs Js Ts"], "HSH does not play razz"),
        (["-p", "OMA", "--board", FLOP, QUEENS], "it takes 9 cards, not 7"),
    ],
)
def test_eval_refuses(arguments, message):
    assert message in refused("eval", *arguments)


def test_an_evaluator_is_asked_at_every_size_that_it_plays():
    hands = ["7c 5d 4h 3s 2c", "As Ks Qs Js Ts 2d", "9h 9d 9c 2s 2d 5c Kh"]
    answers = cli_json("eval", "-p", "TAB", *hands)
    assert [each["class"] for each in answers] == [1, 7462, 7225]
    assert None not in [each["plugin_value"] for each in answers]


@pytest.mark.parametrize(
    ("plugin", "variant", "hand"),
    [
        ("OMA", None, f"{QUEENS} on {FLOP} 3s 4s"),
        ("OMA", "omaha-low", f"{KINGS} on {FLOP} 3s 4s"),
        ("VEC", "badugi", "Ac 2c 3d 4d"),
    ],
)
def test_an_evaluator_judges_as_the_rules_do(plugin, variant, hand):
    assert judge(hand, plugin=plugin, variant=variant) == judge(hand, variant=variant or "omaha")


def test_an_array_is_held_to_the_variant():
    with pytest.raises(InputError, match="row 1: 2c is not in the deck of short-deck"):
        evaluate([[4, 5, 6, 7, 8], [0, 5, 6, 7, 8]], variant="short-deck")
    with pytest.raises(
        InputError, match=r"in omaha, .* \(N, 7\), \(N, 8\) or \(N, 9\), not \(1, 5"
    ):
        evaluate([[4, 5, 6, 7, 8]], variant="omaha")
    with pytest.raises(InputError, match="row 0: duplicate card 6c"):
        evaluate([[4, 4, 6, 7]], variant="badugi")
