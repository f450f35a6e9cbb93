"""`testbed guess`."""

import random
from pathlib import Path
from typing import Any

import click

from testbed import InputError, Settings, format_cards, games
from testbed.games import DECK, options
from testbed_guess import rules
from testbed_guess.cli import display
from testbed_guess.cli.replies import read_hand
from testbed_guess.rules import (
    FEWEST_SAMPLED_GAMES,
    SAMPLED_GAMES,
    Hand,
    Rounds,
    as_hand,
    require_playable,
)

_cards = click.option(
    "--cards", type=int, default=2, show_default=True, metavar="K", help="Cards in the hand."
)


@click.group()
def guess() -> None:
    """Play and solve GuessMyCards.

    \b
    Examples:
      testbed guess play --cards 2
      testbed guess solve "3c 4h Ks"
      testbed guess score --cards 3 --solver entropy
    """


@guess.command()
@click.argument("answer")
@click.argument("guessed", metavar="GUESS")
@options.as_json
def feedback(answer: str, guessed: str, as_json: bool) -> None:
    """Give the five numbers for a guess at a hand of any size.

    Example: testbed guess feedback 3c,4h 3c,3h
    """
    told = rules.feedback(read_hand(answer), read_hand(guessed))
    options.show({"feedback": told}, lambda _: str(told), as_json)


@guess.command()
@click.argument("hand", nargs=-1, required=True)
@options.solver("best")
@options.seed
@options.as_json
def solve(hand: tuple[str, ...], solver: str, as_json: bool, **chosen: Any) -> None:
    """Watch a solver find a hand.

    Example: testbed guess solve 3c 4h Ks
    """
    from testbed_guess import refereeing

    game = tuple(refereeing.solve(read_hand(" ".join(hand)), solver, Settings(**chosen)))
    cards = len(game[0].guess)
    left = [len(refereeing.remaining(cards, game[: done + 1])) for done in range(len(game))]
    if as_json:
        rounds = [
            {"guess": list(map(games.card_name, guessed)), "feedback": told, "remaining": count}
            for (guessed, told), count in zip(game, left, strict=True)
        ]
        options.print_json({"rounds": rounds})
        return
    for number, (each, count) in enumerate(zip(game, left, strict=True), start=1):
        outcome = "right" if each.won else games.counted(count, "hand fits", "hands fit")
        click.echo(f"{number:2}. {format_cards(each.guess)}  {each.feedback}  {outcome}")


@guess.command()
@_cards
@options.solver("best")
@click.option(
    "--games",
    "sample",
    type=click.IntRange(FEWEST_SAMPLED_GAMES, 10**9),
    default=SAMPLED_GAMES,
    show_default=True,
    metavar="N",
    help="Games to sample, if the solver plays at random.",
)
@options.seed
@options.long_job
@options.as_json
def score(cards: int, solver: str, sample: int, as_json: bool, **chosen: Any) -> None:
    """Count a solver's guesses over every answer, or estimate them if it plays at random.

    Example: testbed guess score --cards 3
    """
    from testbed_guess import scoring

    result = scoring.score(solver, require_playable(cards), Settings(**chosen), sample)
    options.show(result, display.score, as_json)


@guess.command()
@_cards
@options.long_job
@options.as_json
def bound(cards: int, as_json: bool, **chosen: Any) -> None:
    """Prove a total that no strategy can beat; up to two cards, the optimum.

    Example: testbed guess bound --cards 2
    """
    from testbed_guess import bounding, strategy

    if not 1 <= cards <= strategy.FULL_STRENGTH_UP_TO:
        raise InputError(f"bounds are for 1 to {strategy.FULL_STRENGTH_UP_TO} cards, not {cards}")
    result = {
        "lower_bound": bounding.lower_bound(cards, Settings(**chosen)),
        "optimal": cards <= strategy.PROVED_UP_TO,
        "recorded": strategy.recorded_bound(cards),
    }
    options.show(result, display.bound, as_json)


@guess.command()
@_cards
@click.option(
    "--against",
    type=click.IntRange(1, 10**6),
    metavar="TOTAL",
    help="The total to beat.  [default: the score of the solver `best`]",
)
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    metavar="N",
    help="Run only N of the searches, chosen by the seed.",
)
@options.seed
@options.long_job
@options.as_json
def search(
    cards: int, against: int | None, sample: int | None, as_json: bool, **chosen: Any
) -> None:
    """Search every opening exactly, to prove a total optimal or find a lower one.

    Example: testbed guess search --cards 3 --checkpoint search.json
    """
    from testbed_guess import proving

    if not 1 <= cards <= proving.SEARCHED_UP_TO:
        raise InputError(f"the search is for 1 to {proving.SEARCHED_UP_TO} cards, not {cards}")
    result = proving.optimum(cards, against, Settings(**chosen), sample or 0)
    options.show(result, display.search, as_json)


@guess.command()
@_cards
@click.option(
    "--seed", type=int, help="Seed for the hand and hints.  [default: a new hand each time]"
)
@options.solver("best")
def play(cards: int, seed: int | None, solver: str, **chosen: Any) -> None:
    """Guess the computer's hand. The solver gives hints.

    Example: testbed guess play --cards 3
    """
    from testbed_guess import refereeing
    from testbed_guess.cli.play import person_guesses

    if not 1 <= cards <= len(DECK):
        raise InputError(f"a hand has 1 to {len(DECK)} cards, not {cards}")
    settings = Settings(seed=seed or 0, **chosen)

    def hint(rounds: Rounds) -> Hand:
        require_playable(cards)
        with games.connect("guess", solver, settings) as connection:
            return connection.call(refereeing.seeded_guess, cards, rounds, settings.seed)

    person_guesses(as_hand(random.Random(seed).sample(DECK, cards)), hint)


@guess.command()
@_cards
@click.option(
    "--seat",
    type=click.Choice(["holder", "guesser"]),
    default="holder",
    show_default=True,
    help="Yours: you hold the cards, or you are guessing somebody else's.",
)
@options.solver("best")
@options.seed
def assist(cards: int, seat: str, solver: str, **chosen: Any) -> None:
    """Let the solver guess real cards: yours, or those of somebody you are playing.

    Example: testbed guess assist --cards 3 --seat guesser
    """
    from testbed_guess import refereeing
    from testbed_guess.cli.play import solver_guesses

    require_playable(cards)
    settings = Settings(**chosen)
    with games.connect("guess", solver, settings) as link:
        solver_guesses(
            cards, seat, lambda done: link.call(refereeing.seeded_guess, cards, done, settings.seed)
        )


@guess.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--cards",
    type=click.IntRange(1, 4),
    multiple=True,
    metavar="K",
    help="Search for this number of cards, and copy the rest from the present book. Repeatable.",
)
@options.jobs
def book(file: Path, cards: tuple[int, ...], **chosen: Any) -> None:
    """Search for the built-in solvers' opening book, and write it to FILE.

    Example: testbed guess book plugins/testbed_guess/book.json
    """
    from testbed_guess import book_making, strategy

    output = games.Output(file, "book", "json")
    output.require_replaceable()
    output.write(book_making.make(cards or strategy.BOOK_SIZES, Settings(**chosen)))
