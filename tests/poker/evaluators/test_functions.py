"""A plain Python function as an entrant."""

import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import testbed
from five_cards import five_card_function
from support import (
    check_one,
    cli,
    cli_json,
    kinds,
    only_finding,
    python_function,
    refused,
    slow,
    write,
)
from testbed.model.findings import Fault
from testbed.poker import judge
from testbed.poker.checks import conventions
from testbed.poker.evaluators.convention import Convention, common_conventions
from testbed.poker.evaluators.opening import open_function
from testbed.poker.evaluators.python_function import PythonFunctionAdapter
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.variants import HOLDEM
from testbed.testing import assert_conforms
from tricky_hands import judges_rightly

# TAB's value has the category in its top four bits, and then five faces in four bits each.
CMP = "def cmp(a, b): return (a > b) - (a < b)\n"


def function(code):
    python_function(code)
    return "mine.py:score"


def check_in_five(code, **options):
    """Where the number of cards does not matter."""
    return check_one(f"{five_card_function(code)}:score", variant="five", **options)


def assert_true_of_its_hands(finding):
    first, second = (each.hand_class for each in judge(*finding.hands))
    assert first == second if finding.kind == "split_tie" else first > second


@pytest.mark.parametrize(
    ("sample", "cards"),
    [
        ("Ts", ["2c", "Td", "Ah", "Ts"]),
        ("10S", ["2C", "10D", "AH", "10S"]),
        ("ST", ["C2", "DT", "HA", "ST"]),
        ("ts", ["2c", "td", "ah", "ts"]),
        ("10♠", ["2♣", "10♦", "A♥", "10♠"]),
        ("s_10", ["c_2", "d_10", "h_A", "s_10"]),
        ("10 of Spades", ["2 of Clubs", "10 of Diamonds", "A of Hearts", "10 of Spades"]),
        ("suit-major", [0, 21, 38, 47]),
        ("face-major", [0, 33, 50, 35]),
    ],
)
def test_one_sample_gives_every_card_its_spelling(sample, cards):
    assert arguments(testbed.parse_cards("2c Td Ah Ts"), cards=sample) == (cards,)


@given(st.sampled_from(common_conventions()))
def test_no_two_cards_are_spelt_alike(convention):
    assert len(set(convention.deck)) == 52


def arguments(hand, **convention):
    (of_one_call,) = Convention(**convention).arguments(np.array([hand], dtype=np.uint8), HOLDEM)
    return of_one_call


def test_the_forms_of_a_hand():
    hand = testbed.parse_cards("2c 3c 4c 5c 6c As Ks")
    board, hole = ["2c", "3c", "4c", "5c", "6c"], ["As", "Ks"]
    assert arguments(hand, takes="arguments") == (*board, *hole)
    assert arguments(hand, takes="text") == ("2c 3c 4c 5c 6c As Ks",)
    assert arguments(hand, takes="hole-board") == (hole, board)
    two = arguments(hand + hand[::-1], takes="hole-board", compares=True)
    assert two == (hole, board, ["3c", "2c"], ["Ks", "As", "6c", "5c", "4c"])


@pytest.mark.parametrize(
    "value",
    [
        "right(cards) << 70",
        "right(cards) / 3",
        "right(cards) if right(cards) % 2 else float(right(cards))",
        "(right(cards) >> 20, [right(cards) % 2**20])",
        "Only(right(cards))",
    ],
)
def test_a_value_is_anything_that_compares(value):
    code = f"""
    class Only:
        def __init__(self, n): self.n = n
        def __lt__(self, other): return self.n < other.n
        def __eq__(self, other): return self.n == other.n

    def score(cards):
        value = {value}
        cards.clear()  # its argument is its own
        return value
    """
    result = check_in_five(code)
    assert (result.name, result.findings) == ("score", ())


