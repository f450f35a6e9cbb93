"""The complete search, in C. c_src/games/eightoff/model.h explains why its pruning is sound."""

from functools import cache, lru_cache
from typing import Any

import testbed
from testbed import games
from testbed_eightoff import Limits, Outcome, Position

_END_OF_PILE = b"\xff"
_CELL = {None: b""} | {card: bytes([card]) for card in games.DECK}


@testbed.hookimpl
def eightoff_info() -> testbed.PluginInfo:
    summary = "Complete best-first search on bit sets"
    return testbed.PluginInfo(
        "search", summary=summary, language="C", needs_compiler=True, revision="1"
    )


@testbed.hookimpl
def eightoff_solve(position: Position, limits: Limits) -> Outcome:
    ffi, library, text, _ = _library()
    piles = [*map(bytes, position.columns), *map(_CELL.__getitem__, position.cells), b""]
    verdict = library.eightoff_solve(_END_OF_PILE.join(piles), _in_c(limits), text)
    moves = ffi.string(text).decode().split()
    return Outcome(("solved", "unsolvable", "gave_up")[verdict], moves)


@cache
def _library() -> tuple[Any, Any, Any, Any]:
    ffi, library = games.load_c(testbed.C_SRC / "games" / "eightoff.c")
    text = ffi.new("char[]", library.EIGHTOFF_TEXT_SIZE)
    return ffi, library, text, ffi.callback("void(void)", games.alive)


@lru_cache(maxsize=1)
def _in_c(limits: Limits) -> Any:
    ffi, _, _, alive = _library()
    most, seconds = limits.positions or 2**32 - 1, limits.seconds or float("inf")
    return ffi.new(
        "eightoff_limits *", [most, seconds, limits.memory_mb << 20, limits.shorten, alive]
    )
