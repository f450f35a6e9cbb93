"""The hands on which entrants failed, as a CSV file that `eval --file` reads."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from testbed.model.cards import format_cards
from testbed.model.findings import MOST_FAILING, CheckResult
from testbed.util.outputs import Output

_HEADER = "plugin,kind,group,cards"


def failures_file(path: Path) -> Output:
    return Output(path, "failures", "csv", blank=f"{_HEADER}\n".encode())


def write_failures(path: Path, checks: Sequence[CheckResult]) -> int:
    """Each finding's example comes before its other hands. Returns the number of hands written."""
    rows = [
        (check.label, finding.kind, finding.group, format_cards(hand))
        for check in checks
        for finding in check.findings
        for hand in list(dict.fromkeys((*finding.hands, *finding.failing)))[:MOST_FAILING]
        if check.variant and len(hand) > 1  # `eval` cannot read a single card, or a game's cards
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_HEADER.split(","), *rows])
    failures_file(path).write(text.getvalue())
    return len(rows)
