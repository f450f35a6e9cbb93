"""TESTBED_TABLES belongs to one plugin, at one version of the files that it loads."""

import os
import py_compile
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from long_jobs import solver
from support import check_one, cli, needs_cpp, python_evaluator, write
from testbed.native.compiler import find_compiler

KEEPS = """
import os, sys
def table(build):
    path = os.path.join(os.environ["TESTBED_TABLES"], "table")
    if not os.path.exists(path):
        text = str(build())
        open(path, "w").write(text)
        open("builds", "a").write("+")
    return open(path).read()
"""
# Its builder is imported only if the table is missing.
BY_MODULE = "def build(): sys.path.append('src'); import builder; return builder.N\n"
AT_IMPORT = "TABLE = table(build)\ndef always(): print('got', TABLE)\n"
ON_USE = "def always(): print('got', table(build))\n"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TESTBED_CACHE", str(tmp_path / "cache"))


def got(plugin, **environment):
    done = cli("eightoff", "survey", "--deals=1-1", f"--solver={plugin}", **environment)
    assert done.returncode == 0, done.stderr
    return re.search(r"got (\S+)", done.stderr)[1]


def builds():
    return len(Path("builds").read_text())


def stored():
    return sorted(path.read_text() for path in Path("cache/tables").glob("*/*/table"))


def library(n):
    write("n.c", f"int n(void) {{ return {n}; }}")
    subprocess.run([*find_compiler("C").command, "-shared", "n.c", "-o", "n.so"], check=True)


@pytest.mark.parametrize("when", [AT_IMPORT, ON_USE])
def test_a_table_lasts_as_long_as_its_builder_is_unchanged(when):
    plugin = solver(KEEPS + BY_MODULE + when)
    write("src/builder.py", "N = 1")
    assert got(plugin) == "1"
    write("src/builder.py", "N = 1")
    assert (got(plugin), builds()) == ("1", 1)
    write("src/builder.py", "N = 22")
    assert (got(plugin), builds(), stored()) == ("22", 2, ["22"])


def text_file(n):
    write("n.txt", str(n))


CFFI = "import cffi; ffi = cffi.FFI(); ffi.cdef('int n();')"
SOURCES = {
    "open": ("return open('n.txt').read()", text_file),
    "numpy": ("import numpy; return numpy.loadtxt('n.txt', int)", text_file),
    "process": (
        "from subprocess import check_output as c; return int(c(['cat', 'n.txt']))",
        text_file,
    ),
    "ctypes": ("import ctypes; return ctypes.CDLL('./n.so').n()", library),
    "cffi": (f"global lib; {CFFI}; lib = ffi.dlopen('./n.so'); return lib.n()", library),
    "closed": (
        f"{CFFI}; n = (lib := ffi.dlopen('./n.so')).n(); ffi.dlclose(lib); return n",
        library,
    ),
}


@pytest.mark.parametrize(("build", "change"), SOURCES.values(), ids=SOURCES)
def test_whatever_it_was_built_from_counts(build, change):
    plugin = solver(f"{KEEPS}def build(): {build}\n{ON_USE}")
    change(1)
    assert (got(plugin), got(plugin), builds()) == ("1", "1", 1)
    change(2)
    assert got(plugin) == "2"


def test_a_link_that_now_leads_to_another_version_counts():
    plugin = solver(KEEPS + BY_MODULE + ON_USE)
    for n in "12":
        write(f"v{n}/builder.py", f"N = {n}")
        Path("src").unlink(missing_ok=True)
        Path("src").symlink_to(f"v{n}")
        assert got(plugin) == n


def test_a_table_is_dropped_if_its_worker_died_before_it_could_list_its_files():
    dies = "def always(): print('got', table(lambda: 1)); os.environ.get('DIE') and os.abort()"
    plugin = solver(KEEPS + dies)
    assert cli("eightoff", "survey", "--deals=1-1", f"--solver={plugin}", DIE="1").returncode == 1
    before = builds()
    assert (got(plugin), got(plugin), builds()) == ("1", "1", before + 1)


