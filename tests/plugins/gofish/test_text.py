from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import DATA
from testbed import InputError
from testbed.games import LoadedPlugin
from testbed_gofish.cli import display, names, transcripts
from testbed_gofish.cli.record import Record
from testbed_gofish.engines import flow
from testbed_gofish.refereeing import RANDOM, play

EXAMPLE = (DATA / "gofish-example.txt").read_text()


def parse(text):
    return transcripts.parse(text, "game.txt")


def test_a_saved_transcript_is_the_one_that_was_read():
    assert transcripts.as_text(parse(EXAMPLE)[0]) == EXAMPLE


def test_a_transcript_as_people_type_it():
    record, notes = parse(
        "# Friday\r\nPlayers : Blue,Green ,  Red,\r\n\r\n"
        "1. blue ASKS green for any Narwhal? No.\r\n"
        "Green\tasks Red for a Butterfly : Y  # lucky\r\n"
        "Red asks Green for Turtle:yes\r\n"
        "Blue asks Red for narwhals: yes\r\n"
        "Green asks Blue for TURTLE: yes\r\n"
        "Red asks Blue for butterflies: no"
    )
    assert record == parse(EXAMPLE)[0]
    assert notes == [
        "game.txt, line 7: narwhals is taken to be Narwhal.",
        "game.txt, line 9: butterflies is taken to be Butterfly.",
    ]


@pytest.mark.parametrize(
    "pair",
    [
        *("Narwhal/Narwhals", "butterfly/Butterflies", "fox/foxes", "wolf/wolves", "mouse/mice"),
        *("goose/geese", "octopus/octopi", "octopuses/octopi", "pie/pies", "horse/horses"),
        *("sea lion/Sea-Lions", "bird of prey/birds of prey", "child/children", "quiz/quizzes"),
        *("Stra\u00dfe/STRASSE", "caf\u00e9/cafe\u0301s"),
    ],
)
def test_one_suit_in_two_forms(pair):
    for first, second in (forms := list(map(names.suit_name, pair.split("/"))), forms[::-1]):
        assert names.find_suit(second, ["Yak", first])[0] == 1


def test_other_names_are_other_suits_with_a_note_if_they_are_close():
    assert names.find_suit("Cape", ["Cap"])[0] == names.find_suit("Capes", ["Cap"])[0] == 1
    assert names.find_suit("Narwal", ["Narwhal"]) == (1, "Narwal is a new suit, and not Narwhal.")
    assert names.find_suit("Turtle", ["Narwhal"]) == (1, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "game.txt is empty"),
        ("Blue asks Green for X: no", "line 1: the first line must be"),
        ("players: Blue", "line 1: a table has 2 to 12 players, not 1"),
        ("players: " + ",".join("ABCDEFGHIJKLM"), "not 13"),
        ("players: Blue, BLUE", "two players are called BLUE"),
        ("players: A, B\nA asks Z for X: no", "line 2: 'Z' is not a player"),
        ("players: A, B\n\nB asks A for X: no", "line 3: it is A's turn"),
        ("players: A, B\nA asks A for X: no", "must ask an opponent"),
        ("players: A, B\nA asks B for X: maybe", "yes or no, not 'maybe'"),
        (
            "players: A, B\nA asks B for X\nB asks A for X: no",
            "line 3: the ask before this needs an",
        ),
        ("players: Al, Bob, Bo2\nAl asks Bo for X: no", "is the start of Bob and Bo2"),
        ("players: Al, Bob\nAl asks Bbo for X: no", "Did you mean Bob?"),
        ("players: Al, Bob\n  Al  aks Bob for X", "line 2: a turn is like"),
        (EXAMPLE.replace("Red for Narwhal", "Red for Nrawhal"), "line 5: .* you mean Narwhal?"),
        ("players: A, B\nA asks B for \x1b[2J: no", "cannot be shown"),
        ("players: A, B\n" + "A asks " * 9999, "at most 1,000 characters"),
        (EXAMPLE + "Blue asks Red for Narwhal: no", "line 8: the game ended on turn 6"),
    ],
    ids=range(17),
)
def test_bad_transcripts(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def usable(text):
    with suppress(InputError):
        return names.suit_name(text)


@given(
    st.lists(st.text(min_size=1).map(usable).filter(bool), min_size=3, max_size=3), st.integers()
)
def test_any_game_under_any_names_survives_saving(words, seed):
    record = Record.start(f"{word[:30]} {seat}" for seat, word in enumerate(words))
    for _, turn, _ in play([RANDOM] * 3, str(seed)):
        suit = names.suit_name(f"{words[turn.ask.suit][:30]} {turn.ask.suit}")
        record = record.after(turn.ask, suit, turn.yes)
    for text in printed(record):
        assert parse(text)[0] == record


def printed(record):
    """The transcript, the log, and the output of `replay`."""
    engine = LoadedPlugin("flow", flow.ENGINE._asdict())
    text = transcripts.as_text(record)
    replayed, _ = display.replay(engine, text, "game.txt", False)
    return text, transcripts.as_text(record, numbered=True), replayed


@pytest.mark.parametrize(
    "end",
    [
        "Red asks Green for Turtle: no",  # a paradox
        "Red asks Green for Big Nope?",
        "Red asks Green for Turtle: yes\nBlue asks Red for Yak",  # one suit too many
        "",
    ],
)
def test_all_that_is_printed_of_a_paradox_or_an_unfinished_game_is_read_back(end):
    record, _ = parse("\n".join([*EXAMPLE.splitlines()[:3], end]))
    for text in printed(record):
        assert parse(text)[0] == record
        assert parse(transcripts.continued(text, record, record.until(1)))[0] == record.until(1)


@pytest.mark.parametrize("answer", [": go fish", "? Nope!", " no", ", No, go fish.", " - nah"])
def test_ways_to_say_no(answer):
    assert parse(EXAMPLE.replace(": no", answer))[0] == parse(EXAMPLE)[0]


def test_a_stored_game_that_was_lost_by_a_typo_still_opens():
    record, notes = parse("\n".join([*EXAMPLE.splitlines()[:4], "Blue asks Red for Narwal"]))
    assert record.table.loser == 0
    assert notes[0].endswith("Did you mean Narwhal?")


@given(st.integers(0, len(EXAMPLE)), st.integers(0, 12), st.text(max_size=6))
def test_a_damaged_transcript_is_read_or_refused_with_its_place(at, cut, junk):
    try:
        outcome = len(parse(EXAMPLE[:at] + junk + EXAMPLE[at + cut :])[0].turns) <= 6
    except InputError as error:
        outcome = str(error).startswith("game.txt, line ")
    assert outcome
