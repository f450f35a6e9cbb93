"""What a weight in a range is worth, and which one counts for a hand that is named twice."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from testbed_equity.ranges.tokens import NUMBER, RangeText, Token
from testbed_equity.rules import Hand, format_range

#: Solvers add up weights in single precision, which can leave a sum a little over 1.
_ROUNDING = 1e-5
_NUMBER = re.compile(rf"[0-9]++,[0-9]++(?:e[-+]?[0-9]++)?|{NUMBER}", re.IGNORECASE)
_NUMERAL = re.compile("[2-9]{2}")
_NUMERAL_AND_COMMA = re.compile(r"(?<![^\s,;(])([2-9]{2}),")
_COMMA_AND_DIGITS = re.compile(r",([0-9]++)(?:(%)|(?=[ \t]*+(?:[\n,;)\]}\"']|\Z)|[ \t]++[^:@!(]))")


class Mention(NamedTuple):
    """Some hands that a range names at one place. `hands` is a dict because that keeps an order."""

    hands: dict[Hand, None]
    token: Token
    weight: float | None = None


class WeightReader:
    """Whether a weight is ambiguous can depend on how the range's other weights are written."""

    def __init__(self, source: RangeText) -> None:
        self._source = source
        self._has_a_point = "." in source.text
        percentages = filter(_is_percentage_without_sign, source.tokens)
        self._has_a_sure_percentage = any(_number(token) > 1 for token in percentages)
        self._running = sum(token.kind == "running" for token in source.tokens)

    def read(self, token: Token) -> float:
        """A number from 0 to 1."""
        number, lacks_sign = _number(token), _is_percentage_without_sign(token)
        is_percentage = lacks_sign or "%" in token.text
        if token.kind == "weight":
            self._refuse_a_comma_after(token, is_percentage)
        elif token.kind in ("running", "open_weight"):
            self._refuse_a_comma_before(token)
        is_small_decimal = 0 < number <= 1 and not _written_number(token).isdigit()
        if lacks_sign and is_small_decimal and not self._has_a_sure_percentage:
            cause = f"programs read this in two ways. Write {number:g}% or {100 * number:g}%"
            raise self._source.error(f"{cause}, whichever you mean", token)
        if (weight := number / 100 if is_percentage else number) > 1 + _ROUNDING:
            hint = f"; for a percentage, write {number:g}%" if number <= 100 else ""
            raise self._source.error(f"a weight is from 0 to 1, or from 0% to 100%{hint}", token)
        return min(weight, 1.0)

    def read_running(self, token: Token, following: Token) -> float:
        """A percentage that holds until the next. `22:75` might be meant the other way round."""
        first, second = token.text.removesuffix(":").strip(), following.text
        if self._running == 1 and _NUMERAL.fullmatch(first) and _NUMERAL.fullmatch(second):
            both = f"{second}:{first}% or {first}:{second}%"
            cause = f"either number might be the hand. Write {both}, whichever you mean"
            raise self._source.error(cause, token, following)
        return self.read(token)

    def _refuse_a_comma_after(self, token: Token, is_percentage: bool) -> None:
        """`AA:0,55` is 0.55, or else a weight of 0 and a pair of fives. `AA:0,55:1` is clear."""
        text, whole = self._source.text, _written_number(token)
        if not (whole.isdigit() and token.text.endswith(whole)):
            return
        if not (found := _COMMA_AND_DIGITS.match(text, token.end)):
            return
        digits, sign = found[1][:20], found[2] or ""
        is_a_hand = _NUMERAL.fullmatch(digits) and not sign
        is_a_weight = float(f"{whole}.{digits}") <= (100 if is_percentage or sign else 1)
        if is_a_weight and not (is_a_hand and self._has_a_point):
            cause = f"write a weight with a point, as {whole}.{digits}{sign}"
            other = f"; or, if {digits} is a hand, write a space before it: {whole}, {digits}"
            raise self._source.error(cause + other if is_a_hand else cause, token)

    def _refuse_a_comma_before(self, token: Token) -> None:
        """`37,5:KK` is 37.5%, or else the hand 73 and then 5%.

        `100:AA,22,50:KK` is taken as a list, since it is just what Power-Equilab writes for one.
        """
        digits, start = _written_number(token), token.start - len("22,")
        found = _NUMERAL_AND_COMMA.match(self._source.text, start) if start >= 0 else None
        if not found or self._has_a_point:
            return
        is_first = not self._source.text[:start].strip()
        if is_first or len(digits) == 1 or found[1][0] != found[1][1]:
            whole = found[1]
            cause = f"write a weight with a point, as {whole}.{digits}"
            other = f"; or, if {whole} is a hand, write a space after it: {whole}, {digits}"
            raise self._source.error(cause + other, token)


def weights_of(
    mentions: Iterable[Mention], source: RangeText, spend: Callable[[int], None]
) -> dict[Hand, float]:
    """The narrower of two mentions counts: the one whose hands are only some of the other's.

    The hands come in the order of their first mention. `spend` is told of the work of comparing.
    """
    mentions = [each._replace(weight=1.0) if each.weight is None else each for each in mentions]
    counting: dict[Hand, list[Mention]] = {hand: [] for each in mentions for hand in each.hands}
    for mention in sorted(mentions, key=lambda each: len(each.hands)):
        is_narrower: dict[int, bool] = {}  # by the id of another mention
        for hand in mention.hands:
            if not (others := counting[hand]) or others[0].weight == mention.weight:
                others.append(mention)
                continue
            for other in others:
                if id(other) not in is_narrower:
                    spend(len(other.hands))
                    is_narrower[id(other)] = other.hands.keys() < mention.hands.keys()
                if is_narrower[id(other)]:
                    break
                spend(1)
            else:
                raise source.error(*_conflict(hand, others[0], mention))
    return {hand: each[0].weight or 0.0 for hand, each in counting.items()}


def _conflict(hand: Hand, one: Mention, other: Mention) -> tuple[str, Token]:
    first, last = sorted([one, other], key=lambda each: each.token.start)
    name = format_range({hand: 1})
    cause = (
        f"{name} has the weight {first.weight:g} in {first.token.text} and {last.weight:g} in "
        f"{last.token.text}, and neither of those is narrower. Give each hand one weight"
    )
    if len(hand) > 2 and first.token.text != last.token.text:  # Omaha's patterns often overlap
        cause += f", as with {last.token.text}!{first.token.text}"
    return cause, last.token


def _written_number(token: Token) -> str:
    found = _NUMBER.search(token.text)
    assert found
    return found[0]


def _number(token: Token) -> float:
    return float(_written_number(token).replace(",", "."))


def _is_percentage_without_sign(token: Token) -> bool:
    is_after_at = token.kind == "weight" and token.text.startswith("@")
    has_the_place = is_after_at or token.kind in ("running", "open_tag", "close_tag")
    return has_the_place and "%" not in token.text
