from pathlib import Path

import pytest

import testbed
from report_pages import markdown_page
from support import DATA, QUICK, check_one, cli, cli_json, kinds, refused, write

EXAMPLE = DATA / "gofish-example.txt"
LINES = EXAMPLE.read_text().splitlines()
TYPED = ["Green Narwhal", "no", "red for Butterfly", "y", "Red asks Green for any Turtle?", "yes"]
TYPED += ["Red narwhals", "yes", "ask Blue for Turtle", "yes", "Blue, butterflies", "No."]

PLUGIN = """
import os, random, testbed
from testbed import hookimpl
from testbed_gofish import Ask, Gives, Lacks
from testbed_gofish.engines import flow
from testbed_gofish.{base} import *

@hookimpl
def gofish_info():
    return testbed.PluginInfo("mine")

@hookimpl
def gofish_{hook}:
    return {result}
"""


def plugin(base, hook, result):
    return write("mine.py", PLUGIN.format(base=base, hook=hook, result=result))


def talk(*arguments, lines=()):
    done = cli("gofish", "play", *arguments, stdin="".join(f"{line}\n" for line in lines))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_replay_in_json_by_either_engine():
    replayed = cli_json("gofish", "replay", EXAMPLE)
    assert replayed == cli_json("gofish", "replay", EXAMPLE, "--solver", "worlds")
    assert [turn["worlds"] for turn in replayed["turns"]] == [30, 16, 10, 7, 2, 1]
    first = {"Blue": {"Narwhal": [1, 4]}, "Green": {"Narwhal": [0, 0]}, "Red": {"Narwhal": [0, 3]}}
    assert replayed["turns"][0]["bounds"] == first
    assert (replayed["winner"], replayed["loser"]) == ("Red", None)


def test_replay_draws_the_table_and_says_what_is_new():
    first, _, third, *_, last = cli("gofish", "replay", EXAMPLE).stdout.split("\n\n")
    assert "Blue   Narwhal ??? ??? ???\n  Green  (not Narwhal) (not Narwhal)" in first
    assert "Now provable of Narwhal: Blue has at least 2; Red has at most 2." in third
    assert last == "Red wins by determining every card.\n"


def test_a_paradox_is_a_result_and_not_bad_input():
    game = write("game.txt", "\n".join([*LINES[:3], "Red asks Green for Turtle: no"]))
    replayed = cli_json("gofish", "replay", game)
    assert (replayed["loser"], replayed["contradicts"]) == ("Green", [1, 2])
    text = cli("gofish", "replay", game).stdout
    assert text.endswith(f"contradicts:\n  1. {LINES[1]}\n  2. {LINES[2]}\n")


def test_bad_input_names_its_line():
    text = "\n".join([*LINES[:2], "Red asks Blue for Owl: no"])
    assert "input, line 3: it is Green's turn" in refused("gofish", "replay", "-", stdin=text)
    assert "limit of 1 MB" in refused("gofish", "replay", write("big.txt", "#" * 2**21))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve --players 5", "2 to 4 players"),
        ("play Solo", "2 to 12 players"),
        ("play A B C D E=perfect", "at most 4 players"),
        ("play A B=flow", "is no player"),
        ("play A B=", "give a solver"),
        ("tournament random", "name 2 to 12"),
        ("tournament perfect random random random random", "at most 4 players"),
    ],
)
def test_bad_usage(arguments, message):
    assert message in refused("gofish", *arguments.split(), stdin="")


def test_a_real_table_is_refereed_and_saved():
    text = talk("Blue", "Green", "Red", "--save", "kept.txt", lines=[*TYPED, "save copy.txt"])
    assert "Red asks you for Turtle (only yes is legal)" in text
    assert "narwhals is taken to be Narwhal." in text
    assert "Red wins by determining every card." in text
    assert Path("kept.txt").read_text() == Path("copy.txt").read_text() == EXAMPLE.read_text()


