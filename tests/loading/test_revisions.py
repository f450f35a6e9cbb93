"""`PLUGIN@REVISION`: a plugin as it was at a commit."""

import gc
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import testbed
from five_cards import five_card_function
from programs import program
from repositories import commit, git, says
from support import (
    QUICK,
    c_evaluator,
    check_one,
    cli,
    cli_json,
    kinds,
    only_finding,
    refused,
    slow,
    write,
)
from testbed.loading.revisions import split_revision
from testbed.loading.selection import select
from testbed.util.files import exports_folder


@pytest.fixture(autouse=True)
def project(own_folder, monkeypatch):
    Path("project").mkdir()
    monkeypatch.chdir("project")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parents[1]))


def summaries(*plugins):
    return [each.summary or each.unavailable for each in testbed.list_plugins(*plugins)]


def names(*plugins):
    return [each.name for each in select(plugins, QUICK)]


def snapshot():
    files = (path for path in Path().rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_ino) for path in files}


@pytest.mark.parametrize(
    ("plugin", "revision"),
    [
        *(("mine.py:score", each) for each in ("HEAD~3", "HEAD@{1}", "@", "@{u}", "origin/main")),
        *(("mine.py:score", each) for each in (":/a: b@c", "v1..HEAD", "ann@topic")),
        *(("gone.py:score", each) for each in ("HEAD", "HEAD@{1}", "@~1", "@{1}..@")),
        *(("a@b.py", each) for each in (None, "HEAD")),
        *(("a@b.py:score", each) for each in (None, "HEAD@{1}")),
        *(("lib/@scope/gone.js:score", each) for each in (None, "origin/main")),
        ("pack.hands:score", "v1.0"),
        ("lib/", "HEAD"),
        ("gone@2.py", "HEAD"),
        ("gone", "HEAD@{1}"),
    ],
)
def test_where_the_plugin_ends_and_the_revision_begins(plugin, revision):
    write("mine.py", ""), write("a@b.py", ""), write("lib/@scope/other.js", "")
    assert split_revision(f"{plugin}@{revision}" if revision else plugin) == (plugin, revision)


def test_each_revision_has_its_own_modules_and_the_repository_is_untouched():
    plugin = "from helper import WHEN" + says("WHEN")
    marked = {".gitattributes": "helper.py export-ignore"}
    old = commit("The first try", {"mine.py": plugin, "helper.py": "WHEN = 'old'", **marked})
    new = commit("More", {"helper.py": "WHEN = 'new'"})
    git("config", "core.splitIndex", "true")
    write("helper.py", "WHEN = 'staged'"), git("add", "helper.py")
    write("helper.py", "WHEN = 'today'")
    before = snapshot()
    assert summaries("mine.py@HEAD~1", "mine.py@main", "./@:/first") == ["old", "new", "old"]
    assert snapshot() == before
    given = ("mine.py@HEAD~1", "mine.py@HEAD", "mine.py", "mine.py@HEAD", "mine.py@main")
    assert names(*given) == [f"XYZ@{old}", f"XYZ@{new}", "XYZ", f"XYZ@{new}#2"]


@pytest.mark.slow
def test_a_function_that_was_wrong_then_and_is_right_now():
    five_card_function("score = lambda cards: right(cards) >> 4")
    old = commit("Drop the last kicker")
    five_card_function("score = right")
    new = commit("Mend it")
    arguments = ("--variant=five", "--quick", "--json")
    done = cli("check", "mine.py:score@HEAD~", "mine:score@HEAD", "mine.py:score", *arguments)
    found = [(each["name"], each["passed"]) for each in json.loads(done.stdout)]
    assert found == [(f"score@{old}", False), (f"score@{new}", True), ("score", True)]
    hand = ("--variant=five", "As Ks Qs Js 9d")
    then, now = (cli("eval", "-p", f"mine.py:score@{each}", *hand) for each in (old, new))
    assert (f"score@{old} is wrong" in then.stderr, now.returncode) == (True, 0)


def test_bad_input_is_refused():
    write("mine.py", says("'x'"))
    assert "is in no git repository" in refused("list", "mine.py@HEAD")
    commit()
    for revision in ("nowhere", "HEAD~9", "--all", "^HEAD", "HEAD:mine.py", "HEAD^{tree}"):
        assert f"has no commit {revision!r}" in refused("list", f"mine.py@{revision}")
    assert "a revision must follow the @" in refused("list", "mine.py@")
    assert "no mime.py, at HEAD or in the working tree" in refused("list", "mime.py:f@HEAD")
    assert "no pack.mine, at HEAD" in refused("list", "pack.mine:f@HEAD")
    assert "is installed, so it has no revisions" in refused("list", "click.core:f@HEAD")
    assert "git, which is not on the PATH" in refused("list", "mine.py@HEAD", PATH="/nowhere")
    c_evaluator(), commit()
    assert "no source file" in refused("check", "XYZ_eval.h@HEAD", "--source", "slip.c")


