"""Finding plugins: by name, by path, and through real installs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from five_cards import five_card_evaluator
from support import check_one, cli, cli_json, needs_cpp, python_evaluator, real_cli, refused, write
from testbed.testing import assert_conforms


def listed(**environment):
    return {each["name"]: each for each in json.loads(cli("list", "--json", **environment).stdout)}


def test_names_suites_and_repeats():
    assert [each.name for each in testbed.list_plugins("vec", "HSH", "VEC")] == ["VEC", "HSH"]
    everyone = testbed.list_plugins("poker")
    assert {"REF", "PRM", "TAB", "BIT", "HSH", "DAG", "VEC"} <= {each.name for each in everyone}
    assert {each.suite for each in everyone} == {"poker"}


def test_bad_usage_exits_2():
    assert "Did you mean HSH?" in refused("check", "HSS")
    assert "no plugin, suite or path" in refused("check", "a" * 300)
    assert "cannot be used together" in refused("check", "--quick", "--exhaustive")
    assert "need a plugin given by path" in refused("check", "BIT", "--lower-wins")
    assert "timeout must be more than 0" in refused("check", "BIT", "--timeout", "0")
    assert "Did you mean deal?" in refused("bench", "BIT", "--workload", "dael")
    assert "it is a folder" in refused("bench", "BIT", "-o", ".")


def test_a_plugin_may_be_a_class_with_its_arguments_in_any_order():
    write("helper.py", "from testbed_evaluators import tab")
    plugin = write(
        "mine.py",
        """
        from dataclasses import dataclass
        from testbed import EvaluatorInfo, hookimpl
        from helper import tab

        @dataclass
        class Mine:
            name: str = "OBJ"
            pet_info = hookimpl(lambda self: EvaluatorInfo(self.name, 1))
            pet_init = hookimpl(lambda self: tab.pet_init("five"))
            pet_makecard = hookimpl(lambda self, card: tab.pet_makecard(card))
            pet_addcard = hookimpl(lambda self, card, hand: tab.pet_addcard(hand, card))
            pet_evaluate = hookimpl(lambda self, hand: tab.pet_evaluate(hand))
            pet_rank = hookimpl(lambda self, value: value >> 20)
            pet_ranktran = hookimpl(lambda self, rank: rank)
    """,
    )
    result = check_one(plugin, variant="five")
    assert (result.name, result.findings) == ("OBJ", ())


def test_a_module_inside_a_package_with_a_cached_hook():
    write("mine/__init__.py", "")
    write("mine/tables.py", "SHIFT = 20")
    changes = """
        import functools
        from . import tables

        @hookimpl
        @functools.cache
        def pet_rank(value):
            return value >> tables.SHIFT
    """
    plugin = five_card_evaluator(changes, path="mine/evaluator.py")
    assert check_one(plugin).findings == ()


def test_two_plugins_with_one_name():
    done = cli("check", "BIT", python_evaluator(name="BIT"), "HSH", "--quick", "--json")
    first, second, other = json.loads(done.stdout)
    assert [each["name"] for each in (first, second, other)] == ["BIT", "local_BIT", "HSH"]
    assert done.returncode == 0


def test_broken_entry_points_leave_the_rest_standing(tmp_path):
    write("site/trouble-1.dist-info/METADATA", "Name: trouble\nVersion: 1\n")
    write(
        "site/trouble-1.dist-info/entry_points.txt",
        """\
        [testbed]
        AAA = no_such_module
        BBB = crashing
        CCC = twin
        DDD = sound
        [testbed.suites]
        lost = no_such_suite
    """,
    )
    write("site/crashing.py", "import os; os.abort()")
    python_evaluator(name="HSH", path="site/twin.py")
    python_evaluator(name="SND", path="site/sound.py")

    plugins = listed(PYTHONPATH=str(tmp_path / "site"))
    assert "no_such_module" in plugins["AAA"]["reason"]
    assert "crashed" in plugins["BBB"]["reason"]
    assert "Two plugins are called HSH" in plugins["HSH#2"]["reason"]
    assert plugins["HSH"]["language"] == "C"
    assert plugins["SND"]["available"]
    assert cli("check", "BIT", "--quick", PYTHONPATH=str(tmp_path / "site")).returncode == 0


def test_files_in_the_users_folder_hide_nothing():
    for module in ("numpy", "testbed", "random"):
        write(f"{module}.py", "raise SystemExit('hidden')")
    assert real_cli("check", "BIT", "--quick").returncode == 0


@pytest.mark.parametrize("kind", ["python", "c", pytest.param("cpp", marks=needs_cpp)])
@pytest.mark.slow
def test_a_new_evaluator_passes_its_own_test_and_installs(kind):
    site = install_new(kind)
    assert listed(**site)["NEW"]["available"]
    done = cli("eval", "-p", "NEW", "--json", "As Ks Qs Js Ts 2d 2c", **site)
    assert json.loads(done.stdout)[0]["class"] == 7462


@pytest.mark.parametrize("game", ["eightoff", "guess", "gofish", "equity"])
@pytest.mark.slow
def test_a_new_solver_passes_its_own_test_and_installs(game):
    (found,) = cli_json("list", f"{game}.NEW", **install_new(game))
    assert (found["suite"], found["available"]) == (game, True)


def install_new(kind):
    """Make the plugin NEW, and return the environment in which it is installed."""
    assert cli("new", kind, "NEW").returncode == 0
    own_test = subprocess.run(
        [sys.executable, "-m", "pytest", "NEW"], capture_output=True, text=True
    )
    assert "1 passed" in own_test.stdout, own_test.stdout

    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./NEW"]
    subprocess.run(pip, check=True)
    Path("NEW").rename("gone")
    return {"PYTHONPATH": str(Path("site").resolve())}


def test_new_never_overwrites():
    mine = write("XYZ/xyz_eval.py", "mine")
    assert "already exists" in refused("new", "python", "XYZ")
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
    assert "cannot name an evaluator" in refused("new", "c", "../up")
    assert "c, cpp, go, java, js, python, rust, pots and game" in refused("new", "cobol", "ABC")


def test_the_pytest_helper_takes_a_module_and_fails_with_the_findings():
    from testbed_evaluators import bit

    assert assert_conforms(bit, testbed.Settings(depth="quick")).name == "BIT"
    wrong = five_card_evaluator("@hookimpl\ndef pet_ranktran(rank): return 10 - rank")
    with pytest.raises(AssertionError, match=r"XYZ.* failed the check:\n\[ranktran"):
        assert_conforms(wrong)


def test_the_public_names_all_resolve():
    for package in (testbed, testbed.poker):
        assert all(getattr(package, name) is not None for name in package.__all__)
    assert all(callable(getattr(testbed, name)) for name in ("check", "bench", "report", "run"))


def test_help_and_eval_import_nothing_heavy():
    code = """if True:
        import sys
        from testbed.cli import main
        for arguments in (["--help"], ["eval", "AsKsQsJsTs"]):
            main(arguments, standalone_mode=False)
        print({"numpy", "cffi", "matplotlib", "pyperf", "rich", "jinja2"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


@pytest.mark.parametrize("name", ["VEC", "TAB", "gofish.random"])
def test_naming_one_entrant_imports_no_other_entrant_and_no_other_suite(name):
    imported = real_cli("list", name, PYTHONVERBOSE="1").stderr
    entrants = re.findall(r"import 'testbed_(?:evaluators|gofish.players)\.([a-z]+)'", imported)
    assert set(entrants) == {name.lower().removeprefix("gofish.")}
    assert not re.search("import 'testbed_(guess|eightoff)", imported)
