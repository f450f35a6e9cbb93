"""The par of each numbered deal: the fewest single-card moves that win it.

`testbed eightoff par` proves them, and wrote par.json.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from testbed import Settings, games
from testbed.games import LoadedPlugin
from testbed_eightoff.hookspecs import Limits
from testbed_eightoff.refereeing import numbered_puzzle, play

#: None is the par of a deal that cannot be won.
Pars = list[int | None]

_DEALS_A_SHARD = _DEALS_A_LINE = 25
# No limit on time, so that the result does not depend on the machine.
_LIMITS = Limits(positions=2**31 - 1, shorten=10)


def recorded() -> Pars:
    """Of deals 1 to 32000, in that order."""
    pars: Pars = json.loads(Path(__file__).with_name("par.json").read_text("utf-8"))["par"]
    return pars


def prove(numbers: Sequence[int], settings: Settings) -> Pars:
    return games.map_shards(
        "eightoff",
        ["shortest"],
        _prove,
        numbers,
        shards=-(-len(numbers) // _DEALS_A_SHARD),
        settings=settings,
        name="par",
        is_proof=True,
    )


def file_text(first: int, pars: Pars) -> str:
    rows = (pars[start : start + _DEALS_A_LINE] for start in range(0, len(pars), _DEALS_A_LINE))
    lines = ",\n".join(",".join(map(json.dumps, row)) for row in rows)
    return f'{{"first_deal": {first}, "par": [\n{lines}\n]}}\n'


def _prove(solvers: Sequence[LoadedPlugin], shard: int, numbers: Sequence[int]) -> Pars:
    pars: Pars = []
    for number in numbers[shard * _DEALS_A_SHARD :][:_DEALS_A_SHARD]:
        outcome, _ = play(solvers[0], numbered_puzzle(number), _LIMITS)
        if outcome.verdict != "unsolvable" and outcome.lower_bound != len(outcome.moves):
            raise games.MachineError(f"there was not enough memory to prove deal {number}")
        pars.append(outcome.lower_bound)
    return pars