@pytest.mark.slow
def test_functions_of_different_conventions_meet_in_one_race(brief_rounds):
    python_function(f"""
    {CMP}
    def score(cards): return right(cards), 0
    def weaker(hole, board): return -by_numbers(n // 4 + n % 4 * 13 for n in hole + board)
    def versus(a, b): return cmp(right(a.split()), right(b.split()))
    """)
    write(
        "weaker.toml",
        'function = "mine:weaker"\ncards = "face-major"\ntakes = "hole-board"\nlower_wins = true',
    )
    write(
        "a/versus.toml",
        'function = "../mine.py:versus"\ntakes = "text"\ncompares = true\nname = "VS"',
    )
    settings = testbed.Settings(workloads=["deal", "enumerate", "showdown"])
    results = testbed.bench("mine.py:score", "weaker.toml", "./a", "TAB", settings=settings)
    assert results.checks[0].agrees_with == ("weaker", "VS", "TAB")
    timed = {(each.name, each.workload) for each in results.timings if not each.baseline}
    assert len(timed) == 4 * 3
    assert "mine.py:score" in results.environment["command"]


def test_two_functions_of_one_name_are_told_apart_by_their_files():
    for path in ("old.py", "new.py", "old/mine.py", "2.0/mine.py"):
        write(path, "def right(cards): ...\nscore = right")
    listed = cli_json("list", "old.py:score", "new.py:score", "new.py:right")
    assert [each["name"] for each in listed] == ["old_score", "new_score", "right"]
    twins = ["old/mine.py:right", "2.0/mine.py:right"]
    assert [each["name"] for each in cli_json("list", *twins)] == ["old_right", "_2_0_right"]


def test_a_method_in_a_package_with_a_name_of_the_users():
    write("pack/__init__.py", "")
    five_card_function(path="pack/tables.py")
    write("pack/hands.py", "from .tables import right\nclass Hand:\n score = staticmethod(right)")
    options = ["--quick", "--variant=five", "--name", "my-own"]
    (result,) = cli_json("check", "pack.hands:Hand.score", *options)
    assert (result["name"], result["passed"]) == ("my-own", True)


@pytest.mark.parametrize(
    ("bug", "kind", "group"),
    [
        ("v & ~15 if v >> 20 == 2 else v", "false_tie", "pair"),
        ("v ^ 15 if v >> 20 == 6 else v", "order", "flush"),
        ("v + (min(cards)[1] == 's') / 2 if v >> 20 == 5 else v", "split_tie", "straight"),
    ],
)
@pytest.mark.parametrize("compares", [False, slow(True)])
def test_mistakes_are_found_in_tuples_and_in_comparisons(bug, kind, group, compares):
    score = "a, b: cmp(value(a), value(b))" if compares else "cards: (value(cards),)"
    code = f"{CMP}def value(cards):\n v = right(cards)\n return {bug}\nscore = lambda {score}"
    (finding,) = check_in_five(code, compares=compares).findings
    assert (finding.kind, finding.group) == (kind, group)
    assert_true_of_its_hands(finding)
    assert (",)" in finding.message) != compares  # values are shown only if there are any


@pytest.mark.parametrize("compares", [False, slow(True)])
def test_a_comparison_that_is_right_only_between_neighbours(compares):
    code = f"""
    {CMP}
    class Hand:
        def __init__(self, cards): self.value = right(cards)
        def __eq__(self, other): return self.value == other.value
        def __lt__(self, other):
            is_wrong = {{self.value >> 20, other.value >> 20}} == {{4, 6}}
            return self != other and (self.value < other.value) != is_wrong

    score = {"lambda a, b: cmp(Hand(a), Hand(b))" if compares else "Hand"}
    """
    (finding,) = check_in_five(code, compares=compares).findings
    assert (finding.kind, finding.group) == ("order", "flush against three of a kind")
    assert_true_of_its_hands(finding)


