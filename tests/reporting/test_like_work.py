"""Places, advice and `compare` use only work that is alike, and times that mean something."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import testbed
from report_pages import page_of
from support import DATA
from testbed.model.suite import Figure, Quality
from testbed.reporting.advice import advice
from testbed.reporting.runs import Run
from testbed.reporting.standings import Standings
from testbed.reporting.terminal import comparison_text, results_text
from testbed.results.records import Timing

GAMES = testbed.load_results(DATA / "results-format-1-games.json")
SOLVE = GAMES.workloads[0]


def timing(name, seconds, items=2000, prefixes=(), gave_up=0.0, **more):
    won = 100 * (1 - gave_up)
    quality = Quality(2000, (Figure("Won, %", won, str(won)),), gave_up)
    prefixes = {count: (each,) * 6 for count, each in dict(prefixes).items()}
    fields = (name, "eightoff", "solve", (seconds,) * 6, items, items == 2000, False, False)
    return Timing(*fields, quality, prefixes=prefixes, **more)


def run_of(*timings):
    checks = tuple(replace(GAMES.checks[0], name=each.name, suite="eightoff") for each in timings)
    return replace(GAMES, checks=checks, timings=timings, workloads=(SOLVE,))


def advice_on(*timings):
    return advice(Run.each_of([run_of(*timings)]))


def judged(name, seconds, wins):
    """A solver that won or lost each of the first deals."""

    def judge(some):
        won = 100 * sum(some) / len(some)
        return Quality(len(some), (Figure("Won, %", won, f"{won:.2f}"),))

    return replace(timing(name, seconds), quality=Quality.with_prefixes(wins, judge, smallest=10))


def places(*timings):
    standings = Standings(SOLVE, timings)
    return [(each.name, standings.place(each)) for each in standings.timings]


def test_a_sample_is_placed_by_the_cases_that_both_ran():
    """The first eight deals are easy here, so the sample's own figure is the better one."""
    whole, sample = timing("whole", 5.0, prefixes={8: 1.0}), timing("sample", 2.0, items=8)
    assert places(sample, whole) == [("whole", "1"), ("sample", "2")]
    assert "2.00 (2.00 to 2.00) times as fast as sample" in str(advice_on(sample, whole))


def test_a_sample_with_no_like_work_has_no_place():
    whole, sample = timing("whole", 5.0), timing("sample", 2.0, items=8)
    assert places(sample, whole) == [("whole", "1"), ("sample", "not ranked")]
    assert not sample.beats(whole)


def test_random_samples_of_any_size_are_alike():
    large, small = (timing(n, s, i, at_random=True) for n, s, i in (("a", 2, 900), ("b", 1, 300)))
    assert places(large, small) == [("b", "1"), ("a", "2")]


def test_a_solver_that_gives_up_is_shown_below_those_that_solve():
    quitter, solver = timing("quitter", 1e-6, gave_up=1.0), timing("solver", 1.0)
    assert places(quitter, solver) == [("solver", "1"), ("quitter", "not ranked")]
    assert "quitter. It gave up on 100% of the cases." in results_text([run_of(quitter, solver)])
    assert "quitter" not in str(advice_on(quitter, solver))
    assert "could be ranked" in str(advice_on(quitter))


def test_compare_sees_a_regression_that_turned_the_workload_into_a_sample():
    old, new = timing("x", 5.0, prefixes={8: 1.0}), timing("x", 3.0, items=8)
    (change,) = testbed.compare(run_of(old), run_of(new)).changes
    assert (change.verdict, change.ratio) == ("slower", 3.0)


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (timing("x", 1.0, items=8), "2,000 items, and then 8 items"),
        (timing("x", 1.0, gave_up=0.5), "0% of the cases, and then on 50%"),
    ],
)
def test_compare_says_what_it_could_not_compare(new, reason):
    comparison = testbed.compare(run_of(timing("x", 5.0)), run_of(new))
    assert comparison.changes == ()
    assert reason in comparison.not_compared["x/solve"]
    assert reason in comparison_text(comparison)
    assert "no regression" not in comparison_text(comparison)


def test_the_best_player_is_recommended_even_if_its_speed_has_no_place():
    fast, best = timing("fast", 1.0, gave_up=0.04), timing("best", 9.0, items=8)
    page = page_of(run_of(fast, best))
    (play,), (speed,) = page.rows_of("The best play"), page.rows_of("The fastest")
    assert (play[1].split()[0], speed[1].split()[0]) == ("best", "fast")
    assert "sample of 8" in play[2]


