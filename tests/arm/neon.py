"""The tests that only .ci/arm runs. Pytest does not collect a file of this name unless asked."""

import os
import shutil

import numpy as np
import pytest

from support import QUICK
from testbed import C_SRC
from testbed.native.compiler import find_compiler
from testbed.native.library import ffi_for
from testbed.poker import Header
from testbed.poker.checks.quick import QuickCheck
from testbed.poker.evaluators.c_header import HeaderAdapter
from testbed.poker.library.export import export
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.variants import BUILT_IN, variant_named
from testbed_evaluators import oma, vec

NEON = "#define VECTOR_PATH VECTOR_NEON"
HOLDEM_MACROS = ["-DPET_CARDS=7", "-DPET_HOLE_CARDS=2", "-DPET_SEATS=9"]


@pytest.mark.parametrize(
    ("source", "flags", "line"),
    [
        ("evaluators/VEC_eval.h", HOLDEM_MACROS, NEON),
        ("evaluators/VEC_eval.h", HOLDEM_MACROS, "#define TABLE_NEON"),
        ("evaluators/OMA_eval.h", ["-DPET_CARDS=9", "-DPET_HOLE_CARDS=4"], NEON),
        ("classify.c", ["-DPET_CARDS=7", "-DPET_FEWEST_CARDS=5", "-DPET_LOWEST_FACE=0"], NEON),
        ("games/equity/sample.c", [], NEON),
        ("games/equity/count.c", [], "#define NEON"),
        ("games/guess_proof.c", [], "#define NEON"),
    ],
)
def test_the_neon_path_is_compiled_and_without_warnings(source, flags, line):
    compiler, unit = find_compiler("C"), [*flags, "-include", C_SRC / source, "-xc", os.devnull]
    assert line in map(str.strip, compiler.run(["-E", "-dM", *unit]).decode().splitlines())
    compiler.run(["-fsyntax-only", "-Wall", "-Wextra", "-Werror", *unit])


def findings(header, variant):
    """Of the quick check, which tries every class, and each batch hook at many lengths."""
    adapter = HeaderAdapter(header.manifest, variant_named(variant))
    found = QuickCheck(adapter, QUICK).result().findings
    assert "evaluate_batch" in [hook.name for hook in adapter.batch_hooks]
    return found


@pytest.mark.parametrize("variant", vec.plugin.manifest.variant)
def test_vec_passes(variant):
    assert findings(vec.plugin, variant) == []


@pytest.mark.parametrize("variant", oma.plugin.manifest.variant)
def test_oma_passes(variant):
    assert findings(oma.plugin, variant) == []


def test_a_mistake_in_the_neon_path_is_found(tmp_path):
    folder = shutil.copytree(C_SRC, tmp_path / "c_src") / "evaluators"
    neon = folder / "vec" / "neon.h"
    neon.write_text(neon.read_text().replace("vzip2q_u8", "vzip1q_u8"))
    found = findings(Header(folder / "VEC_eval.h"), "badugi")
    assert {finding.kind for finding in found} == {"batch"}


def test_the_exported_library_takes_the_neon_path(tmp_path):
    _, source = export(tmp_path)
    compiler, built = find_compiler("C"), tmp_path / "exported.so"
    compiler.run(["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", source, "-o", built])
    assert b"neon" in built.read_bytes()
    names = {each: f"testbed_evaluate_{each.name.replace('-', '_')}" for each in BUILT_IN}
    ffi = ffi_for("".join(f"void {name}(void *, size_t, void *);" for name in names.values()))
    library = ffi.dlopen(str(built))
    for variant, name in names.items():
        hands, classes = deal(variant, np.random.default_rng(1), 9999), np.empty(9999, np.uint16)
        getattr(library, name)(ffi.from_buffer(hands), len(hands), ffi.from_buffer(classes))
        assert (classes == variant.oracle.classes(hands)).all()
