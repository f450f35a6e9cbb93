"""Boards, moves and surveys as a person at the table reads them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from testbed.games import DECK, Card, card_name, columns, counted, histogram
from testbed_eightoff.hookspecs import Outcome, Verdict
from testbed_eightoff.rules import CELLS, COLUMNS, RANK, SUIT, Move, Position, place_name

PROSPECTS = {
    "solved": "It can still be won.",
    "unsolvable": "It can no longer be won.",
    "gave_up": "Whether it can still be won is not known.",
}

_MOST_LISTED = 20
_SCORES_PER_BAR = 4


def board(position: Position) -> str:
    """Columns hang down, so the card that can be moved is the lowest."""
    tops = {SUIT[c]: c for c in DECK if RANK[c] == position.foundations[SUIT[c]]}
    rows = [
        ("foundations", _cards([tops.get(suit) for suit in range(4)], "--")),
        ("cells", list(CELLS)),
        ("", _cards(position.cells, "--")),
        ("columns", list(COLUMNS)),
        *(("", _cards(row, "")) for row in zip_longest(*position.columns)),
    ]
    return "\n".join(
        f"{title:13}{'  '.join(f'{c:2}' for c in row)}".rstrip() for title, row in rows
    )


def steps(position: Position, moves: Sequence[Move]) -> Iterator[tuple[str, Position]]:
    """Each move in words, with the position after it."""
    for move in moves:
        card, position = position.exposed()[move[0]], position.after(move)
        yield f"{card_name(card)} from {place_name(move[0])} to {place_name(move[1])}", position


def in_progress(position: Position, moves: int, verdict: Verdict) -> str:
    played = f"The game is not over after {counted(moves, 'legal move')}"
    home = f"with only {counted(position.score, 'card')} home"
    return f"{board(position)}\n\n{played}, {home}. {PROSPECTS[verdict]}"


def solved(outcome: Outcome) -> str:
    summary = f"Solved in {counted(len(outcome.moves), 'move')}."
    if outcome.lower_bound is None:
        return summary
    if outcome.lower_bound == len(outcome.moves):
        return f"{summary} No win is shorter."
    return f"{summary} Not proved shortest: a win takes at least {outcome.lower_bound}."


def no_win(verdict: Verdict, score: int) -> str:
    if verdict == "unsolvable":
        return "Unsolvable: no sequence of moves wins from here."
    return f"Gave up, with {counted(score, 'card')} home. That does not show that the game is lost."


def notation(moves: Sequence[Move]) -> str:
    return "\n".join(" ".join(moves[start : start + 10]) for start in range(0, len(moves), 10))


def survey(result: Mapping[str, Any]) -> str:
    low, high = result["interval"]
    digits = 2 if result["games"] < 100_000 else 4
    lines = [
        f"Won {result['won']:,} of {result['games']:,}: {result['win_rate']:.{digits}%} "
        f"(95% interval {low:.{digits}%} to {high:.{digits}%}).",
        _numbers("Unsolvable", result["unsolvable"]),
        _numbers("Gave up", result["gave_up"]),
        f"Mean score: {result['mean_score']:.2f}.",
    ]
    if result["won"]:
        lines.append(f"Mean length of a win: {result['mean_moves']:.1f} moves.")
    bars = {
        f"{start}-{start + _SCORES_PER_BAR - 1}": sum(
            result["scores"][start : start + _SCORES_PER_BAR]
        )
        for start in range(0, len(DECK), _SCORES_PER_BAR)
    }
    lines += ["", histogram("score", "games", bars | {"52": result["won"]})]
    if "shortest" in result:
        lines += ["", _numbers("Wins not proved shortest", result["unproved"])]
    if result.get("shortest"):
        lines += ["", histogram("fewest moves", "games", result["shortest"])]
    return "\n".join(lines)


def experiment(result: Mapping[str, Any]) -> str:
    rows = [
        (number, batch["wins"], f"{batch['mean_score']:.2f}")
        for number, batch in enumerate(result["batches"], start=1)
    ]
    wins = (
        f"Wins a batch: mean {result['mean']:.2f}, variance {result['variance']:.2f}, "
        f"standard deviation {result['standard_deviation']:.2f}."
    )
    score = f"Mean score: {result['mean_score']:.2f}."
    return "\n".join([columns([("batch", "wins", "mean score"), *rows], ">>>"), "", wins, score])


def _cards(cards: Sequence[Card | None], gap: str) -> list[str]:
    return [gap if card is None else card_name(card) for card in cards]


def _numbers(title: str, numbers: Sequence[int]) -> str:
    shown = " ".join(map(str, numbers[:_MOST_LISTED]))
    if len(numbers) > _MOST_LISTED:
        shown += " ..."
    return f"{title}: {len(numbers):,}{f' ({shown})' if numbers else ''}."
