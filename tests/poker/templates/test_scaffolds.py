"""The folders that `testbed new` writes for JavaScript, Rust, Java and Go, and for variants."""

import re
import shutil
import subprocess
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest

import testbed
from support import check_one, cli, cli_json, needs_cpp, only_finding, refused, write
from testbed.poker import Variant, high_hand, judge
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.rules import variants
from testbed.poker.templates.facts import Facts, template_folders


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
# Between them, these take every branch of the templates for variants.
UNLIKE_VARIANTS = ["omaha-low", "short-deck-trips", "razz", "stud-low", "deuce-seven", "badugi"]
# A sample could miss the hand in which it matters most whether an ace is low.
ACE_AND_LOWEST = {
    "omaha-low": "Ac 2d Kh Ks on 3h 4s 5c Jd Qd",
    "short-deck-trips": "Ac 6d 7h 8s 9c Jd Qh",
    "razz": "Ac 2d 3h 4s 5c Jd Qh",
    "stud-low": "Ac 2d 3h 4s 5c Jd Qh",
    "deuce-seven": "Ac 2d 3h 4s 5c",
    "badugi": "Ac 2d 3h 4s",
}


def require_tools(kind):
    if kind in SCAFFOLDS and not shutil.which(tool := SCAFFOLDS[kind].version_command.split()[0]):
        pytest.skip(f"needs {tool}")


@pytest.fixture(params=SCAFFOLDS)
def kind(request):
    require_tools(request.param)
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("kind", "variant"),
    [
        *product(["python", "c", *SCAFFOLDS], UNLIKE_VARIANTS),
        *(pytest.param("cpp", variant, marks=needs_cpp) for variant in UNLIKE_VARIANTS),
    ],
)
@pytest.mark.slow
def test_a_scaffold_for_a_variant_declares_it_and_plays_it(kind, variant, monkeypatch):
    """On a sample of the classes, which is much quicker than the check."""
    require_tools(kind)
    monkeypatch.setenv("CARGO_PROFILE_RELEASE_LTO", "off")  # which would take most of the time
    testbed.new(kind, "XYZ", variant=variant)
    examples, _ = one_hand_per_class(variants.variant_named(variant), testbed.Settings.seed)
    reached = examples.tolist()
    hands = [*reached[:: 1 + len(reached) // 100], ACE_AND_LOWEST[variant]]

    judged = judge(*hands, plugin="./XYZ")

    by_the_rules = judge(*hands, variant=variant)
    assert [each.hand_class for each in judged] == [each.hand_class for each in by_the_rules]


@pytest.mark.parametrize("variant", [each.name for each in variants.BUILT_IN[1:]])
def test_every_kind_names_its_variant(variant):
    for kind in template_folders():
        files = testbed.new(kind, "XYZ", kind, variant=variant)
        assert any(f'"{variant}"' in file.read_text() for file in files), kind


@pytest.mark.parametrize("kind", template_folders())
def test_a_scaffold_for_holdem_has_no_other_variants_rules(kind):
    text = "".join(file.read_text() for file in testbed.new(kind, "XYZ"))
    assert not re.search(r"--variant|hole cards|the lowest wins|is low|deck starts", text)


def test_the_facts_about_a_variant_come_from_its_ranking():
    facts = {each.name: Facts(each) for each in variants.BUILT_IN}

    def those_with(fact):
        return {name for name, each in facts.items() if getattr(each, fact)}

    eights = {"omaha-low", "omaha5-low", "stud-low"}
    assert those_with("ace_is_low") == {*eights, "razz", "badugi"}
    assert those_with("lowest_wins") == {*those_with("ace_is_low"), "deuce-seven"}
    assert those_with("has_wheel") == facts.keys() - those_with("lowest_wins")
    assert (those_with("needs_eight"), those_with("suits_differ")) == (eights, {"badugi"})
    assert facts["razz"].categories[3:] == ["three of a kind", "full house", "four of a kind"]
    assert facts["deuce-seven"].categories == facts["holdem"].categories
    assert facts["short-deck"].categories[4:7] == ["straight", "full house", "flush"]


def test_holdem_is_the_default():
    files = testbed.new("c", "XYZ", "default")
    written = cli_json("new", "c", "XYZ", "--variant", "holdem")
    assert [Path(file).read_text() for file in written] == [file.read_text() for file in files]


def test_a_variant_that_has_no_template_is_refused(monkeypatch):
    royal = Variant("royal", 7, high_hand, faces=range(8, 13))
    monkeypatch.setattr(variants, "all_variants", lambda: (*variants.BUILT_IN, royal))
    assert "no template for royal" in refused("new", "c", "XYZ", "--variant", "royal")
    assert "omaha" in refused("new", "c", "XYZ", "--variant", "omha")
    assert "guess has no variants" in refused("new", "guess", "XYZ", "--variant", "omaha")
    assert not Path("XYZ").exists()
