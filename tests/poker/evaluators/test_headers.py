"""Outside C and C++: the habits of headers written for the original PET, and manifests."""

import json
import subprocess
from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import testbed
from support import c_evaluator, check_one, cli, needs_cpp, only_finding, refused, write
from testbed.native.compiler import find_compiler
from testbed.poker import Header

QUICK_BUILD = '#pragma GCC optimize("Og")\n'
ENGINE = """
    #include "evaluators/BIT_eval.h"
    unsigned engine_value(unsigned long long held) { Card hand = held; return BIT_evaluate(&hand); }
    int engine_five(unsigned long long held, unsigned value, int *out) {
        Card hand = held;
        return BIT_decode(&hand, value, out);
    }
"""
DECLARED = """
    unsigned engine_value(unsigned long long held);
    int engine_five(unsigned long long held, unsigned value, int *out);
"""
# Macros for types, a union for Card, no cleanup, no <string.h>, and globals with everyday names.
OLD_STYLE = """
    #include <stdint.h>
    #include "../pet_utils.h"
    typedef union { uint64_t all; uint16_t suit[4]; } mask;
    #define Card mask
    #define EquivClass uint32_t
    #define Hand Card*
    #define OLDHAND 1
    static mask cards[52];
    static int count = 13, hand = 26;
    static int OLD_init() {
        for (int c = c2C; c <= cAS; c++) cards[c].suit[c / count] = 1 << petcard_value(c);
        return 0;
    }
    #define OLD_makecard(i) (cards[i])
    #define OLD_addcard(h,c) do { (*h).all |= c.all; } while (0)
    #define OLD_evaluate(h) engine_value(h->all)
    #define OLD_rank(v) (((v) >> hand) - 1)
    #define OLD_ranktran(r) (((r) + 1) % 10)
"""
DECODES = """
    static inline pet_rank OLD_decode(Hand h, EquivClass v, %s *out) {
        Card copy[OLDHAND];
        memcpy(copy, h, sizeof copy);
        return (pet_rank)engine_five(copy->all, v, (int *)out);
    }
    #define OLD_DECODES_CARDS 1
"""
RANK_ONLY = """
    #define OLD_decode(h,v,out) OLD_ranktran(OLD_rank(v))
    #define OLD_DECODES_CARDS 0
"""


def old_header(ending="", declared=DECLARED, path="old/OLD_eval.h"):
    write("old/engine.c", QUICK_BUILD + ENGINE)
    return write(path, QUICK_BUILD + declared + OLD_STYLE + ending)


def with_engine(plugin):
    return check_one(plugin, options=testbed.PluginOptions(sources=["old/engine.c"]))


@pytest.mark.parametrize("out", ["int", "pet_card"])
def test_an_original_style_header(out):
    result = with_engine(old_header(DECODES % out))
    assert (result.findings, "note" in result.details) == ((), False)


def test_one_without_decode_that_never_declares_its_functions():
    result = with_engine(old_header(declared=""))
    assert (result.findings, "no decode hook" in result.details["note"]) == ((), True)


def test_c_from_before_c99_and_c23():
    before = """
        typedef enum { false, true } bool;
        static calls = 0;
        static int later();
        static twice(x) { return 2 * x; }
        static void count(void) { return ++calls; }
        static start() { count(); if (calls < 0) return; return later(1, 2) != true; }
        static int later(a, b) int a, b; { return twice(a) == b; }
    """
    assert check_one(c_evaluator(before, init="start()", decode=None)).findings == ()


def test_one_that_decodes_no_cards_and_has_the_original_pet_utils_beside_it():
    write(
        "pet_utils.h", "#ifndef PETUTILS_H\n#define PETUTILS_H\nenum { c2C, cAS = 51 };\n#endif\n"
    )
    result = with_engine(old_header(RANK_ONLY))
    assert (result.findings, "only the rank" in result.details["note"]) == ((), True)


@needs_cpp
@pytest.mark.parametrize(
    ("suffix", "out"), [(".hpp", "int"), (".hpp", "pet_card"), (".h", "pet_card")]
)
def test_cpp_with_a_c_source(suffix, out):
    declared = f'#include <vector>\nextern "C" {{{DECLARED}}}\n'
    result = with_engine(old_header(DECODES % out, declared, f"old/OLD_eval{suffix}"))
    assert (result.findings, result.details["language"]) == ((), "C++")


def test_feature_macros_and_the_original_names_for_cards():
    before = "#define _GNU_SOURCE\n#include <string.h>\nstatic char name[20];"
    init = (
        "pet_card_longname(cAS, name, 20) || strcmp(memrchr(name, 'S', 13), pet_suit_str[3]) || "
        'pet_card_name(cTD, name, 3) || strcmp(name, "TD") || *pet_rank_str[rFlush] != 70'
    )
    assert check_one(c_evaluator(before, init=init, decode=None)).findings == ()


