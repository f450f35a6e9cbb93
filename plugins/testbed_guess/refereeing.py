"""Playing a solver against a hand, or against every hand at once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike
from sys import maxsize

from testbed import InputError, Settings, format_cards, games
from testbed.games import Card, Fault, Finding, LoadedPlugin
from testbed_guess.hands import Hands
from testbed_guess.randomness import ADVICE, seed_solver
from testbed_guess.rules import (
    MOST_CARDS,
    MOST_ROUNDS,
    Hand,
    Round,
    Rounds,
    as_hand,
    feedback,
    require_playable,
)

#: Stored checkpoints count these shards, so neither their number nor their order can change.
FEEDBACK_SHARDS = 64


def solve(
    answer: str | Iterable[Card],
    solver: str | PathLike[str] = "best",
    settings: Settings | None = None,
) -> list[Round]:
    """The rounds in which a solver finds a hand. If it plays at random, `settings.seed` decides."""
    hand = as_hand(answer)
    require_playable(len(hand))
    with games.connect("guess", solver, settings) as connection:
        return list(connection.call(play_seeded, hand, (), (settings or Settings()).seed))


def play(solver: LoadedPlugin, answer: Hand, rounds: Rounds = ()) -> Rounds:
    """One game by the plain rules, going on from `rounds`."""
    while not (rounds and rounds[-1].won):
        if len(rounds) >= MOST_ROUNDS:
            raise _unfinished(solver, rounds, answer)
        guess = next_guess(solver, len(answer), rounds)
        rounds += (Round(guess, feedback(answer, guess)),)
    return rounds


def play_seeded(solver: LoadedPlugin, answer: Hand, rounds: Rounds, seed: int) -> Rounds:
    seed_solver(solver, seed)
    return play(solver, answer, rounds)


def play_twice(solver: LoadedPlugin, answer: Hand, rounds: Rounds, seed: int) -> None:
    """Raise a Fault unless one seed gives one game."""
    once, again = (play_seeded(solver, answer, rounds, seed) for _ in range(2))
    for done, (first, then) in enumerate(zip(once, again, strict=False)):
        if first != then:
            raise changed_its_mind(solver, once[:done], first.guess, then.guess)


def walk(
    solver: LoadedPlugin, rounds: Rounds, hands: Hands, start: int = 0, stop: int = maxsize
) -> Iterator[tuple[Hand, int]]:
    """Each hand, with the number of guesses that the solver needs for it.

    Games that begin with the same rounds share the solver's guesses, so each is computed once.
    `start` and `stop` slice the results, and no guess is computed for the hands outside them.
    """
    return _walk_parts(solver, rounds, _parts(hands, _ask(solver, rounds, hands)), start, stop)


def walk_range(solver: LoadedPlugin, opening: Hand, places: range) -> Iterator[tuple[Hand, int]]:
    """A slice of the walk over every hand."""
    return _walk_parts(solver, (), _after(opening), places.start, places.stop)


def walk_feedbacks(solver: LoadedPlugin, opening: Hand, shard: int) -> Iterator[tuple[Hand, int]]:
    """The walk over one shard, when the feedbacks to the opening are dealt out among them."""
    return _walk_parts(solver, (), _after(opening)[shard::FEEDBACK_SHARDS], 0, maxsize)


def next_guess(solver: LoadedPlugin, cards: int, rounds: Rounds) -> Hand:
    return _ask(solver, rounds, remaining(cards, rounds))


def seeded_guess(solver: LoadedPlugin, cards: int, rounds: Rounds, seed: int) -> Hand:
    """The same rounds get the same guess, even from a solver that plays at random."""
    seed_solver(solver, seed, rounds)
    return next_guess(solver, cards, rounds)


def most_cards(solver: LoadedPlugin) -> int:
    return solver.limit("most_cards", least=1, default=MOST_CARDS)


@lru_cache(maxsize=16)
def remaining(cards: int, rounds: Rounds) -> Hands:
    return remaining(cards, rounds[:-1]).fitting(*rounds[-1]) if rounds else Hands.every(cards)


def conflict(cards: int, rounds: Rounds) -> list[int]:
    """Given rounds that no hand fits, the numbers of a minimal set of them that conflict."""
    needed = dict(enumerate(rounds[:-1], start=1))
    for number in list(needed):
        others = (each for n, each in needed.items() if n != number)
        if not remaining(cards, (rounds[-1], *others)):
            del needed[number]
    return [*needed, len(rounds)]


def history(rounds: Sequence[Round]) -> str:
    if not rounds:
        return "for its first guess"
    shown = "; ".join(f"{format_cards(each.guess)} got {each.feedback}" for each in rounds[:6])
    return f"after {shown} and {len(rounds) - 6} more rounds" if rounds[6:] else f"after {shown}"


def changed_its_mind(solver: LoadedPlugin, rounds: Rounds, first: Hand, then: Hand) -> Fault:
    said = (
        f"{solver.name} chose {format_cards(first)} {history(rounds)}, and another time "
        f"{format_cards(then)}. {ADVICE}"
    )
    return Fault(Finding("unrepeatable", said, (first, then)))


def _unfinished(solver: LoadedPlugin, rounds: Rounds, answer: Hand) -> Fault:
    said = f"{solver.name} has not found {format_cards(answer)} {history(rounds)}."
    return Fault(Finding("unfinished", said, (answer,)))


def _ask(solver: LoadedPlugin, rounds: Rounds, hands: Hands) -> Hand:
    if hands.size > most_cards(solver):
        most = games.counted(most_cards(solver), "card")
        raise games.Unavailable(f"{solver.name} plays at most {most}")
    if len(rounds) >= MOST_ROUNDS:
        raise _unfinished(solver, rounds, hands[0])
    games.doing(f"choosing guess {len(rounds) + 1} in the game for", hands[0])
    return legal(solver, rounds, hands, solver.hooks["choose"](hands.size, rounds, hands))


def legal(solver: LoadedPlugin, rounds: Rounds, hands: Hands, guess: object) -> Hand:
    try:
        if not isinstance(guess, Iterable):
            raise InputError("that is not a collection of cards")
        return as_hand(guess, hands.size)
    except InputError as error:
        said = f"{solver.name} gave {guess!r:.60} {history(rounds)}: {error}."
        raise Fault(Finding("illegal_guess", said, (hands[0],))) from None


def _walk_parts(
    solver: LoadedPlugin, rounds: Rounds, parts: list[tuple[Round, Hands]], start: int, stop: int
) -> Iterator[tuple[Hand, int]]:
    for latest, part in parts:
        if start < len(part) and stop > 0:
            if latest.won:
                yield latest.guess, len(rounds) + 1
            else:
                yield from walk(solver, (*rounds, latest), part, start, stop)
        start, stop = start - len(part), stop - len(part)


def _parts(hands: Hands, guess: Hand) -> list[tuple[Round, Hands]]:
    if len(hands) == 1:  # as at most steps of a walk. NumPy would take far longer over one hand
        return [(Round(guess, feedback(hands[0], guess)), hands)]
    return [(Round(guess, told), part) for told, part in hands.split(guess).items()]


@lru_cache(maxsize=1)
def _after(opening: Hand) -> list[tuple[Round, Hands]]:
    return _parts(Hands.every(len(opening)), opening)
