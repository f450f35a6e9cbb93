"""Batch hooks that break their contract in everyday ways."""

import platform
from itertools import starmap

import pytest

from planted import READS_CASE, check_here
from support import c_evaluator, c_mask, check_one, python_evaluator
from testbed import parse_cards

HELPERS = """
    static EquivClass of_row(const uint8_t *row) {
        Card hand = 0;
        for (int k = 0; k < 7; k++)
            hand |= BIT_makecard((pet_card)(row[k] % 52));
        return __builtin_popcountll(hand) == 7 ? BIT_evaluate(&hand) : 0;
    }
    static EquivClass of_hand(Card hand) { return BIT_evaluate(&hand); }
    #define ROUNDED(type, pointer) ((type *)((uintptr_t)(pointer) & ~(uintptr_t)15))
    #define EACH for (size_t i = 0; i < n; i++)
"""
PARAMETERS = {
    "batch": "const uint8_t *cards",
    "built": "const Card *hands",
    "joined": "const Card *head, const Card *tails",
}
RIGHT = {
    "batch": "EACH out[i] = of_row(cards + 7 * i);",
    "built": "EACH out[i] = of_hand(hands[i]);",
    "joined": "EACH out[i] = of_hand(*head | tails[i]);",
}


def c_hook(hook, body):
    signature = f"XYZ_evaluate_{hook}({PARAMETERS[hook]}, size_t n, EquivClass *out)"
    return f"static void {signature} {{ {body} }}\n"


def with_hook(hook, body, before="", **changes):
    return c_evaluator(f"{HELPERS}{before}\n{c_hook(hook, body)}", decode=None, **changes)


# The hook, its body, the finding's group, and words of its message.
FAULTS = {
    "16-bit offset": (
        "batch",
        "EACH out[i] = of_row(cards + (uint16_t)(7 * i));",
        "a long batch",
        "row 9,363 of the batch (100,003 hands)",
    ),
    "16-bit row": (
        "joined",
        "EACH out[i] = of_hand(*head | tails[(uint16_t)i]);",
        "a long batch",
        "row 65,536 ",
    ),
    "aligned input": (
        "batch",
        "EACH out[i] = of_row(ROUNDED(uint8_t, cards) + 7 * i);",
        "unaligned input",
        "input 1 byte past a 64-byte boundary",
    ),
    "aligned output": (
        "built",
        "EACH ROUNDED(EquivClass, out)[i] = of_hand(hands[i]);",
        "unaligned output",
        "output 4 bytes past a 64-byte boundary",
    ),
    "do-while": (
        "joined",
        "size_t i = 0; do out[i] = n ? of_hand(*head | tails[i]) : 0; while (++i < n);",
        "an empty batch",
        "wrote outside its array of results while running evaluate_joined (0 hands)",
    ),
    "remainder": (
        "joined",
        "EACH out[i] = of_hand(*head | tails[i]) + (n == 101);",
        "short batches",
        "(101 hands)",
    ),
}


@pytest.fixture(scope="module")
def with_every_fault(tmp_path_factory):
    bodies = dict(RIGHT)
    for number, (hook, body, _, _) in enumerate(FAULTS.values()):
        bodies[hook] = f"if (the_case == {number}) {{ {body} }} else {bodies[hook]}"
    code = READS_CASE + HELPERS + "".join(starmap(c_hook, bodies.items()))
    path = tmp_path_factory.mktemp("faults") / "XYZ_eval.h"
    return c_evaluator(code, path=path, init="read_case()", decode=None)


@pytest.mark.parametrize("name", FAULTS)
def test_a_broken_contract_is_named(name, with_every_fault, monkeypatch):
    monkeypatch.setenv("CASE", str([*FAULTS].index(name)))
    hook, _, group, words = FAULTS[name]
    (finding,) = check_here(with_every_fault).findings
    assert (finding.kind, finding.group) == ("batch", f"evaluate_{hook}, {group}")
    assert words in finding.message


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
@pytest.mark.parametrize(
    ("access", "words"),
    [
        ("(void)*(volatile const __m128i *)cards", "input 1 byte past"),
        ("*(volatile __m128i *)out = _mm_setzero_si128()", "output 4 bytes past"),
    ],
)
def test_an_aligned_instruction_crashes_and_hides_nothing(access, words):
    body = f"if (n >= 4) {access}; {RIGHT['batch']}"
    plugin = with_hook("batch", body, "#include <emmintrin.h>", ranktran="r == 9 ? 8 : r")
    ranktran, crash = check_one(plugin).findings
    assert (ranktran.kind, crash.kind) == ("ranktran", "crash")
    assert words in crash.message


def test_a_hook_that_is_never_right_is_one_finding():
    (finding,) = check_here(with_hook("joined", "EACH out[i] = 0;")).findings
    assert (finding.kind, finding.group) == ("batch", "evaluate_joined")


def test_a_type_that_asks_for_alignment_gets_it():
    before = "typedef struct { Card bits; } __attribute__((aligned(32))) Wide;\n#define Card Wide"
    body = "EACH out[i] = of_hand(hands[i].bits) + (uintptr_t)hands % 32;"
    hooks = {"makecard": "(Wide){BIT_makecard(c)}", "addcard": "h->bits |= c.bits"}
    plugin = with_hook("built", body, before, evaluate="of_hand(h->bits)", **hooks)
    assert check_here(plugin).findings == []


def python_batch(*lines):
    return python_evaluator(f"""
        import time
        import numpy as np

        del pet_decode
        DECK = np.array([pet_makecard(card) for card in range(52)], dtype=object)

        @hookimpl
        def pet_evaluate_batch(hands):
            values = np.array([tab.pet_evaluate([hand]) for hand in DECK[hands].sum(axis=1)])
            {"; ".join(lines)}
            return values
    """)


def test_python_hooks_are_held_to_it_too():
    flaws = "values[5000:] = 0", "values += hands.ctypes.data % 16", "hands.max()"
    long, unaligned, empty = check_one(python_batch(*flaws)).findings
    assert {long.kind, unaligned.kind, empty.kind} == {"batch"}
    assert "row 5,000 of the batch" in long.message
    assert "input 8 bytes past" in unaligned.message
    assert "raised ValueError" in empty.message
    assert "(0 hands)" in empty.message


@pytest.mark.slow
def test_a_slow_hook_has_time_for_the_long_batch():
    assert check_one(python_batch("time.sleep(len(hands) / 40_000)"), timeout=2).findings == ()


@pytest.mark.slow
def test_a_crash_in_a_batch_of_the_exhaustive_check_names_its_hand():
    hand = "Kd Jc 9h 8s 6d 4c 3c"  # which the checks before it do not deal
    body = f"EACH out[i] = hands[i] == {c_mask(hand)} ? (abort(), 0) : of_hand(hands[i]);"
    (finding,) = check_one(with_hook("built", body), depth="exhaustive").findings
    assert (finding.kind, set(finding.hands[0])) == ("crash", set(parse_cards(hand)))
