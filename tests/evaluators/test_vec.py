"""VEC in the variants other than hold'em, which test_built_ins.py covers."""

import ctypes
import random
import subprocess
import tempfile
from pathlib import Path

import pytest

import testbed
from support import check_one, slow, write
from testbed.native.compiler import find_compiler

CARDS = {
    "six": 6,
    "five": 5,
    "short-deck": 7,
    "short-deck-trips": 7,
    "razz": 7,
    "stud-low": 7,
    "deuce-seven": 5,
    "badugi": 4,
}
# Without VBMI, as on a Skylake server, the AVX2 path is compiled with AVX-512's instructions.
NARROWER = ["-mno-avx512vbmi", "-mno-avx512f", "-mno-avx2"]
BATCH_HOOK = """
    #include "evaluators/VEC_eval.h"
    void batch(const uint8_t *cards, size_t count, uint32_t *out) {
        VEC_evaluate_batch(cards, count, out);
    }
"""


def compiler(*flags):
    """The command for this CPU, less what the flags take away."""
    command = [*find_compiler("C").command, "-march=native", *flags]
    if subprocess.run([*command, "-E", "-xc", "-"], input=b"", capture_output=True).returncode:
        pytest.skip(f"the compiler does not take {' '.join(command[1:])}")
    return command


def values(hands, command):
    """What the batch hook gives, when it is compiled on its own."""
    library = Path(tempfile.mkdtemp(dir="."), "batch.so").resolve()  # a path loads only once
    source = write("batch.c", BATCH_HOOK)
    subprocess.run(
        [*command, "-O1", "-shared", "-fPIC", f"-I{testbed.C_SRC}", source, "-o", library],
        check=True,
    )
    out = (ctypes.c_uint32 * len(hands))()
    ctypes.CDLL(str(library)).batch(b"".join(map(bytes, hands)), ctypes.c_size_t(len(hands)), out)
    return list(out)


def test_it_declares_holdem_first():
    (entrant,) = testbed.list_plugins("VEC")
    assert list(entrant.source.plugin().manifest.variant) == ["holdem", *CARDS]


def test_it_is_holdem_when_no_variant_is_named():
    known = {
        "As Ks Qs Js Ts 2d 2c": 0xFFFF_0FFF,
        "9h 9d 9c 2s 2d 5c Kh": 0x6080_0000,
        "Ah 2d 3c 4s 5d 9c Kh": 0x5FFE_0007,
    }
    hands = [testbed.parse_cards(hand) for hand in known]
    assert values(hands, find_compiler("C").command) == list(known.values())


@pytest.mark.parametrize("variant", [name if name == "badugi" else slow(name) for name in CARDS])
def test_it_passes_on_every_hand(variant):
    result = check_one("VEC", variant=variant, depth="exhaustive")
    assert result.findings == ()
    assert "note" not in result.details  # which would say that it does not decode


@pytest.mark.parametrize("variant", ["holdem", "five", "deuce-seven", "razz", "stud-low", "badugi"])
@pytest.mark.parametrize("flag", NARROWER)
@pytest.mark.slow
def test_the_narrower_paths_pass(flag, variant, monkeypatch):
    compiler(flag)
    monkeypatch.setenv("CFLAGS", flag)
    result = check_one("VEC", variant=variant)
    assert result.findings == ()
    assert flag in result.details["flags"]


@pytest.mark.parametrize(("variant", "size"), CARDS.items())
@pytest.mark.slow
def test_every_path_gives_the_same_values(variant, size):
    deck = [card for card in range(52) if card % 13 >= 4 or "short-deck" not in variant]
    rng = random.Random(1)
    hands = [rng.sample(deck, size) for _ in range(20_001)]
    macros = [f"-DPET_VARIANT_{variant.upper().replace('-', '_')}", f"-DPET_CARDS={size}"]
    widest = values(hands, compiler(*macros))
    for flag in NARROWER:
        assert values(hands, compiler(*macros, flag)) == widest