@needs_cpp
def test_a_cpp_mistake_in_a_dot_h_file_gets_the_cpp_message():
    header = old_header("using Bad = absent;\n", f'extern "C" {{{DECLARED}}}')
    assert "C++ compiler says" in with_engine(header).findings[0].message
    header.write_text("#include <cstdint>\n" + header.read_text().replace("makecard", "makecards"))
    assert "misspelt as OLD_makecards" in with_engine(header).findings[0].message


@needs_cpp
def test_a_dot_h_file_that_is_neither_language_gets_the_message_of_the_nearer_one(monkeypatch):
    two_mistakes = "static int a = absent; static int b = gone;"
    as_cpp = only_finding(c_evaluator(f"#include <cstdint>\n{two_mistakes}"))
    assert ("C++ compiler says" in as_cpp.message, "gone" in as_cpp.message) == (True, True)
    plain_c = c_evaluator(f"{two_mistakes} /* not std::vector */")
    assert "C compiler says" in only_finding(plain_c).message
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert "could not be tried as C++: no C++ compiler" in only_finding(plain_c).message


def test_other_options_get_an_empty_folder_for_stored_tables():
    stores_n = """
        static int start(void) {
            char path[4096];
            snprintf(path, sizeof path, "%s/table", getenv("TESTBED_TABLES"));
            FILE *file = fopen(path, "a+");
            fputc(N, file);
            rewind(file);
            int first = fgetc(file);
            fclose(file);
            return first;
        }
    """
    plugin = c_evaluator(stores_n, init="start()", decode=None)
    for n in (5, 6):
        assert f"returned {n}," in only_finding(plugin, flags=[f"-DN={n}"]).message


def test_options_reach_a_bare_folder_and_a_header_wrapped_in_python():
    old_header()
    wrapper = write(
        "wrap.py", "from testbed.poker import Header\nplugin = Header('old/OLD_eval.h')"
    )
    assert with_engine("old").findings == with_engine(wrapper).findings == ()


def test_values_that_are_addresses_or_use_all_64_bits():
    pointers = "static char at[10 << 26];\n#define EquivClass char *"
    plugin = c_evaluator(
        pointers, evaluate="at + BIT_evaluate(h)", rank="(v - at) >> 26", decode=None
    )
    assert check_one(plugin).findings == ()
    wide = "#define EquivClass uint64_t"
    plugin = c_evaluator(
        wide, evaluate="(uint64_t)BIT_evaluate(h) << 34", rank="v >> 60", decode=None
    )
    assert check_one(plugin).findings == ()


def test_init_runs_beside_the_header_unless_workdir_says_otherwise():
    write("table.dat", "data")
    plugin = c_evaluator(path="sub/XYZ_eval.h", init='!fopen("./table.dat", "r")', decode=None)
    assert [finding.kind for finding in check_one(plugin).findings] == ["init"]
    assert check_one(plugin, workdir=".").findings == ()
    Path("table.dat").rename("sub/table.dat")
    assert check_one(plugin).findings == ()


def test_a_manifests_lists_of_paths_take_patterns():
    for name in ("lib/t_b.c", "lib/t_a.c", "lib/other.c", "lib/deep/t_c.c", "odd [1].c", "a.dat"):
        write(name, "")
    c_evaluator()

    def read(sources):
        lists = f'sources = {sources}\ninclude = ["l*"]\ndata_files = ["*.dat"]'
        header = Header.read(write("XYZ.toml", lists)).manifest
        assert (header.include, header.data_files) == (
            (Path("lib").resolve(),),
            (Path("a.dat").resolve(),),
        )
        return [path.name for path in header.sources]

    assert read(["lib/t_*.c"]) == ["t_a.c", "t_b.c"]
    assert read(["lib/t_b.c", "**/t_?.c", "odd [1].c"]) == ["t_b.c", "t_c.c", "t_a.c", "odd [1].c"]
    with pytest.raises(testbed.InputError, match=r"XYZ.toml: no source file matches .*lib/x_\*\.c"):
        read(["lib/x_*.c"])


