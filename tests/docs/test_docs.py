"""The examples in the manual, run as they are written.

The words after a block's language say what is done with it:

    file=NAME     The block is written to that file.
    insert=NAME   The block goes into that file, before its first `if`.
    varies        Its numbers depend on the machine, so they are not compared.

A `console` block is a command after `$`, and then what it must print. There, `...` stands for any
text, and a long line may be wrapped.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, slow, write
from testbed.model import cards
from testbed.poker.library import deal, evaluate, judge, pot_shares
from testbed.poker.rules import ranking, variant

README = ROOT / "README.md"
PAGES = [
    README,
    ROOT / "CHANGELOG.md",
    ROOT / "plugins/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
QUICK_PAGES = {"eval.md", "games.md", "long-jobs.md"}
BLOCK = re.compile(r"^```(\w+) ?(\w*)=?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"\d+([,.]\d+)*( [kM]\b)?")


def name(page):
    return str(page.relative_to(ROOT))


def without_numbers(text):
    """The line under a column's title is shortened too, since it is as wide as the numbers."""
    return re.sub("--+", "--", NUMBER.sub("0", text))


def matches(shown, printed, varies=False):
    if varies:
        shown, printed = without_numbers(shown), without_numbers(printed)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, printed, flags)


def test_lines_that_are_missing_changed_or_out_of_order_would_be_noticed():
    assert matches("one\n...\nthree\n", "one\ntwo\nthree\n")
    for shown in ("one\nthree\n", "three\n...\none\n", "one\ntw\nthree\n", "one\n", ""):
        assert not matches(shown, "one\ntwo\nthree\n")


def test_only_the_numbers_may_differ_and_only_in_a_block_that_varies():
    shown = "deal\n---------\nTAB 804 k\n"
    assert matches(shown, "deal\n-----------\nTAB 1,020 M\n", varies=True)
    assert not matches(shown, "deal\n---------\nTAB 805 k\n")
    for printed in ("deal\n---------\nREF 804 k\n", "deal\n---------\nTAB\n"):
        assert not matches(shown, printed, varies=True)


def save_block(action, file, text):
    if action == "insert":
        write(file, Path(file).read_text().replace("    if ", f"{text}    if ", 1))
    elif action == "file":
        write(file, text)


def save_the_files_that_the_page_links_to(page):
    if page.name == "add-an-evaluator.md":
        for _, action, file, text in BLOCK.findall(README.read_text()):
            save_block(action, file, text)
    elif page.name == "hooks.md":
        write("engine/engine.c", Path(__file__).with_name("engine.c").read_text())


def with_examples():
    for page in (page for page in PAGES if "```console" in page.read_text()):
        yield page if page.name in QUICK_PAGES else slow(page)


@pytest.mark.parametrize("page", list(with_examples()), ids=name)
def test_examples_print_what_the_page_shows(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        # A page's `pip install` is offline, and leaves the tests' own environment alone.
        **dict.fromkeys(["PIP_TARGET", "PYTHONPATH"], str(tmp_path / "site")),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    save_the_files_that_the_page_links_to(page)
    for language, action, file, text in BLOCK.findall(page.read_text()):
        save_block(action, file, text)
        if language == "console":
            command, _, shown = text.removeprefix("$ ").partition("\n")
            done = subprocess.run(
                command, shell=True, capture_output=True, text=True, env=environment
            )
            assert matches(shown, done.stdout, action == "varies"), done.stdout + done.stderr
            assert done.returncode == ("FAILED" in text)


@pytest.mark.parametrize(
    "module",
    [cards, deal, evaluate, judge, pot_shares, ranking, variant],
    ids=lambda module: module.__name__,
)
def test_examples_in_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_the_readme_links_to_every_page():
    text = README.read_text()
    assert [page for page in (ROOT / "docs").glob("*.md") if f"({name(page)})" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (file or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
