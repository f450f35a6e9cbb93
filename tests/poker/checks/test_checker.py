"""The checker against deliberately broken evaluators: each must be caught, for its own reason."""

import json
import textwrap
from functools import cache

import numpy as np
import pytest

import testbed
from broken.rule_faults import FAULTS, Flawed
from planted import READS_CASE, by_case, check_here
from support import (
    QUICK,
    TRICKY,
    c_evaluator,
    c_mask,
    check_one,
    cli,
    cli_json,
    kinds,
    only_finding,
    python_evaluator,
    slow,
)
from testbed.poker import judge
from testbed.poker.checks import shards
from testbed.poker.checks.quick import QuickCheck

LONE_HAND = "Kd Jc 9h 8s 6d 4c 3c"


@cache
def findings_on(evaluator):
    return QuickCheck(evaluator, QUICK).result().findings


def test_every_kind_of_tricky_hand_has_a_broken_evaluator():
    # One is a fault of decode, below. The others are a parser's, and no evaluator sees text.
    elsewhere = {"best_five_has_six", "ten_as_10", "ten_as_10_straight"}
    assert set(FAULTS) == {row["kind"] for row in TRICKY} - elsewhere


def test_the_flawed_evaluator_passes_without_a_flaw():
    assert findings_on(Flawed(None, ranks=[])) == []


@pytest.mark.parametrize("name", FAULTS)
def test_a_wrong_rule_is_caught_and_shown(name):
    evaluator, caught_as = FAULTS[name]
    finding = {each.kind: each for each in findings_on(evaluator)}[caught_as]

    # What the finding says of its hands must be so.
    values = evaluator.values(np.array(finding.hands, dtype=np.uint8)).tolist()
    true = judge(*finding.hands)
    if caught_as == "rank":
        assert evaluator.ranker.rank(values[0]) != true[0].rank
    elif caught_as == "split_tie":
        assert true[0].hand_class == true[1].hand_class
        assert values[0] > values[1]
    else:
        assert true[0].hand_class > true[1].hand_class
        assert values[0] == values[1] if caught_as == "false_tie" else values[0] < values[1]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wheel_missed", "A-2-3-4-5 is a straight, but XYZ says high card"),
        ("sixth_card_plays", "These two hands tie, but XYZ prefers the first"),
        ("direction_inverted", "XYZ's order is exactly reversed: declare lower_wins"),
        ("quads_kicker", "as its four beats the other's three. But XYZ calls them a tie"),
    ],
)
def test_a_fault_is_explained_in_plain_words(name, words):
    assert words in findings_on(FAULTS[name][0])[0].message


def short_deck_findings(changes, **options):
    """Those of TAB with these changes. Short deck has a third as many hands to check as hold'em."""
    plugin = python_evaluator("pet_init = tab.pet_init\n" + textwrap.dedent(changes))
    return check_one(plugin, variant="short-deck", **options).findings


EVALUATE, DECODE = "pet_evaluate(hand)", "pet_decode(hand, value)"
KEEP_DECODE = "pet_decode = tab.pet_decode"
BATCH_HOOK = "pet_evaluate_batch(hands)"
RIGHT, FIVE = "tab.pet_evaluate(hand)", "tab.pet_decode(hand, value)[1]"
RANK = "pet_ranktran(value >> 20)"
DECK = "np.array([*map(pet_makecard, range(52))], dtype=object)"
ONE_BY_ONE = f"(tab.pet_evaluate([total]) for total in {DECK}[hands].sum(axis=1))"

# The finding, the hook that is replaced, and what it returns instead.
PYTHON_FAULTS = {
    "suits break ties": ("split_tie", EVALUATE, f"{RIGHT} + (hand[0] >> 101 and {RIGHT} == ROYAL)"),
    "wrong ranktran": (
        "ranktran",
        "pet_ranktran(rank)",
        "{5: 6}.get(rank, tab.pet_ranktran(rank))",
    ),
    "rank out of range": ("rank_range", "pet_rank(value)", "(value >> 20) + (value == ROYAL)"),
    "best_five_has_six": ("decode", DECODE, f"{RANK}, [*{FIVE}, 0]"),
    "decode invents cards": ("decode", DECODE, f"{RANK}, [(c + 13) % 52 for c in {FIVE}]"),
    "decode repeats a card": ("decode", DECODE, f"{RANK}, {FIVE}[:1] * 5"),
    "decode takes any five": (
        "decode",
        DECODE,
        f"{RANK}, [c for c in range(52) if hand[0] >> 50 + c & 1][:5]",
    ),
    "decode misnames": ("decode_rank", DECODE, f"1, {FIVE}"),
    "evaluate uses the hand up": (
        "reuse",
        EVALUATE,
        f"{RIGHT} - len(hand) + (hand.append(0) or 1)",
    ),
    "batch differs": ("batch", BATCH_HOOK, f"[v + (v == ROYAL) for v in {ONE_BY_ONE}]"),
    "batch is short": ("batch", BATCH_HOOK, "[]"),
    "float value": ("non_integer", EVALUATE, f"float({RIGHT})"),
    "no value": ("non_integer", EVALUATE, "None"),
    "float batch": ("non_integer", BATCH_HOOK, "hands.sum(axis=1) / 2"),
}


