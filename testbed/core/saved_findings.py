"""The findings of a check so far, in a file, so that a later crash or hang does not lose them."""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from testbed.core.findings import Finding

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
        if _path:
            with suppress(OSError):  # the check can still finish without the file
                _path.write_bytes(pickle.dumps(found))
    return found


def read(path: Path) -> list[Finding]:
    try:
        return list(pickle.loads(path.read_bytes()))
    except (EOFError, pickle.UnpicklingError):  # nothing was saved, or not all of it
        return []