@pytest.mark.slow
def test_a_comparison_that_depends_on_the_order_of_the_cards():
    code = f"{CMP}def score(a, b): return cmp((right(a), a[0] == 'As'), (right(b), b[0] == 'As'))"
    finding = only_finding(function(code), compares=True)
    assert finding.kind == "card_order"
    assert sorted(finding.hands[0]) == sorted(finding.hands[1])


@pytest.mark.parametrize(
    ("score", "compares", "said"),
    [
        ("cards: None if right(cards) >> 20 == 8 else 1", False, "returned None while evaluating"),
        ("cards: float('nan')", False, "returned nan"),
        ("cards: {'rank': 1, 'kickers': 2}", False, "the keys rank and kickers"),
        ("cards: object()", False, "TypeError"),
        ("cards: {right(cards)}", False, "gave False, False and False"),
        ("cards: (1, [2] if 'As' in cards else 2)", False, "TypeError"),
        ("a, b: right(a) > right(b)", True, "which is not a number"),
        ("a, b: int(right(a) > right(b))", True, "with the two swapped"),
        ("a, b: 1 if right(a) > right(b) else -1", True, "with the two swapped"),
    ],
)
def test_answers_that_have_no_order(score, compares, said):
    (finding,) = check_in_five(f"score = lambda {score}", compares=compares).findings
    assert finding.kind == "incomparable"
    assert said in finding.message
    assert {len(hand) for hand in finding.hands} == {5}


@pytest.mark.parametrize(
    ("score", "kind", "flags"),
    [
        ("hole, board: -right(hole + board)", "exception", "--takes hole-board --lower-wins"),
        ("*cards: right(c[::-1] for c in cards)", "exception", "--cards sT --takes arguments"),
        ("a, b: cmp(right(a), right(b))", "exception", "--compares"),
        (
            "cards: by_numbers(n // 4 + n % 4 * 13 for n in cards)",
            "exception",
            "--cards face-major",
        ),
        ("cards: right(cards) if 'T' not in str(cards) else 0", None, None),
        (
            "cards: 0 if 'T' in str(cards) else right(c.replace('10', 'T') for c in cards)",
            "convention",
            "--cards 10s",
        ),
    ],
)
@pytest.mark.slow
def test_the_options_that_would_fit_are_suggested(score, kind, flags):
    result = check_one(function(f"{CMP}score = lambda {score}"))
    if not flags:  # it is simply wrong
        assert "false_tie" in kinds(result)
        return
    assert kinds(result) == [kind]
    assert f"mine.py:score {flags}`. " in result.findings[0].message
    assert cli("check", "mine.py:score", "--quick", *flags.split()).returncode == 0


def test_a_call_that_no_option_mends_is_shown():
    finding = only_finding(function("def score(cards):\n return cards[0].suit"))
    assert "AttributeError" in finding.message
    assert "(mine.py, line " in finding.message
    assert f"score({testbed.format_cards(finding.hands[0]).split()})" in finding.message


@pytest.mark.parametrize("ending", ["os.abort()", "sys.exit('bad card')"])
def test_dying_under_another_convention_is_no_finding(ending):
    code = f"""
    import os, sys
    def score(cards):
        return right(cards) % 2**20 if cards[0] in NUMBERS else {ending}
    """
    result = check_in_five(code)
    assert "7,462 classes" in result.coverage
    assert set(kinds(result)) == {"false_tie", "order"}


def test_options_are_not_blamed_when_most_calls_work():
    finding = only_finding(function("def score(cards): return 1 / (right(cards) >> 20 != 9)"))
    assert (finding.kind, "--" in finding.message) == ("exception", False)


