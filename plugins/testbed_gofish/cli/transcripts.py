"""A game as text: `players: Blue, Green`, and then lines like `Blue asks Green for Owl: no`.

A computer's seat is written `Green=lookahead`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from testbed import InputError, games
from testbed_gofish.cli import names
from testbed_gofish.cli.record import Record
from testbed_gofish.engines import flow
from testbed_gofish.facts import Engine
from testbed_gofish.rules import Turn

_YES = "yes|y|yeah|yep|yup"
_NO = "(?:(?:no|nope|nah)[,.!]? )?go fish|no|n|nope|nah"
_ANSWER = re.compile(rf"(?:({_YES})|{_NO})[.!]*", re.IGNORECASE)
_SUIT_AND_ANSWER = re.compile(rf"(.+?)[ ,.!-]+({_ANSWER.pattern})", re.IGNORECASE)

_LONGEST_LINE = 1000
_PLAYERS = re.compile(r"players ?:(.*)", re.IGNORECASE)
_TURN = re.compile(r"(?:\d+[.)] )?(.+?) asks (.+?) for (.+)", re.IGNORECASE)
# What `display` prints between the turns. None of it could be a turn, even a mistyped one.
_COMMENTARY = re.compile(
    r"""Now\ provable\ of\ .+:.+\ ha(s|ve)\ .+\.
    | [\d,]+\ worlds?\ left\.
    | It\ is\ .+'s\ turn(\ to\ answer)?\.
    | .+\ wins\ (by\ determining\ every\ card|with\ all\ four\ cards\ of\ .+)\.
    | The\ position\ has\ been\ seen\ before:\ a\ draw\.
    | Paradox:\ .+\ broke\ reality,\ and\ loses\.""",
    re.VERBOSE,
)
_CONTRADICTS = re.compile(r"Turn \d+ contradicts:")


def parse(
    text: str,
    place: str,
    engine: Callable[[int], Engine] = lambda players: flow.ENGINE,
) -> tuple[Record, list[str]]:
    """The game, and notes on doubtful names. `engine` is given the number of players."""
    record, notes = None, []
    for number, line in _statements(text):
        games.doing(f"replaying line {number}")
        with games.located(place, number):
            if len(line) > _LONGEST_LINE:
                raise InputError(f"a line may have at most {_LONGEST_LINE:,} characters")
            line = " ".join(line.split())
            if record is None:
                seats = [seat.partition("=") for seat in _seats(line)]
                record = Record.start((name for name, _, _ in seats), engine(len(seats)))
                solvers = {n: s.strip() for n, (_, _, s) in enumerate(seats) if s.strip()}
                record = replace(record, computers=solvers)
                continue
            record, note = _after(record, line)
        if note:
            notes.append(f"{place}, line {number}: {note}")
    if record is None:
        raise InputError(f"{place} is empty: start it with a line such as `players: Blue, Green`")
    return record, notes


def as_text(record: Record, *, numbered: bool = False) -> str:
    turns = [record.line_for(turn) for turn in _all_turns(record)]
    if numbered:
        turns = [f"{number}. {turn}" for number, turn in enumerate(turns, start=1)]
    return "\n".join([heading(record), *turns]) + "\n"


def heading(record: Record) -> str:
    seats = (
        f"{name}={record.computers[seat]}" if seat in record.computers else name
        for seat, name in enumerate(record.players)
    )
    return f"players: {', '.join(seats)}"


def continued(text: str, before: Record, now: Record) -> str:
    """`text`, the transcript of `before`, brought up to `now` with its comments kept."""
    if now == before:
        return text
    old, new = _all_turns(before), _all_turns(now)
    same = 0
    while same < min(len(old), len(new)) and old[same].ask == new[same].ask:
        same += 1
    lines, (players, *turns) = dict(enumerate(text.splitlines(), start=1)), _statements(text)
    # Undone turns go, and so does `replay`'s commentary, which would be out of date.
    for number, _ in set(games.lines_of(text)) - {players, *turns[:same]}:
        _, mark, comment = lines[number].partition("#")
        lines[number] = mark + comment
        if not mark:
            del lines[number]
    if now.computers != before.computers:
        lines[players[0]] = lines[players[0]].replace(players[1], heading(now), 1)
    # After a renaming, a plural in any line might be read as another suit.
    renamed = any(a != b for a, b in zip(before.suits, now.suits, strict=False))
    for (number, statement), was, turn in zip(turns, old, new[:same], strict=False):
        if renamed or was != turn:
            lines[number] = lines[number].replace(statement, now.line_for(turn), 1)
    return "\n".join([*lines.values(), *(now.line_for(turn) for turn in new[same:])]) + "\n"


def answer_in(text: str) -> bool | None:
    """True for a yes, False for a no, and None for any other text."""
    found = _ANSWER.fullmatch(" ".join(text.split()))
    return bool(found[1]) if found else None


def suit_and_answer(text: str, record: Record) -> tuple[str, bool | None]:
    """The end of a turn: `Owl: no`, `Owl? Go fish!`, `Owl no`, or just `Owl`."""
    suit, *rest = re.split("[:?][:? ]*", text, maxsplit=1)
    if rest:
        if rest[0].strip(".!") and answer_in(rest[0]) is None:
            raise InputError(f"the answer must be yes or no, not {rest[0][:40]!r}")
        return suit, answer_in(rest[0])
    is_known = names.find_suit(suit, record.suits)[0] < len(record.suits)
    if not is_known and (found := _SUIT_AND_ANSWER.fullmatch(suit)):
        return found[1], answer_in(found[2])
    return suit if is_known else suit.rstrip(".!"), None


def _all_turns(record: Record) -> tuple[Turn, ...]:
    return (*record.turns, record.unanswered) if record.unanswered else record.turns


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that give the players and the turns, without `replay`'s commentary."""
    raw, players, contradicts = text.splitlines(), list[str](), False
    for number, line in games.lines_of(text):
        if not players:
            players = [seat.split("=")[0].strip() for seat in line.partition(":")[2].split(",")]
            yield number, line
            continue
        indented, is_turn = raw[number - 1].startswith("  "), " asks " in line.lower()
        name, gap, cards = line.partition("  ")
        is_hand = indented and gap and name in players and not re.search(":| for ", cards)
        if _CONTRADICTS.fullmatch(line):
            contradicts = True  # the indented turns that follow are quotations
        elif contradicts and indented:
            continue
        elif is_turn or not (is_hand or _COMMENTARY.fullmatch(line[:_LONGEST_LINE])):
            yield number, line


def _seats(line: str) -> list[str]:
    if not (found := _PLAYERS.fullmatch(line)):
        raise InputError(f"the first line must be like `players: Blue, Green`, not {line[:60]!r}")
    listed = [name for name in re.split("[,;]", found[1]) if name.strip()]
    return listed if len(listed) > 1 else found[1].strip(",; ").split()


def _after(record: Record, line: str) -> tuple[Record, str]:
    if not (found := _TURN.fullmatch(line)):
        raise InputError(f"a turn is like `Blue asks Green for Narwhal: no`, not {line[:60]!r}")
    suit, yes = suit_and_answer(found[3], record)
    ask, name, note = record.understand(found[1], found[2], suit)
    is_new = ask.suit == len(record.suits)
    if is_new and not record.table.answers(ask) and (meant := names.resembled(name, record.suits)):
        note = f"{name} would be a new suit, which is a paradox. Did you mean {meant}?"
        if yes is not None:  # nobody answers a paradox, so the table heard an old suit
            raise InputError(f"{note} If not, leave out the answer.")
    return record.after(ask, name, yes), note