def test_namesakes_do_not_share_a_table():
    for n in "12":
        assert got(solver(f"{KEEPS}build = lambda: {n}\n{ON_USE}", f"v{n}/mine.py")) == n
    assert stored() == ["1", "2"]


def test_plugins_in_one_worker_do_not_share_a_table_and_both_see_a_shared_module_change():
    player = """
        import testbed, shared
        from testbed_gofish.players import random
        gofish_info = testbed.hookimpl(lambda: testbed.PluginInfo("{0}"))
        gofish_answer = random.gofish_answer

        @testbed.hookimpl
        def gofish_ask(table, rng):
            assert shared.table(lambda: f"{0}{{shared.N}}") == f"{0}{{shared.N}}"
            return random.gofish_ask(table, rng)
    """
    players = [write(f"{name}.py", player.format(name)) for name in "ab"]
    for n in (1, 22):
        write("shared.py", f"{KEEPS}N = {n}")
        done = cli("gofish", "tournament", *players, "--games=2", "--jobs=1")
        assert (done.returncode, stored()) == (0, [f"a{n}", f"b{n}"]), done.stderr


def test_each_variant_has_its_own_and_identifying_it_builds_no_other():
    write("keeps.py", KEEPS)
    plugin = python_evaluator("""
        from keeps import table
        table(lambda: "")
        pet_info = hookimpl(lambda: testbed.EvaluatorInfo("XYZ", 1, variants=["holdem", "five"]))
        pet_init = hookimpl(lambda: 7)  # which ends the check early
    """)
    for count, variant in enumerate([{}, {"variant": "five"}], 1):
        assert "returned 7," in check_one(plugin, **variant).findings[0].message
        assert builds() == count


def test_the_tables_of_a_plugin_that_has_gone_or_is_long_unused_are_deleted():
    def store(n):
        got(solver(f"{KEEPS}build = lambda: {n}\n{ON_USE}", f"v{n}/mine.py"))

    for n in (1, 2, 3):
        store(n)
    shutil.rmtree("v1")
    (unused,) = (
        p.parents[1] for p in Path("cache/tables").glob("*/*/table") if p.read_text() == "2"
    )
    os.utime(unused, (0, 0))
    store(4)
    assert stored() == ["3", "4"]


def test_a_cache_that_cannot_be_written_costs_only_time():
    write("cache", "not a folder")
    plugin = solver(f"{KEEPS}build = lambda: 1\n{ON_USE}")
    assert (got(plugin), got(plugin), builds()) == ("1", "1", 2)


C_KEEPS = """
#include "deep/n.h"
static int first_n(void) {
    char path[999];
    int n;
    sprintf(path, "%s/table", getenv("TESTBED_TABLES"));
    FILE *table = fopen(path, "r");
    if (!table) {
        table = fopen(path, "w+");
        fprintf(table, "%d", build());
        rewind(table);
    }
    fscanf(table, "%d", &n);
    fclose(table);
    return n;
}

// The check ends when init fails, so the other hooks are the quickest to compile.
typedef char Card;
typedef int EquivClass;
#define XYZHAND 1
#define XYZ_init() first_n()
#define XYZ_makecard(card) 0
#define XYZ_addcard(hand, card)
#define XYZ_evaluate(hand) 0
"""
ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs the linker's --wrap")


@pytest.mark.parametrize(
    ("builder", "suffix"),
    [
        ("int build(void) { return\n#include <n>\n; }", "h"),
        pytest.param('int build(void) { return getc(fopen("n", "r")) - 48; }', "h", marks=ON_LINUX),
        pytest.param(
            '#include <fstream>\nint build() { int n; std::ifstream("n") >> n; return n; }',
            "hpp",
            marks=[ON_LINUX, needs_cpp, pytest.mark.slow],
        ),
    ],
)
def test_a_headers_table_depends_on_what_it_includes_and_opens(builder, suffix):
    write("deep/n.h", builder)
    plugin = write(f"XYZ_eval.{suffix}", C_KEEPS)
    for n in "12":
        write("n", n)
        assert f"returned {n}," in check_one(plugin).findings[0].message


