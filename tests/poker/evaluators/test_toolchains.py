"""What the testbed does for Cargo, Go and Java, in folders as any release's `new` wrote them."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from long_jobs import digests
from support import check_one, cli, only_finding, write
from testbed.poker.evaluators.toolchains import adjusted, environment_for

NATIVE = "-Ctarget-cpu=native"
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="is about x86")


@pytest.fixture(autouse=True)
def no_choices(monkeypatch):
    for name in ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "GOAMD64", "GOFLAGS"):
        monkeypatch.delenv(name, raising=False)


def scaffold(kind, tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    assert cli("new", kind, "XYZ").returncode == 0
    return "./XYZ"


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["CARGO_BUILD_TARGET", "CARGO_TARGET_DIR", "config"])
def test_rust_runs_what_cargo_has_just_built(setting, monkeypatch):
    folder = scaffold("rust", "cargo")
    edit("XYZ/testbed.toml", ', "--target-dir", "target"' * (setting == "CARGO_TARGET_DIR"), "")
    assert check_one(folder).passed
    host = subprocess.check_output(["rustc", "-vV"], text=True).split("host: ")[1].split()[0]
    if setting == "config":
        write(".cargo/config.toml", f'build.target = "{host}"')
    else:
        monkeypatch.setenv(setting, host)
    edit("XYZ/src/main.rs", "    let mut replies", '    panic!("broken");\n    let mut replies')
    assert "broken" in only_finding(folder).message


@pytest.mark.slow
def test_rust_is_built_for_this_cpu_from_the_files_that_cargo_lists():
    folder = scaffold("rust", "cargo")
    write("mine/Cargo.toml", '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"')
    has_popcnt = 'any(target_feature = "popcnt", not(target_arch = "x86_64"))'
    write("mine/src/lib.rs", f"const _: () = assert!(cfg!({has_popcnt}));")
    edit("XYZ/Cargo.toml", "[dependencies]", '[dependencies]\nmine = { path = "../mine" }')
    assert {"../mine/src/lib.rs", "../mine/Cargo.toml"} <= digests(folder).keys()


@pytest.mark.parametrize(
    ("variables", "config", "expected"),
    [
        ({}, "", {"CARGO_BUILD_RUSTFLAGS": NATIVE}),
        ({"RUSTFLAGS": "-Dwarnings"}, "", {"RUSTFLAGS": f"{NATIVE} -Dwarnings"}),
        ({"CARGO_ENCODED_RUSTFLAGS": "-g"}, "", {"CARGO_ENCODED_RUSTFLAGS": f"{NATIVE}\x1f-g"}),
        ({"RUSTFLAGS": "-C target-cpu=x86-64"}, "", {}),
        ({"CARGO_BUILD_TARGET": "wasm32-wasip1"}, "", {}),
        ({}, 'build.rustflags = ["-Ctarget-feature=+avx2"]', {}),
        ({}, 'build.rustflags = ["-g"]  # target-cpu', {"CARGO_BUILD_RUSTFLAGS": NATIVE}),
    ],
)
def test_a_users_choice_of_cpu_for_rust_stands(variables, config, expected, monkeypatch, tmp_path):
    write(".cargo/config.toml", config)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    added = environment_for(["cargo", "build"], tmp_path / "inner")
    assert {name: value for name, value in added.items() if "RUST" in name} == expected
    assert (NATIVE in adjusted(["rustc", "main.rs"], tmp_path)) == bool(expected)


@on_x86
def test_a_users_choice_of_cpu_for_go_stands(monkeypatch, tmp_path):
    monkeypatch.setenv("GOENV", "saved")
    assert environment_for(["go"], tmp_path)["GOAMD64"] >= "v2"
    write("saved", "GOAMD64=v1")
    assert "GOAMD64" not in environment_for(["go"], tmp_path)


@pytest.mark.slow
@on_x86
@pytest.mark.parametrize("version", ["1.19", "1.21"])
def test_go_is_built_for_this_cpu_in_the_compilers_own_language(version):
    folder = scaffold("go", "go")
    for name in ("go.mod", "go.work"):
        edit(f"XYZ/{name}", "go 1.21", f"go {version}")
    new_go = "func _() int { for range 2 {}; return max(1, 2) }"
    installed = subprocess.check_output(["go", "env", "GOVERSION"], text=True).split(".")[1]
    write("XYZ/src/new.go", f"package main\n\n{new_go * (int(installed) >= 22)}")
    assert check_one(folder).findings == ()
    settings = subprocess.check_output(["go", "version", "-m", "XYZ/entrant"], text=True)
    assert re.search("GOAMD64=v[234]", settings)


@pytest.mark.slow
def test_the_cause_of_a_fatal_error_in_java_is_quoted():
    folder = scaffold("java", "javac")
    crash = """try {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).putLong(0, 0);
    } catch (Exception error) {}
    """
    edit("XYZ/src/Protocol.java", "count = cards", crash + "count = cards")
    finding = only_finding(folder)
    assert (finding.kind, "SIGSEGV" in finding.message) == ("crash", True), finding.message
    edit("XYZ/testbed.toml", "-Xmx1500m", "-Xmx1k")
    assert "Too small maximum heap" in only_finding(folder).message
