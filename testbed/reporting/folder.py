"""Writing a report's files into a folder, without replacing anybody's work."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from testbed.loading.suites import suite_references
from testbed.model.settings import PathLike
from testbed.reporting.document import charts_in
from testbed.reporting.runs import Run
from testbed.reporting.spreadsheet import as_csv
from testbed.results.file import Results, as_results, load_results
from testbed.util.errors import InputError
from testbed.util.outputs import Output, State


def report(*results: Results | PathLike, output: PathLike = "reports/latest") -> Path:
    """Write a report on one or more runs into the folder `output`. Returns its HTML page."""
    if not results:
        raise InputError("a report needs at least one results file")
    folder, loaded = Path(output), [as_results(given) for given in results]
    _require_no_other_run(folder, loaded)
    require_replaceable(folder)

    # These import Jinja, which is slow, and which `bench` does without.
    from testbed.reporting.markdown import as_markdown
    from testbed.reporting.markup import as_html, as_svg
    from testbed.reporting.sections import preface, sections

    runs = Run.each_of(loaded)
    top, parts = preface(runs), sections(runs)
    texts = {
        **{chart.file: f"{as_svg(chart)}\n" for part in parts for chart in charts_in(part.blocks)},
        "results.csv": as_csv(runs),
        "README.md": f"{as_markdown(top, parts)}\n",
        "index.html": f"{as_html(top, parts)}\n",
    }
    files = {_file(folder / name): text for name, text in texts.items()}
    require_replaceable(folder, *files)
    for stale in _chart_files(folder) - files.keys():  # they would pass for charts of these results
        stale.path.unlink()
    for file, text in files.items():
        file.write(text)
    return folder / "index.html"


def require_replaceable(folder: Path, *more: Output) -> None:
    """Refuse a folder in which a new report, or one of `more`, would replace somebody's work."""
    pages = [_file(folder / name) for name in ("README.md", "index.html", "results.csv")]
    refused = defaultdict[str, list[str]](list)
    for file in dict.fromkeys([*pages, *more, *sorted(_chart_files(folder), key=str)]):
        if objection := file.objection():
            refused[objection].append(str(file.path.relative_to(folder)))
    if refused:
        lines = "".join(f"\n  {why}: {', '.join(names)}" for why, names in refused.items())
        raise InputError(
            f"a report in {folder} would replace files that were{lines}\n"
            "Move or delete those files, or name another folder with -o"
        )


def _require_no_other_run(folder: Path, runs: Sequence[Results]) -> None:
    """A reader takes the results.json beside a page for the source of the page's figures."""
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


def _chart_files(folder: Path) -> set[Output]:
    """The charts that a report wrote, and the user's pictures that have the name of a chart.

    The charts' names are known only after a run. So that no run is wasted, any name that a report
    may need counts, which is whatever starts with the name of a suite.
    """
    names = tuple(f"{suite}-" for suite in suite_references())
    return {
        chart
        for chart in map(_file, filter(Path.is_file, folder.glob("charts/*.svg")))
        if (state := chart.state()) in (State.OURS, State.CHANGED)
        or (state is State.UNKNOWN and chart.path.name.startswith(names))
    }