def test_typos_hints_and_undoing_a_paradox():
    typed = ["Mauve Owl", "undo", "Red Owl", "undo", *TYPED[:5], "hint", "perhaps", "no"]
    typed += ["lose", "undo"]
    text = talk("Blue", "Green", "Red", "--save", "game.txt", lines=[*typed, *TYPED[4:]])
    assert text.count("Sorry") == 3
    assert "Say yes." in text
    assert "Green broke reality" in text
    assert Path("game.txt").read_text() == EXAMPLE.read_text()


def test_saving_never_replaces_another_file():
    mine = write("notes.txt", "precious")
    assert "already exists" in talk("A", "B", lines=["save notes.txt"])
    assert "already exists" in refused("gofish", "play", "A", "B", "--save", mine, stdin="")
    assert mine.read_text() == "precious"


def test_a_tilde_that_is_nobodys_home_is_part_of_a_files_name():
    assert "Saved in ~game.txt." in talk("A", "B", lines=["save ~game.txt"])


def test_a_saved_game_goes_on_against_computers():
    game = write("game.txt", "\n".join(LINES[:3]))
    text = talk("Blue=perfect", "green=lookahead", "Red=random", "--resume", game, "--save", game)
    replayed = cli("gofish", "replay", game).stdout
    heading = "players: Blue=perfect, Green=lookahead, Red=random"
    assert game.read_text().splitlines()[:3] == [heading, *LINES[1:3]]
    assert text.splitlines()[-1] == replayed.splitlines()[-1]
    assert "turn" not in text.splitlines()[-1]


def test_undo_goes_back_past_the_computers_turns():
    lines = ["random 2 Owl", "undo", "quit"]
    assert "Back to turn 1." in talk("Me", "random", "random", "--seed", 2, lines=lines)


def test_twelve_can_play():
    assert "12. " in talk(*["random"] * 12)


OBSERVE, BOUNDS = "observe(knowledge, fact)", "bounds(knowledge)"


@pytest.mark.parametrize(
    ("base", "hook", "result", "kind"),
    [
        (
            "engines.flow",
            BOUNDS,
            "[list(zip(*r)) for r in zip(knowledge.least, knowledge.most)]",
            "bound",
        ),
        ("engines.flow", BOUNDS, "7", "answer"),
        (
            "engines.flow",
            OBSERVE,
            "flow.gofish_observe(knowledge, fact) or knowledge",
            "missed_paradox",
        ),
        ("engines.flow", OBSERVE, "None", "false_paradox"),
        ("engines.flow", "worlds(knowledge)", "1", "worlds"),
        ("players.random", "ask(table, rng)", "Ask(table.turn, 0)", "illegal_move"),
        (
            "players.random",
            "ask(table, rng)",
            "Ask((table.turn + 1) % table.players, 0)",
            "illegal_move",
        ),
        ("players.random", "answer(table, ask, rng)", "False", "illegal_move"),
        ("players.random", "ask(table, rng)", "random.choice(table.asks())", "unrepeatable"),
        ("players.random", "most_players_checked()", "2", "hook"),
        ("facts", "ask(table, rng)", "None", "hook"),
        ("facts", "most_players()", "3", "hook"),
    ],
)
@pytest.mark.slow
def test_the_check_catches_an_outside_plugin(base, hook, result, kind):
    assert kinds(check_one(plugin(base, hook, result))) == [kind]


@pytest.mark.slow
def test_a_bound_that_is_wrong_only_at_a_large_table_is_caught_and_shown():
    wrong = "[[(a * (len(h) < 8), b) for a, b in h] for h in flow.gofish_bounds(knowledge)]"
    (finding,) = check_one(plugin("engines.flow", BOUNDS, wrong)).findings
    assert finding.kind == "bound"
    assert "players: P0, P1, P2, P3, P4, P5, P6, P7" in finding.message


@pytest.mark.slow
def test_the_engines_are_checked_against_each_other():
    flow, worlds = testbed.check("gofish.flow", "gofish.worlds", settings=QUICK)
    assert (flow.passed, worlds.passed, flow.agrees_with) == (True, True, ("gofish.worlds",))
    assert flow.coverage == "301 seeded games of 2 to 12 players, against Hall's theorem"
    assert worlds.coverage == "290 seeded games of 2 to 4 players, against Hall's theorem"


