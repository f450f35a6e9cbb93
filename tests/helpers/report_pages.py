"""Reading a report as a browser or a script would."""

import csv
from html.parser import HTMLParser
from pathlib import Path


class Page(HTMLParser):
    """`unfolded` is the text that shows before the reader clicks anything."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.images, self.links = set(), [], [], []
        self.text = self.unfolded = ""
        self._closed_folds, self._in_summary = [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for kind, found in (("id", self.ids), ("src", self.images), ("href", self.links)):
            found += [value for name, value in attributes if name == kind]
        if tag == "details":
            self._closed_folds.append("open" not in dict(attributes))
        self._in_summary |= tag == "summary"

    def handle_endtag(self, tag):
        if tag == "details":
            self._closed_folds.pop()
        self._in_summary &= tag != "summary"

    def handle_data(self, data):
        self.text += (text := data.replace("\u00a0", " "))
        if self._in_summary or not any(self._closed_folds):
            self.unfolded += text


def csv_rows(folder="out"):
    return list(csv.DictReader(Path(folder, "results.csv").read_text("utf-8-sig").splitlines()))
