"""Equities as people read them: a table, its breakdowns, and a grid of starting hands."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from statistics import fmean

import click

from testbed import format_cards, parse_cards
from testbed.games import columns, counted, listing, printable
from testbed_equity.cli.grid import Grid
from testbed_equity.results import PlayerResult, Result
from testbed_equity.rules import FACES, Matchup, starting_hand_of

Colour = tuple[int, int, int]

# Orange for a hand that loses, and blue for one that wins: colour-blind people can tell them apart.
_LOSING, _EVEN, _WINNING = (240, 150, 70), (247, 247, 247), (90, 160, 220)
SUITS_SHOWN = "shdc"
_LONGEST_RANGE = 36  # characters
#: Of an Omaha range, the terminal shows this many of the best combos, and as many of the worst.
_COMBOS_SHOWN = 20


def result_in_words(result: Result, seed: int) -> str:
    players, cases = result.players, result.cases
    # Enough decimals to show the smallest margin.
    least = min(player.margin for player in players)
    decimals = min(6, max(2, -1 - math.floor(math.log10(least * 3)))) if least else 2
    table = {
        "Range": [shortened(player.range) for player in players],
        "Combos": [f"{player.combos:,}" for player in players],
        "Equity": [percent(player.equity, decimals) for player in players],
        "Margin": [_margin(player.margin, decimals) for player in players if not result.exact],
        "Win": [percent(p.wins / cases) for p in players if cases and p.wins is not None],
        "Tie": [percent(p.ties / cases) for p in players if cases and p.ties is not None],
    }
    filled = [[title, *cells] for title, cells in table.items() if cells]
    rows = columns(zip(*filled, strict=True), "<".ljust(len(filled), ">"))
    if not result.exact:
        how = f"Sampled: {counted(int(cases or 0), 'trial')} from seed {seed}, with 95% margins."
    else:
        how = f"Exact, over {_cases(cases)}." if cases else "Exact."
    return "\n\n".join([printable("\n".join([rows, how, *result.notes])), *_breakdowns(result)])


def _breakdowns(result: Result) -> Iterator[str]:
    players = result.players
    if categories := players[0].by_category:
        rows = [["Chance of", *(printable(shortened(player.range)) for player in players)]]
        rows += [
            [name, *(percent((player.by_category or {})[name]) for player in players)]
            for name in reversed(categories)
        ]
        yield "\n".join([columns(rows, "<".ljust(len(rows[0]), ">")), *margin_note(*players)])
    for player in players:
        if player.by_next_card:
            what, lines = "next card", _next_cards(player.by_next_card)
        elif player.by_combo and len(player.by_combo) > 1:
            what, lines = "combo", _combos(player.by_combo)
        else:
            continue
        title = f"Equity in % of {printable(shortened(player.range))}, by {what}"
        yield "\n".join([title, *lines, *margin_note(player)])


def margin_note(*players: PlayerResult) -> list[str]:
    """A sentence if their breakdowns were sampled, and otherwise none."""
    margins = [margin for each in players for margin in (each.by_margins or {}).values()]
    return [f"Each is within {_margin(max(margins), 2)} (95%)."] if margins else []


def _next_cards(equities: Mapping[str, float]) -> list[str]:
    lines = [" " + "".join(f"{face:>5} " for face in FACES[::-1]).rstrip()]
    for suit in SUITS_SHOWN:
        lines.append(suit + "".join(_cell(equities.get(face + suit)) for face in FACES[::-1]))
    return lines


def _combos(equities: Mapping[str, float]) -> list[str]:
    """From the best down. In hold'em a row is a starting hand, whose combos may differ."""
    best_first = sorted(equities, key=equities.__getitem__, reverse=True)
    if len(parse_cards(best_first[0])) > 2:
        lines = [f"{name}  {number_of(equities[name]):>5}" for name in best_first]
        if (hidden := len(lines) - 2 * _COMBOS_SHOWN) > 1:
            lines[_COMBOS_SHOWN:-_COMBOS_SHOWN] = [f"... and {hidden:,} more, which --json gives"]
        return lines
    groups = defaultdict[str, list[str]](list)
    for name in best_first:
        groups[str(starting_hand_of(parse_cards(name)))].append(name)
    lines = []
    for hand in sorted(groups, key=lambda hand: -fmean(map(equities.__getitem__, groups[hand]))):
        alike = groupby(groups[hand], key=lambda name: number_of(equities[name]))
        cells = [(number, [*names]) for number, names in alike]
        if len(cells) == 1:
            lines.append(f"{hand:<3}  {cells[0][0]:>5}  {counted(len(cells[0][1]), 'combo')}")
            continue
        for place, (number, names) in enumerate(cells):
            lines.append(f"{'' if place else hand:<3}  {number:>5}  {' '.join(names)}")
    return lines


