"""Reading what a person types during a game.

It is looser than a transcript: a suit's name may be shortened, and a typo can be queried.
A new suit is named without a query only if it is one word that could be nothing else, or in quotes.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from testbed import InputError, games
from testbed_gofish.cli import names, transcripts
from testbed_gofish.cli.record import Record
from testbed_gofish.rules import Ask

_ASKER = re.compile(r"(?:\d+[.)] )?(?:(.+?) asks|ask) ", re.IGNORECASE)
_ASKING = "(?:for|do you have|have you got|have you|got)"
# Words that are said around the name of a suit, or that are commands. None is likely to be a suit.
_TALK = frozenset(
    re.findall(
        r"\S+",
        """
        a an any some the of for to about with and or but so then now again too also either more
        i me my you your u he she they it him her them his their this that these those one what
        say says said saying answer answers answered reply replies replied tell tells told
        ask asks asked has have had hasn't haven't hasnt havent got get gets give gives gave
        do does did don't doesn't didn't dont doesnt is are was isn't can could would will won't
        want wants need needs hold holds please pls plz thanks thank sorry ok okay sure
        y n ye ya maybe perhaps not none nothing never go goes um uh er hmm oh oops wait well hey hi
        hint undo table log rename save help quit exit lose pass skip
        """,
    )
)
_ANSWERS = ("yes", "yeah", "yep", "yup", "no", "nope", "nah", "gofish")


class TypedTurn(NamedTuple):
    """An ask, and perhaps its answer. `note` says how the suit's name was read."""

    ask: Ask
    suit: str
    yes: bool | None
    note: str = ""


class Query(NamedTuple):
    """A question about what was typed. `outcomes` are by reply: yes, no or lose."""

    question: str
    outcomes: Mapping[str, "TypedTurn | Query"]


def turn_in(reply: str, record: Record) -> TypedTurn | Query:
    """`Green Owl`, `Green, do you have any Owls? Go fish!`, or a line of a transcript."""
    words, asker = " ".join(reply.split()), record.players[record.table.turn]
    if found := _ASKER.match(words):
        words, asker = words[found.end() :], found[1] or asker
    known = "|".join(map(re.escape, sorted(record.players, key=len, reverse=True)))
    if not (found := re.fullmatch(rf"(?i)({known}|[^ ,:]+)[ ,:]+(?:{_ASKING} )?(.+)", words)):
        raise InputError("name a player and a suit, or type help")
    return _with_players([asker, found[1]], found[2], record)


def _with_players(typed: list[str], rest: str, record: Record) -> TypedTurn | Query:
    """`typed` has the names of the asker and of the player who is asked."""
    for place, name in enumerate(map(names.tidy, typed)):
        if names.starting_with(name, record.players):
            continue
        mover = record.players[record.table.turn]
        likely = [player for player in record.players if (player == mover) == (place == 0)]
        if meant := names.resembled(name, likely) or names.resembled(name, record.players):
            corrected = _with_players([*typed[:place], meant, *typed[place + 1 :]], rest, record)
            return Query(f"{name} is not a player. Did you mean {meant}? ", {"yes": corrected})
    return _with_suit(typed[0], typed[1], rest, record)


def _with_suit(asker: str, target: str, rest: str, record: Record) -> TypedTurn | Query:
    written, yes = transcripts.suit_and_answer(rest, record)
    ask, suit, note = record.understand(asker, target, written)
    player, is_new = record.players[ask.target], ask.suit == len(record.suits)
    if is_new and transcripts.answer_in(rest) is not None:
        raise InputError(f"name the suit too, as in `{player} Owl {rest}`")
    if yes is not None and ask.target in record.computers:
        raise InputError(f"give only the ask; {player} chooses its own answer")

    def asking_for(name: str, note: str = "") -> TypedTurn | Query:
        number = names.find_suit(name, record.suits)[0]
        name, ask_for_it = (*record.suits, name)[number], Ask(ask.target, number)
        is_new = number == len(record.suits)
        turn = TypedTurn(ask_for_it, name, yes, f"{name} is a new suit." if is_new else note)
        if record.table.answers(ask_for_it):
            return turn
        paradox = f"Asking for {name}{', a new suit,' if is_new else ''} would be a paradox."
        suits = f"The suits are {games.listing(record.suits)}. " if is_new else ""
        return Query(f"{paradox}\n{suits}Ask again, or type lose: ", {"lose": turn})

    as_typed = asking_for(suit, note)
    if not is_new:
        return as_typed
    shortened = names.starting_with(suit, record.suits)
    # While a new suit may be named, `Cat` could be one, or be short for `Caterpillar`.
    if isinstance(as_typed, Query) and len(shortened) == 1 and not _is_talk(suit, record):
        whole = asking_for(record.suits[shortened[0]])
        if isinstance(whole, TypedTurn):
            return whole
    is_quoted = written.rstrip().endswith(('"', "\u201d"))
    is_plain = is_quoted or (re.fullmatch(r"[\w'-]+", suit) and not _is_talk(suit, record))
    if isinstance(as_typed, TypedTurn) and not is_plain:
        question = f'Name a new suit "{suit}"? Type yes, or the turn again: '
        as_typed = Query(question, {"yes": as_typed})
    noun = "" if is_plain else " ".join(w for w in suit.split() if not _is_talk(w, record))
    meant = names.resembled(noun or suit, record.suits) or (noun if noun != suit else "")
    if not meant:
        return as_typed
    return Query(f"Did you mean {meant}? ", {"yes": asking_for(meant), "no": as_typed})


def _is_talk(word: str, record: Record) -> bool:
    """Whether it is an everyday word, a player's name, or an answer that may be mistyped."""
    word = word.casefold().replace("\u2019", "'")
    letters = re.sub(r"(.)\1+", r"\1", word)  # as in "nooo"
    return (
        word in _TALK
        or word in map(str.casefold, record.players)
        or any(sorted(letters) == sorted(answer) for answer in _ANSWERS)
        or bool(get_close_matches(letters, _ANSWERS, cutoff=0.85))
    )


def renaming_in(words: str, record: Record) -> tuple[int, str]:
    """The suit's number and its new name, from `Owl to Barn Owl` or `Owl Hawk`."""
    parts = re.split("(?i) to ", " ".join(words.split()), maxsplit=1)
    if len(parts) == 1:
        parts = words.split()
    if len(parts) != 2:
        raise InputError("name a suit and its new name, as in `rename Owl to Barn Owl`")
    old, new = parts
    if (suit := names.find_suit(old, record.suits)[0]) < len(record.suits):
        return suit, new
    if len(shortened := names.starting_with(old, record.suits)) == 1:
        return shortened[0], new
    named = games.listing(record.suits) if record.suits else "none"
    raise InputError(f"{old[:60]!r} is not a suit; so far there are {named}")
