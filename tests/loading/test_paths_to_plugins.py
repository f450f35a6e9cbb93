"""Which of the files in a folder is the plugin, and plugins that a game opens for itself."""

import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from support import c_evaluator, cli_json, write
from testbed.loading.suites import is_game_file, is_plugin_module


@pytest.mark.parametrize(
    ("code", "is_plugin", "is_game"),
    [
        ("import testbed\n@testbed.hookimpl\ndef pet_info(): ...", True, False),
        ("from testbed import hookimpl as hook", True, False),
        ("pet_info = hookimpl(print)", True, False),
        ("@hookimpl\ndef pet_info(:", True, False),  # so that its mistake is reported
        ("# The file beside this one uses hookimpl.\nTEXT = 'hookimpl'", False, False),
        ("@hookimpl\ndef  testbed_suite (): ...", False, True),
        ('"""\ndef testbed_suite(): ...\n"""', False, False),
        ("import game\ngame.testbed_suite()", False, False),
    ],
)
def test_a_python_file_is_known_by_its_code_and_not_by_its_comments(code, is_plugin, is_game):
    path = write("mine.py", code)
    assert (is_plugin_module(path), is_game_file(path)) == (is_plugin, is_game)


def test_a_manifest_is_known_by_its_keys_however_they_are_written():
    write("own/mine.py", "def score(cards): ...")
    write("own/any.toml", '"function" = "mine.py:score"')
    write("own/other.toml", 'help = """\nheader = "XYZ_eval.h"\n"""')
    assert [each.name for each in testbed.list_plugins("./own")] == ["score"]


def test_a_game_may_open_and_load_files_of_its_own_kind():
    write("site/words-1.dist-info/METADATA", "Name: words\nVersion: 1\n")
    write("site/words-1.dist-info/entry_points.txt", "[testbed.suites]\nwords = words_game")
    game = """
        import testbed
        from testbed import games

        class Words(games.Suite):
            name, hooks, workloads = "words", object, []
            task = None

            def open_plugin_file(self, path, options):
                return path if path.suffix == ".words" else None

            def load_plugin(self, plugin, options):
                return games.LoadedPlugin(f"words.{plugin.stem}", {"read": plugin.read_text})

            def check(self, solver, settings):
                return games.CheckResult(len(solver.hooks["read"]().split()), "its words")

        testbed_suite = testbed.hookimpl(lambda: Words())
    """
    write("site/words_game.py", game)
    site = str(Path("site").resolve())
    (result,) = cli_json("check", write("mine.words", "a b c"), PYTHONPATH=site)
    assert (result["name"], result["cases"], result["passed"]) == ("words.mine", 3, True)


def test_opening_a_plugin_imports_cattrs_only_for_a_manifest_and_never_numpy():
    c_evaluator(), c_evaluator(name="TWO"), write("TWO.toml", "")
    code = """if True:
        import sys, testbed
        from testbed.loading.paths import from_path
        for plugin in ("XYZ_eval.h", "json:loads", "TWO_eval.h"):
            from_path(plugin, testbed.PluginOptions()).load()
            print(*{"cattrs", "numpy"} & set(sys.modules), end=";")
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ";;cattrs;"