def test_a_shallow_clone_gets_advice(monkeypatch):
    commit(files={"mine.py": says("'old'")}), commit(files={"mine.py": says("'new'")})
    git("clone", "--depth=1", f"file://{Path.cwd()}", "../shallow")
    monkeypatch.chdir("../shallow")
    assert summaries("mine.py@HEAD") == ["new"]
    assert "git fetch --unshallow" in refused("list", "mine.py@HEAD~1")


def test_a_plugin_that_is_missing_or_broken_at_a_revision_fails_alone():
    before = commit(files={"README": ""})
    broken = commit(files={"src/mine.py": "open(__file__ + '.table')"})
    bad_manifest = commit(files={"src/mine.toml": 'function = "lost.py:score"'})
    commit(files={"src/mine.py": says("'gone today'")})
    given = [f"src/mine.py:score@{before}", f"src/mine.py:score@{broken}"]
    missing, failed, unopened = testbed.check(*given, f"src/mine.toml@{bad_manifest}")
    assert (missing.name, kinds(missing)) == (f"score@{before}", ["missing"])
    assert (failed.name, kinds(failed)) == (f"score@{broken}", ["import"])
    assert "'src/mine.py.table'" in failed.findings[0].message
    assert unopened.findings[0].message == "src/mine.toml: there is no file src/lost.py."
    shutil.rmtree("src")
    assert summaries("src/mine.py@HEAD") == ["gone today"]


def test_links_lead_where_they_did_then():
    write("../outside.py", "WHERE = 'outside'")
    write("lib/when.py", "WHEN = 'old'")
    write("v1/mine.py", "from when import *\nfrom where import *" + says("WHEN + WHERE"))
    Path("v1/when.py").symlink_to(Path("lib/when.py").resolve())
    Path("v1/where.py").symlink_to("../../outside.py")
    Path("current").symlink_to("v1")
    commit()
    write("lib/when.py", "WHEN = 'today'"), write("v2/mine.py", says("'v2'"))
    Path("current").unlink(), Path("current").symlink_to("v2")
    Path("../alias").symlink_to(Path.cwd())
    assert summaries("current/mine.py@HEAD", "../alias/v1/mine.py@main") == ["oldoutside"] * 2


def test_a_submodule_is_taken_at_its_commit_of_that_time():
    commit(files={"when.py": "WHEN = 'old'"}, folder="../library")
    commit(files={"mine.py": "from lib.when import WHEN" + says("WHEN")})
    git("submodule", "add", "../library", "lib"), commit()
    commit(files={"when.py": "WHEN = 'new'"}, folder="lib"), commit()
    assert summaries("mine.py@HEAD~1", "mine.py@HEAD") == ["old", "new"]
    git("submodule", "deinit", "--force", "lib")
    assert "lacks the submodule lib" in cli("list", "mine.py@HEAD").stderr


