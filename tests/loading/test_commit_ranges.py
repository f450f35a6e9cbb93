"""`PLUGIN@A..B`: which commits become entrants."""

from pathlib import Path

import pytest

import testbed
from programs import program
from repositories import commit, git, says
from support import c_evaluator, refused, write
from testbed.loading import ranges


def commits_of(plugin):
    return [each.commit.short_id for each in testbed.list_plugins(plugin)]


def test_only_the_commits_that_changed_what_the_plugin_uses():
    late = "pet_evaluate = testbed.hookimpl(lambda hand: __import__('late').VALUE)"
    start = commit(files={"mine.py": f"import early{says(repr(''))}{late}", "early.py": ""})
    git("tag", "v1")
    mended = commit(files={"late.py": "VALUE = 0"})
    commit(files={"README.md": "words", "other.py": ""})
    early = commit("Tune it", {"early.py": "# tuned"})
    broken = commit(files={"early.py": "import added"})
    commit(files={"other.py": "# while it is broken"})
    added = commit(files={"added.py": ""})
    late = commit(files={"late.py": "VALUE = 1"})
    commit(files={"README.md": "more words"})
    entrants = testbed.list_plugins("mine.py@v1..")
    expected = [start, mended, early, broken, added, late]
    assert [each.name for each in entrants] == [f"XYZ@{each}" for each in expected]
    assert [bool(each.fault) for each in entrants] == [each == broken for each in expected]
    assert {each.commit.history for each in entrants} == {"XYZ@v1.."}
    assert entrants[2].commit.subject == "Tune it"


def test_a_history_follows_first_parents_from_where_the_branch_began():
    start = commit(files={"mine.py": says("'1'")})
    git("switch", "-c", "topic")
    on_topic = commit(files={"mine.py": says("'2'")})
    git("switch", "-c", "side")
    commit(files={"mine.py": says("'3'")}), commit(files={"mine.py": says("'4'")})
    git("switch", "topic"), git("merge", "--no-ff", "side")
    merge = git("rev-parse", "HEAD")[:7]
    git("switch", "main"), commit(files={"mine.py": says("'5'")})
    assert commits_of("mine.py@main..topic") == [start, on_topic, merge]


def test_a_plugin_may_come_and_go_within_a_range():
    start = commit()
    commit(files={"README.md": ""})
    added = commit(files={"own/mine.py": says("'x'")})
    Path("own/mine.py").unlink()
    removed = commit()
    for plugin in ("own", "own/mine.py"):
        entrants = testbed.list_plugins(f"{plugin}@{start}..HEAD")
        found = [(each.name, each.fault and each.fault.kind) for each in entrants]
        assert found == [
            (f"XYZ@{start}", "missing"),
            (f"XYZ@{added}", None),
            (f"XYZ@{removed}", "missing"),
        ]


@pytest.mark.slow
def test_a_header_changes_with_its_includes_and_with_a_new_manifest():
    c_evaluator('#include "../inc/more.h"', path="c/XYZ_eval.h")
    start = commit(files={"inc/more.h": "", "c/unused.h": ""})
    commit(files={"c/unused.h": "// edited"})
    included = commit(files={"inc/more.h": "// edited"})
    manifest = commit(files={"c/XYZ.toml": 'flags = ["-O1"]'})
    assert commits_of(f"c/XYZ_eval.h@{start}..HEAD") == [start, included, manifest]


@pytest.mark.slow
def test_a_program_changes_with_whatever_its_build_might_read():
    folder = program()
    start = commit()
    commit(files={"own/README.md": "", "script.py": ""})
    inside, beside = commit(files={"own/table.inc": ""}), commit(files={"lib/shared.c": ""})
    assert commits_of(f"{folder}@{start}..HEAD") == [start, inside, beside]


def test_a_bad_or_long_range_is_refused_before_any_plugin_runs(monkeypatch):
    for number in range(4):
        write("mine.py", f"# {number}"), commit()
    monkeypatch.setattr(ranges, "_Version", None)
    assert "the older end comes first" in refused("check", "mine.py@HEAD..HEAD~1")
    assert "a range has two dots" in refused("check", "mine.py@HEAD~1...HEAD")
    assert "has no commit 'v1'" in refused("check", "mine.py@v1..HEAD")
    monkeypatch.setattr(ranges, "MOST_CHANGES", 2)
    assert "the limit of 2 commits in HEAD~3.. changed" in refused("check", "mine.py@HEAD~3..")
    monkeypatch.setattr(ranges, "MOST_COMMITS", 2)
    assert "has more than the limit of 2 commits" in refused("check", "mine.py@HEAD~3..")
