"""The batch hook evaluate_tables: its check, with planted mistakes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import READS_CASE, by_case, check_here
from support import c_evaluator, c_mask, check_one, only_finding, python_evaluator, slow
from testbed.poker.rules import dealing
from testbed.poker.rules.variants import BUILT_IN

# A right hook, into which a test puts one mistake.
HOOK = """
    static Card of_cards(const uint8_t *cards, int count) {{
        Card hand = 0;
        for (int k = 0; k < count; k++)
            hand |= BIT_makecard((pet_card)(cards[k] % 52));
        return hand;
    }}
    static void XYZ_evaluate_tables(const uint8_t *tables, size_t n, EquivClass *out) {{
        EquivClass *const first = out;
        {before};
        for (size_t i = 0; i < n; i++) {{
            const uint8_t *table = tables + {start};
            Card board = of_cards(table + 1, 5);
            for (int seat = 0; seat < table[0]; seat++) {{
                Card hand = board | of_cards(table + 6 + 2 * {seat}, 2);
                *out++ = __builtin_popcountll(hand) == 7 ? BIT_evaluate(&hand) + ({error}) : 0;
            }}
        }}
        {after};
    }}
"""
RIGHT = {"before": "0", "start": "24 * i", "seat": "seat", "error": "0", "after": "0"}


def with_hook(**mistake):
    return c_evaluator(HOOK.format(**RIGHT | mistake), decode=None)


# The mistake, the finding's group, and words of its message.
FAULTS = {
    "eight seats": (
        {"seat": "(seat % 8)"},
        "tables of 9 players",
        "seat 8 of table 0, which has 9 players, in the batch (1,024 tables)",
    ),
    "seats reversed, with the right sum": (
        {"seat": "(table[0] - 1 - seat)"},
        "tables of 2 players",
        "seat 0 of table 0",
    ),
    "all tables like the first": (
        {"error": "table[0] != tables[0]"},
        "tables of different sizes",
        "(9,216 tables)",
    ),
    "empty seats taken for cards": ({"error": "table[23] > 51"}, "empty seats", "seat 0"),
    "no card twice": (
        {"error": "seat && table[6 + 2 * seat] == table[6]"},
        "players with the same cards",
        "but one hand at a time",
    ),
    "16-bit table": ({"start": "24 * (uint16_t)i"}, "a long batch", "(100,003 tables)"),
    "remainder of tables": ({"error": "n == 101"}, "short batches", "(101 tables)"),
    "exactly one vector of hands": (
        {"after": "out - first == 32 && (*first += 1)"},
        "short batches",
        "seat 0 of table 0",
    ),
    "aligned input": ({"error": "(uintptr_t)tables % 2"}, "unaligned input", "input 1 byte past"),
    "aligned output": ({"error": "(uintptr_t)first % 8"}, "unaligned output", "output 4 bytes"),
    "do-while": ({"before": "n || (*out = 0)"}, "an empty batch", "wrote outside"),
}
QUICK_FAULTS = ("eight seats", "empty seats taken for cards", "16-bit table", "aligned input")


@pytest.fixture(scope="module")
def with_every_fault(tmp_path_factory):
    cases = [mistake for mistake, _, _ in FAULTS.values()]
    code = HOOK.format(**{part: by_case(cases, part, usual) for part, usual in RIGHT.items()})
    path = tmp_path_factory.mktemp("faults") / "XYZ_eval.h"
    return c_evaluator(READS_CASE + code, path=path, init="read_case()", decode=None)


@pytest.mark.parametrize("name", [name if name in QUICK_FAULTS else slow(name) for name in FAULTS])
def test_a_broken_contract_is_named(name, with_every_fault, monkeypatch):
    monkeypatch.setenv("CASE", str([*FAULTS].index(name)))
    _, group, words = FAULTS[name]
    (finding,) = check_here(with_every_fault).findings
    assert (finding.kind, finding.group) == ("batch", f"evaluate_tables, {group}")
    assert words in finding.message


def test_a_value_for_an_empty_seat_is_an_overflow():
    finding = only_finding(with_hook(after="if (n && tables[24 * (n - 1)] < 9) *out = 0"))
    assert (finding.kind, finding.message.count("evaluate_tables")) == ("overflow", 1)


def test_a_rare_category_is_tried_in_the_last_seat():
    error = "seat == 8 && BIT_rank(BIT_evaluate(&hand)) == rStraightFlush"
    (finding,) = check_here(with_hook(error=error)).findings
    assert "straight flush" in finding.message
    assert "seat 8" in finding.message


def test_a_crash_names_its_hand():
    royal = c_mask("As Ks Qs Js Ts")
    finding = only_finding(with_hook(error=f"(hand & {royal}) == {royal} ? abort(), 0 : 0"))
    assert finding.kind == "crash"
    assert set(finding.hands[0]) >= set(range(47, 52))


@pytest.mark.slow
def test_the_exhaustive_check_finds_one_wrong_hand():
    plugin = with_hook(error=f"hand == {c_mask('Ks Jh 9h 7d 5d 3c 2c')}")
    assert check_one(plugin).findings == ()
    finding = only_finding(plugin, depth="exhaustive")
    assert (finding.kind, finding.count) == ("batch", 1)


def test_a_misspelling_of_the_hook_is_named():
    helper = "static EquivClass XYZ_evaluate_table(Card *h) { return BIT_evaluate(h); }"
    assert "Did you mean XYZ_evaluate_tables?" in only_finding(c_evaluator(helper)).message


def python_hook(seats):
    return python_evaluator(f"""
        del pet_decode
        DECK = [pet_makecard(card) for card in range(52)]

        @hookimpl
        def pet_evaluate_tables(tables):
            values = []
            for players, *cards in tables.tolist():
                board = sum(DECK[card] for card in cards[:5])
                for seat in {seats}:
                    first, second = cards[5 + 2 * seat : 7 + 2 * seat]
                    values.append(tab.pet_evaluate([board + DECK[first] + DECK[second]]))
            return values
    """)


@pytest.mark.parametrize(
    ("seats", "words"),
    [
        ("reversed(range(players))", "which has 2 players"),
        slow("range(min(players, 8))", "the shape (8192,) for 9216 hands"),
        slow("range(players)", ""),
    ],
)
def test_python_hooks_are_held_to_it_too(seats, words):
    findings = check_one(python_hook(seats)).findings
    assert [words in finding.message for finding in findings] == ([True] if words else [])


@given(
    variant=st.sampled_from([variant for variant in BUILT_IN if variant.board_size]),
    runs=st.lists(st.integers(1, 30), min_size=1, max_size=8),
)
def test_hands_that_share_a_board_share_as_few_tables_as_they_can(variant, runs):
    hands = dealing.deal(variant, np.random.default_rng(runs), sum(runs))
    hands[:, : variant.board_size] = range(variant.board_size)
    hands[:, variant.board_size - 1] = np.repeat(range(len(runs)), runs)
    tables = dealing.tables_of_hands(variant, hands)
    assert np.array_equal(dealing.hands_of_tables(variant, tables), hands)
    assert len(tables) == sum(-(-run // variant.seats) for run in runs)
