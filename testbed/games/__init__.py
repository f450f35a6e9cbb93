"""The public API for adding a suite. docs/add-a-game.md is the tutorial, and docs/api.md the list.

`testbed.games.options` has the options and the output that a suite's commands share.
"""

from typing import TYPE_CHECKING

import lazy_loader

from testbed.games.cases import Shards, examine, wilson_interval, within
from testbed.games.saving import SavedGame
from testbed.model.cards import DECK, Card, card_name, checked_cards, face_of, suit_of
from testbed.model.findings import CheckResult, ExhaustivePlan, Fault, Finding
from testbed.model.heartbeat import alive, doing
from testbed.model.hooks import hookspec
from testbed.model.plugin import LoadedPlugin
from testbed.model.suite import Figure, Quality, Suite, Task, Workload
from testbed.util.errors import MachineError, Unavailable
from testbed.util.files import (
    file_name,
    lines_of,
    located,
    locked,
    read_text,
    write_bytes,
    write_text,
)
from testbed.util.outputs import Output
from testbed.util.run_cache import once_per_run
from testbed.util.text import columns, counted, histogram, listing, long_duration, printable

# `testbed --help` imports this module, so the names that are slow to import load on first use.
if TYPE_CHECKING:
    from testbed.games.native import load_c
    from testbed.games.solvers import Connection, connect, map_shards, shards_in_checkpoint
else:
    __getattr__, _, _ = lazy_loader.attach(
        __name__,
        submod_attrs={
            "native": ["load_c"],
            "solvers": ["Connection", "connect", "map_shards", "shards_in_checkpoint"],
        },
    )

__all__ = [
    "DECK",
    "Card",
    "CheckResult",
    "Connection",
    "ExhaustivePlan",
    "Fault",
    "Figure",
    "Finding",
    "LoadedPlugin",
    "MachineError",
    "Output",
    "Quality",
    "SavedGame",
    "Shards",
    "Suite",
    "Task",
    "Unavailable",
    "Workload",
    "alive",
    "card_name",
    "checked_cards",
    "columns",
    "connect",
    "counted",
    "doing",
    "examine",
    "face_of",
    "file_name",
    "histogram",
    "hookspec",
    "lines_of",
    "listing",
    "load_c",
    "located",
    "locked",
    "long_duration",
    "map_shards",
    "once_per_run",
    "printable",
    "read_text",
    "shards_in_checkpoint",
    "suit_of",
    "wilson_interval",
    "within",
    "write_bytes",
    "write_text",
]
