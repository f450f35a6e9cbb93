import json
import os

import pytest

import testbed
from support import TRICKY, check_one, cli, refused, slow, vector_path
from testbed.poker import judge
from testbed.poker.rules.variants import BUILT_IN

PYTHON, C = ["REF", "PRM", "TAB"], ["BIT", "HSH", "DAG", "VEC"]
PEERS = {"TRS": "treys", "PHE": "phevaluator", "EV7": "eval7", "PKB": "pkrbot", "PKK": "pokerkit"}
EIGHT_HOOKS = ["init", "makecard", "addcard", "evaluate", "rank", "ranktran", "decode", "cleanup"]


@pytest.mark.parametrize("name", [*PYTHON, *C, *PEERS, "ONE", "ARR"])
def test_tricky_hands(name):
    if name in PEERS:
        pytest.importorskip(PEERS[name])
    judged = judge(*(row["cards"] for row in TRICKY), plugin=name)
    for row, hand in zip(TRICKY, judged, strict=True):
        assert (hand.rank.name.lower(), hand.hand_class) == (row["category"], int(row["class"]))
        if name in (*PYTHON, *C, "PKK"):
            assert len(set(hand.best) & set(hand.cards)) == 5
            assert judge(hand.best)[0].hand_class == int(row["class"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ONE", "ARR", "PHE", "EV7", "PKB"])
def test_the_functions_pass_in_all_their_variants(name):
    pytest.importorskip(PEERS.get(name, "testbed"))
    results = testbed.check(name, settings=testbed.Settings(depth="quick", variant="all"))
    assert [each.label for each in results if not each.passed] == []
    assert name in PEERS or {each.variant for each in results} == {each.name for each in BUILT_IN}
    needs = f"pip install {PEERS[name]}" if name in PEERS else "card-testbed and a C compiler"
    assert results[0].details["installation"] == needs


@pytest.mark.parametrize("name", [slow("REF"), "PRM", "TAB"])
def test_python_evaluators_pass_the_quick_check(name):
    result = check_one(name)
    assert result.findings == ()
    assert "4,824 classes" in result.coverage
    assert "note" not in result.details  # which would say that it does not decode


@pytest.mark.parametrize("name", [name if name == "HSH" else slow(name) for name in C])
def test_c_evaluators_pass_on_every_hand_by_default(name):
    result = check_one(name, depth="auto")
    assert (result.findings, result.cases) == ((), 133_784_560)
    assert "note" not in result.details  # which would say that it does not decode


def test_every_built_in_has_all_eight_hooks():
    for entrant in testbed.list_plugins(*PYTHON, *C):
        plugin = entrant.source.plugin()
        for hook in EIGHT_HOOKS:
            if entrant.name in PYTHON:
                assert hasattr(plugin, f"pet_{hook}")
            else:
                assert f" {entrant.name}_{hook}(" in plugin.manifest.path.read_text()


@pytest.mark.parametrize(("flag", "path"), [("-mno-avx512f", "AVX2"), ("-mno-avx2", "PORTABLE")])
@pytest.mark.slow
def test_the_narrower_paths_of_vec(flag, path, monkeypatch):
    """The widest path that this CPU allows is the one that the other tests run."""
    if vector_path(flag) != path or vector_path() == path:
        pytest.skip(f"this CPU has no path wider than {path}")
    monkeypatch.setenv("CFLAGS", flag)
    result = check_one("VEC", depth="exhaustive")
    assert result.findings == ()
    assert flag in result.details["flags"]


@pytest.mark.slow
def test_a_damaged_dag_table_is_noticed_and_rebuilt(tmp_path):
    def royal():
        done = cli(
            "eval", "-p", "DAG", "--json", "As Ks Qs Js Ts 2d 2c", TESTBED_CACHE=str(tmp_path)
        )
        assert json.loads(done.stdout)[0]["class"] == 7462
        return done.stderr

    assert royal() == ""
    (table,) = tmp_path.glob("tables/*/*/*")
    sound, made = table.read_bytes(), table.stat().st_ino
    assert (royal(), table.stat().st_ino) == ("", made)

    with table.open("r+b") as file:
        file.seek(70_000_003)
        file.write(bytes([sound[70_000_003] ^ 0x80]))
    assert "damaged" in royal()
    assert table.read_bytes() == sound

    os.truncate(table, 1000)
    assert "damaged" in royal()
    assert table.read_bytes() == sound
    assert list(table.parent.iterdir()) == [table]
    table.unlink()


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_without_a_compiler(compiler):
    listed = {each["name"]: each for each in json.loads(cli("list", "--json", CC=compiler).stdout)}
    assert [listed[name]["available"] for name in PYTHON + C] == [True] * 3 + [False] * 4
    assert "no C compiler" in listed["VEC"]["reason"]
    assert "no C compiler" in refused("check", "HSH", CC=compiler)
    assert cli("eval", "-p", "PRM", "As Ks Qs Js Ts 2d 2c", CC=compiler).returncode == 0


def test_a_missing_peer_says_how_to_install_it():
    from testbed_evaluators.peers.trs import Treys

    class Absent(Treys):
        package = "surely-not-installed"

    assert "pip install surely-not-installed" in Absent().pet_info().unavailable
