"""`testbed profile`. Calls are counted, and times come from a clock that only the hooks move."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from support import ROOT, c_evaluator, cli, cli_json, python_evaluator, refused, write
from testbed import Settings
from testbed.loading.entrant_process import WorkerPlugins
from testbed.loading.paths import from_path
from testbed.poker.evaluators.loops import Loops
from testbed.poker.evaluators.python_loops import PythonLoops
from testbed.profiling.by_hook import time_by_hook

# A hand that it has met costs nothing, and so does a hand in a batch.
WITH_ITS_OWN_CLOCK = """
    import time
    now, seen = [0.0], set()
    time.process_time = lambda: now[0]

    @hookimpl
    def pet_addcard(hand, card):
        now[0] += 10e-6
        hand[0] += card

    @hookimpl
    def pet_evaluate(hand):
        now[0] += 0 if hand[0] in seen else 30e-6
        seen.add(hand[0])
        return tab.pet_evaluate(hand)

    @hookimpl
    def pet_evaluate_batch(hands):
        return [tab.pet_evaluate([sum(map(pet_makecard, row))]) for row in hands.tolist()]
"""

GUESSER = """
    import functools
    import testbed

    @testbed.hookimpl
    def guess_info():
        return testbed.PluginInfo("mine", language="{language}")

    @functools.cache
    def think(rounds):
        pass

    @testbed.hookimpl
    def guess_choose(rounds, remaining):
        think(tuple(rounds))
        return remaining[0]
"""


@pytest.fixture
def in_this_process(monkeypatch):
    """For the parts that a worker runs. Returns a function from a path to its plugin."""
    monkeypatch.syspath_prepend(".")  # so that what loading a plugin adds is undone
    with ExitStack() as stack:

        def load(path):
            plugins = WorkerPlugins(from_path(path, Settings().options))
            stack.callback(plugins.stop)
            return plugins

        yield load


def calls(functions):
    return {each["function"]: each["calls_per_item"] for each in functions}


def test_only_the_timed_calls_are_counted_and_each_has_its_place():
    helper = write("deep/helper.py", "\n\ndef small(hand):\n    return hand.copy()\n")
    path = python_evaluator(
        """
        from helper import small

        @hookimpl
        def pet_evaluate(hand):
            testbed.format_cards([])
            return tab.pet_evaluate(small(small(hand)))
        """,
        path="deep/xyz_eval.py",
    )
    profile = cli_json("profile", path.resolve())
    assert (profile["name"], profile["suite"]) == ("XYZ", "poker")
    found = profile["by_function"]
    assert (found["workload"], found["item"]) == ("deal", "hand")
    counts = {(f["function"], f["file"]): f["calls_per_item"] for f in found["functions"]}
    assert counts["pet_addcard", "tab.py"] == 7
    assert counts["pet_evaluate", "tab.py"] == counts["pet_evaluate", "xyz_eval.py"] == 1
    assert counts["format_cards", "cards.py"] == 1  # the testbed's, but called by the entrant
    assert counts["<method 'copy' of 'list' objects>", None] == 2  # the loop makes a third copy
    assert {file for _, file in counts} == {"tab.py", "xyz_eval.py", "helper.py", "cards.py", None}
    (small,) = (each for each in found["functions"] if each["file"] == helper.name)
    assert (small["function"], small["line"], small["calls_per_item"]) == ("small", 3, 2)
    shares = [each["share"] for each in found["functions"]]
    assert shares == sorted(shares, reverse=True)
    assert 0 < found["loop_share"] < 1
    assert not any(str(folder) in json.dumps(profile) for folder in (Path.cwd(), ROOT))


def test_the_split_of_python_hooks_is_on_fresh_hands_and_without_the_batch_hook():
    done = cli("profile", python_evaluator(WITH_ITS_OWN_CLOCK), "--workload=random")
    assert done.returncode == 0, done.stderr
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[0].endswith("hands of the workload random")
    assert any(" pet_evaluate_batch xyz_eval.py:" in line for line in lines)
    assert "inflates small functions" in done.stdout
    rows = {"addcard alone 70.0 µs 70.0%", "evaluate alone 30.0 µs 30.0%", "together 100 µs"}
    assert rows <= set(lines)


def test_the_split_of_a_header_is_without_its_batch_hooks(in_this_process, monkeypatch):
    header = c_evaluator(
        """
        static int ticks;
        static void XYZ_evaluate_batch(const uint8_t *cards, size_t n, EquivClass *out) { abort(); }
        static void XYZ_evaluate_built(const Card *hands, size_t n, EquivClass *out) { abort(); }
        """,
        addcard="ticks += 10, BIT_addcard(h, c)",
        evaluate="ticks += 30, BIT_evaluate(h)",
        rank="ticks",
        decode=None,
    )
    plugins = in_this_process(header)
    adapter = plugins.started().plugin.adapter()
    monkeypatch.setattr(time, "process_time", lambda: adapter.ranker.rank(0))
    found = time_by_hook(plugins, seed=1)
    assert [each.hook for each in found.hooks] == ["addcard", "evaluate"]
    assert [each.share for each in found.hooks] == pytest.approx([0.7, 0.3])
    seconds = [*(each.seconds for each in found.hooks), found.together_seconds, found.loop_seconds]
    assert seconds == pytest.approx([70, 30, 100, 0], abs=1)


def test_an_adapter_need_not_have_a_split(in_this_process, monkeypatch):
    monkeypatch.setattr(PythonLoops, "split_by_hook", Loops.split_by_hook)
    assert time_by_hook(in_this_process(python_evaluator()), seed=1) is None


def test_a_header_has_only_the_split():
    done = cli("profile", "BIT", "--workload=showdown", "--json")
    profile = json.loads(done.stdout)
    assert (profile["by_function"], profile["by_hook"]["workload"]) == (None, "deal")
    assert "--workload does nothing" in done.stderr


def test_a_solver_has_not_met_the_games_that_it_is_profiled_on():
    profile = cli_json("profile", write("mine.py", GUESSER.format(language="Python")))
    found = profile["by_function"]
    assert (found["workload"], found["item"], profile["by_hook"]) == ("three-cards", "game", None)
    counts = calls(found["functions"])
    assert 0 < counts["think"] <= counts["guess_choose"]


def test_the_default_is_the_first_workload_that_the_entrant_takes_part_in():
    found = cli_json("profile", "gofish.flow")["by_function"]
    assert (found["workload"], calls(found["functions"])["gofish_observe"]) == ("turn-2", 2)
    assert "takes no part in tournament" in refused(
        "profile", "gofish.flow", "--workload=tournament"
    )


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ("pet_evaluate = hookimpl(lambda hand: os.abort())", "crash"),
        ("pet_evaluate = hookimpl(lambda hand: 1 // 0)", "exception"),
        ("pet_evaluate = hookimpl(lambda hand: hand[0] % 1000)", "checksum"),
        ("import no_such_module", "import"),
    ],
)
def test_a_fault_is_a_finding(changes, kind):
    done = cli("profile", python_evaluator(changes), "--json")
    assert (done.returncode, json.loads(done.stdout)["finding"]["kind"]) == (1, kind)


def test_what_cannot_be_profiled_is_refused():
    assert "poker is a suite" in refused("profile", "poker")
    assert "Did you mean deal?" in refused("profile", "TAB", "--workload=dael")
    solver = write("mine.py", GUESSER.format(language="Zig"))
    assert "Use a profiler for Zig" in refused("profile", solver)
