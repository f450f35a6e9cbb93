"""The check and the timing of calculators, tried on ones with a planted mistake."""

import pickle
import random
import shlex
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import testbed
from support import QUICK, check_one, cli_json, kinds, slow, verified, write
from testbed.games import Fault, LoadedPlugin
from testbed_equity import Tally, workloads
from testbed_equity.calculators import plain, tuned
from testbed_equity.checks import cases, counts, draws, mistakes, samples
from testbed_equity.checks.check import check
from testbed_equity.reading import read_question
from testbed_equity.rules import VARIANTS

CASES_FOR = "testbed_equity.checks.check.cases_for"


def remembering(function):
    """Every check here asks the same questions, so the right answers are computed only once."""
    answers = {}

    def answer(matchup, *more):
        if (key := pickle.dumps([matchup, more])) not in answers:
            answers[key] = function(matchup, *more)
        return answers[key]

    return answer


count, sample = remembering(tuned.equity_count), remembering(tuned.equity_sample)
first_player_first = remembering(mistakes.first_player_first)


@cache
def kept(make, variant, seed):
    return list(make(variant, seed))


@pytest.fixture(autouse=True)
def cases_are_counted_once(monkeypatch):
    """The decisive ones are left to test_planted_bugs.py."""

    def cases_for(variant, seed, *, counts, samples):
        wanted = {cases.cases_to_count: counts, cases.cases_to_sample: samples}
        return [[], *(kept(make, variant, seed) if wanted[make] else [] for make in wanted)]

    monkeypatch.setattr(CASES_FOR, cases_for)


