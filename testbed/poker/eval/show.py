"""What `eval` prints, a line at a time. `read` takes both forms back.

A file may have a million hands, so the text for a class or for a pot's shares is made only once.
"""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, count, islice, repeat

from testbed.model.cards import DECK, card_name
from testbed.poker.library.given_hands import Table
from testbed.poker.library.pots import shares, side_pots
from testbed.poker.library.showdown import Ranked, Showdown, Won
from testbed.poker.rules import words
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.util.text import counted, one_line, some_of

_NAMES = "".join(map(card_name, DECK)).encode()
_FACE_LETTERS, _SUIT_LETTERS = (_NAMES[n::2].ljust(256, b"\n") for n in (0, 1))
_CARD_WIDTH = len("As ")
_HANDS_AT_ONCE = 1 << 12
_remembering = lru_cache(1 << 12)
_as_json = _remembering(json.dumps)


def json_lines(showdown: Showdown) -> Iterator[str]:
    """A list with the fields of `Judgement.to_json`, and a hand a line, in the order given."""
    hands, pots, rankings, evaluations, _ = showdown
    has_tables = any(len(pot) < len(hands) for pot in pots)
    in_pot = ['"share": null' + ', "table": null' * has_tables] * len(hands)
    for number, pot in enumerate(pots, start=1):
        table = f', "table": {number}' if has_tables else ""
        for index, share in zip(pot, _json_shares(showdown.who_wins(pot)), strict=True):
            in_pot[index] = share + table
    for index, chips in enumerate(showdown.payouts()):
        in_pot[index] += f', "payout": {chips}'
    has_seats, (high, *low) = any(hand.seat for hand in hands), map(_json_worths, rankings)
    yield "["
    for index, cards in enumerate(_names((hand.cards for hand in hands), '", "')):
        seat = f'"seat": {_as_json(hands[index].seat or None)}, ' if has_seats else ""
        fields = f'{seat}"cards": ["{cards}"], {next(high)}, {in_pot[index]}'
        for worth in map(next, low):
            fields += f', "low": {{{worth}}}' if rankings[1].classes[index] else ', "low": null'
        if evaluations:
            value, mistake = evaluations[index].value, evaluations[index].mistake
            plugin = {"plugin_value": value, "plugin_mistake": mistake and mistake.to_json()}
            fields += ", " + json.dumps(plugin)[1:-1]
        yield f"  {{{fields}}}" if index == len(hands) - 1 else f"  {{{fields}}},"
    yield "]"


def _json_worths(ranked: Ranked) -> Iterator[str]:
    strengths, worths = ranked.variant.play.strengths, {}
    for each in set(ranked.classes):
        fields = {"rank": strengths[each].rank.name.lower(), "category": strengths[each].category}
        worths[each] = json.dumps(fields | {"class": each})[1:-1]
    for each, best in zip(ranked.classes, _names(iter(ranked.best), '", "'), strict=True):
        yield f'{worths[each]}, "best": ["{best}"]' if best else f'{worths[each]}, "best": []'


@_remembering
def _json_shares(won: Won) -> list[str]:
    return [f'"share": {float(share)}' for share in shares(won)]


def text_lines(showdown: Showdown, evaluator: str) -> Iterator[str]:
    """Each pot's hands and who wins it, and then the hands that are in no pot."""
    hands, pots, (high, *lows), evaluations, _ = showdown
    order, is_unrelated = array("i", chain.from_iterable(pots)), bytearray([True]) * len(hands)
    for index in order:
        is_unrelated[index] = False
    order += (unrelated := array("i", compress(count(), is_unrelated)))
    written, *best = (
        _names(map(cards.__getitem__, order))
        for cards in ([hand.cards for hand in hands], high.best, *(low.best for low in lows))
    )
    board_is_apart, hole = high.variant.play.board_is_apart, high.variant.hole_cards * _CARD_WIDTH
    width = max(7, max(len(hand.cards) for hand in hands) + board_is_apart) * _CARD_WIDTH - 1
    by_class = {}
    for each in set(high.classes):
        strength = high.variant.play.strengths[each]
        title = "best five" if len(strength.faces) == MOST_PLAYING else "best cards"
        by_class[each] = f"{words.title(strength):15}", f"class {each:4}", title if each else ""

    rows = zip(order, written, _seats(showdown, unrelated), *best, strict=True)
    for index, cards, (seat, share, after), playing, *low in rows:
        if board_is_apart:
            cards = f"{cards[1 - hole :]} on {cards[:-hole]}"
        category, worth, title = by_class[high.classes[index]]
        end = f"{share}  {title}: {playing or 'not decoded'}" if title else share.rstrip()
        if low:
            end += f"  low: {low[0]}" if low[0] else "  no low"
        if evaluations and (mistake := evaluations[index].mistake):
            value, worth = evaluations[index].value, f"true {worth}"
            said = "" if value is None else f"{evaluator}'s value: {value}. "
            end += f"\n{' ' * len(seat)}  " + one_line(f"{said}Wrong: {mistake.message}")
        yield f"{seat}{cards.ljust(width)}  {category}  {worth}{end}{after}"