@pytest.mark.parametrize("name", PYTHON_FAULTS)
def test_python_faults(name):
    kind, hook, result = PYTHON_FAULTS[name]
    changed = f"@hookimpl\ndef {hook}:\n    return {result}"
    # Decoding is most of the check's time, and only evaluate has any bearing on it.
    rest = KEEP_DECODE if hook == EVALUATE else ""
    (finding,) = short_deck_findings(f"import numpy as np\n{changed}\n{rest}")
    assert finding.kind == kind
    assert finding.hands


def test_python_state_kept_between_hands():
    (finding,) = short_deck_findings("""
        pet_decode = tab.pet_decode
        last = 0

        @hookimpl
        def pet_evaluate(hand):
            global last
            stale, last = last, tab.pet_evaluate(hand)
            return stale if stale >> 20 == 8 else last
    """)
    assert finding.kind == "state"


def test_a_failing_cleanup_hides_no_finding():
    changes = "@hookimpl\ndef pet_ranktran(rank): return 3\n@hookimpl\ndef pet_cleanup(): 1 / 0"
    findings = short_deck_findings(changes)
    assert [finding.kind for finding in findings] == ["ranktran", "exception"]


def test_python_init_that_works_only_once():
    (finding,) = short_deck_findings("""
        del pet_decode
        inits = []

        @hookimpl
        def pet_init():
            inits.append(1)
            return tab.pet_init("short-deck")

        @hookimpl
        def pet_evaluate(hand):
            return tab.pet_evaluate(hand) if len(inits) == 1 else 1 << 20
    """)
    assert finding.kind == "reinit"


VALUE, FLUSH = "BIT_evaluate(h)", "BIT_rank(BIT_evaluate(h)) == rFlush"
BATCH = """
    static void XYZ_evaluate_batch(const uint8_t *cards, size_t count, EquivClass *out) {
        for (size_t i = 0; i < count; i++) {
            Card hand = 0;
            for (int k = 0; k < 7; k++)
                hand |= BIT_makecard((pet_card)cards[7 * i + k]);
            out[i] = BIT_evaluate(&hand) + (%s);
        }
    }
"""
C_FAULTS = {
    "wheel missed": (
        "rank",
        {"evaluate": f"{VALUE} == bit_value(rStraight, 8, 0) ? 1 << 26 | 0x100F : {VALUE}"},
    ),
    "flush top card only": (
        "false_tie",
        {"evaluate": f"{FLUSH} ? 6 << 26 | bit_highest({VALUE} & 0x1FFF) : {VALUE}"},
    ),
    "suits break ties": (
        "split_tie",
        {"evaluate": f"{VALUE} + ({FLUSH} && __builtin_popcountll(*h >> 48) > 4) * 0x2000"},
    ),
    "needs sorted cards": ("card_order", {"addcard": "*h |= c > *h ? c : c << 1"}),
    "fails on sorted cards only": (
        "card_order",
        {"addcard": "h[1] += c > h[0], h[0] |= c", "evaluate": f"{VALUE} + (h[1] == 7)"},
    ),
    "wrong decode": ("decode", {"decode": "BIT_decode(h, v, out), out[4] = out[3], BIT_rank(v)"}),
    "wrong ranktran": ("ranktran", {"ranktran": "r - 1"}),
    "state": ("state", {"evaluate": f"{VALUE} + (++calls == 70000)"}),
    "decode dies with cleanup": (
        "reinit",
        {"cleanup": "done = 1", "decode": "BIT_decode(h, v, out) - done"},
    ),
    "second init fails": ("init", {"init": "inits++"}),
}


