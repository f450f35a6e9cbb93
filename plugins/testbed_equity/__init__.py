"""Equity: each player's mean share of the pot, over every way in which the cards can fall.

docs/api.md describes the names in `__all__`. The modules are not public.
"""

from typing import TYPE_CHECKING

import lazy_loader

from testbed_equity.rules import Matchup, Tally

# `testbed --help` imports this module, so the rest loads on first use.
if TYPE_CHECKING:
    from testbed_equity.results import PlayerResult, Result, equity
else:
    __getattr__, _, _ = lazy_loader.attach(
        __name__, submod_attrs={"results": ["PlayerResult", "Result", "equity"]}
    )

__all__ = ["Matchup", "PlayerResult", "Result", "Tally", "equity"]
