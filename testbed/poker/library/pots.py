"""Which hands contest a pot, who wins it, and how it is shared.

`winners` and `shares` use only arithmetic. So where they take a number or a flag for each player,
they also take a NumPy array of them, and then settle many tables at once.
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, compress, pairwise
from operator import add, mul
from typing import Any

from testbed.model.cards import card_name
from testbed.poker.library.given_hands import ALONE, Hand, Table, card_bits
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import SPLIT_GAMES, variant_named
from testbed.util.text import listing, one_line


def deciding_variants(game: str | Variant) -> tuple[Variant, ...]:
    """The variants that decide a pot: just one, or in hi-lo the high and then the low."""
    return (
        SPLIT_GAMES[game]
        if isinstance(game, str) and game in SPLIT_GAMES
        else (variant_named(game),)
    )


def pots_among(hands: Sequence[Hand]) -> list[list[int]]:
    """The indexes of the hands in each pot. A hand that is related to no other is in none.

    Hands contest a pot if they have the same table and the same board, and have at least one of
    the two. A hand that has a table to itself takes that table's pot.
    """
    pots = defaultdict[tuple[Table | None, int], list[int]](list)
    for index, hand in enumerate(hands):
        if (hand.table or hand.board) and hand.table is not ALONE:
            pots[hand.table, hand.board].append(index)
    # Where others at its table have a known board, a whole hand that holds that board is on it.
    if size := next((hand.hole.bit_count() for hand in hands if hand.hole), 0):
        for table in [table for table, board in pots if not board]:
            for index in pots.pop((table, 0)):
                cards = hands[index].cards
                boards = map(card_bits, combinations(cards, len(cards) - size))
                insort(pots[table, next((b for b in boards if (table, b) in pots), 0)], index)
    if lone := [key for key, pot in pots.items() if len(pot) < 2]:
        at_table = Counter([table for table, _ in pots])
        for table, board in lone:
            # A deal's number may merely count the rows of a file. So a hand that is alone in its
            # deal is in no pot, while a player who is alone at a named table wins.
            if not table or at_table[table] > 1 or (table.deal and not table.group):
                del pots[table, board]
    return sorted(pots.values())


def held_twice(
    variant: Variant, hands: Sequence[Hand], pot: Sequence[int]
) -> tuple[Hand, str] | None:
    """One of a pot's hands that holds another's card, and words that say so; or None.

    Where the board is not known, hands may have cards in common if one board would explain that.
    Nothing then tells one deal from the next, so a seat may not come twice either.
    """
    board = held = shared = 0
    for index in pot:
        board |= hands[index].board
    if not board and (table := hands[pot[0]].table) and table.is_comparison:
        return None
    most_shared, seats, clash = 0 if board else variant.board_size, set[str](), None
    for seat, index in enumerate(pot):
        if not board and (name := hands[index].seat):
            if name in seats:
                return hands[index], f"the seat {name!r:.60} has two hands at one table"
            seats.add(name)
        own = hands[index].hole or card_bits(hands[index].cards) & ~board
        if again := own & held & ~shared:
            clash, shared = (seat, again.bit_length() - 1), shared | again
            if shared.bit_count() > most_shared:
                break
        held |= own
    if not clash:
        return None
    # A hand may be only the best five, so it may have cards of the board that no other has.
    unshared = ((card_bits(hands[index].cards) & ~shared).bit_count() for index in pot)
    if shared.bit_count() + sum(max(0, n - variant.hole_cards) for n in unshared) <= most_shared:
        return None
    seat, card = clash
    first = next(n for n, other in enumerate(pot) if card in hands[other].cards)
    names = [one_line(hands[pot[n]].seat) or str(n + 1) for n in (first, seat)]
    who = "hands " * names[0].isdecimal() + listing(names)
    why = ", and no one board fits all the hands" * bool(most_shared)
    return hands[pot[seat]], f"{who} both hold {card_name(card)}{why}"


def winners(classes: Sequence[Any], largest: Callable[[Any], Any] = max) -> tuple[Any, ...]:
    """Whether each player has the best class. Class 0, which does not qualify, never wins."""
    best = largest([1, *classes])
    return tuple(map(best.__eq__, classes))


def side_pots(stakes: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
    """The chips and the players of each pot, from the main pot to any bet that nobody called."""
    for below, level in pairwise(sorted({0, *stakes})):
        players = [seat for seat, stake in enumerate(stakes) if stake >= level]
        yield (level - below) * len(players), players


def payouts(stakes: Sequence[int], who_wins: Callable[[list[int]], Sequence[Any]]) -> list[int]:
    """Each player's chips, with side pots. `who_wins(players)` is as `won` is in `shares`.

    The odd chip of a split game goes to the high half, and those of a half go one each to its
    first winners. If no hand qualifies for a pot, its players get their chips back.
    """
    paid = [0] * len(stakes)
    for chips, players in side_pots(stakes):
        halves = [[*compress(players, won)] for won in who_wins(players) if any(won)] or [players]
        for half, its_chips in zip(halves, _divided(chips, len(halves)), strict=True):
            for seat, share in zip(half, _divided(its_chips, len(half)), strict=True):
                paid[seat] += share
    return paid


def _divided(chips: int, parts: int) -> list[int]:
    return [chips // parts + (n < chips % parts) for n in range(parts)]


def shares(won: Sequence[Sequence[Any]], pot: Any = Fraction(1)) -> list[Any]:
    """Each player's part of the pot. `won` has the `winners` in each of the deciding variants.

    The variants in which anyone wins get equal parts of the pot, which their winners share.
    """
    counts = [sum(flags) for flags in won]
    parts = sum(count > 0 for count in counts)
    # A prize that nobody wins is never paid, so it is enough that its divisor is not 0.
    prizes = [pot / (parts * count + (count == 0)) for count in counts]
    return [reduce(add, map(mul, flags, prizes)) for flags in zip(*won, strict=True)]
