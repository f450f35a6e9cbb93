"""The folders that `testbed new` writes for JavaScript, Rust, Java and Go."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

import testbed
from support import check_one, cli, only_finding, write


class Scaffold(NamedTuple):
    language: str
    #: It must work, although the language or its tools keep it for something else.
    name: str
    version_command: str
    score_file: str


SCAFFOLDS = {
    "js": Scaffold("JavaScript", "node_modules", "node --version", "node_modules.js"),
    "rust": Scaffold("Rust", "test", "rustc --version", "src/score.rs"),
    "java": Scaffold("Java", "Score", "javac --version", "src/Score.java"),
    "go": Scaffold("Go", "main", "go version", "src/score.go"),
}
# For the start of `score`: on a hand of only kings and aces, it prints, and then crashes.
FAULTS = {
    "js": """
        if (cards.every((card) => "KA".includes(card[0]))) {
          console.log("stray");
          throw new Error("too high");
        }""",
    "rust": """
        if cards.iter().all(|card| card % 13 > 10) {
            println!("stray");
            library::fail();
        }""",
    "java": """
        if (java.util.Arrays.stream(cards).allMatch(card -> card % 13 > 10)) {
            System.out.println("stray");
            mine.Library.fail();
        }""",
    "go": """
        high := true
        for _, card := range cards { high = high && card%13 > 10 }
        if high { fail() }""",
}
# What those call. Each is where the scaffold's comments say to put it.
LIBRARIES = {
    "js": {},
    "rust": {
        "lib/mine/Cargo.toml": '[package]\nname = "library"\nversion = "0.1.0"\n[workspace]',
        "lib/mine/src/lib.rs": 'pub fn fail() { panic!("too high") }',
    },
    "java": {
        "src/mine/Library.java": """
            package mine;
            public class Library { public static void fail() { throw new Error("too high"); } }"""
    },
    "go": {
        "src/mine.go": """
            package main
            import "fmt"
            func fail() { fmt.Println("stray"); panic("too high") }"""
    },
}

pytestmark = pytest.mark.slow


@pytest.fixture(params=SCAFFOLDS)
def kind(request):
    tool = SCAFFOLDS[request.param].version_command.split()[0]
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    return request.param


@pytest.fixture
def folder(kind, monkeypatch):
    """A new scaffold, inside a project that has its own ideas."""
    write("package.json", '{"type": "module"}')
    write("Cargo.toml", "[workspace]")
    write("go.work", "go 1.19")
    monkeypatch.setenv("CARGO_TARGET_DIR", str(Path("elsewhere").resolve()))
    assert cli("new", kind, SCAFFOLDS[kind].name).returncode == 0
    return Path(SCAFFOLDS[kind].name).resolve()


def output_of(command, folder):
    return subprocess.check_output(command.split(), cwd=folder, text=True)


def test_a_scaffold_passes_as_written(kind, folder):
    scaffold = SCAFFOLDS[kind]
    output_of("git init --quiet", folder)
    output_of("git add .", folder)

    result = check_one(folder)

    assert (result.name, result.findings) == (scaffold.name, ())
    assert result.details["language"] == scaffold.language
    version = re.search(r"\d+(\.\d+)*", output_of(scaffold.version_command, folder))[0]
    assert version in result.details["runtime"]
    assert output_of("git ls-files --modified --others --exclude-standard", folder) == ""


def test_a_crash_in_score_names_its_hand_and_its_cause(kind, folder):
    score = folder / SCAFFOLDS[kind].score_file
    score.write_text(
        re.sub(r" score\(.*\{", lambda line: line[0] + FAULTS[kind], score.read_text())
    )
    for path, text in LIBRARIES[kind].items():
        write(folder / path, text)
    if kind == "rust":
        cargo = folder / "Cargo.toml"
        line = '[dependencies]\nlibrary = { path = "lib/mine" }'
        cargo.write_text(cargo.read_text().replace("[dependencies]", line))

    finding = only_finding(folder)

    assert finding.kind in ("exit", "exception"), finding  # the print did not get in first
    assert "too high" in finding.message
    (hand,) = finding.hands
    assert {card % 13 for card in hand} == {11, 12}
    assert testbed.format_cards(hand) in finding.message
