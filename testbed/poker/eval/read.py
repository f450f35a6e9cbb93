"""The hands in a file: a list, CSV with a header, or JSON."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from testbed.model.cards import count_cards
from testbed.poker.eval.columns import (
    Columns,
    is_cards,
    is_read,
    is_title,
    require_no_further_cards,
)
from testbed.poker.library.given_hands import ALONE, Hand, HandReader, Table, is_list_of_hands
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN, HOLDEM
from testbed.util import log
from testbed.util.errors import InputError
from testbed.util.files import file_name, read_text
from testbed.util.text import one_line, some_of

_LIMIT_MB = 16
_DELIMITERS = ",;\t|"
_LINES_TO_A_HEADER = 20  # at the most, under a title and notes
_TITLES = "called `cards`, `hole`, `hand1` or the like"

_JSON = re.compile(r'\s*+[\[{][\s\[{]*+"')  # not a line such as `[As Kd]`
_HAND_HISTORY = re.compile(r"(?mi)^(?:\*+ ?(?:hole cards|flop|dealing)|dealt to |actions = \[)")
_BLANK = re.compile(
    r"""[-\s,;:|"'\[\]]*"""
)  # such as an empty row, or the rule under a Markdown header
_NUMBERED = re.compile(r"\s*(\d+)[.)]\s")
# The lines that `eval` prints: a hand, an evaluator's mistake, and what follows a pot's hands.
_PRINTED = re.compile(
    r"(?: *(\d+)\. |(.*): +)?((?:\w\w ){4,12}) [^#:]{1,80} class +\d+(  share|  payout)?"
)
_MISTAKE = re.compile(r" +(?:\S+'s value: .*)?Wrong: ")
_OUTCOME = re.compile(r" (?:wins|tie|scoops|low|qualifies|and board|repaid|a chip)\.\s*$")


