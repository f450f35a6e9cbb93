"""The findings of a check so far, in a file, so that a later crash or hang does not lose them."""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from testbed.model.findings import CheckResult, Finding

_path: Path | None = None


def save_to(path: Path) -> None:
    """In a worker: name the file that the host will read if the check does not finish."""
    global _path
    _path = path


def collect(findings: Iterable[Finding]) -> list[Finding]:
    """The findings as a list. Each is saved before the next is looked for."""
    found = []
    for finding in findings:
        found.append(finding)
        _save(found)
    return found


def conclude(result: CheckResult) -> None:
    """The check is over. What follows only adds advice, so if it dies, this result stands."""
    _save(result)


def read(path: Path) -> list[Finding] | CheckResult:
    try:
        saved: list[Finding] | CheckResult = pickle.loads(path.read_bytes())
    except (EOFError, pickle.UnpicklingError):  # nothing was saved, or not all of it
        return []
    return saved


def _save(progress: list[Finding] | CheckResult) -> None:
    if _path:
        with suppress(OSError):  # the check can still finish without the file
            _path.write_bytes(pickle.dumps(progress))
