"""Relative paths keep their meaning in a worker, and local ones stay out of findings."""

import json
import re
from pathlib import Path

import pytest

from support import c_evaluator, cli, only_finding, python_evaluator, write
from testbed.native.compiler import find_compiler
from testbed.util.files import without_local_paths


def test_relative_paths_outlast_a_change_of_folder():
    needs = ("option.h", "flag.h", "variable.h")
    for name in needs:
        write(f"{Path(name).stem}/{name}", "int zero(void);")
    write("zero.c", "int zero(void) { return 0; }")
    includes = "\n".join(f'#include "{name}"' for name in needs)
    c_evaluator(includes, path="plugin/XYZ_eval.h", init="zero() + BIT_init()")
    write("bin/cc", f'#!/bin/sh\nexec {" ".join(find_compiler("C").command)} "$@"\n').chmod(0o755)
    Path("temporary").mkdir()
    moves = """
        import os, pathlib, testbed.poker
        os.chdir(pathlib.Path(__file__).parent)
        assert os.path.isdir(os.environ["TMPDIR"])
        plugin = testbed.poker.Header(pathlib.Path("XYZ_eval.h"))
    """
    done = cli(
        *("check", write("plugin/moves.py", moves), "--quick", "--json"),
        *("--source=zero.c", "-Ioption", "--flag=-Iflag"),
        CC="bin/cc",
        CFLAGS="-O0 -Ivariable",
        TMPDIR="temporary",
        TESTBED_CACHE="cache",
    )
    assert json.loads(done.stdout)[0]["findings"] == []
    assert list(Path("cache/libraries").glob("XYZ-*.so"))
    assert not Path("plugin/cache").exists()


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        (lambda: c_evaluator("int a = b;", path="my code/XYZ_eval.h"), "\nmy code/XYZ_eval.h:3"),
        (lambda: c_evaluator(evaluate="defined_elsewhere(h)"), "defined_elsewhere"),
        (lambda: python_evaluator("open(os.path.abspath('absent.dat'))"), "'absent.dat'"),
        (lambda: python_evaluator("from testbed.games.cases import absent"), "(cases.py)"),
        (lambda: write("notes.py", "x = 1"), "notes.py has no hooks"),
    ],
)
def test_a_finding_has_no_absolute_path(plugin, words):
    message = only_finding(plugin()).message
    assert words in message
    assert not re.search(r"(?<![\w.])/\w", message)


def test_only_paths_are_shortened(tmp_path, monkeypatch):
    write("start/in side/a.h", "")
    monkeypatch.chdir("start")
    text = f"{tmp_path}/start/in side/a.h:3: x /y/ z, -I{tmp_path}/start/b {tmp_path}/c.h // 1/2"
    assert without_local_paths(text) == "in side/a.h:3: x /y/ z, -Ib c.h // 1/2"
