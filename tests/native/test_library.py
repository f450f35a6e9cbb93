import os
from concurrent.futures import ThreadPoolExecutor

import cffi
import pytest

from support import write
from testbed.native.compiler import CompileError, find_compiler
from testbed.native.library import Unit, build_library
from testbed.util.errors import Unavailable


@pytest.fixture
def unit(tmp_path, monkeypatch):
    monkeypatch.setenv("TESTBED_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CFLAGS", raising=False)
    write("deep.h", "#ifndef ANSWER\n#define ANSWER 1\n#endif\n")
    write("shallow.h", '#include "deep.h"\n')
    code = '#include "shallow.h"\n__attribute__((visibility("default"))) int f() { return ANSWER; }'
    return Unit(write(tmp_path / "main.c", code), "C")


def answer(unit):
    ffi = cffi.FFI()
    ffi.cdef("int f(void);")
    return ffi.dlopen(str(build_library("test", [unit]).path)).f()


def test_an_unchanged_library_is_not_built_again(unit):
    made = build_library("test", [unit]).path.stat().st_ino
    assert build_library("test", [unit]).path.stat().st_ino == made


def test_the_key_covers_included_files_and_flags(unit, monkeypatch):
    assert answer(unit) == 1
    write("deep.h", "#ifndef ANSWER\n#define ANSWER 2\n#endif\n")
    assert answer(unit) == 2
    monkeypatch.setenv("CFLAGS", "-DANSWER=3")
    assert answer(unit) == 3


def test_the_key_covers_the_compiler(unit, monkeypatch):
    first = build_library("test", [unit]).path
    wrapper = write("other-cc", f'#!/bin/sh\nexec {" ".join(unit.compiler.command)} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CC", str(wrapper.absolute()))
    assert build_library("test", [unit]).path != first


def test_cflags_that_name_a_cpu_replace_the_native_one(monkeypatch):
    if os.uname().machine != "x86_64":
        pytest.skip("names an x86 CPU")
    monkeypatch.setenv("CFLAGS", "-march=x86-64 -g")
    assert find_compiler("C").flags == ("-O3", "-march=x86-64", "-g")
    monkeypatch.setenv("CFLAGS", "-g")
    assert find_compiler("C").flags == ("-O3", "-march=native", "-g")


@pytest.fixture
def newer_compiler(unit, monkeypatch):
    """As in GCC 15, `bool` is a type of its default standard."""
    command = " ".join(unit.compiler.command)
    script = f"""\
        #!/bin/sh
        case "$*" in *-std=*) exec {command} "$@";; esac
        exec {command} -Dbool=_Bool "$@"
    """
    write("newer-cc", script).chmod(0o755)
    monkeypatch.setenv("CC", str(unit.path.with_name("newer-cc")))


@pytest.mark.usefixtures("newer_compiler")
@pytest.mark.parametrize(("own_bool", "value"), [("typedef int bool;", 7), ("", 1)])
def test_code_builds_whether_or_not_it_defines_bool(unit, own_bool, value):
    write("deep.h", f"{own_bool}\nstatic bool a = 7, b;\nbool c;\n#define ANSWER a\n")
    assert answer(unit) == value
    write("deep.h", f"{own_bool}\nstatic bool a = 7, b;\nbool c;\n#define ANSWER mistake\n")
    with pytest.raises(CompileError, match="mistake") as raised:
        answer(unit)
    assert raised.value.finding.count == 1
    assert "-Wno" not in str(raised.value)


def test_a_standard_in_cflags_is_kept(unit, monkeypatch):
    write("deep.h", "#define ANSWER __STDC_VERSION__\n")
    assert answer(unit) == 201112
    monkeypatch.setenv("CFLAGS", "-std=c99")
    assert answer(unit) == 199901


def test_concurrent_builds_make_one_whole_library(unit):
    with ThreadPoolExecutor(4) as pool:
        (library,) = set(pool.map(lambda _: build_library("test", [unit]).path, range(4)))
    assert not list(library.parent.glob(".*"))
    assert answer(unit) == 1


def test_a_damaged_library_is_built_again(unit):
    os.truncate(build_library("test", [unit]).path, 100)
    assert answer(unit) == 1


def test_a_cache_that_cannot_be_made_is_explained(unit, monkeypatch):
    monkeypatch.setenv("TESTBED_CACHE", str(write("a-file", "")))
    with pytest.raises(Unavailable, match="TESTBED_CACHE"):
        build_library("test", [unit])
