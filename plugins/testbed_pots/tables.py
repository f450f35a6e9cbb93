"""The tables on which a plugin is checked and timed."""

import random
from collections.abc import Iterator, Sequence
from itertools import product

from testbed.games import DECK, card_name
from testbed_pots.rules import Cards, Table

_SUITS, _MOST_PLAYERS = "cdhs", 9
# On this board no three players can make a flush or a straight with these faces, weakest first.
_BOARD, _HOLE_FACES = ("Kc", "Js", "9h", "7d", "2c"), (("4", "3"), ("Q", "5"), ("A", "6"))
_SMALL_STAKES = range(4)
# The largest finds chips that are counted in 32 bits.
_LARGEST_STAKES = (3, 10, 10, 100, 100, 1000, 10**6, 10**10)


def is_possible(stakes: Sequence[int], hands: Sequence[Cards | None]) -> bool:
    """Whether betting can end like this, as `pots_pay` promises."""
    stayed = [stake for stake, hand in zip(stakes, hands, strict=True) if hand]
    folded = [stake for stake, hand in zip(stakes, hands, strict=True) if not hand]
    return len(stakes) > 1 and min(stayed, default=0) > 0 and max([0, *folded]) < max(stayed)


def small_tables() -> Iterator[Table]:
    """Two and three players, with every stake up to 3, every fold, and every order of the hands."""
    for players in (2, 3):
        for places in product((None, *range(players)), repeat=players):
            used = set(places) - {None}
            if used != set(range(len(used))):
                continue  # the same order, with a gap in its places
            hands = [None if n is None else _hole(n, seat) for seat, n in enumerate(places)]
            for stakes in product(_SMALL_STAKES, repeat=players):
                if is_possible(stakes, hands):
                    yield Table(stakes, hands, _BOARD)


def _hole(place: int, seat: int) -> Cards:
    high, low = _HOLE_FACES[place]
    return high + _SUITS[seat], low + _SUITS[seat + 1]


def random_table(seed: int, number: int) -> Table:
    """Equal stakes and tied hands are far commoner here than in real play."""
    rng = random.Random(f"{seed} {number}")
    players, largest = rng.randint(2, _MOST_PLAYERS), rng.choice(_LARGEST_STAKES)
    board, holes = _deal(rng, players)
    while True:
        levels = [rng.randint(1, largest) for _ in range(rng.randint(1, players))]
        hands = [None if rng.random() < 0.25 else hole for hole in holes]
        stakes = [rng.choice(levels) if hand else rng.randrange(max(levels)) for hand in hands]
        if is_possible(stakes, hands):
            return Table(stakes, hands, board)


def _deal(rng: random.Random, players: int) -> tuple[Cards, list[Cards]]:
    """Players often get the faces of an earlier player. One board in ten is a straight."""
    deck = [card_name(card) for card in rng.sample(DECK, len(DECK))]

    def take(faces: str) -> Cards:
        """For each face, the first card that has it, or else the first card."""
        found = []
        for face in faces:
            found.append(next((card for card in deck if card[0] == face), deck[0]))
            deck.remove(found[-1])
        return found

    board, holes = take("AKQJT" if rng.random() < 0.1 else "?????"), list[Cards]()
    for _ in range(players):
        like = rng.choice(holes) if holes and rng.random() < 0.5 else "??"
        holes.append(take("".join(card[0] for card in like)))
    return board, rng.sample(holes, players)


def simpler_tables(table: Table) -> Iterator[Table]:
    """Those with a player fewer, and then those with fewer chips, the fewest first."""
    stakes, hands = [*table.stakes], [*table.hands]
    tries = [(stakes[:n] + stakes[n + 1 :], hands[:n] + hands[n + 1 :]) for n in range(len(hands))]
    # These keep the stakes in their order, and so keep the pots.
    levels = sorted({0, *stakes})
    fewer = [[levels.index(stake) for stake in stakes]]
    for level, cut in product(levels, (2**power for power in range(max(stakes).bit_length()))):
        fewer.append([stake - cut * (stake >= level) for stake in stakes])
        fewer += (
            [stake - cut * (n == seat) for n, stake in enumerate(stakes)]
            for seat in range(len(stakes))
            if stakes[seat] == level
        )
    tries += ((each, hands) for each in sorted(fewer, key=sum) if sum(each) < sum(stakes))
    for its_stakes, its_hands in tries:
        if min(its_stakes) >= 0 and is_possible(its_stakes, its_hands):
            yield Table(its_stakes, its_hands, table.board)
