"""`equity`, and what it returns."""

from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike
from typing import Any

from testbed import InputError, Settings
from testbed_equity.breakdowns import broken_down
from testbed_equity.calculating import Method, calculate
from testbed_equity.reading import Given, GivenRange, Question, read_question

# Checking the fields of new settings would take longer than a count of two hands.
_AS_USUAL = Method()


@dataclass(frozen=True)
class PlayerResult:
    """`combos` is how many hands the range has, without those that the known cards rule out.

    `wins` are the cases in which the player takes the whole pot, and `ties` those in which they
    take part of it; a calculator other than ours may give None. `equity` is the mean share, from 0
    to 1. `margin` is the half-width of its 95% interval, and 0 if it is exact.

    If `by` asked for it, `by_combo` or `by_next_card` has an equity for each hand or card that can
    be dealt, or `by_category` the chance of each category. In a sample, `by_margins` has their
    margins.
    """

    range: str
    combos: int
    wins: float | None
    ties: float | None
    equity: float
    margin: float
    by_combo: dict[str, float] | None = None
    by_category: dict[str, float] | None = None
    by_next_card: dict[str, float] | None = None
    by_margins: dict[str, float] | None = None


@dataclass(frozen=True)
class Result:
    """A case is one deal of hole cards with one completed board.

    An exact result has all of them, and each counts as the product of its hands' weights. Otherwise
    `cases` is the number of trials. `notes` tell of combos that the known cards rule out.
    """

    exact: bool
    cases: float | None
    players: tuple[PlayerResult, ...]
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        players = [
            {name: value for name, value in vars(player).items() if value or name[:3] != "by_"}
            for player in self.players
        ]
        return vars(self) | {"players": players, "notes": list(self.notes)}


def equity(
    *ranges: GivenRange,
    board: Given = "",
    dead: Given = "",
    variant: str | None = None,
    exact: bool = False,
    trials: int | None = None,
    by: str | None = None,
    solver: str | PathLike[str] | None = None,
    plugin: str | PathLike[str] | None = None,
    settings: Settings | None = None,
) -> Result:
    """The equity of each of 2 to 9 players.

    A range is text, a list of one hand's cards, or a file: a `Path`, or text such as `"@open.txt"`.

    It is exact if that takes about two seconds or less, and otherwise sampled from `settings.seed`.
    `exact` or `trials` makes the choice, and a large piece of work is then a long job. `solver` is
    another calculator. `plugin` is an evaluator, on which the plain calculator is then run.
    `by` is "combo", "category" or "next-card", and adds that breakdown to each player.

    >>> aces = equity("AsAh", "KsKh").players[0]
    >>> aces.wins, round(aces.equity, 4)
    (1410336, 0.8264)
    """
    if not (exact or solver or plugin or settings) and trials is None:
        return result_of(read_question(ranges, board, dead, variant or "holdem"), _AS_USUAL, by)
    settings = settings or Settings()
    asked = [settings.variant] if isinstance(settings.variant, str) else settings.variant
    if len(asked) > 1 and not variant:
        raise InputError("an equity is for one variant; name just one")
    question = read_question(ranges, board, dead, variant or next(iter(asked), "holdem"))
    trials = int(trials) if isinstance(trials, Integral) else trials
    method = Method(exact=exact, trials=trials, solver=solver, plugin=plugin, settings=settings)
    return result_of(question, method, by)


def result_of(question: Question, method: Method, by: str | None = None) -> Result:
    matchup = question.matchup
    answer, breakdowns, notes = (
        broken_down(matchup, by, method) if by else (calculate([matchup], method), [], [])
    )
    tally = answer.tallies[0]
    unknown = [None] * len(matchup.ranges)
    columns = (
        question.texts,
        matchup.combos,
        tally.wins or unknown,
        tally.ties or unknown,
        tally.equities,
        answer.margins(tally),
    )
    players = [*map(PlayerResult, *columns)]
    for number, found in enumerate(breakdowns):
        if by and found:
            numbers: dict[str, Any] = {f"by_{by.replace('-', '_')}": found.numbers}
            players[number] = replace(players[number], **numbers, by_margins=found.margins)
    return Result(answer.trials is None, tally.cases, tuple(players), (*question.notes, *notes))
