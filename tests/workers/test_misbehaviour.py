"""Plugins that crash, hang or shout. The testbed must stay up and say what happened."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import testbed
from five_cards import five_card_evaluator
from long_jobs import solver, survey
from support import (
    COMMAND,
    c_evaluator,
    c_mask,
    check_one,
    cli,
    only_finding,
    python_evaluator,
    slow,
    write,
)
from testbed.native import sanitizers
from testbed.poker import judge
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.rules.variants import HOLDEM

TRIGGER = quick_hands(HOLDEM, 1)[0][5000].tolist()
IS_TRIGGER = c_mask(testbed.format_cards(TRIGGER))
NOTES_CLEANUP = """
    @hookimpl
    def pet_cleanup():
        with open("log", "a") as log:
            log.write("cleanup ")
"""


def on_a_royal_flush(action, more=""):
    return python_evaluator(f"""
    @hookimpl
    def pet_evaluate(hand):
        if tab.pet_evaluate(hand) == ROYAL:
            {action}
        return tab.pet_evaluate(hand)
    {more}""")


DIES = """
    static void die(void) {
        const char *how = getenv("HOW");
        if (!strcmp(how, "write")) *(volatile int *)0 = 1;
        if (!strcmp(how, "abort")) abort();
        if (!strcmp(how, "exit")) exit(0);
        for (volatile int spin = 1; spin;) {}
    }
