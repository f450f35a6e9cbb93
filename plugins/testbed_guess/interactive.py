"""The two games at the terminal: a person guesses, or a person holds the cards."""

import re
from collections.abc import Callable
from typing import TypeAlias

import click

from testbed import InputError, format_cards, games
from testbed.games import options
from testbed_guess.limits import MOST_CARDS
from testbed_guess.refereeing import conflict, remaining
from testbed_guess.rules import Feedback, Hand, Round, Rounds, as_hand, feedback

Adviser: TypeAlias = Callable[[Rounds], Hand]

_HELP = ("help", "?")
_LEGEND = """The feedback is five numbers. They count the hand's cards that are:
  1. in the guess
  2. below the guess's lowest rank (2 is low, A is high)
  3. of a rank in the guess, each guessed card matching only once
  4. above the guess's highest rank
  5. of a suit in the guess, each guessed card matching only once"""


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
            return as_hand(reply, cards)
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


def person_answers(cards: int, adviser: Adviser) -> None:
    task = f"Think of {games.counted(cards, 'card')}. Give feedback; or undo, or quit."
    instructions = f"{task}\n{_LEGEND}"
    rounds: Rounds = ()
    guess = adviser(rounds)

    def understand(reply: str) -> Rounds:
        """The rounds as they stand after the reply."""
        if reply.lower() in _HELP:
            click.echo(instructions)
            return rounds
        if undo := re.fullmatch(r"undo\s*(?:round\s*)?(\d{1,4})?", reply, re.IGNORECASE):
            if not 1 <= (number := int(undo[1] or len(rounds))) <= len(rounds):
                raise InputError("there is no such earlier round to undo")
            return rounds[: number - 1]
        tried = (*rounds, Round(guess, parse_feedback(reply, cards)))
        if not remaining(cards, tried):
            raise InputError(_no_hand_fits(tried, conflict(cards, tried)))
        return tried

    click.echo(instructions)
    try:
        while True:
            rounds = options.prompt(f"Guess {len(rounds) + 1}: {format_cards(guess)}? ", understand)
            if rounds and rounds[-1].won:
                break
            click.echo(f"  {_fit(cards, rounds)}")
            guess = adviser(rounds)
    except EOFError:
        return
    taken = games.counted(len(rounds), "guess", "guesses")
    click.echo(f"Your hand is {format_cards(guess)}, found in {taken}.")


def parse_feedback(text: str, cards: int) -> Feedback:
    """`1,0,1,1,2`, `1 0 1 1 2`, `(1, 0, 1, 1, 2)` or `10112`."""
    numbers = re.split(r"[\s,;]+", text.strip("()[],;. \t"))
    digits = list(numbers[0]) if len(numbers) == 1 else numbers
    if len(digits) != 5 or not all(re.fullmatch(r"\d{1,3}", each) for each in digits):
        raise InputError(f"give five numbers, such as 0,1,0,0,1, and not {text[:40]!r}")
    if max(map(int, digits)) > cards:
        raise InputError(f"with {games.counted(cards, 'card')}, no number is over {cards}")
    return Feedback(*map(int, digits))


def in_words(told: Feedback) -> str:
    counts = (f"{count} {name.replace('_', ' ')}" for name, count in told._asdict().items())
    return f"{told}  ({', '.join(counts)})"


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