def grid_in_words(grid: Grid, seed: int) -> str:
    """The grid as text. click leaves out its colours unless the output is a terminal."""
    faces = [FACES[hand.low] for hand in grid.rows[0]]
    lines = [title_of(grid), " " + "".join(f"{face:>5} " for face in faces).rstrip()]
    for face, row in zip(faces, grid.rows, strict=True):
        cells = (grid.cells[hand].equity if hand in grid.cells else None for hand in row)
        lines.append(face + "".join(map(_cell, cells)))
    legend = f"Suited hands are above the diagonal. {method_of(grid, seed)}"
    return "\n".join([*lines, legend, *map(printable, grid.question.notes)])


def _cell(equity: float | None) -> str:
    if equity is None:
        return "    . "
    return click.style(f"{number_of(equity):>5} ", fg=(0, 0, 0), bg=colour_of(equity))


def title_of(grid: Grid) -> str:
    _, *others = map(shortened, grid.question.texts)
    return printable(f"Equity in % against {listing(others)}{setting_of(grid.question.matchup)}")


def setting_of(matchup: Matchup) -> str:
    """The end of a title, such as ", on Qh 7h 2c"."""
    parts = [f", on {format_cards(matchup.board)}"] * bool(matchup.board)
    parts += [f", with {format_cards(matchup.dead)} dead"] * bool(matchup.dead)
    return "".join(parts if matchup.variant == "holdem" else [*parts, f", in {matchup.variant}"])


def method_of(grid: Grid, seed: int) -> str:
    if grid.trials is None:
        return "Exact."
    widest = _margin(max(cell.margin for cell in grid.cells.values()), 2)
    return f"Sampled: {counted(grid.trials, 'trial')} each from seed {seed}, within {widest} (95%)."


def number_of(equity: float) -> str:
    """An equity as a percentage. Only a certain result is shown as 0 or 100."""
    return f"{100 * equity:.0f}" if equity in (0, 1) else f"{min(max(100 * equity, 0.1), 99.9):.1f}"


def colour_of(equity: float) -> Colour:
    end, part = _WINNING if equity > 0.5 else _LOSING, min(1.0, abs(2 * equity - 1))
    red, green, blue = (round(e + part * (far - e)) for e, far in zip(_EVEN, end, strict=True))
    return red, green, blue


def percent(share: float, decimals: int = 2) -> str:
    """Only a certain result is shown as 0.00% or 100.00%."""
    step = 10 ** -(decimals + 2)
    if 0 < share < step:
        return f"<{step:.{decimals}%}"
    return f">{1 - step:.{decimals}%}" if 1 - step < share < 1 else f"{share:.{decimals}%}"


def _margin(margin: float, decimals: int) -> str:
    """Rounded up, so that it never claims more than is known."""
    steps = 10 ** (decimals + 2)
    return f"\u00b1{math.ceil(margin * steps) / steps:.{decimals}%}"


def _cases(cases: float) -> str:
    if isinstance(cases, int):
        return counted(cases, "case")
    return f"{cases:,.1f} weighted cases" if cases >= 1 else f"{cases:.3g} weighted cases"


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_RANGE else f"{text[: _LONGEST_RANGE - 3]}..."