@pytest.mark.usefixtures("brief_rounds")
@pytest.mark.slow
def test_the_report_has_the_tournament_and_time_against_players():
    settings = testbed.Settings(workloads=["tournament", "turn-2", "turn-6"])
    results = testbed.run("gofish.flow", "gofish.random", output="out", settings=settings)
    (won,) = (t.quality.figures[0].value for t in results.timings if t.quality)
    assert 25 < won < 40
    head = next(row for row in markdown_page().rows if "turn-2" in row[-2])
    assert [cell[:6] for cell in head[1:]] == ["tourna", "turn-2", "turn-6"]
    assert "Won, %" in markdown_page().text


def test_a_resumed_transcript_keeps_its_comments():
    start = ["# Friday", "Players: Blue, Green, Red", f"{LINES[1]}  # bold", "", LINES[2]]
    saved = write("game.txt", "\n".join(start))
    talk("--resume", saved, "--save", saved, lines=TYPED[4:6])
    assert saved.read_text().splitlines() == [*start, LINES[3]]
    talk("--resume", saved, "--save", saved, lines=["undo", "undo"])
    assert saved.read_text().splitlines() == start[:-1]


def test_an_unsaved_game_is_printed_however_it_is_left():
    assert "\n".join(LINES[:2]) in talk("Blue", "Green", "Red", lines=TYPED[:2])
    assert "not saved" not in talk("Blue", "Green", "Red", lines=[*TYPED[:2], "save game.txt"])

    broken = plugin("players.random", "ask(table, rng)", "1 / 0")
    done = cli("gofish", "play", "Blue", f"Green={broken}", "Red", stdin="Red Owl\nyes\n")
    assert done.returncode == 1
    assert "players: Blue, Green=./mine.py, Red\nBlue asks Red for Owl: yes" in done.stdout


def test_a_hint_that_crashes_leaves_the_game_going():
    broken = plugin("players.random", "ask(table, rng)", "os.abort()")
    said = talk("Blue", "Green", "Red", "--solver", broken, lines=["hint", "hint", *TYPED])
    assert said.count("Sorry: [crash]") == 2
    assert "Red wins" in said


def test_an_ask_in_a_sentence_names_only_the_suit():
    said = talk("Blue", "Green", "Red", lines=["Green, do you have any Owls?", "no"])
    assert "? Owls is a new suit." in said


@pytest.mark.parametrize(
    ("first", "second", "note"),
    [
        ("Index", "Indices", "taken to be"),
        ("Matrix", "Matrices", "taken to be"),
        ("Axis", "Axes", "taken to be"),
        ("Datum", "Data", "taken to be"),
        ("Octopus", "Octopodes", "taken to be"),
        ("Cherub", "Cherubimmen", "a new suit, and not"),
        ("Owl", "Tawny Owl", "a new suit, and not"),
    ],
)
def test_a_kindred_name_never_passes_in_silence(first, second, note):
    game = f"players: A, B, C\nA asks B for {first}: yes\nB asks C for {second}: yes"
    assert f"{second} is {note} {first}" in (cli("gofish", "replay", "-", stdin=game).stderr)


PETS = "players: Ann, Bob, Cy\nAnn asks Bob for dogs: no\nBob asks Cy for cats: yes\n"
ALL_NAMED = PETS + "Cy asks Bob for owls: yes\n"


def resumed(start, *lines):
    """What was said, and the lines that were added to the file."""
    game = write("game.txt", start)
    return talk("--resume", game, lines=lines), game.read_text().removeprefix(start)


@pytest.mark.parametrize("typo", ["doggs", "dgos", "dohs", "dogs yse"])
@pytest.mark.parametrize("then", ["yes", "Cy dogs"])
def test_a_mistyped_suit_is_queried(typo, then):
    said, added = resumed(ALL_NAMED, f"Cy {typo}", then, "yep")
    assert "Did you mean dogs?" in said
    assert added == "Ann asks Cy for dogs: yes\n"