@pytest.mark.parametrize("newcomer", ["builder.py", "src/builder/__init__.py"])
def test_a_new_file_that_hides_the_builder_counts(newcomer):
    plugin = solver(KEEPS + BY_MODULE + ON_USE)
    write("src/builder.py", "N = 1")
    assert got(plugin) == "1"
    write(newcomer, "N = 2")
    assert (got(plugin), got(plugin), builds()) == ("2", "2", 2)


def test_a_new_file_among_those_that_it_always_reads_counts():
    reads = "import glob; N = sum(int(open(name).read()) for name in glob.glob('parts/*'))\n"
    plugin = solver(f"{KEEPS}{reads}build = lambda: N\n{AT_IMPORT}")
    write("parts/a", "1")
    assert got(plugin) == "1"
    write("parts/b", "2")
    assert (got(plugin), got(plugin), builds()) == ("3", "3", 2)


def test_a_new_header_that_hides_an_included_one_counts():
    write("deep/n.h", '#include "m.h"\nint build(void) { return M; }')
    plugin = write("XYZ_eval.h", C_KEEPS)
    for n, path in enumerate(["m.h", "deep/m.h"], 1):
        write(path, f"#define M {n}")
        assert f"returned {n}," in check_one(plugin).findings[0].message


CHILDREN = {
    "script": "int(subprocess.check_output([sys.executable, 'show.py']))",
    "module": "int(subprocess.check_output([sys.executable, '-m', 'show']))",
    "shell": "int(os.popen(f'{sys.executable} show.py').read())",
    **{
        way: f"multiprocessing.get_context('{way}').Pool(1).apply(show.n)"
        for way in ("fork", "spawn")
    },
}


@pytest.mark.parametrize("build", CHILDREN.values(), ids=CHILDREN)
def test_what_a_child_python_imports_counts(build):
    write("show.py", BY_MODULE.replace("build(): ", "n(): import sys; "))
    with Path("show.py").open("a") as show:
        show.write("\nif __name__ == '__main__': print(n())")
    imports = "import multiprocessing, subprocess, show\n"
    plugin = solver(f"{KEEPS}{imports}def build(): return {build}\n{ON_USE}")
    write("src/builder.py", "N = 1")
    assert (got(plugin), got(plugin), builds()) == ("1", "1", 1)
    write("src/builder.py", "N = 22")
    assert got(plugin) == "22"


@pytest.mark.parametrize("build", ["__import__('builder').N", CHILDREN["script"]])
def test_an_edit_of_the_same_size_in_the_same_second_counts(build):
    write("show.py", "import builder; print(builder.N)")
    plugin = solver(f"{KEEPS}import subprocess\ndef build(): return {build}\n{ON_USE}")
    for n in "123":
        os.utime(write("builder.py", f"N = {n}"), (1e9, 1e9))
        assert got(plugin) == n
        py_compile.compile("builder.py")


def test_a_child_python_still_runs_the_users_sitecustomize():
    write("site/sitecustomize.py", "N = 7")
    write("show.py", "import sitecustomize; print(sitecustomize.N)")
    plugin = solver(f"{KEEPS}import subprocess\nbuild = lambda: {CHILDREN['script']}\n{ON_USE}")
    assert got(plugin, PYTHONPATH="site") == "7"


def test_the_users_own_files_in_the_cache_folder_stay_and_count():
    own = [write(f"cache/tables/{name}", "") for name in ("a.bin", "b/c.bin", "d/files.jsonl")]
    for path in Path("cache/tables").iterdir():
        os.utime(path, (0, 0))
    plugin = solver(KEEPS + BY_MODULE.replace("src", "cache/tables") + ON_USE)
    for n in ("1", "22"):
        write("cache/tables/builder.py", f"N = {n}")
        assert got(plugin) == n
    assert all(path.exists() for path in own)