"""


@pytest.fixture(scope="module")
def dies_on_the_trigger(tmp_path_factory):
    """One header, and so one build, for all the ways to die."""
    evaluate = f"(*h == {IS_TRIGGER} ? die() : (void)0), BIT_evaluate(h)"
    path = tmp_path_factory.mktemp("dies") / "XYZ_eval.h"
    return c_evaluator(DIES, path=path, evaluate=evaluate, decode=None)


@pytest.mark.parametrize(
    ("how", "kind", "words"),
    [
        ("write", "crash", "Segmentation fault"),
        ("abort", "crash", "Abort"),
        ("exit", "exit", "exit(0)"),
        slow("spin", "timeout", "no progress for 3 s"),
    ],
)
def test_c_that_dies_on_one_hand(how, kind, words, dies_on_the_trigger, monkeypatch):
    monkeypatch.setenv("HOW", how)
    broken, sound = testbed.check(
        dies_on_the_trigger, "BIT", settings=testbed.Settings(depth="quick", timeout=3)
    )
    (finding,) = broken.findings
    assert (finding.kind, finding.hands) == (kind, (tuple(TRIGGER),))
    assert words in finding.message
    assert testbed.format_cards(TRIGGER) in finding.message
    assert sound.passed


def test_a_crash_inside_a_batch_is_pinned_on_its_hand():
    plugin = c_evaluator(
        f"""
        static void XYZ_evaluate_built(const Card *hands, size_t count, EquivClass *out) {{
            for (size_t i = 0; i < count; i++)
                out[i] = hands[i] == {IS_TRIGGER} ? abort(), 0 : BIT_evaluate(hands + i);
        }}
    """,
        decode=None,
    )
    assert only_finding(plugin).hands == (tuple(TRIGGER),)


@pytest.mark.parametrize(
    ("action", "kind", "words"),
    [
        ("1 / 0", "exception", "ZeroDivisionError: division by zero (xyz_eval.py, line"),
        ("hand[1] = 0", "exception", "IndexError"),
        ("raise type('PanicException', (BaseException,), {})('oops')", "exception", "oops"),
        ("raise SystemExit(0)", "exit", "exit(0)"),
        ("os._exit(0)", "exit", "exit(0)"),
        ("input()", "exception", "EOFError"),
        ("while True: pass", "timeout", "--timeout"),
        ("[b'x' * 10**6 + bytes(n) for n in range(10**4)]", "memory", "more than 400 MB"),
    ],
)
@pytest.mark.slow
def test_python_that_dies_on_one_hand(action, kind, words):
    timeout = 3 if kind == "timeout" else 20
    finding = only_finding(on_a_royal_flush(action), timeout=timeout, memory_limit=400)
    assert finding.kind == kind
    assert words in finding.message
    assert judge(*finding.hands)[0].hand_class == 7462


@pytest.mark.slow
def test_slow_work_is_not_a_hang():
    napping = on_a_royal_flush(
        "import time; time.sleep(0.1 * (len(NAPS) < 40)); NAPS.append(1)", "\n    NAPS = []"
    )
    assert check_one(napping, timeout=3).findings == ()


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ("import no_such_module", "import", "No module named 'no_such_module' (xyz_eval.py, line"),
        ("def broken(:", "import", "SyntaxError"),
        ("os._exit(0)", "exit", "while being imported"),
        ("@hookimpl\ndef pet_init(): return 3", "init", "returned 3"),
        ("@hookimpl\ndef pet_init(): pass", "init", "returned None"),
        ("@hookimpl\ndef pet_init(): open('absent.dat')", "init", "absent.dat"),
        ("del pet_rank", "hook", "pet_rank is missing"),
        ("pet_evalute = pet_evaluate; del pet_evaluate", "hook", "Did you mean pet_evaluate?"),
        ("pet_clean_up = pet_cleanup; del pet_cleanup", "hook", "Did you mean pet_cleanup?"),
        ("del pet_rank\ndef pet_rnak(value): ...", "hook", "misspelt as pet_rnak?"),
        ("def pet_rank(value): ...", "hook", "pet_rank lacks the decorator"),
        ("def pet_decode(hand, value): ...", "hook", "pet_decode lacks the decorator"),
        ("@hookimpl\ndef pet_rank(v): ...", "hook", "write the hook as pet_rank(value)"),
        ("@hookimpl\ndef pet_info(): return 'XYZ'", "hook", "must return a testbed.EvaluatorInfo"),
        ("@hookimpl\ndef pet_info(): return testbed.EvaluatorInfo('<b>', 1)", "hook", "a name is"),
    ],
)
def test_python_that_cannot_start(changes, kind, words):
    finding = only_finding(python_evaluator(changes))
    assert finding.kind == kind
    assert words in finding.message


def test_python_that_cannot_clean_up():
    plugin = five_card_evaluator("@hookimpl\ndef pet_cleanup(): 1 / 0")
    finding = only_finding(plugin)
    assert (finding.kind, "while running cleanup" in finding.message) == ("exception", True)


def test_a_python_file_that_is_no_plugin():
    assert "has no hooks" in only_finding(write("notes.py", "x = 1")).message


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"before": "int broken = undeclared;"}, "compile", "XYZ_eval.h:3"),
        ({"before": '#include "absent.h"'}, "compile", "absent.h"),
        ({"evaluate": "defined_elsewhere(h)"}, "compile", "defined_elsewhere"),
        ({"rank": None, "before": "#define XYZ_rnak(v) 0"}, "hook", "misspelt as XYZ_rnak?"),
        ({"init": None, "before": "int XYZ_Init(void);"}, "hook", "Did you mean XYZ_init?"),
        ({"init": "BIT_cleanup()"}, "compile", "XYZ_eval.h"),
        ({"init": "-1"}, "init", "returned -1"),
        (
            {"before": "#define EquivClass double", "rank": "1", "decode": None},
            "non_integer",
            "integer",
        ),
    ],
)
def test_c_that_cannot_start(changes, kind, words):
    finding = only_finding(c_evaluator(**changes))
    assert finding.kind == kind
    assert words in finding.message


@pytest.mark.parametrize("action", ["1 / 0", "raise SystemExit", "while True: pass"])
@pytest.mark.slow
def test_cleanup_follows_init_whatever_happens(action):
    assert not check_one(on_a_royal_flush(action, NOTES_CLEANUP), timeout=3).passed
    assert Path("log").read_text() == "cleanup "


def test_cleanup_does_not_follow_a_failed_init():
    plugin = python_evaluator(NOTES_CLEANUP + "\n    @hookimpl\n    def pet_init(): return 1")
    assert not check_one(plugin).passed
    assert not Path("log").exists()


@pytest.mark.slow
def test_an_exception_inside_a_batch_is_pinned_on_its_hand():
    plugin = python_evaluator(f"""
        @hookimpl
        def pet_evaluate_batch(hands):
            assert {TRIGGER} not in hands.tolist()
            return [0] * len(hands)
    """)
    assert only_finding(plugin).hands == (tuple(TRIGGER),)


def test_a_crash_after_the_last_answer_still_counts():
    plugin = five_card_evaluator("import atexit; atexit.register(os.abort)")
    assert only_finding(plugin).kind == "crash"


def test_what_plugins_print_goes_to_stderr():
    in_python = five_card_evaluator("print('from python'); os.write(1, b'raw')", name="PYX")
    in_c = c_evaluator(init='puts("from c") < 0', decode=None)
    done = cli("check", in_python, in_c, "--quick", "--json")
    assert [each["passed"] for each in json.loads(done.stdout)] == [True, True]
    assert all(words in done.stderr for words in ("from python", "raw", "from c"))


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_stopping_the_testbed_leaves_nothing_behind(stop):
    hang = (
        "import subprocess, time; subprocess.Popen(['sleep', '99']); os.mkdir('up'); time.sleep(99)"
    )
    plugin = on_a_royal_flush(hang, NOTES_CLEANUP)
    with subprocess.Popen(
        [*COMMAND, "run", plugin, "-o", "out"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as host:
        wait_for(Path("up").exists)
        children = psutil.Process(host.pid).children(recursive=True)
        host.send_signal(stop)
        said = host.communicate()[1]
    assert len(children) >= 2  # the worker and its child; on Linux, also two that fork it
    wait_for(lambda: all(map(is_gone, children)))
    assert list(Path().glob("out/*")) == []
    if stop != signal.SIGKILL:
        assert (host.returncode, said) == (130, "Interrupted.\n")
        assert Path("log").read_text() == "cleanup "


@pytest.mark.skipif(sys.platform != "linux", reason="needs the kernel's help")
def test_a_worker_that_holds_the_gil_dies_with_the_host():
    spins = "os.symlink(str(os.getpid()), 'up'); sum(itertools.repeat(0, 10**10))"
    plugin = solver(f"import itertools\ndef always(): {spins}")
    with subprocess.Popen([*COMMAND, *survey(plugin, "--jobs=1")]) as host:
        wait_for(Path("up").is_symlink)
        worker = psutil.Process(int(Path("up").readlink().name))
        spent = sum(worker.cpu_times())
        host.kill()
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: is_gone(worker) or sum(worker.cpu_times()) > spent + 5)
    assert is_gone(worker)


@pytest.fixture
def sanitizer():
    try:
        sanitizers.environment()
    except testbed.InputError as reason:
        pytest.skip(str(reason))


@pytest.mark.usefixtures("sanitizer")
@pytest.mark.parametrize(
    ("before", "harmless", "words"),
    [
        ("", "*(volatile Card *)(h + 1)", "heap-buffer-overflow"),
        ("static volatile int big = 2147483647, sink;", "sink = big + 1", "integer overflow"),
    ],
)
@pytest.mark.slow
def test_sanitizers_see_what_changes_no_answer(before, harmless, words):
    plugin = c_evaluator(before, optimised=True, evaluate=f"(void)({harmless}), BIT_evaluate(h)")
    assert check_one(plugin).passed
    finding = only_finding(plugin, sanitize=True)
    assert (finding.kind, len(finding.hands)) == ("sanitizer", 1)
    assert words in finding.message
    assert " /" not in finding.message


@pytest.mark.usefixtures("sanitizer")
@pytest.mark.parametrize(
    "name", ["BIT", "HSH", "DAG", "VEC", "eightoff.search", "guess.best", "gofish.perfect"]
)
@pytest.mark.slow
def test_the_built_ins_are_clean_under_sanitizers(name):
    assert check_one(name, sanitize=True, timeout=120).findings == ()
