"""The exported library, compiled as a user would and entered as an evaluator."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from support import check_one, cli, cli_json, refused, write
from testbed.native.compiler import find_compiler
from testbed.poker.library.export import export
from testbed.poker.rules.variants import BUILT_IN

STRICT = ["-O2", "-Wall", "-Wextra", "-Werror"]
ENTRANT = """
    #include "FOLDER/testbed_poker.h"

    typedef uint8_t Card;
    typedef uint16_t EquivClass;
    #define EXPHAND (PET_CARDS + 1)
    #define EXP_makecard(card) (card)
    #define EXP_addcard(hand, card) ((hand)[(hand)[PET_CARDS]++] = (card))

    static inline void EXP_evaluate_batch(const uint8_t *cards, size_t count, EquivClass *out) {
        FUNCTION(cards, count, out);
    }
    static inline EquivClass EXP_evaluate(const Card *hand) {
        EquivClass found;
        FUNCTION(hand, 1, &found);
        return found;
    }
"""
# The example in the header. Then rows of any bytes, in arrays that a sanitizer knows the ends of.
PROGRAM = """
    #include <stdio.h>
    #include <stdlib.h>
    #include "testbed_poker.h"

    static void any_bytes(void (*evaluate)(const uint8_t *, size_t, uint16_t *), size_t size) {
        for (size_t n = 0; n < 140; n++) {
            uint8_t *cards = (uint8_t *)malloc(n * size);
            uint16_t *classes = (uint16_t *)malloc(2 * n);
            for (size_t i = 0; i < n * size; i++)
                cards[i] = (uint8_t)rand();
            evaluate(cards, n, classes);
            free(cards), free(classes);
        }
    }

    int main(void) {
        const uint8_t cards[] = {51, 50, 49, 48, 47, 0, 13, 12, 25, 1, 2, 18, 33, 48};
        uint16_t classes[2];
        testbed_evaluate_holdem(cards, 2, classes);
        printf("%s %d %d\\n", testbed_vector_path(), classes[0], classes[1]);
        CALLS
    }
"""


def function_of(variant):
    return f"testbed_evaluate_{variant.name.replace('-', '_')}"


def paths_of_this_cpu():
    """Each path that the machine can run, with the flag that makes it the widest."""
    macros = find_compiler("C").run(["-E", "-dM", "-xc", os.devnull]).decode()
    needs = {"avx512": "__AVX512BITALG__", "avx2": "__AVX2__", "neon": "__AARCH64EL__"}
    flags = {"avx512": "-DNOTHING", "avx2": "-DTESTBED_NO_AVX512", "neon": "-DNOTHING"}
    found = {path: flags[path] for path, macro in needs.items() if macro in macros}
    return found | {"portable": "-DTESTBED_PORTABLE"}


def output_of_program(folder, compiler, *more):
    calls = "".join(f"any_bytes({function_of(each)}, {each.cards});" for each in BUILT_IN)
    source = write("main.c", PROGRAM.replace("CALLS", calls))
    subprocess.run([*compiler, *STRICT, f"-I{folder}", source, *more, "-o", "main"], check=True)
    return subprocess.check_output(["./main"], text=True).split()


def test_it_writes_two_files_and_keeps_a_changed_one():
    header, source = map(Path, cli_json("export", "new/poker"))
    assert sorted(Path("new/poker").iterdir()) == [source, header]
    assert all(function_of(variant) in header.read_text() for variant in BUILT_IN)
    cli("export", "new/poker")
    source.write_text(changed := "#define MINE\n" + source.read_text())
    header.unlink()
    assert "testbed_poker.c was changed" in refused("export", "new/poker")
    assert source.read_text() == changed
    assert not header.exists()


def test_a_file_is_no_folder():
    assert "mine" in refused("export", write("mine", "text"))


@pytest.mark.slow
@pytest.mark.parametrize("path", ["avx512", "avx2", "neon", "portable"])
def test_each_path_is_right_in_every_variant(path):
    if not (flag := paths_of_this_cpu().get(path)):
        pytest.skip(f"this CPU cannot run {path}")
    _, source = export(folder := Path("library").resolve())
    compiler, built = find_compiler("C").command, folder / "library.o"
    subprocess.run([*compiler, *STRICT, flag, "-fPIC", "-c", source, "-o", built], check=True)
    assert output_of_program(folder, compiler, built) == [path, "7462", "4028"]
    for variant in BUILT_IN:
        text = ENTRANT.replace("FOLDER", str(folder)).replace("FUNCTION", function_of(variant))
        header = write(f"{variant.name}/EXP_eval.h", text)
        write(f"{variant.name}/EXP.toml", f'variant = "{variant.name}"\nsources = ["{built}"]')
        # The quick check has a hand of every class. The small variants are proved on every hand.
        depth = "exhaustive" if variant.cards <= 5 else "quick"
        assert check_one(header, depth=depth).findings == (), variant.name


@pytest.mark.slow
@pytest.mark.parametrize(
    "compiler", [["g++"], ["clang"], ["clang++", "-xc++"], ["gcc", "-std=c99"]], ids=" ".join
)
def test_other_compilers_and_cpp_give_no_warning(compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"{compiler[0]} is not installed")
    _, source = export(Path("library"))
    found = output_of_program("library", compiler, source)
    assert found == [next(iter(paths_of_this_cpu())), "7462", "4028"]


@pytest.mark.slow
@pytest.mark.skipif(platform.system() != "Linux", reason="it needs GCC's sanitizer")
@pytest.mark.parametrize("flag", ["-DNOTHING", "-DTESTBED_PORTABLE"])
def test_no_bytes_lead_outside_the_arrays(flag):
    _, source = export(Path("library"))
    assert output_of_program("library", ["gcc", "-fsanitize=address", flag], source)[1] == "7462"
