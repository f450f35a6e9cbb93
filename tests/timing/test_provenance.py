"""The command that repeats a run."""

import shlex
from pathlib import Path

import pytest

import testbed
from repositories import commit, git
from support import cli_json, python_function
from testbed.timing.provenance import command_to_repeat


def words_for(*plugins, **options):
    settings = testbed.Settings(options=testbed.PluginOptions(**options))
    words = shlex.split(command_to_repeat(plugins, settings))
    return words[words.index("run") + 1 :]


def test_paths_keep_their_folders_unless_those_are_private(monkeypatch):
    Path("here/lib").mkdir(parents=True)
    monkeypatch.chdir("here")
    assert words_for("src/my eval.py:score", "VEC") == ["src/my eval.py:score", "VEC"]
    absolute = Path("lib").resolve(), Path("../old/mine.py").resolve(), Path("/opt/secret/x.h")
    assert words_for(*absolute) == ["./lib", "../old/mine.py", "PATH/TO/x.h"]
    assert words_for("x.h", sources=["lib/t.c"]) == ["x.h", "--source=lib/t.c"]
    monkeypatch.setenv("HOME", str(Path("../alice").resolve()))
    assert words_for(Path("../alice/x.h").resolve()) == ["PATH/TO/x.h"]


def test_a_revision_is_given_as_its_commit():
    for text in ("", "# later"):
        commit(files={"src/mine.py": text})
    old, new = (git("rev-parse", each).strip()[:12] for each in ("HEAD~1", "HEAD"))
    assert words_for("src/mine.py:f@HEAD~1", "src/mine.py:f@HEAD~1..") == [
        *(f"src/mine.py:f@{old}", f"src/mine.py:f@{old}..{new}")
    ]


@pytest.mark.slow
@pytest.mark.usefixtures("brief_rounds")
def test_the_command_repeats_the_run():
    python_function(path="src/mine.py")
    first = cli_json("run", "src/mine.py:right", "--workload", "deal", "--effort=quick")
    words = shlex.split(first["environment"]["command"])
    again = cli_json(*words[words.index("run") :])
    assert again["environment"]["command"] == first["environment"]["command"]
    assert [each["name"] for each in again["checks"]] == ["right"]


def test_a_flag_does_not_show_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/home/alice")
    monkeypatch.setenv("CFLAGS", "-O2 -I/home/alice/my inc")
    settings = testbed.Settings(options=testbed.PluginOptions(flags=["-L/home/alice/lib"]))
    command = command_to_repeat(["x.h"], settings)
    assert """CFLAGS='-O2 -I'"$HOME"'/my inc' testbed run x.h --flag=-L"$HOME"/lib""" in command
