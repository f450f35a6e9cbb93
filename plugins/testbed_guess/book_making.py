"""The searches behind the opening book, which are too long to make during a game."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from testbed import Settings, format_cards, games
from testbed.games import LoadedPlugin
from testbed_guess import bounding, proving, strategy
from testbed_guess.hands import Hands
from testbed_guess.rules import Hand, Round, as_hand
from testbed_guess.strategy import EVERY_GUESS, EVERY_HAND, FEW_OF_FOUR, TOTAL, Effort

_SHARDS = 32
_TOO_MANY = 10**6  # the total of a part that is too large for `best` to play out


class _Plan(NamedTuple):
    """The best-rated openings are played out by `trial`; the best of those get `reply`'s search."""

    openings: int
    trial: Effort
    finalists: int
    reply: Effort


_PLANS = {
    3: _Plan(
        12,
        Effort(TOTAL, climbers=32, width=4),
        3,
        Effort(TOTAL, climbers=EVERY_GUESS, width=600, largest_set=EVERY_HAND),
    ),
    4: _Plan(
        40,
        Effort(TOTAL, climbers=12),
        4,
        Effort(TOTAL, climbers=300, width=1500, few_hands=FEW_OF_FOUR.few_hands),
    ),
}
#: With four cards, a large part has fewer replies tried: this many, divided by its hands.
_MOST_WORK = 400_000
#: They are played out with each of these efforts in turn, and so many of the best go on.
_HEATS = ((Effort(TOTAL, climbers=4), 24), (FEW_OF_FOUR, 3))


def make(sizes: Sequence[int], settings: Settings) -> str:
    """The book, with new pages for these numbers of cards."""
    pages = {
        cards: _page(cards, settings) if cards in sizes else strategy.book_page(cards)
        for cards in strategy.BOOK_SIZES
    }
    return json.dumps(pages, indent=1) + "\n"


def _page(cards: int, settings: Settings) -> dict[str, Any]:
    page: dict[str, Any] = _each(first_moves, [(cards,)], settings)[0]
    if not (plan := _PLANS.get(cards)):
        return page
    (openings,) = _each(_openings, [(cards,)], settings)
    trials = _each(_trial, zip(openings), settings)
    finalists = [each for _, each in sorted(zip(trials, openings, strict=True))]
    searched = []
    for opening in finalists[: plan.finalists]:
        shards = _each(_replies, product([opening], range(_SHARDS)), settings)
        rows = sorted(row for shard in shards for row in shard)
        searched.append((sum(total for _, _, total in rows), opening, rows))
    after_opening, page["openings"]["best"], rows = min(searched)
    page["replies"] = {told: reply for told, reply, _ in rows}
    if cards <= proving.SEARCHED_UP_TO:
        total = len(Hands.every(cards)) + after_opening
        page["lower_bound"] = proving.search(cards, total, settings)["lower_bound"]
    else:
        page["lower_bound"] = bounding.lower_bound(cards, settings)
    return page


def first_moves(cards: int) -> dict[str, Any]:
    """A page of the book, but for what the longer searches of `_page` add."""
    efforts = {solver: strategy.greedy(solver, cards) for solver in ("expected", "entropy")}
    if cards <= strategy.PROVED_UP_TO:
        efforts["best"] = strategy.PROOF
    chosen = {name: strategy.choose((), Hands.every(cards), each) for name, each in efforts.items()}
    openings = {name: format_cards(guess) for name, (guess, _) in chosen.items()}
    bound = chosen["best"][1] if "best" in chosen else strategy.lower_bound(cards)
    return {"lower_bound": bound, "openings": openings, "replies": {}}


def reply(first: Round, hands: Hands) -> tuple[str, int]:
    """The book's reply to a first round, and the total that it and the later guesses take."""
    effort = _PLANS[hands.size].reply
    if hands.size == 3:
        guess, total = strategy.choose([first], hands, effort, strategy.LOOK_AHEAD[3])
        return format_cards(guess), total
    width = min(effort.width, max(_MOST_WORK // len(hands), 100))
    effort = effort._replace(width=width, climbers=min(width, effort.climbers))
    guesses = strategy.shortlist([first], hands, effort)
    for later, kept in _HEATS:
        guesses.sort(key=partial(strategy.total_after, [first], hands, later=later))
        del guesses[kept:]
    total, guess = min((_total_in_play(first, hands, guess), guess) for guess in guesses)
    return format_cards(guess), total


def _total_in_play(first: Round, hands: Hands, guess: Hand) -> int:
    return len(hands) + sum(
        strategy.choose([first, Round(guess, told)], part, *strategy.look_ahead(part))[1]
        or _TOO_MANY
        for told, part in hands.split(guess).items()
        if told.correct < hands.size
    )


def _openings(cards: int) -> list[str]:
    effort = Effort(TOTAL, climbers=EVERY_GUESS, width=_PLANS[cards].openings)
    return list(map(format_cards, strategy.shortlist((), Hands.every(cards), effort)))


def _trial(opening: str) -> int:
    effort = _PLANS[len(as_hand(opening))].trial._replace(largest_set=EVERY_HAND)
    return sum(strategy.choose([first], hands, effort)[1] for first, hands in _parts(opening))


def _replies(opening: str, shard: int) -> list[tuple[str, str, int]]:
    parts = _parts(opening)[shard::_SHARDS]
    return [(str(first.feedback), *reply(first, hands)) for first, hands in parts]


def _parts(opening: str) -> list[tuple[Round, Hands]]:
    guess = as_hand(opening)
    parts = Hands.every(len(guess)).split(guess)
    return [
        (Round(guess, told), hands) for told, hands in parts.items() if told.correct < len(guess)
    ]


def _each(
    function: Callable[..., Any], arguments: Iterable[tuple[object, ...]], settings: Settings
) -> list[Any]:
    calls = [(function, each) for each in arguments]
    found: list[Any] = games.map_shards(
        "guess", ["best"], _book, calls, shards=len(calls), settings=settings
    )
    return found


def _book(solvers: Sequence[LoadedPlugin], shard: int, calls: Sequence[Any]) -> list[Any]:
    function, arguments = calls[shard]
    return [function(*arguments)]
