"""The games at the terminal: you guess the computer's hand, or a solver guesses a real one."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import click

from testbed import InputError, format_cards, games
from testbed.games import options
from testbed_guess.cli.replies import read_hand, read_line, stray_word
from testbed_guess.refereeing import conflict, remaining
from testbed_guess.rules import MOST_CARDS, Feedback, Hand, Round, Rounds, feedback

Adviser: TypeAlias = Callable[[Rounds], Hand]

_HELP = ("help", "?")
_WON = ("right", "correct")
_LEGEND = """The feedback is five numbers. They count the hand's cards that are:
  1. in the guess
  2. below the guess's lowest rank (2 is low, A is high)
  3. of a rank in the guess, each guessed card matching only once
  4. above the guess's highest rank
  5. of a suit in the guess, each guessed card matching only once"""


class _Seat(NamedTuple):
    """What `assist` says to a person in one seat."""

    task: str
    question: str
    whose: str


_SEATS = {
    "holder": _Seat(
        "You hold {cards}, and I guess YOUR hand. Type the feedback to each of my guesses.\n"
        "(To get help with guessing somebody else's hand, use --seat guesser.)",
        "Guess {number}: {guess}? ",
        "Your",
    ),
    "guesser": _Seat(
        "Somebody else holds {cards}, and I suggest guesses at THEIR hand. Type the feedback that\n"
        "they give. If you make another guess than mine, type its cards first.",
        "Guess {number}: {guess}. Their feedback? ",
        "Their",
    ),
}


def person_guesses(answer: Hand, adviser: Adviser) -> None:
    cards = len(answer)
    task = f"I hold {games.counted(cards, 'card')}. Write cards as 7d or Ks; or hint, or quit."
    instructions = f"{task}\n{_LEGEND}"
    rounds: Rounds = ()

    def understand(reply: str) -> Hand | None:
        if reply.lower() == "hint":
            click.echo(f"Try {format_cards(adviser(rounds))}.")
        elif reply.lower() in _HELP:
            click.echo(instructions)
        else:
            _require_no_stray_word(reply, "cards such as 7d Ks, hint, help or quit")
            return read_hand(reply, cards)
        return None

    click.echo(instructions)
    try:
        while not (rounds and rounds[-1].won):
            if guess := options.prompt(f"Guess {len(rounds) + 1}: ", understand):
                rounds += (Round(guess, feedback(answer, guess)),)
                counts = cards <= MOST_CARDS and not rounds[-1].won
                click.echo(f"  {in_words(rounds[-1].feedback)}")
                click.echo(f"  {_fit(cards, rounds)}\n" if counts else "", nl=False)
    except EOFError:
        click.echo(f"The hand was {format_cards(answer)}.")
    else:
        click.echo(f"Right, in {games.counted(len(rounds), 'guess', 'guesses')}.")


def solver_guesses(cards: int, seat: str, adviser: Adviser) -> None:
    """The adviser guesses a hand that the computer does not know, from feedback that is typed."""
    task, question, whose = _SEATS[seat]
    task = task.format(cards=games.counted(cards, "card"))
    instructions = f"{task}\nYou can also type undo, help or quit.\n{_LEGEND}"
    rounds: Rounds = ()
    guess = adviser(rounds)

    def understand(reply: str) -> Rounds | None:
        """The rounds as they stand after the reply, if it changes them."""
        nonlocal guess
        if reply.lower() in _HELP:
            click.echo(instructions)
            return None
        if undo := re.fullmatch(r"undo\s*(?:round\s*)?(\d{1,4})?", reply, re.IGNORECASE):
            if not 1 <= (number := int(undo[1] or len(rounds))) <= len(rounds):
                raise InputError("there is no such earlier round to undo")
            return rounds[: number - 1]
        if reply.lower() in _WON:
            reply = str(feedback(guess, guess))
        _require_no_stray_word(reply, "five numbers such as 0,1,0,0,1, right, undo, help or quit")
        line = read_line(reply, cards)
        if not line.feedback:
            guess = line.guess or guess
            return None
        tried = (*rounds, Round(line.guess or guess, line.feedback))
        if not remaining(cards, tried):
            raise InputError(_no_hand_fits(tried, conflict(cards, tried)))
        return tried

    click.echo(instructions)
    try:
        while True:
            asking = question.format(number=len(rounds) + 1, guess=format_cards(guess))
            if (changed := options.prompt(asking, understand)) is None:
                continue
            rounds = changed
            if rounds and rounds[-1].won:
                break
            click.echo(f"  {_fit(cards, rounds)}")
            guess = adviser(rounds)
    except EOFError:
        return
    taken = games.counted(len(rounds), "guess", "guesses")
    click.echo(f"{whose} hand is {format_cards(rounds[-1].guess)}, found in {taken}.")


def in_words(told: Feedback) -> str:
    counts = (f"{count} {name.replace('_', ' ')}" for name, count in told._asdict().items())
    return f"{told}  ({', '.join(counts)})"


def _require_no_stray_word(reply: str, expected: str) -> None:
    if word := stray_word(reply):
        raise InputError(f"{word[:40]!r} is not a card or a command here. Type {expected}.")


def _fit(cards: int, rounds: Rounds) -> str:
    return f"{games.counted(len(remaining(cards, rounds)), 'hand fits', 'hands fit')}."


def _no_hand_fits(rounds: Rounds, numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"no hand gives {rounds[-1].feedback} to that guess; count again"
    lines = [f"no hand fits rounds {games.listing(map(str, numbers))} together."]
    for number in numbers:
        guess, told = rounds[number - 1]
        lines.append(f"  {number}. {format_cards(guess)}: {in_words(told)}")
    lines.append(f"Answer again, or type `undo {numbers[0]}` to go back to round {numbers[0]}.")
    return "\n".join(lines)
