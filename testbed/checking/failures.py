"""The hands on which entrants failed, as a CSV file that `eval --file` reads."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path

from testbed.core.cards import format_cards
from testbed.core.errors import InputError
from testbed.core.files import require_writable, write_text
from testbed.core.findings import MOST_FAILING, CheckResult
from testbed.core.variants import label

_HEADER = "plugin,kind,group,cards"


def require_failures_file(path: Path) -> None:
    """Refuse a path that cannot be written, or that holds anything but earlier failures."""
    try:
        require_writable(path)
        if not path.exists():
            return
        if not path.is_file() or _first_line(path) not in (b"", f"{_HEADER}\n".encode()):
            raise InputError(f"{path} exists, and is not a file of failing hands; name another")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def write_failures(path: Path, checks: Sequence[CheckResult]) -> int:
    """Each finding's example comes before its other hands. Returns the number of hands written."""
    require_failures_file(path)  # another file may have been put there during the check
    rows = [
        (label(check), finding.kind, finding.group, format_cards(hand))
        for check in checks
        for finding in check.findings
        for hand in list(dict.fromkeys((*finding.hands, *finding.failing)))[:MOST_FAILING]
        if check.variant and len(hand) > 1  # `eval` cannot read a single card, or a game's cards
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_HEADER.split(","), *rows])
    write_text(path, text.getvalue())
    return len(rows)


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(2 * len(_HEADER)).replace(b"\r\n", b"\n")
