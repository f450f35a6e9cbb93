"""The searches behind the opening book, which are too long to make during a game."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from testbed import Settings, format_cards, games
from testbed.games import LoadedPlugin
from testbed_guess import proving, strategy
from testbed_guess.hands import Hands
from testbed_guess.rules import Round, as_hand
from testbed_guess.strategy import EVERY_GUESS, EVERY_HAND, TOTAL, Effort

_SHARDS = 8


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
        12,
        Effort(TOTAL, climbers=12),
        1,
        Effort(TOTAL, climbers=96, width=32, largest_set=EVERY_HAND),
    ),
}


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
    efforts = _PLANS[hands.size].reply, strategy.LOOK_AHEAD[hands.size]
    guess, total = strategy.choose([first], hands, *efforts)
    return format_cards(guess), total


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
