"""Equities as people read them: a table, a grid of starting hands, and a picture of that grid."""

import io
import math
import textwrap
from pathlib import Path

import click

from testbed import InputError, format_cards, games
from testbed.games import columns, counted, listing, printable
from testbed_equity.cli.grid import Grid
from testbed_equity.results import Result
from testbed_equity.rules import FACES

Colour = tuple[int, int, int]

# Orange for a hand that loses, and blue for one that wins: colour-blind people can tell them apart.
_LOSING, _EVEN, _WINNING = (240, 150, 70), (247, 247, 247), (90, 160, 220)
_LONGEST_RANGE = 36  # characters

_INK, _FAINT, _BLANK = "#111827", "#9ca3af", (255, 255, 255)
# With a fixed salt, the same grid gives the same bytes.
_STYLE = {"svg.hashsalt": "testbed", "text.parse_math": False, "text.color": _INK}


def result_in_words(result: Result, seed: int) -> str:
    players, cases = result.players, result.cases
    # Enough decimals to show the smallest margin.
    least = min(player.margin for player in players)
    decimals = min(6, max(2, -1 - math.floor(math.log10(least * 3)))) if least else 2
    table = {
        "Range": [_shortened(player.range) for player in players],
        "Combos": [f"{player.combos:,}" for player in players],
        "Equity": [_percent(player.equity, decimals) for player in players],
        "Margin": [_margin(player.margin, decimals) for player in players if not result.exact],
        "Win": [_percent(p.wins / cases) for p in players if cases and p.wins is not None],
        "Tie": [_percent(p.ties / cases) for p in players if cases and p.ties is not None],
    }
    filled = [[title, *cells] for title, cells in table.items() if cells]
    rows = columns(zip(*filled, strict=True), "<".ljust(len(filled), ">"))
    if not result.exact:
        how = f"Sampled: {counted(int(cases or 0), 'trial')} from seed {seed}, with 95% margins."
    else:
        how = f"Exact, over {_cases(cases)}." if cases else "Exact."
    return "\n".join([rows, how, *result.notes])


def grid_in_words(grid: Grid, seed: int) -> str:
    """The grid as text. click leaves out its colours unless the output is a terminal."""
    faces = [FACES[hand.low] for hand in grid.rows[0]]
    lines = [_title_of(grid), " " + "".join(f"{face:>5} " for face in faces).rstrip()]
    for face, row in zip(faces, grid.rows, strict=True):
        cells = [
            click.style(f"{_number_of(cell.equity):>5} ", fg=(0, 0, 0), bg=_colour_of(cell.equity))
            if (cell := grid.cells.get(hand))
            else "    . "
            for hand in row
        ]
        lines.append(face + "".join(cells))
    legend = f"Suited hands are above the diagonal. {_method_of(grid, seed)}"
    return "\n".join([*lines, legend, *map(printable, grid.question.notes)])


def _title_of(grid: Grid) -> str:
    matchup, (_, *others) = grid.question.matchup, map(_shortened, grid.question.texts)
    title = f"Equity in % against {listing(others)}"
    if matchup.board:
        title += f", on {format_cards(matchup.board)}"
    if matchup.dead:
        title += f", with {format_cards(matchup.dead)} dead"
    return printable(title if matchup.variant == "holdem" else f"{title}, in {matchup.variant}")


def _method_of(grid: Grid, seed: int) -> str:
    if grid.trials is None:
        return "Exact."
    widest = _margin(max(cell.margin for cell in grid.cells.values()), 2)
    return f"Sampled: {counted(grid.trials, 'trial')} each from seed {seed}, within {widest} (95%)."


def _number_of(equity: float) -> str:
    """An equity as a percentage. Only a certain result is shown as 0 or 100."""
    return f"{100 * equity:.0f}" if equity in (0, 1) else f"{min(max(100 * equity, 0.1), 99.9):.1f}"


def _colour_of(equity: float) -> Colour:
    end, part = _WINNING if equity > 0.5 else _LOSING, min(1.0, abs(2 * equity - 1))
    red, green, blue = (round(e + part * (far - e)) for e, far in zip(_EVEN, end, strict=True))
    return red, green, blue


def _percent(share: float, decimals: int = 2) -> str:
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


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_RANGE else f"{text[: _LONGEST_RANGE - 3]}..."


def picture_file(path: Path) -> games.Output:
    """Raises InputError if the picture could not be saved there."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"a picture's name ends in .png or .svg, and {path} does not")
    file = games.Output(path, "picture", "png" if path.suffix.lower() == ".png" else "markup")
    file.require_replaceable()
    return file


def save_picture(grid: Grid, seed: int, file: games.Output) -> None:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    with matplotlib.style.context(_STYLE, after_reset=True):
        figure = Figure(figsize=(7, 7.6), layout="constrained")
        axes = figure.subplots()
        for y, row in enumerate(grid.rows):
            for x, hand in enumerate(row):
                cell = grid.cells.get(hand)
                fill = "#{:02x}{:02x}{:02x}".format(*_colour_of(cell.equity) if cell else _BLANK)
                axes.add_patch(Rectangle((x, y), 1, 1, facecolor=fill, edgecolor="#d1d5db", lw=0.6))
                ink, weight = _INK if cell else _FAINT, "bold" if cell else "normal"
                axes.text(x + 0.5, y + 0.42, str(hand), ha="center", size=8, c=ink, weight=weight)
                if cell:
                    axes.text(x + 0.5, y + 0.8, _number_of(cell.equity), ha="center", size=9)
        axes.set(xlim=(0, len(grid.rows)), ylim=(len(grid.rows), 0), aspect="equal")
        axes.set_axis_off()
        axes.set_title(textwrap.fill(_title_of(grid), 64), loc="left", weight="bold", size=11)
        figure.supxlabel(_method_of(grid, seed), size=9)
        kind, image = file.path.suffix.lower()[1:], io.BytesIO()
        figure.savefig(image, format=kind, dpi=150, metadata={"Date": None})
    file.write(image.getvalue())