@pytest.fixture(autouse=True)
def runs_have_a_fixed_size(monkeypatch):
    """The check sizes them by the clock, on which a test must not depend."""

    def largest_run(calculator, matchup, seconds, most):
        return samples.ask(calculator, matchup, 1) and (most // 5, 1e-9)

    monkeypatch.setattr(samples, "_largest_run", largest_run)


def calculator(**hooks):
    """Its estimate leaves out the largest counts."""

    def seconds(matchup, trials):
        return 100 * tuned.equity_seconds(matchup, trials)

    return LoadedPlugin("equity.XYZ", {"seconds": seconds, **hooks})


def findings(variant="holdem", **hooks):
    return check(calculator(**hooks), variant, QUICK).findings


def ties_as(part):
    def wrong(matchup):
        t = count(matchup)
        return Tally([(w + part * s) / t.cases for w, s in zip(t.wins, t.ties, strict=True)])

    return wrong


def in_percent(matchup):
    return Tally([100 * equity for equity in count(matchup).equities])


def erasing_the_weights(matchup):
    for hands in filter(None, matchup.ranges):
        hands.update(dict.fromkeys(hands, 1.0))
    return count(matchup)


def one_more(name):
    def wrong(matchup):
        tally = count(matchup)
        old = getattr(tally, name)
        new = old + 1 if name == "cases" else [old[0] + 1, *old[1:]]
        return tally if matchup.board else replace(tally, **{name: new})

    return wrong


@pytest.mark.parametrize(
    ("wrong", "kind", "topic", "words"),
    [
        (ties_as(0), "equity", "ties", "counting a tie as a loss"),
        (ties_as(0.5), "equity", "ties", "counting a tie as half the pot"),
        (lambda m: count(mistakes.without_dead_cards(m)), "equity", "dead cards", "the dead cards"),
        (lambda m: count(mistakes.without_weights(m)), "equity", "weights", "ignoring the weights"),
        (lambda m: count(first_player_first(m)), "equity", "card removal", "only then"),
        (lambda m: Tally([0.0] * len(m.ranges)), "equity", "given hands", "equity of 0.000000"),
        (one_more("cases"), "cases", "known counts", "1,712,305 cases, and not 1,712,304"),
        (one_more("wins"), "wins", "known counts", "1,410,337 wins"),
        (one_more("ties"), "ties", "before the flop", "ties, and not"),
        (lambda m: list(count(m).equities), "answer", "", "not a testbed_equity.Tally"),
        (lambda m: Tally([0.5]), "answer", "", "each of 2 players"),
        (lambda m: Tally([float("nan")] * len(m.ranges)), "answer", "", "nan in equities"),
        (in_percent, "answer", "", "where 1 is the whole pot"),
        (erasing_the_weights, "equity", "weights", "ignoring the weights"),
        (lambda m: None, "no_answer", "", "answered no matchup"),
    ],
)
def test_a_wrong_count_is_found_and_explained(wrong, kind, topic, words):
    found = {(each.kind, each.group): each.message for each in findings(count=wrong)}
    assert words in found[kind, topic]


def test_a_count_is_spared_the_draws_that_are_for_samplers(monkeypatch):
    """A calculator that understated its time would be stopped on a random hand of six cards."""
    sizes, every = [], list(draws.draws("omaha6", 1))
    monkeypatch.setattr(CASES_FOR, lambda *_, **__: [every, [], []])
    findings("omaha6", count=lambda m: sizes.append(m.most_cases), seconds=lambda *_: 0)
    assert 0 < max(sizes) < 10_000


def test_an_overstated_time_does_not_avoid_the_check():
    assert findings(count=ties_as(0.5), seconds=lambda matchup, trials: 1e9)


def test_parts_that_do_not_add_up_are_found():
    def overlapping(matchup, part, parts):
        return tuned.equity_count_part(matchup, min(part, 1), parts)

    assert "when it counts in parts" in findings(count=count, count_part=overlapping)[0].message


@pytest.mark.slow
def test_a_finding_gives_the_arguments_that_repeat_it():
    finding, *_ = findings(count=lambda matchup: Tally([0.123] * len(matchup.ranges)))
    true = cli_json("equity", *shlex.split(finding.example))["players"][0]["equity"]
    assert f"and not {true:.6f}" in finding.message


def with_margins(factor):
    def wrong(matchup, trials, seed):
        # Not the tuned sampler: where it has almost no variance, its margin has room to spare.
        tally = plain.plugin.equity_sample(matchup, trials, seed)
        return replace(tally, margins=[factor * margin for margin in tally.margins])

    return wrong


def favouring_the_first(matchup, trials, seed, by=0.01):
    first, *others = sample(matchup, trials, seed).equities
    return Tally([min(1, first + by), *others])


def sampling(mistake):
    return lambda matchup, trials, seed: sample(mistake(matchup), trials, seed)


def leaving_out_half(above):
    return lambda m, trials, seed: sample(m, trials // 2 if trials > above else trials, seed)


def hiding_a_bias_in_its_margins(matchup, trials, seed):
    tally = sample(first_player_first(matchup), trials, seed)
    return replace(tally, margins=[0.5] * len(matchup.ranges))


def swapping_wins_and_ties(matchup, trials, seed):
    tally = sample(matchup, trials, seed)
    return replace(tally, wins=tally.ties, ties=tally.wins)


@pytest.mark.parametrize(
    ("wrong", "kind", "words"),
    [
        (sampling(first_player_first), "bias", "only then one that fits it"),
        (sampling(mistakes.without_dead_cards), "bias", "ignoring the dead cards"),
        (sampling(mistakes.without_weights), "bias", "ignoring the weights"),
        (favouring_the_first, "bias", "player 1 an equity of"),
        (swapping_wins_and_ties, "wins", "of its trials"),
        slow(with_margins(0.5), "interval", "hold the true equity in 6"),
        slow(with_margins(0.8), "interval", "hold the true equity in 8"),
        slow(with_margins(3), "interval", "would do"),
        (leaving_out_half(above=10), "precision", "times the variance"),
        (leaving_out_half(above=50_000), "precision", "times the variance"),
        (hiding_a_bias_in_its_margins, "bias", "only then one that fits it"),
        (lambda m, trials, seed: sample(m, trials, 7), "seed", "the same estimate"),
        (lambda m, trials, _: sample(m, trials, random.getrandbits(32)), "unrepeatable", "two"),
    ],
)
def test_an_unsound_sampler_is_found(wrong, kind, words):
    assert any(each.kind == kind and words in each.message for each in findings(sample=wrong))


@pytest.mark.slow
def test_the_exhaustive_depth_finds_a_smaller_bias():
    wrong = calculator(sample=lambda *asked: favouring_the_first(*asked, by=0.002))
    exhaustive = testbed.Settings(depth="exhaustive")
    assert kinds(check(wrong, "holdem", QUICK)) == []
    assert "bias" in kinds(check(wrong, "holdem", exhaustive))


def test_the_textbook_interval_is_accepted():
    def textbook(matchup, trials, seed):
        equities = sample(matchup, trials, seed).equities
        return Tally(equities, margins=[1.96 * (e * (1 - e) / trials) ** 0.5 for e in equities])

    assert findings(sample=textbook) == []


def test_a_sampler_may_give_exact_answers_and_numpy_numbers():
    def exact(matchup, trials, seed):
        is_small = len(matchup.ranges) == 2 and matchup.board and all(matchup.ranges)
        return Tally(np.float32(count(matchup).equities)) if is_small else None

    result = check(calculator(sample=exact), "holdem", QUICK)
    assert (result.findings, "left out: ties, many players" in result.coverage) == ([], True)


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_tuned_calculator_passes_on_every_matchup(variant):
    result = check_one("equity.tuned", variant=variant)
    assert (kinds(result), " of " in result.coverage) == ([], False)


@pytest.mark.slow
def test_the_plain_calculator_and_the_peers_pass_and_agree():
    results = {each.name: each for each in testbed.check("equity", settings=QUICK)}
    assert [name for name, result in results.items() if not result.passed] == []
    assert "equity.plain" in results["equity.tuned"].agrees_with


SPOILER = """
import testbed
from testbed_equity.calculators import plain

# Ties go to the first of the best hands.
plain._split = lambda values: 1.0 * (plain.np.arange(len(values))[:, None] == values.argmax(axis=0))

@testbed.hookimpl
def equity_info():
    return testbed.PluginInfo("spoiler", variants=["short-deck"])

@testbed.hookimpl
def equity_count(matchup):
    return plain.plugin.equity_count(matchup) if len(matchup.board) == 5 else None
"""


@pytest.mark.slow
def test_an_entrant_that_changes_the_plain_calculator_fails_alone():
    honest = SPOILER.replace("plain._split =", "_ =").replace("spoiler", "honest")
    files = write("a_spoiler.py", SPOILER), write("honest.py", honest)
    results = testbed.check(*files, settings=replace(QUICK, jobs=1))
    assert {each.name: each.passed for each in results} == {
        "equity.spoiler": False,
        "equity.honest": True,
    }


@pytest.mark.slow
@pytest.mark.parametrize("arguments", cases._ALSO_KNOWN)
def test_the_known_counts_of_changed_matchups_are_the_plain_calculators(arguments):
    case = cases.known(arguments)
    counts.require_true("plain", case, plain.plugin.equity_count(case.matchup))


def test_the_plain_sampler_declines_when_it_finds_no_deal(monkeypatch):
    monkeypatch.setattr(plain, "_MOST_REJECTED", 1000)
    matchup = read_question(["AA,KK:1e-9", "AA", "AA"]).matchup
    assert plain.plugin.equity_sample(matchup, 10, 1) is None


def timed(workload, items, **hooks):
    (description,) = (each for each in workloads.workloads_of("holdem") if each.name == workload)
    task = workloads.task(calculator(**hooks), "holdem", workload, 1)
    return task and verified(task, description, items)


def test_a_calculator_is_timed_on_what_it_offers():
    assert [timed(name, 3, count=count) for name in ("hands", "ranges", "sample-3")] == [3, 3, None]
    assert [timed(name, 500, sample=sample) for name in ("sample-6", "hands")] == [500, None]


def test_a_wrong_timed_answer_is_a_fault():
    with pytest.raises(Fault, match="counting a tie as a loss"):
        timed("ranges", 3, count=ties_as(0))
    with pytest.raises(Fault, match="an equity of"):
        timed("sample-3", 10**6, sample=favouring_the_first)


def test_leaving_out_trials_only_when_timed_is_a_fault():
    lazy = calculator(sample=lambda m, trials, seed: sample(m, max(1, trials // 8), seed))
    task = workloads.task(lazy, "holdem", "sample-2", 1)
    passes = [task.case(range(n * 10**5, (n + 1) * 10**5)) for n in range(40)]
    with pytest.raises(Fault, match=r"times the variance|an equity of"):
        list(map(task.verify, passes, map(task.attempt, passes)))


@pytest.mark.slow
def test_calculators_are_timed_and_reported_in_each_variant(brief_rounds):
    settings = testbed.Settings(variant=["holdem", "omaha-hilo"], workloads=["hands", "sample-3"])
    testbed.run("equity.tuned", output="report", settings=settings)
    timings = testbed.load_results("report/results.json").timings
    timed = {(each.variant, each.workload) for each in timings if each.name == "equity.tuned"}
    assert timed == set(product(settings.variant, settings.workloads))
    assert "To count the equity of two hands" in Path("report/README.md").read_text()
