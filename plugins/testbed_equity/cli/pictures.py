"""Pictures of equities: the grid of starting hands, and each of the breakdowns."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from testbed import InputError, games
from testbed_equity.cli import display
from testbed_equity.cli.grid import Grid
from testbed_equity.results import PlayerResult, Result
from testbed_equity.rules import FACES, Matchup

_INK, _FAINT, _BLANK = "#111827", "#9ca3af", (255, 255, 255)
# With a fixed salt, the same equities give the same bytes.
_STYLE = {"svg.hashsalt": "testbed", "text.parse_math": False, "text.color": _INK}
_WIDTH = 7  # inches
_POINTS_ON_A_CURVE = 2000


def picture_file(path: Path) -> games.Output:
    """Raises InputError if the picture could not be saved there."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"a picture's name ends in .png or .svg, and {path} does not")
    file = games.Output(path, "picture", "png" if path.suffix.lower() == ".png" else "markup")
    file.require_replaceable()
    return file


def save_grid(grid: Grid, seed: int, file: games.Output) -> None:
    with _figure(file, 7.6, display.title_of(grid), display.method_of(grid, seed)) as figure:
        rows = [
            [(str(hand), grid.cells[hand].equity if hand in grid.cells else None) for hand in row]
            for row in grid.rows
        ]
        _draw_cells(figure.subplots(), rows)


def save_breakdown(result: Result, matchup: Matchup, by: str, file: games.Output) -> None:
    title, height, draw = {
        "combo": ("Equity of each combo", 5, _draw_combos),
        "category": ("Chance of each category", 3 + len(result.players), _draw_categories),
        "next-card": ("Equity in % by next card", 0.7 + 2.4 * len(result.players), _draw_cards),
    }[by]
    method = " ".join(
        ["Exact." if result.exact else "Sampled.", *display.margin_note(*result.players)]
    )
    with _figure(file, height, title + display.setting_of(matchup), method) as figure:
        draw(figure, result.players)


@contextmanager
def _figure(file: games.Output, height: float, title: str, footer: str) -> Iterator[Figure]:
    """A figure to draw on, which is then saved."""
    with matplotlib.style.context(_STYLE, after_reset=True):
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        yield figure
        figure.suptitle(textwrap.fill(title, 64), x=0.01, ha="left", weight="bold", size=11)
        figure.supxlabel(footer, size=9)
        kind, image = file.path.suffix.lower()[1:], io.BytesIO()
        figure.savefig(image, format=kind, dpi=150, metadata={"Date": None})
    file.write(image.getvalue())


def _label(player: PlayerResult) -> str:
    name = games.printable(display.shortened(player.range))
    return f"{name}, with an equity of {display.percent(player.equity, 1)}"


def _draw_cells(axes: Axes, rows: Sequence[Sequence[tuple[str, float | None]]]) -> None:
    """Each cell is a name, with an equity or None."""
    for y, row in enumerate(rows):
        for x, (name, equity) in enumerate(row):
            colour = _BLANK if equity is None else display.colour_of(equity)
            fill = "#{:02x}{:02x}{:02x}".format(*colour)
            axes.add_patch(Rectangle((x, y), 1, 1, facecolor=fill, edgecolor="#d1d5db", lw=0.6))
            ink, weight = (_FAINT, "normal") if equity is None else (_INK, "bold")
            axes.text(x + 0.5, y + 0.42, name, ha="center", size=8, c=ink, weight=weight)
            if equity is not None:
                axes.text(x + 0.5, y + 0.8, display.number_of(equity), ha="center", size=9)
    axes.set(xlim=(0, len(rows[0])), ylim=(len(rows), 0), aspect="equal")
    axes.set_axis_off()


def _draw_cards(figure: Figure, players: Sequence[PlayerResult]) -> None:
    names = [[face + suit for face in FACES[::-1]] for suit in display.SUITS_SHOWN]
    for axes, player in zip(figure.subplots(len(players)), players, strict=True):
        equities = player.by_next_card or {}
        _draw_cells(axes, [[(name, equities.get(name)) for name in row] for row in names])
        axes.set_title(_label(player), loc="left", size=10)


def _draw_combos(figure: Figure, players: Sequence[PlayerResult]) -> None:
    """Each range from its worst combo to its best, which players call an equity distribution."""
    axes = figure.subplots()
    places = np.linspace(0, 1, _POINTS_ON_A_CURVE, endpoint=False)
    for player in players:
        if player.by_combo:
            rising = np.sort([*player.by_combo.values()])
            equities = rising[(places * len(rising)).astype(int)]
            axes.plot(100 * places, 100 * equities, label=_label(player), clip_on=False)
    axes.set(xlim=(0, 100), ylim=(0, 100), ylabel="Equity in %")
    axes.set_xlabel("The range's combos in %, from the worst to the best")
    _finish(axes, "both")


def _draw_categories(figure: Figure, players: Sequence[PlayerResult]) -> None:
    axes, height = figure.subplots(), 0.8 / len(players)
    for seat, player in enumerate(players):
        chances = player.by_category or {}
        places = np.arange(len(chances)) + 0.4 - height * (seat + 0.5)
        bars = axes.barh(
            places, [100 * each for each in chances.values()], height, label=_label(player)
        )
        axes.bar_label(
            bars, [display.percent(each, 1) for each in chances.values()], padding=3, size=8
        )
    axes.set_yticks(range(len(chances)), [*chances])
    axes.set_xlabel("Chance in % by the river")
    _finish(axes, "x")


def _finish(axes: Axes, grid: Any) -> None:
    axes.grid(axis=grid, color="#e5e7eb")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False, fontsize=9)
