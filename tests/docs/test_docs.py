"""The examples in the manual, run as they are written."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from support import ROOT, slow, write
from testbed.model import cards
from testbed.poker.library import evaluate, judge, pot_shares
from testbed.poker.rules import ranking, variant

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "plugins/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
BLOCK = re.compile(r"^```(\w+)(?: (file|insert)=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return page.name


def matches(shown, printed):
    """Line for line, except that `...` stands for any text."""
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def test_lines_that_are_missing_changed_or_out_of_order_would_be_noticed():
    assert matches("one\n...\nthree\n", "one\ntwo\nthree\n")
    for shown in ("one\nthree\n", "three\n...\none\n", "one\ntw\nthree\n", "one\n", ""):
        assert not matches(shown, "one\ntwo\nthree\n")


def with_examples():
    long = {"add-a-game.md", "add-an-evaluator.md", "commands.md", "hooks.md", "variants.md"}
    long |= {"equity.md", "equity-calculators.md"}
    for page in (page for page in PAGES if "```console" in page.read_text()):
        yield slow(page) if page.name in long else page


@pytest.mark.parametrize("page", list(with_examples()), ids=name)
def test_examples_print_what_the_page_shows(page, tmp_path):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        # A page's `pip install` is offline, and leaves the tests' own environment alone.
        **dict.fromkeys(["PIP_TARGET", "PYTHONPATH"], str(tmp_path / "site")),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    for language, action, file, text in BLOCK.findall(page.read_text()):
        if action == "insert":
            write(file, Path(file).read_text().replace("    if ", f"{text}    if ", 1))
        elif file:
            write(file, text)
        elif language == "console":
            command, _, shown = text.removeprefix("$ ").partition("\n")
            done = subprocess.run(
                command, shell=True, capture_output=True, text=True, env=environment
            )
            assert matches(shown, done.stdout), done.stdout + done.stderr
            assert done.returncode == ("FAILED" in text)


@pytest.mark.parametrize(
    "module",
    [cards, evaluate, judge, pot_shares, ranking, variant],
    ids=lambda module: module.__name__,
)
def test_examples_in_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_the_readme_describes_the_built_in_evaluators_as_they_do():
    rows = re.findall(r"(?m)^\| ([A-Z]{3}) \| (\w+) \| (.*) \|$", PAGES[0].read_text())
    listed = testbed.list_plugins(*(row[0] for row in rows))
    assert len(rows) == 9
    assert rows == [(each.name, each.language, each.summary) for each in listed]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (file or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
