"""Reports, made from results files alone: HTML, Markdown with charts, and CSV."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from testbed.loading.suites import each_suite
from testbed.model.settings import PathLike
from testbed.util.errors import InputError
from testbed.util.outputs import Output, State

if TYPE_CHECKING:
    from testbed.results.file import Results


def report(*results: Results | PathLike, output: PathLike = "reports/latest") -> Path:
    """Write a report on one or more runs into the folder `output`. Returns its HTML page."""
    # These are slow to import, and `testbed check` uses this package without them.
    from testbed.reporting import formats
    from testbed.reporting.content import preface, sections
    from testbed.reporting.document import charts_in
    from testbed.results.file import as_results

    if not results:
        raise InputError("a report needs at least one results file")
    folder, runs = Path(output), [as_results(given) for given in results]
    _require_no_other_run(folder, runs)
    require_replaceable(folder)
    top, parts = preface(runs), sections(runs)
    texts = {
        **{each.file: each.svg for part in parts for each in charts_in(part.blocks)},
        "results.csv": formats.as_csv(runs),
        "README.md": f"{formats.as_markdown(top, parts)}\n",
        "index.html": f"{formats.as_html(top, parts)}\n",
    }
    files = {_file(folder / name): text for name, text in texts.items()}
    require_replaceable(folder, *files)
    for stale in _charts_in(folder) - files.keys():  # they would pass for charts of these results
        stale.path.unlink()
    for file, text in files.items():
        file.write(text)
    return folder / "index.html"


def require_replaceable(folder: Path, *more: Output) -> None:
    """Refuse a folder in which a new report, or one of `more`, would replace somebody's work."""
    pages = [_file(folder / name) for name in ("README.md", "index.html", "results.csv")]
    refused = defaultdict[str, list[str]](list)
    for file in dict.fromkeys([*pages, *more, *sorted(_charts_in(folder), key=str)]):
        if objection := file.objection():
            refused[objection].append(str(file.path.relative_to(folder)))
    if refused:
        lines = "".join(f"\n  {why}: {', '.join(names)}" for why, names in refused.items())
        raise InputError(
            f"a report in {folder} would replace files that were{lines}\n"
            "Move or delete those files, or name another folder with -o"
        )


def _require_no_other_run(folder: Path, runs: Sequence[Results]) -> None:
    """A reader takes the results.json beside a page for the source of its figures."""
    from testbed.results.file import load_results

    if not (path := folder / "results.json").is_file():
        return
    with suppress(InputError):
        if load_results(path) in runs:
            return
    raise InputError(
        f"{path} is not one of the runs to report on, and a folder holds one report. "
        "Move that file, or name another folder with -o"
    )


def _file(path: Path) -> Output:
    """Each name is a kind of its own, so that a copy under another name belongs to the user."""
    kind = re.sub(r"\W", "_", path.name, flags=re.ASCII)
    return Output(path, kind, "csv" if path.suffix == ".csv" else "markup")


def _charts_in(folder: Path) -> set[Output]:
    """Those that we wrote, and others whose names a report may need: costs, and SUITE-NAME."""
    states = {
        chart: chart.state()
        for chart in map(_file, filter(Path.is_file, folder.glob("charts/*.svg")))
    }
    names = ("costs.svg", *(f"{suite.name}-" for suite in each_suite())) if states else ()
    return {
        chart
        for chart, state in states.items()
        if state in (State.OURS, State.CHANGED)
        or (state is State.UNKNOWN and chart.path.name.startswith(names))
    }
