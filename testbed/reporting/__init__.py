"""Reports, made from results files alone: HTML, Markdown with charts, and CSV."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from testbed.core.errors import InputError
from testbed.core.files import write_text
from testbed.core.settings import PathLike

if TYPE_CHECKING:
    from testbed.results.records import Results

_MARK = "<!-- Written by testbed report. -->"
_CSV_START = "run,suite,name,workload,"


def report(*results: Results | PathLike, output: PathLike = "reports/latest") -> Path:
    """Write a report on one or more runs into the folder `output`. Returns its HTML page."""
    # These are slow to import, and `testbed check` uses this package without them.
    from testbed.reporting import formats
    from testbed.reporting.content import sections
    from testbed.results.file import as_results

    if not results:
        raise InputError("a report needs at least one results file")
    folder, runs = Path(output), [as_results(given) for given in results]
    require_free(folder)
    parts = sections(runs)
    charts = {each.chart.file: f"{each.chart.svg}{_MARK}\n" for each in parts if each.chart}
    for name in charts:
        # The first release did not mark its charts, but its README names them.
        if not _holds(folder / "README.md", f"]({name})"):
            _require_ours(folder / name, _MARK)
    files = {
        **charts,
        "results.csv": formats.as_csv(runs),
        "README.md": f"{formats.as_markdown(parts)}\n{_MARK}\n",
        "index.html": f"{formats.as_html(parts)}\n{_MARK}\n",
    }
    for name, text in files.items():
        write_text(folder / name, text)
    return folder / "index.html"


def require_free(folder: Path) -> None:
    """A report replaces an earlier report, but never somebody's own files of the same names."""
    for name, mark in (("README.md", _MARK), ("index.html", _MARK), ("results.csv", _CSV_START)):
        _require_ours(folder / name, mark)


def _require_ours(path: Path, mark: str) -> None:
    if path.exists() and not _holds(path, mark):
        raise InputError(f"{path} is not part of a report; choose another folder with -o")


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and text.encode() in path.read_bytes()