def test_one_suit_too_many_loses_only_on_purpose():
    assert resumed(ALL_NAMED, "Cy xyzzy", "yes", "Cy doggs", "no", "no")[1] == ""
    said, added = resumed(ALL_NAMED, "Cy yaks", "lose")
    assert ("Ann broke reality" in said, added) == (True, "Ann asks Cy for yaks?\n")


def test_a_correction_that_is_a_paradox_is_not_played_at_once():
    said, added = resumed("players: Ann, Bob, Cy\nAnn asks Bob for dogs: no\n", "Cy dgos", "yes")
    assert ("Asking for dogs would be a paradox" in said, added) == (True, "")


def test_a_new_suit_may_resemble_an_old_one():
    assert resumed(PETS, "Bob bats yes", "no")[1] == "Cy asks Bob for bats: yes\n"


def test_names_may_be_shortened():
    assert resumed(ALL_NAMED, "c d y")[1] == "Ann asks Cy for dogs: yes\n"
    said, added = resumed(PETS, "a ca", "y", "n")
    assert ("Did you mean cats?" in said, added) == (True, "Cy asks Ann for cats: no\n")


@pytest.mark.parametrize(
    "turn", ["Bob dogs go fish", "Bob, got any dogs? Nope.", "1. Ann asks Bob for dogs: no"]
)
def test_a_whole_turn_on_one_line(turn):
    assert resumed("players: Ann, Bob, Cy\n", turn)[1] == "Ann asks Bob for dogs: no\n"


def test_nobody_answers_for_a_computer_or_asks_out_of_turn():
    said = talk("Ann", "Bob=random", "Cy", lines=["Bob dogs yes", "Cy asks Ann for dogs"])
    assert "give only the ask" in said
    assert "it is Ann's turn" in said


def test_a_game_may_stop_between_an_ask_and_its_answer():
    assert resumed(PETS, "Bob owls")[1] == "Cy asks Bob for owls?\n"
    assert cli("gofish", "replay", "game.txt").stdout.endswith("It is Bob's turn to answer.\n")
    assert len(cli_json("gofish", "replay", "game.txt")["turns"]) == 2
    talk("--resume", "game.txt", lines=["yes"])
    assert Path("game.txt").read_text() == ALL_NAMED
    assert resumed(PETS, "Bob owls", "undo")[1] == ""


def test_a_renamed_suit_is_in_the_log_and_the_file():
    start = PETS.replace("dogs: no", "dogs: no  # bold")
    lines = ["rename dogs cat", "rename emus to x", "rename", "rename do to sea lions", "log"]
    said, saved = resumed(start, *lines)
    assert said.count("Sorry") == 3
    assert "players: Ann, Bob, Cy\n1. Ann asks Bob for sea lions: no\n2. Bob asks" in said
    assert saved == start.replace("dogs", "sea lions")


def test_save_leaves_the_resumed_file_alone():
    talk("--resume", write("old.txt", PETS), "--save", "new.txt", lines=["Bob owls yes"])
    assert (Path("old.txt").read_text(), Path("new.txt").read_text()) == (PETS, ALL_NAMED)


def test_an_answer_in_place_of_a_suit_names_no_suit():
    text = talk("Alice", "Bob", lines=["Bob go fish"])
    assert ("name the suit too" in text, "new suit." in text) == (True, False)


START = "players: Ann, Bob, Cy\n"


@pytest.mark.parametrize(
    "turn",
    [
        *("Bob says no", "Bob said yes", "Bob answers: no", "Bob has none", "Bob doesn\u2019t"),
        *("Bob otters noo", "Bob otters yse", "Bob otters go fsh", "Bob otters no thanks"),
        *("Bob, do you have any otters please?", "Bob give me your otters", "Bob has otters"),
        *("Bob nooo", "Bob yess", "Bob gofish", "Bob Cy", "Bob undo", "Bob otters/", "Bob any"),
        "Bob sea lions",
    ],
)
@pytest.mark.parametrize("start", [START, "players: Cy, Ann, Bob\nCy asks Ann for Yak: no\n"])
def test_a_doubtful_suit_is_not_named_unasked(start, turn):
    said, added = resumed(start, turn)
    assert (added, "Sorry" in said) == ("", False)
    assert "Did you mean" in said or "Name a new suit" in said


