"""The text of a range, cut into words, weights, operators and brackets."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from testbed import InputError
from testbed_equity.ranges.shorthand import FACE_LIST

MOST_TOKENS = 50_000

#: The quantifiers are possessive, so that no text makes a pattern slow.
NUMBER = r"(?>(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?)"
# Quotes only ever wrap hands, as in JSON and CSV, so they count as spaces.
_QUOTES = "\"'\u2018\u2019\u201c\u201d\ufeff"
_SPACES = rf"(?:[^\S\n]|[{_QUOTES}])*+"
_GAP = rf"[\s,;{_QUOTES}]"
_IN_A_WORD = rf"[^\s,;:@!#()\[\]{{}}{_QUOTES}-]"
_WORD = rf"(?:{_IN_A_WORD}|{FACE_LIST})++"
_WEIGHT = rf"{NUMBER}(?:{_SPACES}%)?+"
#: Two faces such as 75, which might be a number too.
_NUMERAL = r"[2-9]{2}(?![0-9.%])"
# Where a weight has a place of its own, a comma in it can only be a decimal comma.
_FRACTION = r"(?:[01]|[2-9](?=[.,0-9]*+e-))(?:[.,][0-9]++)?+(?:e[-+]?[0-9]++)?+"
_WITH_COMMA = "[0-9]++,[0-9]++%?"
_ROW_START = rf"^{_SPACES}(?P<{{}}>[^\s,;:@!#{_QUOTES}]++){_SPACES}"

# At each place in the text, the first of these that matches is taken.
_PATTERNS = {
    # MonkerSolver: a line with the hand, and then one with its weight and its expected value.
    "two_lines": _ROW_START.format("monker_hand")
    + rf"\n\s*+(?P<monker_weight>{_FRACTION})(?:;(?:[-+0-9.,e]*+|nan))?{_SPACES}$",
    # A line of a table: `AsKs 0.5`, `AsKs,0.5` or `AsKs;0,5`. But `AA,0,55` might be a list.
    "row": _ROW_START.format("row_hand")
    + rf"(?:;|,(?![01],[0-9]))?{_SPACES}(?P<row_weight>{_FRACTION})[,;]*+{_SPACES}$",
    "heading": rf"^{_SPACES}(?:hand|combo)s?{_SPACES}[,;]?{_SPACES}"
    rf"(?:weight|freq|frequency)s?{_SPACES}[,;]*+$",
    # Without the space it may be one of eval7's tags or PioSOLVER's settings, which hands follow.
    "comment": r"#++(?:[^\S\n].*+)?$",
    # A gap stops at its last line end, since a row may begin there.
    "gap": rf"{_GAP}*\n|{_GAP}++",
    "overrides": rf"weights{_SPACES}:",  # PokerCruncher: `AA, AKs; Weights: AKs:25%`
    # Power-Equilab: `40:JJ`. But `75:0.5` and `75:xx` begin with a hand.
    "running": rf"{NUMBER}%?{_SPACES}:"
    rf"(?!{_SPACES}(?:(?!{_NUMERAL}){_WEIGHT}(?!{_IN_A_WORD})|\*?[cdhswxyz]))",
    "open_weight": rf"{_WEIGHT}{_SPACES}\(",
    # GTO+ and Flopzilla: `[40]JJ[/40]`. With no closing tag, `[22,33]` is a list of two hands.
    "open_tag": rf"\[{_SPACES}(?:{_WEIGHT}{_SPACES}\]|{_WITH_COMMA}\](?=[^\[]*+\[/))",
    "close_tag": rf"\[/{_SPACES}(?:{_WEIGHT}{_SPACES}|{_WITH_COMMA})\]",
    "weight": rf"[:@]{_SPACES}{_WEIGHT}(?!{_IN_A_WORD}|-)",
    # With a space on just one side, a dash may be meant to take hands away, so that is not read.
    "word": rf"{_WORD}(?:(?:-| ++- ++){_WORD})*+-?",
    "operator": "[:!]",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "stray": rf"(?:#++|.)(?:{_WORD})?",
}
# Among Omaha's patterns a few faces are a range, so `99:AK` and `AA:22` have both their parts.
_FACES_ALONE = r"[2-9]++(?![0-9.%]|e[-+0-9])"
_AMONG_PATTERNS = {
    "running": rf"(?!{_FACES_ALONE}{_SPACES}:)" + _PATTERNS["running"],
    "weight": rf"(?!:{_SPACES}{_FACES_ALONE}(?!{_SPACES}%))" + _PATTERNS["weight"],
}


@cache
def _token_pattern(has_patterns: bool) -> re.Pattern[str]:
    patterns = _PATTERNS | _AMONG_PATTERNS if has_patterns else _PATTERNS
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
    return re.compile(either, re.IGNORECASE | re.MULTILINE)


# Every line is a hand and then such a numeral, as in a table of percentages with no heading.
_HANDS_OR_PERCENTAGES = re.compile(r"\s*+(?:\w++[ \t,;]++[2-9]{2}[ \t]*+(?:\n\s*+|\Z)){2,}+")
_SEPARATOR = re.compile("[,;\n]")
_SHOWN_AROUND_AN_ERROR = 30  # characters on each side


class Token(NamedTuple):
    """`is_separated` says that a comma, a semicolon or a line end comes before it."""

    kind: str
    text: str
    start: int
    is_separated: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class RangeText:
    """`tokens` ends with one of the kind `end`. `name` is what errors call the range."""

    def __init__(self, text: str, name: str, *, has_patterns: bool = False) -> None:
        self.text = re.sub("[\u2013\u2014\u2212]", "-", re.sub("\r\n?", "\n", text))
        self.name = name
        self.tokens: list[Token] = []
        self._is_a_table = False
        for token in self._tokens(has_patterns):
            if len(self.tokens) == MOST_TOKENS:
                limit = f"the limit of {MOST_TOKENS:,} words, weights and signs"
                raise InputError(f"{name} is longer than {limit}")
            self.tokens.append(token)
        self.tokens.append(Token("end", "", len(self.text)))
        if _HANDS_OR_PERCENTAGES.fullmatch(self.text):
            hand, number = self.tokens[0].text, self.tokens[1].text
            both = f"write {hand}:{number}% for a weight, or put each hand on a line of its own"
            raise self.error(f"each line may end in a percentage or a hand; {both}", self.tokens[1])
        for token, following in pairwise(self.tokens) if self._is_a_table else ():
            if token.kind == "word" and following.kind != "weight":  # the file may be cut short
                raise self.error("in this table, each hand needs a weight from 0 to 1", token)

    def error(self, cause: object, first: Token, last: Token | None = None) -> InputError:
        """An error that gives the place of these tokens, and shows them with marks underneath."""
        text, start = self.text, first.start
        line_start = text.rfind("\n", 0, start) + 1
        end = min((last or first).end, start + _SHOWN_AROUND_AN_ERROR)
        left = max(line_start, start - _SHOWN_AROUND_AN_ERROR)
        shown = text[left : end + _SHOWN_AROUND_AN_ERROR].partition("\n")[0].replace("\t", " ")
        marks = " " * (start - left) + "^" * (end - start)
        place = f"character {start - line_start + 1}"
        if "\n" in text.strip():
            place = "line " + str(text.count("\n", 0, start) + 1) + f", {place}"
        return InputError(f"{self.name}, {place}: {cause}\n    {shown}\n    {marks}")

    @contextmanager
    def pointing_at(self, first: Token, last: Token | None = None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(error, first, last) from None

    def _tokens(self, has_patterns: bool) -> Iterator[Token]:
        is_separated = False
        for found in _token_pattern(has_patterns).finditer(self.text):
            kind = str(found.lastgroup)
            self._is_a_table |= kind == "heading" or (kind == "two_lines" and ";" in found[0])
            match kind:
                case "gap" | "heading" | "comment":
                    is_separated = is_separated or bool(_SEPARATOR.search(found[0]))
                    continue
                case "row":
                    yield Token("word", found["row_hand"], found.start("row_hand"), True)
                    yield Token("weight", found["row_weight"], found.start("row_weight"))
                case "two_lines":
                    yield Token("monker", found["monker_hand"], found.start("monker_hand"), True)
                    yield Token("weight", found["monker_weight"], found.start("monker_weight"))
                case _:
                    yield Token(kind, found[0], found.start(), is_separated)
            is_separated = False
