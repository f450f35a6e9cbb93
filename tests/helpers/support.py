"""Helpers for the tests: running the command, and writing evaluators with one part replaced."""

import csv
import json
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

import testbed
from testbed.cli import main
from testbed.native.compiler import find_compiler
from testbed.timing.passes import Pass
from testbed.util import log
from testbed.util.stopwatch import Stopwatch

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
SAMPLE_RESULTS = DATA / "results-format-1.json"
TRICKY = list(csv.DictReader((DATA / "tricky-hands.csv").read_text().splitlines()))
QUICK = testbed.Settings(depth="quick")
COMMAND = [sys.executable, "-P", "-m", "testbed"]

needs_cpp = pytest.mark.skipif(
    not shutil.which(os.environ.get("CXX", "c++").split()[0]), reason="needs a C++ compiler"
)


def slow(*values):
    """One case of a parametrized test, left to `make slow-test`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def real_cli(*arguments, stdin=None, **environment):
    """Run the command in a process of its own, as a user does."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
    )


def cli(*arguments, stdin=None, **environment):
    """The same, but in this process, which saves starting Python. Workers are still processes."""
    if "PYTHONPATH" in environment:  # it is read only when Python starts
        return real_cli(*arguments, stdin=stdin, **environment)
    with tempfile.TemporaryFile() as errors, pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        # The command sets up logging and signals for a process of its own.
        patch.setattr(log, "handlers", [])
        patch.setattr(signal, "signal", lambda number, handler: None)
        own_stderr = os.dup(2)
        os.dup2(errors.fileno(), 2)  # where workers write
        try:
            done = CliRunner().invoke(
                main, list(map(str, arguments)), stdin, catch_exceptions=False
            )
        finally:
            os.dup2(own_stderr, 2)
            os.close(own_stderr)
            log.setLevel(logging.NOTSET)
        errors.seek(0)
        stderr = errors.read().decode() + done.stderr
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, stderr)


def cli_json(*arguments, **options):
    done = cli(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refused(*arguments, **options):
    """The message of a command that must stop on bad input."""
    done = cli(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def check_one(plugin, **settings):
    """The keywords are fields of Settings or of PluginOptions."""
    names = settings.keys() & vars(testbed.PluginOptions())
    if names:
        settings["options"] = testbed.PluginOptions(**{name: settings.pop(name) for name in names})
    (result,) = testbed.check(plugin, settings=testbed.Settings(**{"depth": "quick", **settings}))
    return result


def kinds(result):
    return [finding.kind for finding in result.findings]


def only_finding(plugin, **settings):
    result = check_one(plugin, **settings)
    assert len(result.findings) == 1, result.findings
    return result.findings[0]


def verified(task, workload, items):
    """Run a pass in this process, and verify it. Returns how many items it really had."""
    timed = Pass.of(task, workload, range(items))
    timed.attempt(Stopwatch())
    timed.verify()
    return timed.items


LOAD_TAB = """\
import marshal, os
from testbed_evaluators import tab

if not tab._by_faces:
    with open(os.environ["TAB_TABLES"], "rb") as file:
        tab._by_faces, tab._by_flush = marshal.loads(file.read())
"""

PYTHON_EVALUATOR = (
    LOAD_TAB
    + """
import testbed
from testbed import hookimpl
from testbed_evaluators.tab import *

ROYAL = 0x9CBA98

@hookimpl
def pet_init():
    return 0

@hookimpl
def pet_cleanup():
    pass

@hookimpl
def pet_info():
    return testbed.EvaluatorInfo("{name}", 1)
"""
)


def python_evaluator(changes="", name="XYZ", path=None):
    """TAB under another name, with whatever `changes` defines in place of its own.

    Decoding would be most of its check's time, so it has that hook only if `changes` mentions it.
    """
    unused = "" if "decode" in changes else "del pet_decode\n"
    text = PYTHON_EVALUATOR.format(name=name) + unused + textwrap.dedent(changes)
    return write(path or f"{name.lower()}_eval.py", text)


PYTHON_FUNCTION = (
    LOAD_TAB
    + """
from testbed import parse_cards

NUMBERS = {name: parse_cards(name)[0] for name in (f + s for s in "cdhs" for f in "23456789TJQKA")}
KEYS = [tab.pet_makecard(card) for card in range(52)]

def by_numbers(cards):
    return tab.pet_evaluate([sum(map(KEYS.__getitem__, cards))])

def right(cards):
    return by_numbers(map(NUMBERS.__getitem__, cards))
"""
)


def python_function(code="", path="mine.py"):
    """A file with `right(cards)` and `by_numbers(cards)`, which give TAB's values, and `code`."""
    return write(path, PYTHON_FUNCTION + textwrap.dedent(code))


def c_evaluator(before="", name="XYZ", path=None, optimised=False, **hooks):
    """BIT under another name. A keyword gives a hook's body as a macro, or None to leave it out.

    Unless it is `optimised`, as a user's header is, GCC builds it at -Og, in half the time.
    """
    parameters = {"init": "", "makecard": "c", "addcard": "h, c", "evaluate": "h", "rank": "v"}
    parameters |= {"ranktran": "r", "decode": "h, v, out", "cleanup": ""}
    bodies = {hook: f"BIT_{hook}({names})" for hook, names in parameters.items()} | hooks
    lines = ["" if optimised else '#pragma GCC optimize("Og")']
    lines += ['#include "evaluators/BIT_eval.h"', textwrap.dedent(before)]
    lines.append(f"#define {name}HAND {bodies.pop('size', 1)}")
    lines += [
        f"#define {name}_{hook}({parameters[hook]}) ({body})"
        for hook, body in bodies.items()
        if body is not None
    ]
    return write(path or f"{name}_eval.h", "\n".join(lines) + "\n")


def c_mask(cards):
    """BIT's hand of these cards, as a C constant."""
    return f"{sum(1 << 16 * (c // 13) + c % 13 for c in testbed.parse_cards(cards)):#x}ull"


def vector_path(*flags):
    """The kernels' path with these flags, such as "AVX2"; or None if the compiler refuses them."""
    command = [*find_compiler("C").command, "-march=native", *flags, "-E", "-dM", "-xc"]
    header = testbed.C_SRC / "evaluators" / "vector_path.h"
    done = subprocess.run([*command, header], capture_output=True, text=True)
    return None if done.returncode else done.stdout.split("VECTOR_PATH VECTOR_")[1].split()[0]