@pytest.mark.parametrize(
    ("lines", "added"),
    [
        (["Bob, do you have any otters please?", "yes", "no"], "Ann asks Bob for otters: no\n"),
        (["Bob otters noo", "y", "no"], "Ann asks Bob for otters: no\n"),
        (["Bob says no", "no", "Bob otters no"], "Ann asks Bob for otters: no\n"),
        (["Bob sea lions no", "yes"], "Ann asks Bob for sea lions: no\n"),
        (['Bob "sea lions" no'], "Ann asks Bob for sea lions: no\n"),
        (["Bob pieces of eight", "no", "yes"], "Ann asks Bob for pieces of eight?\n"),
        (["Bob fish"], "Ann asks Bob for fish?\n"),
        (["Bob 7s"], "Ann asks Bob for 7s?\n"),
        (["Bbo otters", "yes", "no"], "Ann asks Bob for otters: no\n"),
        (["Bbo otters", "no"], ""),
        (["Anm asks Bbo for otters please", "yes", "yes", "yes"], "Ann asks Bob for otters?\n"),
    ],
)
def test_what_a_query_leads_to(lines, added):
    assert resumed(START, *lines)[1] == added


@pytest.mark.parametrize("typed", [["Bob owls", "no"], ["Bob owls no"], ["Bob owls no", "nope"]])
def test_an_answer_that_is_a_paradox_is_queried(typed):
    said, added = resumed(PETS, *typed)
    assert ("Saying no would be a paradox" in said, added) == (True, "Cy asks Bob for owls?\n")
    assert resumed(PETS, *typed, "yes")[1] == "Cy asks Bob for owls: yes\n"
    assert "Bob broke reality" in resumed(PETS, *typed, "lose")[0]


def test_an_ask_for_an_old_suit_that_is_a_paradox_is_queried():
    start = START + "Ann asks Bob for dogs: no\n"
    assert resumed(start, "Cy dogs", "yes")[1] == ""
    assert "Bob broke reality" in resumed(start, "Cy dogs", "lose")[0]


def test_computers_keep_their_seats_until_they_are_named_again():
    talk("Ann", "Bob=lookahead", "Cy", "--save", "game.txt")
    talk("--resume", "game.txt", lines=["Bob dogs"])
    played = Path("game.txt").read_text()
    assert played.startswith("players: Ann, Bob=lookahead, Cy\nAnn asks Bob for dogs: ")
    assert "\nBob asks " in played
    replayed = cli("gofish", "replay", "game.txt").stdout
    assert cli("gofish", "replay", "-", stdin=replayed).stdout == replayed
    talk("--resume", "game.txt", "Bob")
    assert Path("game.txt").read_text() == played.replace("=lookahead", "")


def test_an_old_transcripts_computers_are_known_by_their_names():
    saved = resumed("players: Ann, random 2, Cy\n", "random dogs")[1]
    assert saved.startswith("players: Ann, random 2=random, Cy\nAnn asks random 2 for dogs: ")


@pytest.mark.parametrize("written", ["mine.py", "./mine.py", "mine"])
def test_a_transcript_cannot_make_a_file_run(written):
    mine = plugin("players.random", "ask(table, rng)", "table.asks()[0]")
    write("mine/mine.py", mine.read_text())
    game = write("game.txt", f"players: Bob={written}, Ann\n")
    assert "Add Bob=PATH" in refused("gofish", "play", "--resume", game, stdin="")
    assert "Bob asks you for" in talk("--resume", game, f"Bob={mine.resolve()}")
    assert game.read_text().startswith("players: Bob=./mine.py, Ann\n")


def test_comments_outlast_the_turns_that_are_undone():
    start = PETS.replace("yes", "yes  # lucky") + "# to be continued\n"
    saved = resumed(start, "undo")[1]
    assert saved == START + "Ann asks Bob for dogs: no\n# lucky\n# to be continued\n"