def _seats(showdown: Showdown, unrelated: Sequence[int]) -> Iterator[tuple[str, str, str]]:
    """For each hand in the order of the text: its label, its share, and the lines that follow."""
    hands, pots, _, evaluations, stakes = showdown
    if len(hands) == 1 and not (hands[0].seat or stakes):
        yield "", "", ""
        return
    by_whom = "By the rules: " if any(each.mistake for each in evaluations) else ""
    for pot in pots:
        seats = tuple([hands[index].seat for index in pot])
        settled = _paid(seats, showdown) if stakes else _settled(seats, showdown.who_wins(pot))
        *others, (label, share, outcome) = settled
        gap = "\n" if unrelated or pot is not pots[-1] else ""
        yield from others
        yield label, share, f"\n{_heading(hands[pot[0]].table)}{by_whom}{outcome}{gap}"
    if unrelated:
        labels = _labels(lambda: (hands[index].seat or str(index + 1) for index in unrelated))
        yield from zip(islice(labels, len(unrelated) - 1), repeat(""), repeat(""))
        yield next(labels), "", "\nIn no pot, since no other hand has the same table and board."


def _names(hands: Iterator[bytes], separator: str = " ") -> Iterator[str]:
    """The names of each hand's cards, joined. It is far quicker to make thousands at once."""
    step = 2 + len(separator)
    while some := [*islice(hands, _HANDS_AT_ONCE)]:
        cards = b"\xff".join(some) + b"\xff"  # a byte that is no card becomes two line ends
        letters = bytearray(f"  {separator}".encode()) * len(cards)
        letters[0::step], letters[1::step] = map(cards.translate, (_FACE_LETTERS, _SUIT_LETTERS))
        text = letters.decode().replace(f"\n\n{separator}", "\n").replace(f"{separator}\n", "\n")
        yield from text.splitlines()


def _labels(seats: Callable[[], Iterable[str]]) -> Iterator[str]:
    """What begins each hand's line: `2. ` or `Ann: `, all of one width unless a name is long."""
    width = min(max(map(len, seats())), 40)
    if all(map(str.isdecimal, seats())):
        return (f"{seat.rjust(width)}. " for seat in seats())
    return (f"{one_line(seat)}: ".ljust(width + 2) for seat in seats())


def _heading(table: Table | None) -> str:
    """`Table 7, deal 2: `, as far as the file names them."""
    if not table or not (table.name or table.deal):
        return ""
    deal = f", deal {table.deal}" if table.deal else ""
    text = f"Table {table.name}{deal}" if table.name else f"Deal {table.deal}"
    return f"{text if text.isprintable() else one_line(text)}: "


@_remembering
def _settled(seats: Sequence[str], won: Won) -> list[tuple[str, str, str]]:
    """Each seat's label and share, and with the last the outcome. A nameless seat gets a number."""
    seats = [seat or str(number) for number, seat in enumerate(seats, start=1)]
    high, *lows = ([*compress(seats, flags)] for flags in won)
    if not high:
        outcome = "No hand qualifies."
    elif not lows:
        outcome = f"{_who(high, 'wins', 'tie')}."
    elif not lows[0]:
        outcome = f"{_who(high, 'scoops', 'tie')}, with no low."
    elif len(high) == 1 and won[0] == won[1]:
        outcome = f"{_who(high, 'scoops', '')}."
    else:
        outcome = f"{_who(high, 'wins', 'tie for')} the high. "
        outcome += f"{_who(lows[0], 'wins', 'tie for')} the low."
    ends = [""] * (len(seats) - 1) + [outcome]
    return [*zip(_labels(seats.__iter__), _text_shares(won), ends, strict=True)]


def _paid(seats: Sequence[str], showdown: Showdown) -> list[tuple[str, str, str]]:
    """As `_settled`, with payouts in place of shares, and the outcome of each pot."""
    seats, stakes = [seat or str(n) for n, seat in enumerate(seats, start=1)], showdown.stakes
    outcomes = []
    for number, (chips, players) in enumerate(side_pots(stakes)):
        names = tuple([seats[index] for index in players])
        if players[1:]:
            title = f"Side pot {number}" if number else "Main pot"
            outcome = _settled(names, showdown.who_wins(players))[-1][-1]
            outcomes.append(f"{title}, {counted(chips, 'chip')}: {outcome}")
        else:
            outcome = _who(names, "is repaid", "")
            outcomes.append(f"Not called, {counted(chips, 'chip')}: {outcome}.")
    texts = [f"  payout {chips:{len(str(sum(stakes)))}}" for chips in showdown.payouts()]
    ends = [""] * (len(seats) - 1) + ["\n".join(outcomes) or "Nobody has put in a chip."]
    return [*zip(_labels(seats.__iter__), texts, ends, strict=True)]


@_remembering
def _text_shares(won: Won) -> list[str]:
    texts = [f"  share {share}" for share in shares(won)]
    return [*map(str.ljust, texts, repeat(max(map(len, texts))))]


def _who(seats: Sequence[str], one: str, several: str) -> str:
    """`Ann wins`, `Hand 1 wins`, or `Hands 1 and 2 tie`."""
    noun, verb = ("Hands", several) if seats[1:] else ("Hand", one)
    said = f"{one_line(some_of(seats))} {verb}"
    return f"{noun} {said}" if all(map(str.isdecimal, seats)) else said
