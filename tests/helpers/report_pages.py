"""Reading a report as a browser or a script would."""

import csv
from html.parser import HTMLParser
from pathlib import Path

from markdown_it import MarkdownIt

import testbed


class Page(HTMLParser):
    """`unfolded` is the text that shows before the reader clicks anything.

    `rows` has the texts of the cells of each row of a table.
    """

    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.images, self.links = [], [], [], []
        self.sections, self.rows = [], []
        self.text = self.unfolded = ""
        self._closed_folds, self._inside = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._inside.add(tag)
        given = dict(attributes)
        for kind, found in (("id", self.ids), ("src", self.images), ("href", self.links)):
            found += [given[kind]] if kind in given else []
        if tag == "details":
            self._closed_folds.append(given.get("class") == "folded" or "open" not in given)
        elif tag == "section" and "id" in given:
            self.sections.append(given["id"])
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self._inside.discard(tag)
        if tag == "details":
            self._closed_folds.pop()

    def handle_data(self, data):
        if self._inside & {"script", "style"}:
            return
        self.text += data
        if self._inside & {"td", "th"}:
            self.rows[-1][-1] += data
        if "summary" in self._inside or not any(self._closed_folds):
            self.unfolded += data

    def rows_of(self, start):
        """Those whose first cell starts so."""
        return [row for row in self.rows if row[0].startswith(start)]


def page_of(*results):
    return Page(testbed.report(*results, output="out").read_text())


def markdown_page():
    """The report in `out`, as GitHub's parser takes it."""
    return Page(MarkdownIt("commonmark").enable("table").render(Path("out/README.md").read_text()))


def csv_rows(folder="out"):
    return list(csv.DictReader(Path(folder, "results.csv").read_text("utf-8-sig").splitlines()))
