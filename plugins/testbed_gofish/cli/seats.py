"""Who sits at each seat of `testbed gofish play`: a person, or which computer player."""

import re
import shlex
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from testbed import InputError
from testbed_gofish.cli import names
from testbed_gofish.cli.record import Record

_COMPUTERS = ("random", "lookahead", "perfect")


def parse_seats(seats: Sequence[str]) -> list[tuple[str, str]]:
    """Each player's name and solver, which is empty for a person."""
    seated = []
    for number, seat in enumerate(seats, start=1):
        name, equals, solver = seat.strip(",").partition("=")
        if equals and not solver:
            raise InputError(f"give a solver after {seat}, such as {name}=lookahead")
        if not equals and name.lower() in _COMPUTERS:
            name, solver = f"{name} {number}" if seats.count(seat) > 1 else name, name
        seated.append((name, solver))
    return seated


def solvers_by_seat(record: Record, seated: Sequence[tuple[str, str]]) -> dict[int, str]:
    """The solver at each computer's seat: as on the command line, or else as in the transcript."""
    # A transcript of an older release shows a computer only if it is named after its solver.
    solvers = {
        seat: found[1]
        for seat, name in enumerate(record.players)
        if (found := re.fullmatch(rf"(?i)({'|'.join(_COMPUTERS)})( \d+)?", name))
    }
    # With its prefix, a solver's name could also be that of a file.
    solvers |= {seat: re.sub(r"(?i)^(gofish\.)+", "", s) for seat, s in record.computers.items()}
    given = {names.find_player(name, record.players): solver for name, solver in seated}
    for seat in solvers.keys() - given.keys():
        if not _is_installed(solvers[seat]):  # a transcript may come from anybody
            name = record.players[seat]
            raise InputError(
                f"{name} was played by {solvers[seat]}, which is not installed, and a transcript "
                f"cannot make a file run. Add {shlex.quote(f'{name}=PATH')} to the command, or "
                f"{shlex.quote(name)} for a person"
            )
    return {seat: solver for seat, solver in (solvers | given).items() if solver}


def _is_installed(solver: str) -> bool:
    installed = {name.lower() for name in metadata.entry_points(group="testbed").names}
    return f"gofish.{solver.lower().removeprefix('gofish.')}" in installed


def name_in_transcript(solver: str) -> str:
    """A file is shown without its folders, which are local, and in a form that no solver has."""
    return solver if _is_installed(solver) else "./" + re.sub(r"[^\w.-]", "_", Path(solver).name)
