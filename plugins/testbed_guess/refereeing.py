"""Playing a solver against a hand, or against every hand at once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike

from testbed import InputError, Settings, format_cards, games
from testbed.games import Card, Fault, Finding, LoadedPlugin
from testbed_guess.hands import Hands
from testbed_guess.limits import MOST_CARDS, MOST_ROUNDS, require_playable
from testbed_guess.rules import Hand, Round, Rounds, as_hand, feedback


def solve(
    answer: str | Iterable[Card],
    solver: str | PathLike[str] = "best",
    settings: Settings | None = None,
) -> list[Round]:
    """The rounds in which a solver finds a hand."""
    hand = as_hand(answer)
    require_playable(len(hand))
    with games.connect("guess", solver, settings) as connection:
        return list(connection.call(play, hand))


def play(solver: LoadedPlugin, answer: Hand, rounds: Rounds = ()) -> Rounds:
    """One game by the plain rules, going on from `rounds`."""
    while not (rounds and rounds[-1].won):
        if len(rounds) >= MOST_ROUNDS:
            raise _unfinished(solver, rounds, answer)
        guess = next_guess(solver, len(answer), rounds)
        rounds += (Round(guess, feedback(answer, guess)),)
    return rounds


def walk(solver: LoadedPlugin, rounds: Rounds, hands: Hands) -> Iterator[tuple[Hand, int]]:
    """Each hand, with the number of guesses that the solver needs for it.

    Games that begin with the same rounds share the solver's guesses, so each is computed once.
    """
    guess = _ask(solver, rounds, hands)
    for told, part in hands.split(guess).items():
        latest = Round(guess, told)
        if latest.won:
            yield guess, len(rounds) + 1
        else:
            yield from walk(solver, (*rounds, latest), part)


def walk_shard(solver: LoadedPlugin, opening: Hand, shard: int, shards: int) -> Counter[int]:
    """How many hands take each number of guesses. A shard has some of the opening's feedbacks."""
    tally: Counter[int] = Counter()
    for first, part in _after(opening)[shard::shards]:
        tally.update([1] if first.won else (taken for _, taken in walk(solver, (first,), part)))
    return tally


def next_guess(solver: LoadedPlugin, cards: int, rounds: Rounds) -> Hand:
    return _ask(solver, rounds, remaining(cards, rounds))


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
        f"{format_cards(then)}. Seed any randomness from the rounds."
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


@lru_cache(maxsize=1)
def _after(opening: Hand) -> list[tuple[Round, Hands]]:
    parts = Hands.every(len(opening)).split(opening)
    return [(Round(opening, told), part) for told, part in parts.items()]