class HandFile:
    """Of a file from `check --failures`, only the hands of `variants` are read."""

    def __init__(self, path: Path, reader: HandReader, variants: Sequence[Variant]) -> None:
        self._name, self._reader, self._variants = file_name(path), reader, variants
        self._text = read_text(path, limit_mb=_LIMIT_MB)
        self._is_json = bool(_JSON.match(self._text))
        self._number = 0  # of the line or item that is being read
        self._groups = count(-1, -1)  # the positive ones are those of rows

    def hands(self) -> list[Hand]:
        try:
            hands = [*(self._json() if self._is_json else self._list_or_csv())]
        except InputError as error:
            raise InputError(f"{self.place(self._number)}: {error}") from None
        except RecursionError:
            raise InputError(f"{self._name} is nested too deeply") from None
        if not hands:
            raise InputError(f"{self._name} holds no hands")
        return hands

    def place(self, number: int) -> str:
        unit = "item" if self._is_json else "line"
        return f"{self._name}, {unit} {number}" if number else self._name

    def _lines(self, after: int = 0) -> Iterator[str]:
        # StringIO would take four bytes for each character.
        lines = enumerate(io.TextIOWrapper(io.BytesIO(self._text.encode()), "utf-8"), start=1)
        for self._number, line in islice(lines, after, None):
            yield line

    def _list_or_csv(self) -> Iterator[Hand]:
        """The header is the line, above all the hands, that has the most titles."""
        if _HAND_HISTORY.search(self._text, 0, 1 << 12):
            raise InputError(
                "this is a hand history, and only lists of hands can be read. To settle a pot, "
                "give its board with --board, and each player's cards as a HAND"
            )
        most, header, delimiter = 0, 0, ""
        for line in islice(self._lines(), _LINES_TO_A_HEADER):
            if _is_comment(line) and not _PRINTED.match(line):
                continue
            commonest = max(_DELIMITERS, key=line.count)
            titles = sum(map(is_title, cells := line.split(commonest)))
            # Beside `c1`, the title `c2` is no two of clubs. One card alone may be a word: "as".
            content = re.sub(r"\b\w\d\b", "", line) if "c1" in line.lower() else line
            if count_cards(content[:1000]) > 1:
                break
            if titles >= max(most, 1):
                most, header, delimiter = titles, self._number, commonest if cells[1:] else ""
        return self._csv(header, delimiter) if delimiter else self._list(header)

    def _list(self, header: int) -> Iterator[Hand]:
        read = self._reader.hand
        printed, table, is_first = False, Table(group=1, is_comparison=True), not header
        for line in self._lines(header):
            if "class" in line and (found := _PRINTED.match(line)):
                printed, is_first = True, False
                seat = found[1] or found[2] or ""
                yield read(found[3], table if found[4] else ALONE, seat, self._number)
            elif printed and _MISTAKE.match(line):
                continue
            elif printed and _OUTCOME.search(line):
                table = table._replace(group=table.group + 1)
            elif line[0].isalnum() or not (_is_comment(line) or _BLANK.fullmatch(line)):
                if is_first and re.search(r"[^\W\d]{4}", line) and count_cards(line[:1000]) < 2:
                    raise InputError(
                        f"this is no hand, and no header with a column {_TITLES}. A header needs "
                        "commas between its titles. If this is a title or a note, begin it with #"
                    )
                is_first, seat = False, ""
                if ("." in line or ")" in line) and (number := _NUMBERED.match(line)):
                    seat, line = number[1], line[number.end() :]
                yield read(line.partition("#")[0].strip() or line, None, seat, self._number)

    def _csv(self, header: int, delimiter: str) -> Iterator[Hand]:
        def rows() -> Iterator[list[str]]:
            return islice(self._rows(header, delimiter), 1, None)

        titles = next(self._rows(header, delimiter))
        if {"plugin", "kind", "cards"} <= set(titles):
            yield from self._failures(rows(), titles.index("plugin"), titles.index("cards"))
            return
        columns, self._number = Columns(self._reader, titles, rows), header
        if not columns.seats:
            raise InputError(f"no column has a player's cards. Such a column is {_TITLES}")
        for cells in rows():
            yield from columns.hands(cells, self._number)
        if skipped := [one_line(titles[n]) for n in columns.skipped if titles[n]]:
            log.warning("%s is the header. Not read: %s.", self.place(header), some_of(skipped))

    def _rows(self, header: int, delimiter: str) -> Iterator[list[str]]:
        """The header, and then each row that is not blank, with as many cells as the header."""
        reader = csv.reader(self._lines(header - 1), delimiter=delimiter, skipinitialspace=True)
        width, last = 0, header - 1
        try:
            for row in reader:
                cells, width = [*map(str.strip, row)], width or len(row)
                self._number, last = last + 1, self._number  # a row's first line, and its last
                if self._number < last and any(count_cards(c.partition("\n")[2]) > 1 for c in row):
                    raise InputError("a quote is opened here, and not closed on this line")
                if not (row and row[0][:1].isalnum()) and self._number > header:
                    text = " ".join(row)  # a name may begin with #, so a comment has no cards
                    is_comment = re.match(r"#+\s*(?:$|\s\D)", text) and count_cards(text) < 2
                    if is_comment or _BLANK.fullmatch(text):
                        continue
                if len(cells) > width and any(cells[width:]):
                    raise InputError(
                        f"there are {len(cells)} columns, and the header has {width}. Put quotes "
                        f"round a cell that holds {delimiter!r}"
                    )
                yield cells if len(cells) >= width else cells + [""] * (width - len(cells))
        except csv.Error as error:
            raise InputError(f"{error}; is a quote left open?") from None

    def _failures(self, rows: Iterator[list[str]], plugin: int, cards: int) -> Iterator[Hand]:
        """Each row has an entrant's `NAME/VARIANT`, and cards that are in the order of a list."""
        known, played = (*BUILT_IN, *self._variants), set()
        wanted = {v.name for v in known if any(v.has_the_rules_of(w) for w in self._variants)}
        for row in rows:
            played.add(variant := row[plugin].partition("/")[2] or HOLDEM.name)
            if variant in wanted:
                yield self._reader.hand(self._reader.list_as_text(row[cards].split()), ALONE)
        if played - wanted:
            self._number, others = 0, one_line(some_of(sorted(played - wanted)))
            if not played & wanted:
                raise InputError(f"its hands are of {others}; choose one with --variant")
            log.warning("The hands of %s are left out; see --variant.", others)

    def _json(self) -> Iterator[Hand]:
        """Each object is a row. Rows with the same keys for cards and deals share columns."""
        rows: list[Hand | tuple[int, frozenset[str], dict[str, str], int]] = []
        alike = defaultdict[frozenset[str], list[dict[str, str]]](list)
        for number, item in enumerate(_json_items(self._text), start=1):
            self._number = number
            for given, group in self._objects(item, {}, 0):
                row = {key: self._cell(value) for key, value in given.items()}
                if {"cards", "class", "best", "share"} <= row.keys():  # we printed it
                    own = Table(row.get("table", ""), is_comparison=True) if row["share"] else ALONE
                    rows.append(self._reader.hand(row["cards"], own, row.get("seat", ""), number))
                    continue
                read = {key: row.pop(key) for key in given if is_read(key)}
                kind = _titles_among(*read)
                if kind not in alike and not self._columns([read])[1].seats:
                    raise InputError(f"no key is {_TITLES}{next(_cards_within(given), '')}")
                similar = alike[kind]
                for key in (key for key in row if is_cards(row[key])):
                    require_no_further_cards(key, row[key], ",".join(read.values()))
                if [*read] == ["cards"] and not group:  # the usual case, and far quicker
                    rows.append(self._reader.hand(read["cards"], None, "", number))
                else:
                    similar.append(read)
                    rows.append((number, kind, read, group))
            self._number = 0  # a syntax error names its own place
        layouts = {kind: self._columns(some) for kind, some in alike.items()}
        for each in rows:
            if isinstance(each, Hand):
                yield each
            else:
                self._number, kind, read, group = each
                titles, columns = layouts[kind]
                yield from columns.hands([read.get(t, "") for t in titles], self._number, group)

    def _columns(self, rows: list[dict[str, str]]) -> tuple[list[str], Columns]:
        """A key that an object lacks is an empty cell."""
        titles = [*dict.fromkeys(chain.from_iterable(rows))]
        return titles, Columns(
            self._reader, titles, lambda: ([row.get(t, "") for t in titles] for row in rows)
        )

    def _objects(self, item: Any, shared: dict[str, Any], group: int) -> Iterator[Any]:
        """An item's rows, each with its group. Players share the board and table round them."""
        if isinstance(item, int | float):
            raise InputError(
                f"{item} is no hand. If it is a hand's value, give it a key of its own, as in "
                '{"cards": "As Ks Qs Js Ts", "value": 1}'
            )
        if not isinstance(item, dict):
            yield {**shared, "cards": item}, group
            return
        for key in ("hands", "players"):
            if isinstance(players := item.get(key), list) and is_list_of_hands(players):
                others = {k: self._cell(item[k]) for k in item if k != key}
                shared = shared | {k: others.pop(k) for k in [*others] if is_title(k)}
                for title in (k for k in others if k != "players" and is_cards(others[k])):
                    require_no_further_cards(title, others[title], f"{players} {shared}")
                group = next(self._groups) if shared or key == "players" else 0
                # Beside `hands`, `players` may be their names. An empty seat keeps its number.
                names = item.get("players") if key == "hands" else None
                if not (isinstance(names, list) and len(names) == len(players)):
                    names = None if all(players) else range(1, len(players) + 1)
                for n, player in enumerate(players):
                    seat = {"seat": names[n]} if names else {}
                    yield from self._objects(player, shared | seat, group) if player else ()
                return
        yield shared | item, group

    def _cell(self, value: Any) -> str:
        if not isinstance(value, list):
            return "" if value is None else str(value).strip()
        try:
            return self._reader.list_as_text(value)
        except TypeError:  # not every item is a text, and a list within a list is a group of cards
            items = (
                each if isinstance(each, list) else [each] for each in value if each is not None
            )
            return self._reader.list_as_text([" ".join(map(str, each)) for each in items])


