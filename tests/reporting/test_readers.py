"""Each kind of reader finds their answer, and other software takes the report's files."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import testbed
from edited_results import edited
from made_up_results import VARIANTS, WORKLOADS, made_up
from report_pages import Page, csv_rows, markdown_page, page_of
from support import ROOT, SAMPLE_RESULTS, python_function
from testbed.model.findings import Commit
from testbed.reporting.runs import Run


def slowed(results, name, factor):
    def changed(timing):
        return replace(timing, rounds=tuple(factor * each for each in timing.rounds))

    return replace(
        results, timings=tuple(changed(t) if t.name == name else t for t in results.timings)
    )


def test_an_author_sees_every_verdict_with_its_evidence_and_a_failing_hand():
    page = page_of(made_up(10, failing=["E3", "E7"], own=["E3", "E7", "E9"]))
    assert page.sections[0] == "your-entrants"
    for rows in (page.rows[1:4], markdown_page().rows[1:4]):
        assert [row[0][:2] for row in rows] == ["E3", "E7", "E9"]
        for _, verdict, why in rows[:2]:
            assert re.match(r"✗ FAILED ?in a check of 93,536 hands", verdict)
            assert why.startswith("Hands that tie get different values: straight")
            assert "A♣ J♥ 8♠ 5♦ 4♣ 3♥ 2♠ and A♥" in why
        assert re.match(r"✓ passed ?on 93,536 hands", rows[2][1])
        assert rows[2][2].startswith("Place 8 of 8 on deal: 13")
    assert "split_tie" not in page.text


def test_an_author_is_set_beside_the_leader_and_beside_those_called_alike():
    standing = page_of(made_up(10, own=["E9"])).rows[1][2]
    peer, leader = re.findall(
        r"(E\d)(?: in batches)? is ([\d.]+) \([\d.]+ to [\d.]+\) times", standing
    )
    assert (leader[0], float(leader[1])) == ("E0", pytest.approx(1.25**9, 0.02))
    assert (peer[0], float(peer[1])) == ("E4", pytest.approx(1.25**5, 0.02))
    assert "It is 1.2" in page_of(made_up(2, own=["E0"])).rows[1][2]


def test_an_entrant_with_no_time_is_told_why():
    run = made_up(2, ["holdem", "razz"], own=["E1"])
    only = tuple(each for each in run.timings if each.label == "E0")
    first, second = (row[2] for row in page_of(replace(run, timings=only)).rows[1:3])
    assert ("took no part in deal" in first, "timed no workload" in second) == (True, True)


@pytest.mark.usefixtures("brief_rounds")
@pytest.mark.slow
def test_a_run_records_which_entrants_are_not_built_in():
    settings = testbed.Settings(workloads=["deal"])
    results = testbed.bench(f"{python_function()}:right", "BIT", settings=settings)
    assert results.own_entrants == ("right",)


def test_advice_is_for_each_variant_and_each_way_of_calling():
    run = made_up(10, ["holdem", "omaha"])
    faster = slowed(made_up(10, ["omaha"]), "E9", 0.2).timings
    page = page_of(replace(run, timings=run.timings[:10] + faster))
    ways = ["Python, one hand at a time", "Python, arrays of hands", "C, one hand at a time"]
    ways += ["C, in batches", "JavaScript, one hand at a time"]
    for each in (page, markdown_page()):
        head, holdem, omaha = each.rows[:3]
        assert head[1:] == [f"From {way}" for way in ways]
        assert [cell[:2] for cell in holdem[1:]] == ["E4", "E2", "E1", "E0", "E3"]
        assert (omaha[0], omaha[1][:2]) == ("omaha", "E9")
        assert all("Looks hands up" in cell for cell in holdem[1:])
        assert ["sample of 4,096" in cell for cell in holdem[1:3]] == [True, False]
        _, use, speed, lead, start_up, memory, installation = each.rows_of("From Python, one")[1]
        assert (use[:2], memory, installation) == ("E9", "10.0 MB", "pip install E9")
        assert re.fullmatch(r"67\d M ±\d% ?sample of 4,096", speed)
        assert re.match(r"1\.6\d \(.*\) times as fast as E4", lead)
        assert re.fullmatch("2.00 ms ?500 ms the first time", start_up)


def test_advice_names_the_language_of_the_loop_that_was_timed():
    def ways(workload):
        return {
            row[0].partition(",")[0]
            for row in page_of(made_up(2, workloads=[workload])).rows_of("From")
        }

    assert (ways("call"), ways("random")) == ({"From Python"}, {"From C"})


def test_names_that_differ_only_in_punctuation_have_links_of_their_own():
    page = page_of(made_up(["ok", "c++", "c", "C"], failing=["c++", "c", "C"]))
    links = [link[1:] for link in page.links if link.startswith("#why")]
    assert links == [each for each in page.ids if each.startswith("why")]
    assert len({*links}) == 3


def test_the_reference_says_which_evaluator_to_call_from_python_in_every_variant():
    page = Page((ROOT / "reports/reference/index.html").read_text())
    assert page.rows[0][1:3] == ["From Python, one hand at a time", "From Python, arrays of hands"]
    rows = page.rows[1 : 1 + len(VARIANTS)]
    assert {row[0] for row in rows} == {*VARIANTS}
    assert all("(Python)" in cell for row in rows for cell in row[1:3])
    assert {link[1:] for link in page.links} <= {*page.ids}
    assert len({*page.ids}) == len(page.ids)


def test_two_runs_are_named_by_what_differs_and_stand_side_by_side():
    old = made_up(4, compiler="gcc 12", run_date="2026-01-01")
    new = slowed(made_up(4, failing=["E3"], compiler="clang 14", run_date="2026-01-02"), "E2", 1.5)
    page = page_of(old, new)
    assert page.sections[0] == "what-changed"
    assert "gcc 12 → clang 14" in page.unfolded
    assert [cell[:8] for cell in page.rows[1]] == ["E3 Looks", "✓ passed", "✗ FAILED"]
    head, slower, *others = page.rows[2:6]
    assert head[2:] == ["gcc 12", "clang 14", "Times as long", "Verdict"]
    assert [cell[:2] for cell in slower[:4]] == ["E2", "de", "64", "42"]
    assert (slower[4][:4], slower[5]) == ("1.50", "▼ SLOWER")
    assert [row[5] for row in others] == ["same", "same"]
    assert page.rows_of("Date")[0] == ["Date", "2026-01-01", "2026-01-02"]
    assert [row["run"] for row in csv_rows() if row["name"] == "E0"] == ["A", "B"]


def test_runs_get_the_shortest_names_that_tell_them_apart():
    def labels(*runs):
        return [each.label for each in Run.each_of(runs)]

    def at(commit):
        run = made_up(1, seed=commit)
        return replace(run, checks=(replace(run.checks[0], commit=Commit(commit * 40)),))

    assert labels(at("a"), at("b")) == ["Commit aaaaaaa", "Commit bbbbbbb"]
    compilers = "cc (Debian 12.2.0-14+deb12u1) 12.2.0", "Debian clang version 14.0.6"
    assert labels(*(made_up(1, compiler=each) for each in compilers)) == [
        "cc 12.2.0",
        "clang 14.0.6",
    ]
    assert labels(made_up(1), made_up(1)) == ["run 1", "run 2"]
    runs = (made_up(1, compiler=c, cflags=f) for c in ("gcc", "clang") for f in ("-O2", "-O3"))
    assert labels(*runs) == ["gcc, -O2", "gcc, -O3", "clang, -O2", "clang, -O3"]


def test_runs_on_different_cpus_or_of_different_entrants_get_no_verdict():
    page = page_of(made_up(2), slowed(made_up(2, cpu_model_name="Another CPU"), "E0", 2))
    assert [row[-1][:12] for row in page.rows[1:3]] == ["not compared"] * 2
    page = page_of(made_up(["A"]), made_up(["B"]))
    assert "Nothing can be compared" in page.unfolded
    assert len(page.rows_of("A Looks")) == len(page.rows_of("B Looks")) == 2


def test_a_sceptic_finds_the_machine_the_seed_and_the_command_at_the_top():
    text = page_of(made_up(2, cpu_pinning="none", command="testbed run src/mine.py")).text
    top = text[: text.index("Which should I use?")]
    assert all(words in top for words in ("A CPU", "seed 7", "src/mine.py", "not kept on one core"))
    assert "Add --seed=7" in text


@pytest.mark.slow
def test_a_hundred_entrants_in_every_variant_make_a_small_page_that_loses_none():
    page = page_of(made_up(100, VARIANTS, WORKLOADS, own=["E90"]))
    assert Path("out/index.html").stat().st_size < 3e6
    assert len(page.rows_of("E89 ")) == 2 * len(VARIANTS)
    chart = Path("out/charts/poker-deal.svg").read_text()
    assert (">E90: " in chart, ">E89: " in chart, ">E0: " in chart) == (True, False, True)


def test_github_makes_no_emoji_mention_or_link_of_a_plugins_text():
    summary = "by me@example.org :tada: @someone #12 www.example.org https://example.org $x$"

    def describe(record):
        record["checks"][0]["details"]["summary"] = summary

    testbed.report(edited("results.json", record=describe), output="out")
    markdown = Path("out/README.md").read_text()
    assert not [word for word in summary.split()[1:] if word in markdown]
    assert summary in re.sub("</?span>", "", markdown)


def test_the_csv_has_a_mark_for_excel_which_can_garble_only_the_column_run():
    testbed.report(SAMPLE_RESULTS, output="out")
    assert Path("out/results.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,")
    first = csv_rows()[0]
    assert (first["run"], first["suite"], first["name"]) == ("A", "poker", "VEC")
