"""The equity of each starting hand in the first player's range, against the other players."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from testbed import InputError
from testbed_equity.calculating import Method, calculate
from testbed_equity.conflicts import can_be_dealt
from testbed_equity.reading import Question
from testbed_equity.rules import StartingHand, by_starting_hand


class Cell(NamedTuple):
    combos: int
    equity: float
    margin: float


@dataclass(frozen=True)
class Grid:
    """`cells` lacks the starting hands that are outside the range, or that cannot be dealt."""

    question: Question
    cells: dict[StartingHand, Cell]
    #: The trials behind each cell, or None if the cells are exact.
    trials: int | None

    @property
    def rows(self) -> list[list[StartingHand]]:
        """The starting hands from the ace down. The suited hands are above the diagonal."""
        faces = self.question.matchup.rules.faces[::-1]
        return [[StartingHand(max(r, c), min(r, c), suited=c < r) for c in faces] for r in faces]

    def to_json(self) -> dict[str, Any]:
        in_order = (hand for row in self.rows for hand in row if hand in self.cells)
        return {
            "exact": self.trials is None,
            "trials": self.trials,
            "grid": {str(hand): self.cells[hand]._asdict() for hand in in_order},
            "notes": self.question.notes,
        }


def grid_of(question: Question, method: Method) -> Grid:
    whole = question.matchup
    if whole.rules.is_omaha:
        raise InputError(f"the grid is of two-card hands, so {whole.variant} has none")
    groups, others = by_starting_hand(whole.hands_of(0)), whole.ranges[1:]
    every = {hand: replace(whole, ranges=(groups[hand], *others)) for hand in sorted(groups)}
    matchups = {hand: matchup for hand, matchup in every.items() if can_be_dealt(matchup)}
    answer = calculate(list(matchups.values()), method)
    cells = {
        hand: Cell(len(groups[hand]), tally.equities[0], answer.margins(tally)[0])
        for hand, tally in zip(matchups, answer.tallies, strict=True)
    }
    if impossible := [str(hand) for hand in every if hand not in matchups]:
        note = f"The other ranges leave no deal for {', '.join(impossible)}."
        question = question._replace(notes=[*question.notes, note])
    return Grid(question, cells, answer.trials)