EDITABLE_FINDER = """
import sys
from importlib.machinery import PathFinder

class Finder:
    def find_spec(name, folders, target=None):
        return PathFinder.find_spec(name, [{src!r}]) if name in ("pack", "later") else None

sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("by_finder", [False, True])
def test_an_editable_install_does_not_give_todays_code(by_finder):
    src, site = str(Path("src").resolve()), Path("../site").resolve()
    write(site / "sitecustomize.py", EDITABLE_FINDER.format(src=src) if by_finder else "")
    write(site / "own-1.dist-info/METADATA", "Name: own\nVersion: 1\n")
    write(site / "own-1.dist-info/entry_points.txt", "[testbed]\nXYZ = pack.hooks")
    write("src/pack/__init__.py", "WHEN = 'old'"), write("early.py", "import later")
    plugin = "from pack import WHEN" + says("WHEN")
    old = commit(files={"bench/mine.py": plugin, "src/pack/hooks.py": plugin})
    write("src/pack/__init__.py", "WHEN = 'today'"), write("src/later.py", "")
    path = os.pathsep.join([str(site), *([] if by_finder else [src])])
    given = ("bench/mine.py@HEAD", "XYZ@HEAD", "XYZ", "early.py@HEAD")
    *listed, early = cli_json("list", *given, PYTHONPATH=path)
    assert [each["summary"] for each in listed] == ["old", "old", "today"]
    assert listed[0]["name"] == f"mine_XYZ@{old}"
    assert "ModuleNotFoundError" in early["reason"]


def test_no_path_leads_to_todays_files():
    here = Path.cwd()
    ways = {
        "relative.py": "open('when.txt').read()",
        "absolute.py": f"open('{here}/when.txt').read()",
        "computed.py": f"open('{here.parent}' + '/project/when.txt').read()",
    }
    commit(files={"when.txt": "old"} | {name: says(way) for name, way in ways.items()})
    assert summaries("computed.py@HEAD") == ["old"]
    write("when.txt", "today")
    assert summaries("relative.py@HEAD", "absolute.py@HEAD") == ["old", "old"]
    finding = only_finding("computed.py@HEAD")
    assert finding.kind == "working_tree"
    assert "the working tree's when.txt, which has changed" in finding.message


def test_an_ignored_table_is_lent_only_to_a_revision_that_cannot_start_without_it():
    needs = "TABLE = open('table.bin').read()" + says("TABLE")
    makes = "import os" + says("'stale' if os.path.exists('table.bin') else 'its own'")
    built = "open('fast.so')" + says("'built today'")
    commit(files={"needs.py": needs, "makes.py": makes, "built.py": built})
    commit(files={".gitignore": "*.bin\n*.so", "table.bin": "lent", "fast.so": ""})
    done = cli("list", "needs.py@HEAD", "makes.py@HEAD", "built.py@HEAD", "--json")
    assert [each["summary"] for each in json.loads(done.stdout)] == ["lent", "its own", ""]
    assert done.stderr.count("is given the working tree's table.bin") == 1


def test_an_export_that_was_altered_is_never_used_again():
    spoils = "open('helper.py', 'w').write('WHEN = \"spoilt\"')"
    plugin = f"from helper import WHEN\n{spoils}{says('WHEN')}"
    commit(files={"mine.py": plugin, "helper.py": "WHEN = 'as committed'"})
    assert summaries("mine.py@HEAD") == summaries("mine.py@HEAD") == ["as committed"]
    assert Path("helper.py").read_text() == "WHEN = 'as committed'"


def test_runs_do_not_share_an_export_and_leave_none_behind(monkeypatch):
    monkeypatch.setenv("TESTBED_CACHE", str(Path("../cache").resolve()))
    commit(files={"mine.py": says("'x'")})
    (ours,) = testbed.list_plugins("mine.py@HEAD")
    killed = "import os, testbed; held = testbed.list_plugins('mine.py@HEAD'); os._exit(0)"
    subprocess.run([sys.executable, "-c", killed], check=True)
    assert len(list(exports_folder().glob("[!.]*"))) == 2
    assert summaries("mine.py@main") == ["x"]
    assert ours.source.file.exists()
    del ours
    gc.collect()
    assert list(exports_folder().iterdir()) == []


@pytest.mark.slow
def test_a_header_takes_its_manifest_includes_and_options_from_its_revision():
    before = '#include "shift.h"\nint extra(void);'
    c_evaluator(before, path="c/XYZ_eval.h", init="BIT_init() + extra() + SHIFT + FLAG")
    files = {"inc/shift.h": "#define SHIFT 0", "extra.c": "int extra(void) { return 0; }"}
    old = commit(files=files | {"c/XYZ.toml": 'flags = ["-DFLAG=0"]'})
    commit(files={"inc/shift.h": "#error not now"})
    write("extra.c", "not C"), write("c/XYZ.toml", "not TOML")
    options = {"sources": ["extra.c"], "include": [Path("inc").resolve()]}
    result = check_one("c/XYZ_eval.h@HEAD~1", **options)
    assert (result.name, result.findings) == (f"XYZ@{old}", ())
    finding = only_finding("c@HEAD", **options)
    assert finding.kind == "compile"
    assert " inc/shift.h:1" in f" {finding.message}".replace("\n", " ")
    assert "revisions" not in finding.message


@pytest.mark.slow
def test_a_program_is_built_in_its_export():
    program(each_hand="value = -value"), commit()
    folder = program()
    before = snapshot()
    assert kinds(check_one(f"{folder}@HEAD")) == ["reversed"]
    assert snapshot() == before


@pytest.mark.parametrize(
    ("kind", "tool"),
    [slow("rust", "cargo"), slow("java", "javac"), slow("go", "go"), slow("js", "node")],
)
def test_each_language_at_a_revision(kind, tool, monkeypatch):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    assert cli("new", kind, "NEW").returncode == 0
    monkeypatch.chdir("NEW")
    old = commit()
    for path in Path().iterdir():
        if path.name != ".git":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    (answer,) = cli_json("eval", "-p", f".@{old}", "As Ks Qs Js Ts 2d 2c")
    assert answer["class"] == 7462
    assert [path.name for path in Path().iterdir()] == [".git"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="needs Cargo")
def test_versions_of_a_package_do_not_replace_each_other_in_a_shared_target_folder(monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(Path("../targets").resolve()))
    assert cli("new", "rust", "NEW").returncode == 0
    manifest, main = Path("NEW/testbed.toml"), Path("NEW/src/main.rs")
    manifest.write_text(manifest.read_text().replace(', "--target-dir", "target"', ""))
    shutil.copytree("NEW", "OLD")
    main.write_text('fn main() { println!("error as committed"); }'), commit()
    main.write_text('fn main() { println!("error today"); }')
    Path("OLD/src/main.rs").write_text('fn main() { println!("error in OLD"); }')
    checks = testbed.check("NEW@HEAD", "./NEW", "./OLD", settings=testbed.Settings(jobs=1))
    for check, words in zip(checks, ("as committed", "today", "in OLD"), strict=True):
        assert words in check.findings[0].message
    assert len(list(Path("../targets").glob("**/release/entrant"))) == 2


@pytest.mark.slow
def test_a_solver_of_a_game_given_by_path_is_judged_by_todays_game():
    assert cli("new", "game", "pips").returncode == 0
    game = Path("pips/pips_game.py")
    sound = game.read_text()
    game.write_text(f"{sound}\nraise RuntimeError('the game of that time')")
    old = commit()
    game.write_text(sound)
    result = check_one("pips@HEAD")
    assert (result.name, result.findings) == (f"pips.sums@{old}", ())


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_gets_installed_packages_but_its_own_as_they_were():
    write("node_modules/dep/index.js", "module.exports = 'dep'")
    Path("node_modules/@own").mkdir()
    Path("node_modules/@own/lib").symlink_to("../../lib")
    script = "throw Error(require('dep') + require('@own/lib'))"
    commit(
        files={".gitignore": "node_modules", "a.cjs": script, "lib/index.js": "module.exports=1"}
    )
    write("lib/index.js", "module.exports = 2")
    assert "dep1" in check_one("a.cjs:score@HEAD").findings[0].message


@pytest.mark.slow
def test_a_games_commands_take_a_revision_but_never_two_in_one_process():
    assert cli("new", "gofish", "NEW").returncode == 0
    (solver,) = (path for path in Path("NEW").glob("*.py") if not path.name.startswith("test"))
    old = commit()
    solver.write_text("broken today")
    tournament = ("gofish", "tournament", "--games", "4", f"{solver}@HEAD")
    assert cli(*tournament, f"{solver}@HEAD", "random").returncode == 0
    assert "cannot play in one process" in refused(*tournament, solver)
    assert names(f"{solver}@HEAD") == [f"gofish.new@{old}"]


def test_plugins_with_one_name_are_told_apart_by_their_paths():
    for folder in ("old", "new"):
        c_evaluator(name="TUN", path=f"{folder}/TUN/TUN_eval.h")
        write(f"{folder}/mine.py", says("'x'"))
        write(f"{folder}/own/testbed.toml", 'language = "sh"\ncommand = ["sh"]')
        assert cli("new", "guess", "SOL").returncode == 0
        Path("SOL").rename(f"{folder}/SOL")
    head = commit()
    assert names("old/TUN", "new/TUN") == ["old_TUN", "new_TUN"]
    assert names("new/own", "old/own") == ["new_own", "old_own"]
    assert names("old/SOL", "new/SOL") == ["guess.old_sol", "guess.new_sol"]
    assert names("old/mine.py@HEAD", "new/mine.py") == [f"old_XYZ@{head}", "new_XYZ"]
    write("two.py", "class A: score = len\nclass B: score = len")
    assert names("two.py:A.score", "two.py:B.score") == ["score", "score#2"]


def test_a_result_says_which_commit_it_is_of_and_whether_its_own_files_had_changed():
    def commit_of(plugin):
        return check_one(plugin).commit

    write("mine.py", "from lib import helper" + says("'x'")), write("lib/helper.py", "")
    assert commit_of("mine.py") is None
    commit("Start")
    head = git("rev-parse", "HEAD")
    write("notes.txt", "untracked, and no part of the plugin")
    index = Path(".git/index").read_bytes()
    os.utime("mine.py", (1, 1))  # which `git status` would note in the index
    clean = {"id": head, "subject": "Start", "has_changes": False, "history": ""}
    assert check_one("mine.py").to_json()["commit"] == clean
    assert Path(".git/index").read_bytes() == index
    write("lib/helper.py", "# edited")
    assert commit_of("mine.py").has_changes
    assert vars(commit_of("mine.py@HEAD")) == clean
    git("rm", "--cached", "--force", "lib/helper.py"), git("commit", "-m", "Untrack it")
    assert commit_of("mine.py").has_changes