def test_solvers_that_were_judged_on_different_cases_are_compared_on_those_they_share():
    """Neither wins the deals after the first 1,000, but the slow one never met those."""
    wins = [True] * 1000 + [False] * 1000
    run = run_of(judged("slow", 9.0, [False, *wins[:329]]), judged("search", 1.0, wins))
    found = [
        (each.cases, [(t.name, quality.figures[0].text) for t, quality in each.qualities])
        for each in Standings(SOLVE, run.timings).judgings()
    ]
    assert found == [
        (2000, [("search", "50.00")]),
        (320, [("search", "100.00"), ("slow", "99.69")]),
    ]
    page = page_of(replace(run, own_entrants=("slow",)))
    assert "Won, %, on 320 deals: 99.69, against 100.00 for search." in page.unfolded
    assert [row[1].split()[0] for row in page.rows_of("The best play")] == ["search"]
    assert re.search(r"solve, 320 deals.*\n.*\nsearch +100.00\nslow +99.69", results_text([run]))


def test_old_figures_of_different_cases_never_share_a_table():
    few = replace(timing("few", 1.0), quality=Quality(330, (Figure("Won, %", 100, "100"),)))
    judgings = Standings(SOLVE, [few, timing("all", 2.0)]).judgings()
    assert [[t.name for t, _ in each.qualities] for each in judgings] == [["all"], ["few"]]


@given(st.lists(st.lists(st.floats(1, 1.1), min_size=6, max_size=6), min_size=1, max_size=8))
def test_places_count_as_in_a_race_and_no_tie_hides_a_clear_lead(rounds):
    timings = [
        replace(timing(str(n), 1.0), rounds=tuple(1.03**n * each for each in own))
        for n, own in enumerate(rounds)
    ]
    standings = Standings(SOLVE, timings)
    found = [standings.place(each) for each in standings.ranked]
    for each, place in zip(standings.ranked, found, strict=True):
        assert place == f"{found.index(place) + 1}{'=' * (found.count(place) > 1)}"
        assert not any(other.beats(each) for other in standings.ties(each))


def test_a_slowdown_does_not_escape_by_making_the_work_a_random_sample():
    def verdicts(seconds):
        new = run_of(timing("x", seconds, items=300, at_random=True))
        return [each.verdict for each in testbed.compare(run_of(timing("x", 1.0)), new).changes]

    assert (verdicts(8.0), verdicts(1.5)) == (["slower"], [])


def test_a_time_that_is_mostly_messages_has_no_place():
    piped, slow = timing("piped", 9e-6, waits=1.0), timing("slow", 0.01, waits=1.0)
    assert places(piped, slow) == [("slow", "1"), ("piped", "not ranked")]


@pytest.mark.parametrize(("seconds", "is_old"), [(23.0, False), (1.0, True)])
def test_a_version_that_now_waits_is_slower(seconds, is_old):
    new = timing("x", seconds, waiting_share=22 / 23, of_best_turns=is_old)
    comparison = testbed.compare(run_of(timing("x", 1.0)), run_of(new))
    assert [(each.verdict, round(each.ratio)) for each in comparison.changes] == [("slower", 23)]


def test_an_old_time_that_of_best_turns_has_no_place():
    waiting = timing("waiting", 1.0, waiting_share=0.9, of_best_turns=True)
    assert places(waiting, timing("busy", 2.0)) == [("busy", "1"), ("waiting", "not ranked")]


def test_a_slowdown_whose_rounds_overlap_is_never_called_the_same():
    old = replace(timing("x", 1.0), rounds=(0.8, 1.2, 0.9, 1.1, 0.7, 1.3))
    for factor, regressed in ((1.26, True), (1.05, False)):
        new = replace(old, rounds=tuple(factor * each for each in old.rounds))
        comparison = testbed.compare(run_of(old), run_of(new))
        assert (comparison.changes[0].verdict, comparison.regressed) == ("unsure", regressed)
        assert "no regression" not in comparison_text(comparison)


def test_the_terminal_gives_each_ratio_to_the_fastest_with_its_interval():
    slow = replace(timing("slow", 2.0), rounds=(1.9, 2.1) * 3)
    text = results_text([run_of(slow, timing("fast", 1.0))])
    assert re.search(r"\nfast +fastest\nslow +2.00 \(1.8\d-2.2\d\)", text)


@pytest.mark.parametrize(("fact", "drift"), [("compiler", 1.0), ("python_version", 3.0)])
def test_a_baseline_that_was_built_differently_shows_no_drift(fact, drift):
    def run(nul_seconds, version):
        nul = replace(timing("NUL", nul_seconds), baseline=True, language="C")
        nop = replace(timing("NOP", 1.0), baseline=True, language="Python")
        return replace(run_of(timing("x", 1.0), nul, nop), environment={fact: version})

    assert testbed.compare(run(1.0, "old"), run(3.0, "new")).drift == pytest.approx(drift)
