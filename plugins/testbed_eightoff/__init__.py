"""Eight Off. docs/api.md describes the names in `__all__`. The modules are not public."""

from testbed_eightoff.board_text import format_board, parse_board
from testbed_eightoff.hookspecs import Limits, Outcome
from testbed_eightoff.refereeing import solve
from testbed_eightoff.rules import (
    CELLS,
    COLUMNS,
    KING,
    PARENT,
    RANK,
    IllegalMove,
    Move,
    Position,
    numbered_deal,
    random_deal,
)

__all__ = [
    "CELLS",
    "COLUMNS",
    "KING",
    "PARENT",
    "RANK",
    "IllegalMove",
    "Limits",
    "Move",
    "Outcome",
    "Position",
    "format_board",
    "numbered_deal",
    "parse_board",
    "random_deal",
    "solve",
]