def test_the_hands_that_show_a_fit_have_every_face_and_suit():
    hands = conventions._test_hands(HOLDEM, 1)
    without_tens_first = hands[np.argsort((hands % 13 == 8).any(axis=1), kind="stable")]
    first = conventions._enough_to_show_a_fit(without_tens_first)
    assert len(first) < len(hands)
    assert (len({*(first % 13).flat}), len({*(first // 13).flat})) == (13, 4)


def test_a_value_that_is_changed_later():
    finding = only_finding(
        function("kept = []\ndef score(c):\n kept[:] = [right(c)]\n return kept")
    )
    assert (finding.kind, "Return a new value" in finding.message) == ("state", True)


def test_a_subclass_of_int_keeps_its_own_order():
    code = (
        "class Low(int): __lt__, __gt__ = int.__gt__, int.__lt__\nscore = lambda c: Low(right(c))"
    )
    assert kinds(check_in_five(code)) == ["reversed"]


def test_work_that_a_value_puts_off_is_on_the_clock():
    worked = []

    class Lazy:
        def __init__(self, cards):
            self.cards = cards

        def __lt__(self, other):
            worked.extend([self.cards, other.cards])

    described = open_function(f"{python_function()}:right", testbed.PluginOptions(), Path.cwd())
    hands = deal(HOLDEM, np.random.default_rng(1), 10)
    PythonFunctionAdapter(described, Lazy, HOLDEM).loops.deal(hands).run()
    assert worked == [testbed.format_cards(hand).split() for hand in hands]


def test_a_method_gets_an_instance():
    python_function(
        "class Judge:\n sign = 1\n def score(self, cards): return self.sign * right(cards)"
    )
    assert judges_rightly("mine.py:Judge.score")


def test_a_script_is_told_to_guard_its_code():
    write("mine.py", "def score(cards): ...\nprint(score(input()))")
    assert 'goes under `if __name__ == "__main__":`' in only_finding("mine.py:score").message


def test_the_functions_of_a_file_are_listed():
    write(
        "mine.py", "from os import getcwd\ndef score(cards): ...\ndef _own(): ...\ndef best(): ..."
    )
    assert "mine.py:FUNCTION. It has score and best." in only_finding("mine.py").message
    assert "It has score and best." in only_finding("mine.py:evaluate").message
    assert "Did you mean score?" in only_finding("mine.py:scor").message


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absent.py:score"], "there is no file"),
        (["absent.module:score"], "there is no module absent.module"),
        (["mine.py:"], "write FILE:FUNCTION"),
        (["mine.rs:score"], "enters as a program"),
        (["mine.py:right", "--cards", "As"], "Give the ten of spades"),
        (["mine.py:right", "--name", "=1+1"], "cannot name an evaluator"),
        (["hooks/xyz_eval.py", "--cards", "10s"], "are for a function"),
        (["mine.py:right", "--flag=-O2"], "are for a C header"),
        (["bad.toml"], "takes must be one of"),
        (["mixed.toml"], "flags is for a manifest that gives a header"),
    ],
)
def test_bad_input(arguments, said):
    python_function()
    testbed.new("python", "XYZ")[0].parent.rename("hooks")
    write("mine.rs", "")
    write("bad.toml", 'function = "mine.py:right"\ntakes = "tuple"')
    write("mixed.toml", 'function = "mine.py:right"\nflags = ["-O2"]')
    assert said in refused("check", *arguments)


@pytest.mark.parametrize("compares", [False, slow(True)])
def test_a_wrong_answer_on_the_clock_voids_the_times_and_names_the_hand(compares, brief_rounds):
    code = f"""
    import sys
    {CMP}
    def value(cards):
        return (right(cards) * (1 if cards[0] != "As" or not ON_THE_CLOCK() else -1),)

    def ON_THE_CLOCK():
        frame = sys._getframe()
        while frame and frame.f_code.co_name != "attempt":
            frame = frame.f_back
        return frame is not None

    score = {"lambda a, b: cmp(value(a), value(b))" if compares else "value"}
    """
    options = testbed.PluginOptions(compares=compares)
    settings = testbed.Settings(depth="quick", variant="five", workloads=["deal"], options=options)
    results = testbed.bench(f"{five_card_function(code)}:score", settings=settings)
    (finding,) = results.checks[0].findings
    assert finding.kind == "checksum"
    assert 51 in [hand[0] for hand in finding.hands]
    assert all(each.baseline for each in results.timings)


def test_eval_shows_a_functions_value_and_its_mistake():
    plugin = function("def score(cards): return (min(right(cards), 8 << 20),)")
    done = cli("eval", "-p", plugin, "AsKsQsJsTs2c2d", "AsKs9d7c4h3c2d", "--json")
    royal, high = json.loads(done.stdout)
    assert done.returncode == 1
    assert (royal["plugin_value"], royal["plugin_mistake"]["kind"]) == ("(8388608,)", "false_tie")
    assert (high["rank"], high["plugin_mistake"]) == ("high_card", None)
    with pytest.raises(Fault):
        judge("AsKsQsJsTs2c2d", plugin=function("def score(cards): return None"))


def test_profile_names_the_function():
    profile = cli_json("profile", function("def score(cards): return right(cards)"))
    calls = {
        each["function"]: each["calls_per_item"] for each in profile["by_function"]["functions"]
    }
    assert (calls["score"], profile["by_hook"]) == (1, None)


def test_assert_conforms_takes_a_function_and_its_options(monkeypatch):
    five_card_function("weaker = lambda text: -right(text.split())", "own_scoring.py")
    monkeypatch.syspath_prepend(".")
    module = import_module("own_scoring")
    monkeypatch.setitem(sys.modules, "own_scoring", sys.modules.pop("own_scoring"))
    quick = testbed.Settings(depth="quick", variant="five")
    assert assert_conforms(module.weaker, quick, takes="text", lower_wins=True).name == "weaker"
    with pytest.raises(AssertionError, match=" --takes text --lower-wins --variant five`"):
        assert_conforms(module.weaker, quick)
    with pytest.raises(testbed.InputError, match="top level of a file"):
        assert_conforms(lambda cards: module.right(cards))


def test_assert_conforms_finds_what_the_test_can_import():
    five_card_function(path="src/scoring.py")
    test = """
    import scoring, testbed
    from testbed.testing import assert_conforms

    def wrapped(cards): return scoring.right(cards)
    def test_it(): assert_conforms(wrapped, testbed.Settings(depth="quick", variant="five"))
    """
    write("tests/test_own.py", test)
    command = [sys.executable, "-m", "pytest", "-o", "pythonpath=src", "tests"]
    assert "1 passed" in subprocess.run(command, capture_output=True, text=True).stdout


def test_a_plugin_may_look_at_others_as_it_is_imported():
    python_function("import testbed\nassert testbed.list_plugins('TAB')[0].available")
    assert cli_json("list", "mine.py:right")[0]["available"]


def test_other_tools_files_are_not_taken_for_manifests():
    testbed.new("python", "XYZ")
    write("XYZ/watch.toml", 'command = "make test"\nfunction = "main"')
    assert cli_json("list", "./XYZ")[0]["name"] == "XYZ"


@pytest.mark.slow
def test_a_mended_function_is_no_regression(brief_rounds):
    python_function("score = lambda cards: right(cards) // 2", "old/mine.py")
    python_function("score = right", "new/mine.py")
    for version, status in (("old", 1), ("new", 0)):
        done = cli("bench", f"{version}/mine.py:score", "--workload=deal", "-o", f"{version}.json")
        assert done.returncode == status
    assert cli("compare", "old.json", "new.json", "--strict").returncode == 0
    assert cli("compare", "new.json", "old.json", "--strict").returncode == 1


def test_a_script_that_checks_itself_as_it_is_imported_is_stopped():
    python_function("from testbed.testing import assert_conforms\nassert_conforms(right)")
    done = subprocess.run([sys.executable, "mine.py"], capture_output=True, text=True)
    assert 'under `if __name__ == "__main__":`' in done.stderr