@pytest.fixture(scope="module")
def with_every_fault(tmp_path_factory):
    cases = [changes for _, changes in C_FAULTS.values()]
    return c_evaluator(
        f"{READS_CASE}static int calls, done, inits;",
        path=tmp_path_factory.mktemp("faults") / "XYZ_eval.h",
        size=2,
        init=f"read_case(), {by_case(cases, 'init', '0')}",
        addcard=by_case(cases, "addcard", "BIT_addcard(h, c)", "(void)"),
        evaluate=by_case(cases, "evaluate", VALUE),
        ranktran=by_case(cases, "ranktran", "r"),
        decode=by_case(cases, "decode", "BIT_decode(h, v, out)"),
        cleanup=by_case(cases, "cleanup", "0"),
    )


@pytest.mark.parametrize("name", C_FAULTS)
def test_c_faults(name, with_every_fault, monkeypatch):
    monkeypatch.setenv("CASE", str([*C_FAULTS].index(name)))
    assert kinds(check_one(with_every_fault))[:1] == [C_FAULTS[name][0]]


STRAY_WRITES = {
    "decode writes six": {"decode": "out[5] = 0, BIT_decode(h, v, out)"},
    "write past the hand": {"addcard": "h[1]++, *h |= c"},
    "zero past the hand": {"addcard": "h[2] = 0, *h |= c"},
    "rare zero past the hand": {"addcard": "*h == 0x100F && (h[1] = 0), *h |= c"},
    "write far past the hand": {"addcard": "h[100] = 1, *h |= c"},
    "write before the hand": {"addcard": "h[-1] = c, *h |= c"},
}


@pytest.mark.parametrize("name", STRAY_WRITES)
def test_the_optimiser_hides_no_stray_write(name):
    plugin = c_evaluator(optimised=True, **{"decode": None} | STRAY_WRITES[name])
    assert kinds(check_one(plugin))[:1] == ["overflow"]


# The finding, and what the batch hook adds to each value.
BATCH_FAULTS = {
    "differs on a remainder": ("batch", "count % 16 == 13 && i == count - 1"),
    "reads one byte too far": ("crash", "(void)*(volatile const uint8_t *)(cards + 7 * i + 7), 0"),
    "reads the whole of its last group of eight": (
        "crash",
        "(void)*(volatile const uint8_t *)(cards + 7 * (i | 7)), 0",
    ),
    "writes too far": ("overflow", "out[count] = 0"),
}


@pytest.fixture(scope="module")
def with_every_batch_fault(tmp_path_factory):
    error = by_case([{"error": error} for _, error in BATCH_FAULTS.values()], "error", "0")
    path = tmp_path_factory.mktemp("batch_faults") / "XYZ_eval.h"
    before, hooks = READS_CASE + BATCH % error, {"init": "read_case()", "decode": None}
    return c_evaluator(before, path=path, optimised=True, **hooks)  # -O3 must hide no stray access


@pytest.mark.parametrize("name", BATCH_FAULTS)
def test_c_batch_faults(name, with_every_batch_fault, monkeypatch):
    monkeypatch.setenv("CASE", str([*BATCH_FAULTS].index(name)))
    assert kinds(check_one(with_every_batch_fault))[:1] == [BATCH_FAULTS[name][0]]


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("split_tie", {"evaluate": f"{VALUE} + (*h == {c_mask(LONE_HAND)})"}),
        slow("order", {"evaluate": f"*h == {c_mask(LONE_HAND)} ? 0 : {VALUE}"}),
        slow("batch", {"before": BATCH % f"hand == {c_mask(LONE_HAND)}"}),
    ],
)
@pytest.mark.slow
def test_a_fault_on_one_hand_takes_the_exhaustive_check(kind, changes):
    plugin = c_evaluator(**changes)
    assert check_one(plugin).passed
    finding = only_finding(plugin, depth="exhaustive")
    assert (finding.kind, finding.count) == (kind, 1)
    assert set(finding.hands[0]) == set(testbed.parse_cards(LONE_HAND))


@pytest.mark.slow
def test_the_exhaustive_check_varies_the_order_of_the_cards():
    four_aces, two = c_mask("As Ah Ad Ac"), c_mask("2c")
    addcard = f"h[1] |= h[0] == {four_aces} && c == {two}, h[0] |= c"
    plugin = c_evaluator(size=2, addcard=addcard, evaluate=f"{VALUE} + h[1]")
    assert check_one(plugin).passed
    finding = only_finding(plugin, depth="exhaustive")
    assert (finding.kind, finding.group) == ("card_order", "four of a kind")
    assert finding.hands[0][4] == 0


