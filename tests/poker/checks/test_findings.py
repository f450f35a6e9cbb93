"""One run shows every distinct bug, briefly; and who is said to agree with whom."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from planted import READS_CASE, by_case
from support import c_evaluator, check_one, cli, refused, write
from testbed import parse_cards
from testbed.checking.agreement import cross_check
from testbed.model.findings import MOST_FAILING, CheckResult, Finding, by_kind, finding_lines
from testbed.reporting.verdicts import agreements

# A missed ace-low straight, flushes told apart by their top card alone, and no kicker for quads.
THREE_BUGS = """
    static EquivClass flawed(Card *h) {
        EquivClass value = BIT_evaluate(h);
        if (value == bit_value(rStraight, 8, 0))
            return 1 << 26 | 0x100F;
        if (BIT_rank(value) == rFlush)
            return 6 << 26 | bit_highest(value & 0x1FFF);
        return BIT_rank(value) == 8 ? value & ~0x1FFFu : value;
    }
    static unsigned calls;
"""
THE_THREE = [
    ("rank", "straight called high card"),
    ("false_tie", "flush"),
    ("false_tie", "four of a kind"),
]


def found(plugin):
    return [(finding.kind, finding.group) for finding in check_one(plugin).findings]


def test_three_planted_bugs_are_three_findings_with_their_hands():
    plugin = c_evaluator(THREE_BUGS, name="AH", evaluate="flawed(h)")  # a name that spells a card
    done = cli("check", plugin, "--quick", "--json", "--failures", "out/hands.csv")
    findings = json.loads(done.stdout)[0]["findings"]
    assert done.returncode == 1
    assert [(each["kind"], each["group"]) for each in findings] == THE_THREE
    # There are 1,277 classes of flush with 8 top cards, and 156 of quads with 13 faces.
    assert [each["count"] for each in findings[1:]] == [1277 - 8, 156 - 13]
    assert "(flush, 7-6-4-3-2) should beat" in findings[1]["message"]

    rows = list(csv.DictReader(Path("out/hands.csv").read_text().splitlines()))
    assert rows[0]["cards"].split() == findings[0]["hands"][0]
    assert 500 < sum(row["group"] == "flush" for row in rows) <= MOST_FAILING
    judged = json.loads(cli("eval", "--file", "out/hands.csv", "-p", plugin, "--json").stdout)
    assert [each["plugin_mistake"]["kind"] for each in judged] == [row["kind"] for row in rows]

    listed = Path("out/hands.csv").read_text()
    write("out/hands.csv", listed + "AH,mine,,As Ks Qs Js Ts 2c 3d\n")
    assert "was changed after" in refused("check", "BIT", "--failures", "out/hands.csv")
    write("out/hands.csv", listed)
    assert cli("check", "BIT", "--quick", "--failures", "out/hands.csv").returncode == 0
    assert Path("out/hands.csv").read_text() == "plugin,kind,group,cards\n"


# By the kind of their findings. `extra` is added to each value.
FOURTH_BUGS = {
    "card_order": {"addcard": "h[1] = h[1] ? h[1] : c, *h |= c", "extra": "h[1] == 1"},
    "state": {"extra": "++calls % 1001 == 0"},
    "reuse": {"extra": "h[1]++"},
}


@pytest.fixture(scope="module")
def with_a_fourth_bug(tmp_path_factory):
    return c_evaluator(
        READS_CASE + THREE_BUGS,
        path=tmp_path_factory.mktemp("bugs") / "XYZ_eval.h",
        size=2,
        init="read_case()",
        addcard=by_case(FOURTH_BUGS.values(), "addcard", "*h |= c"),
        evaluate=f"flawed(h) + {by_case(FOURTH_BUGS.values(), 'extra', '0')}",
        decode=None,
    )


@pytest.mark.parametrize("kind", FOURTH_BUGS)
def test_no_kind_hides_the_others(kind, with_a_fourth_bug, monkeypatch):
    monkeypatch.setenv("CASE", str([*FOURTH_BUGS].index(kind)))
    findings = found(with_a_fourth_bug)
    assert kind in dict(findings)
    assert [each for each in findings if each[0] != kind] == THE_THREE


def test_a_wrong_decode_hides_no_other_kind():
    decode = "BIT_decode(h, v, out), out[4] = out[3], BIT_rank(v)"
    findings = found(c_evaluator(THREE_BUGS, evaluate="flawed(h)", decode=decode))
    assert "decode" in dict(findings)
    assert [each for each in findings if each[0] != "decode"] == THE_THREE


def test_a_crash_keeps_the_findings_before_it():
    plugin = c_evaluator(THREE_BUGS, evaluate="flawed(h)", decode="abort(), 0")
    assert found(plugin) == [*THE_THREE, ("crash", "")]


def test_an_evaluator_that_needs_sorted_cards_has_that_one_finding():
    assert found(c_evaluator(addcard="*h |= c > *h ? c : c << 1")) == [("card_order", "")]


def test_a_bad_failures_file_is_refused_before_the_check():
    plugin = c_evaluator(init='!fopen("started", "w")')
    write("notes.csv", "cards\nAs Ks Qs Js Ts\n")
    for path, words in [
        ("notes.csv", "was not written by the testbed"),
        (".", "it is a folder"),
        ("notes.csv/hands.csv", "Not a directory"),
    ]:
        assert words in refused("check", plugin, "--failures", path)
    assert Path("notes.csv").read_text() == "cards\nAs Ks Qs Js Ts\n"
    assert not Path("started").exists()


def test_shards_are_merged_by_kind_and_group():
    flush, pair = (
        Finding("order", name, group=name, failing=((0,),)) for name in ("flush", "pair")
    )
    merged = by_kind([flush, pair, *[flush] * MOST_FAILING])
    assert [(each.group, each.count) for each in merged] == [("flush", 1001), ("pair", 1)]
    assert [len(each.failing) for each in merged] == [MOST_FAILING, 1]
    assert by_kind([Finding("order", "old"), flush, pair]) == [Finding("order", "old", count=3)]


def test_the_worst_findings_are_in_full_and_the_output_is_short():
    hands = (parse_cards("As Ks Qs Js Ts"),)
    findings = [Finding("rank", "Told.", hands, n, group=f"g{n}") for n in range(2, 50)]
    lines = finding_lines([*findings, Finding("state", "Rare.")])
    assert lines[:4] == [
        *(f"[rank: g{n}, {n} times] Told." for n in (47, 48, 49)),
        "[state] Rare.",
    ]
    assert lines[-2] == "[rank: g46, 46 times] As Ks Qs Js Ts"
    assert (len(lines), lines[-1]) == (35, "And 15 rarer findings; --json has them all.")


def result(name, answers="xyz", findings=()):
    return CheckResult(findings=findings, name=name, answers=dict(enumerate(answers)))


def test_neither_failing_nor_giving_up_is_agreeing():
    failed = result("BAD", findings=[Finding("decode", "")])
    checks = cross_check(
        [result("ONE"), failed, result("TWO"), result("FEW", "x"), result("NO", "")]
    )
    assert [check.agrees_with for check in checks] == [("TWO",), (), ("ONE",), (), ()]
    assert list(agreements(checks)) == ["ONE and TWO agree with each other."]


def test_a_stored_result_that_failed_is_not_said_to_agree():
    failed = replace(result("BAD", findings=[Finding("decode", "")]), agrees_with=("ONE",))
    assert list(agreements([replace(result("ONE"), agrees_with=("BAD",)), failed])) == []


def test_a_solver_that_gives_up_on_all_but_a_won_position_agrees_with_nobody():
    quitter = write(
        "quitter.py",
        """
        import testbed
        from testbed_eightoff import Outcome

        @testbed.hookimpl
        def eightoff_info():
            return testbed.PluginInfo("quitter")

        @testbed.hookimpl
        def eightoff_solve(position, limits):
            return Outcome("solved" if position.score == 52 else "gave_up")
        """,
    )
    done = cli("check", quitter, "eightoff.greedy", "--quick")
    assert (done.returncode, "agree" in done.stdout) == (0, False), done.stdout