def test_a_manifest():
    before = '#include "extra.h"\nint flip(int);'
    changes = {"evaluate": "flip(BIT_evaluate(h))", "rank": "BIT_rank(flip(v))", "decode": None}
    c_evaluator(before, path="my folder/XYZ_eval.h", init='!fopen(TABLE, "r")', **changes)
    write("my folder/inc/extra.h", "#include <math.h>\n")
    write("my folder/src/flip.c", "int flip(int value) { return ~value; }")
    write("my folder/data/t", "")
    write("my folder/pyproject.toml", "[project]")
    manifest = """
        summary = "Mine"
        sources = ["src/flip.c"]
        include = ["inc"]
        flags = ['-DTABLE="t"', "-std=c++17"]
        libraries = ["m"]
        workdir = "data"
        lower_wins = true
    """
    Path("my folder/XYZ.toml").write_bytes(
        b"\xef\xbb\xbf" + manifest.replace("\n", "\r\n").encode()
    )
    result = check_one(Path("my folder"))
    assert (result.findings, result.details["summary"]) == ((), "Mine")
    folder, manifest, header = (
        testbed.list_plugins(Path("my folder", name))[0].source.opened
        for name in ("", "XYZ.toml", "XYZ_eval.h")
    )
    assert folder == manifest == header


@pytest.mark.parametrize("library", ["lib/libengine.so", "lib/libengine.a", "engine"])
def test_a_prebuilt_library_and_a_new_build_of_it(library):
    header = old_header()

    def check_with(source):
        compile_ = [*find_compiler("C").command, "-fPIC", f"-I{testbed.C_SRC}"]
        target = Path("old/libengine.a" if library == "engine" else library)
        target.parent.mkdir(exist_ok=True)
        if target.suffix == ".so":
            subprocess.run([*compile_, "-shared", write("e.c", source), "-o", target], check=True)
        else:
            subprocess.run([*compile_, "-c", write("e.c", source)], check=True)
            subprocess.run(["ar", "rcs", target, "e.o"], check=True)
        return cli("check", header, "--quick", "--library", library).returncode

    assert check_with(ENGINE) == 0
    assert check_with(ENGINE.replace("(&hand);", "(&hand) & ~0xFu;")) == 1


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('source = ["a.c"]', "unknown key 'source'. Did you mean sources?"),
        ('sources = "a.c"', "sources must be a list"),
        ("flags = [1]", "flags must be a list of strings"),
        ('lower_wins = "yes"', "lower_wins must be true or false"),
        ("summary = 5", "summary must be a string"),
        ("workdir = true", "workdir must be a string"),
        ('revision = "2"', "unknown key 'revision'"),
        ('variant = "omaha9"', "omaha9"),
        ('cards = "Ts"', "cards is for a manifest that gives a function or a command"),
        ('sources = ["absent.c"]', "there is no source file"),
        ('header = "absent.h"', "there is no header"),
        ('language = "rust"', 'language must be "C" or "C++"'),
        ('flags = ["a\\u0000"]', "NUL"),
        ('name = "a b"', "cannot name an evaluator"),
        ("\nsources = [,]", "line 2"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, words):
    c_evaluator()
    with pytest.raises(testbed.InputError, match=r"XYZ\.toml") as caught:
        Header.read(write("XYZ.toml", manifest))
    assert words in str(caught.value)


def test_paths_that_hold_no_one_plugin():
    assert "there is no file or folder absent.h" in refused("check", "absent.h")
    assert "is not a plugin" in refused("check", write("notes.txt", ""))
    assert "holds no plugin" in refused("check", ".")
    c_evaluator(name="ONE"), c_evaluator(name="TWO")
    write("broken/mine.toml", 'function = "mine.py:score')
    assert "mine.toml is not valid TOML" in refused("check", "./broken")
    assert "several plugins (ONE_eval.h, TWO_eval.h)" in refused("check", ".")


KEYS = "header name summary language workdir sources include flags libraries lower_wins other"
KEYS += " data_files"
ODD_WORDS = ["XYZ_eval.h", "XYZ", ".", "c++", "m", "x" * 5000, "", "\0"]
WORDS = st.sampled_from(ODD_WORDS) | st.text(max_size=8)
VALUES = st.one_of(WORDS, st.booleans(), st.integers(), st.lists(WORDS | st.integers(), max_size=2))
MANIFESTS = st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3).map(
    lambda entries: "\n".join(f"{key} = {json.dumps(value)}" for key, value in entries.items())
)


def assert_read_or_refused_by_name(data):
    header = write("XYZ_eval.h", "#define XYZHAND 1")
    Path("XYZ.toml").write_bytes(data)
    try:
        outcome = Header.read("XYZ.toml").manifest.path
    except testbed.InputError as error:
        outcome = str(error)
    assert outcome == header.resolve() or "XYZ.toml" in outcome


def test_each_key_with_each_odd_value_is_read_or_refused_by_name():
    for key, word in product(KEYS.split(), [*ODD_WORDS, True, 1]):
        for value in (word, [word]):
            assert_read_or_refused_by_name(f"{key} = {json.dumps(value)}".encode())


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(MANIFESTS.map(str.encode) | st.binary(max_size=40))
def test_any_manifest_is_read_or_refused_by_name(data):
    assert_read_or_refused_by_name(data)
