"""Keeping a solved game in the folder TESTBED_TABLES, so that it is computed only once.

The file is the solver's lookup table, and then its CRC-32. The file's name has a digest of the
solver's source.
"""

import mmap
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import click

from testbed import games
from testbed_gofish.solution import SOURCE, Preferences, Solution, solve, table_bytes

_CHECKSUM_BYTES = 4
_CHUNK_BYTES = 2**22  # read or written between two signs of life, however slow the disk
_PROGRESS_LINES = 5


def cached(players: int) -> Solution:
    """Read the solution, or else compute it and keep it. Only one process computes at a time."""
    if not (path := _path(players)):
        return solve_aloud(players)[0]
    if solution := _read(path, players):
        return solution
    with _locked(path, players):
        if solution := _read(path, players):  # another process has just made it
            return solution
        solution, _ = solve_aloud(players)
        _keep(path, players, solution)
        return solution


def solve_and_keep(players: int) -> tuple[Solution, int]:
    """Solve the game afresh, and keep the solution so that `cached` need not solve it again."""
    solution, positions = solve_aloud(players)
    if path := _path(players):
        with _locked(path, players):
            _keep(path, players, solution)
    return solution, positions


def _path(players: int) -> Path | None:
    """The solution's file. None outside a worker, since only workers are given TESTBED_TABLES."""
    folder = os.environ.get("TESTBED_TABLES")
    return Path(folder, f"gofish-{players}-{_source_digest()}.bin") if folder else None


def _keep(path: Path, players: int, solution: Solution) -> None:
    """Write the solution, and delete the files that other versions of the solver left."""
    try:
        _write(path, solution.data)
    except OSError as error:
        _say(f"Cannot keep the solution in {path.parent}: {error.strerror}.")
        return
    _say(f"The solution is kept in {path}.")
    for stale in set(path.parent.glob(f"gofish-{players}-*")) - {path}:
        with suppress(OSError):
            stale.unlink()


def _source_digest() -> str:
    files = [SOURCE, SOURCE.with_suffix(".h"), *sorted(SOURCE.with_suffix("").glob("*.h"))]
    return sha256(b"".join(map(Path.read_bytes, files)) + sys.byteorder.encode()).hexdigest()[:16]


def _read(path: Path, players: int) -> Solution | None:
    """The stored solution, or None if it is missing or damaged. Processes share the mapped file."""
    size = table_bytes(players)
    with suppress(OSError), path.open("rb") as file:
        if os.fstat(file.fileno()).st_size == size + _CHECKSUM_BYTES:
            data = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
            file.seek(size)
            if file.read() == _checksum(data):
                return Solution(players, data)
    return None


def _write(path: Path, data: mmap.mmap) -> None:
    """The temporary name is fixed, so that the next attempt replaces what a killed one left."""
    temporary = path.with_suffix(".tmp")
    try:
        with temporary.open("wb") as file:
            file.writelines(_chunks(data))
            file.write(_checksum(data))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _checksum(data: mmap.mmap) -> bytes:
    crc = 0
    for chunk in _chunks(data):
        crc = zlib.crc32(chunk, crc)
    return crc.to_bytes(_CHECKSUM_BYTES)


def _chunks(data: mmap.mmap) -> Iterator[memoryview]:
    for start in range(0, len(data), _CHUNK_BYTES):
        games.alive()
        yield memoryview(data)[start : start + _CHUNK_BYTES]


@contextmanager
def _locked(path: Path, players: int) -> Iterator[None]:
    """Where no lock can be had, the work is done without one."""
    has_waited = False

    def while_waiting() -> None:
        nonlocal has_waited
        if not has_waited:
            _say("Waiting for another process to solve the game.")
        has_waited = True
        games.alive()

    with ExitStack() as stack:
        with suppress(OSError):
            name = path.with_name(f"gofish-{players}")
            stack.enter_context(games.locked(name, wait=True, while_waiting=while_waiting))
        yield


def solve_aloud(players: int, preferences: Preferences | None = None) -> tuple[Solution, int]:
    _say(f"Solving the game for {players} players.")
    return solve(players, _progress_lines(), preferences)


def _progress_lines() -> Callable[[float], None]:
    """Print progress as lines. This runs in a worker, and the host may be drawing its own bar."""
    shown = 0

    def progress(fraction: float) -> None:
        nonlocal shown
        games.alive()
        if (step := int(fraction * _PROGRESS_LINES)) > shown:
            shown = step
            _say(f"Solved {step / _PROGRESS_LINES:.0%}.")

    return progress


def _say(text: str) -> None:
    erase_line = "\r\x1b[K" if sys.stderr.isatty() else ""  # it may hold the host's bar
    click.echo(erase_line + games.printable(text), err=True)