@lru_cache  # so that a long file's objects share one set
def _titles_among(*keys: str) -> frozenset[str]:
    return frozenset(filter(is_title, keys))


def _is_comment(line: str) -> bool:
    """Not a numbered hand, a spreadsheet's error such as `#N/A`, or a header such as `#,cards`."""
    if re.match(r"\s*#\d+\b", line):
        return count_cards(line[:1000]) < 2
    return bool(re.match(r"\s*#(?!N/A|[A-Z/0]+[!?]|[,;|\t])", line))


def _json_items(text: str) -> Iterator[Any]:
    """Each value of the text, as in JSON Lines; or each of its items, if it is a list of hands."""
    decode, position = json.JSONDecoder(object_pairs_hook=_as_dict).raw_decode, 0
    start_of_value = re.compile(r"\S").search
    try:
        while found := start_of_value(text, position):
            value, position = decode(text, found.start())
            yield from value if isinstance(value, list) and is_list_of_hands(value) else [value]
    except ValueError as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def _as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` alone would drop all but the last value of a key."""
    if len(item := dict(pairs)) < len(pairs):
        raise ValueError(f"a key is repeated in the object {pairs!r:.80}")
    return item


def _cards_within(value: Any, path: str = "") -> Iterator[str]:
    """For each place in a JSON value that has cards, words that say why they are not read."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        here = one_line(f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}")[:200]
        if is_cards(str(key)):
            yield f". The hand {key!r:.40} is itself a key; give the hands as a list"
        elif is_cards(str(child)) and not is_title(str(key) if not path else ""):
            advice = "are nested, so take them out into one list" if path else "need such a key"
            yield f". The cards at {here[1:]} {advice}"
        elif isinstance(child, dict | list):
            yield from _cards_within(child, here)