def test_smaller_is_better_passes_once_it_is_declared():
    plugin = c_evaluator(evaluate=f"~{VALUE}", rank="BIT_rank(~v)", decode="BIT_decode(h, ~v, out)")
    assert kinds(check_here(plugin)) == ["reversed"]
    assert cli("check", plugin, "--quick", "--lower-wins").returncode == 0
    (wrongly,) = short_deck_findings("del pet_decode", lower_wins=True)
    assert "drop lower_wins" in wrongly.message


def test_values_may_be_any_integers():
    plugin = python_evaluator("""
        pet_init = tab.pet_init

        @hookimpl
        def pet_evaluate(hand):
            return tab.pet_evaluate(hand) - (5 << 20) << 80

        @hookimpl
        def pet_rank(value):
            return (value >> 100) + 5
    """)
    result = check_one(plugin, variant="five")
    assert result.findings == ()
    assert result.details["note"] == "no decode hook (optional)"


@pytest.mark.parametrize(("allowed", "exhaustive"), [(0, False), (float("inf"), True)])
@pytest.mark.usefixtures("few_random_hands")
def test_the_default_depth_follows_the_estimated_time(allowed, exhaustive, monkeypatch):
    monkeypatch.setattr(shards, "_WITHIN_SECONDS", allowed)
    suite, plugin, _ = testbed.list_plugins("BIT")[0].source.load()
    assert (suite.check(plugin, testbed.Settings()).exhaustive is not None) == exhaustive


def test_entrants_are_compared_with_each_other():
    wrong = c_evaluator(evaluate=f"{VALUE} & ~0xFu", decode=None)
    done = cli("check", "BIT", wrong, "HSH", "--quick", "--json")
    bit, xyz, hsh = json.loads(done.stdout)
    assert done.returncode == 1
    assert (bit["agrees_with"], xyz["agrees_with"], hsh["agrees_with"]) == (["HSH"], [], ["BIT"])
    assert (bit["passed"], xyz["passed"]) == (True, False)
    assert xyz["findings"][0].keys() == {"kind", "group", "message", "hands", "count"}
    assert all(len(hand) == 7 for hand in xyz["findings"][0]["hands"])


@pytest.mark.slow
def test_a_crash_in_the_exhaustive_check_gets_no_second_try():
    once = 'fopen("crashed", "r") || (fclose(fopen("crashed", "w")), abort(), 0)'
    plugin = c_evaluator(evaluate=f"(void)(*h == {c_mask(LONE_HAND)} && ({once})), {VALUE}")
    finding = only_finding(plugin, depth="exhaustive")
    assert (finding.kind, set(finding.hands[0])) == ("crash", set(testbed.parse_cards(LONE_HAND)))


def without_hooks(language, *hooks):
    if language == "C":
        return c_evaluator(**dict.fromkeys(hooks))
    deleted = ", ".join(f"pet_{hook}" for hook in hooks)
    return python_evaluator(f"pet_init = tab.pet_init\n{KEEP_DECODE}\ndel {deleted}")


@pytest.mark.parametrize(("language", "variant"), [("Python", "short-deck"), ("C", "holdem")])
def test_rank_and_ranktran_are_optional(language, variant):
    plugin = without_hooks(language, "rank", "ranktran")
    assert check_one(plugin, variant=variant).passed
    assert cli_json("eval", "-p", plugin, "As Ad Ah Kc Kd 3s 2s")[0]["rank"] == "full_house"
    assert only_finding(without_hooks(language, "rank")).kind == "hook"


def test_without_ranktran_a_rank_must_be_the_testbeds():
    assert check_one(without_hooks("Python", "ranktran", "decode"), variant="five").passed
    (finding,) = short_deck_findings("""
        del pet_ranktran, pet_decode
        pet_rank = hookimpl(lambda value: tab.pet_ranktran(value >> 20) - 1)
    """)
    assert "it has no ranktran hook to turn 0 into 1" in finding.message


def test_without_rank_a_wrong_category_is_still_found():
    changes = """
    del pet_rank, pet_ranktran, pet_decode

    @hookimpl
    def pet_evaluate(hand):
        value = tab.pet_evaluate(hand)
        return value - (3 << 20) if value >> 20 == 6 else value
    """
    assert "flush against straight" in [
        f.group for f in check_one(python_evaluator(changes)).findings
    ]
