"""OMT's two kinds of table: a row of values for each board, and a picker for each hand."""

from collections.abc import Callable, Iterable, Mapping
from itertools import combinations, combinations_with_replacement
from operator import itemgetter

from testbed_evaluators.omt.rules import Faces

#: The best that a board makes with each of the 91 pairs of faces, or 0 if it makes nothing.
Row = tuple[int, ...]
#: Takes from a row the values of the pairs that some hole cards have.
Picker = Callable[[Row], Row]
#: `combinations` for cards of one suit, and otherwise `combinations_with_replacement`.
Choose = Callable[[range, int], Iterable[Faces]]

_FACES = range(13)
_PLACES = {pair: place for place, pair in enumerate(combinations_with_replacement(_FACES, 2))}


def rows(values: Mapping[Faces, int], choose: Choose) -> dict[Faces, Row]:
    """The row of every three, four or five faces on a board."""
    found = {
        three: tuple(values.get(tuple(sorted(three + pair)), 0) for pair in _PLACES)
        for three in choose(_FACES, 3)
    }
    for size in (4, 5):
        for board in choose(_FACES, size):
            smaller = [found[fewer] for fewer in combinations(board, size - 1)]
            found[board] = tuple(map(max, *smaller))
    return found


def pickers(sizes: Iterable[int], choose: Choose) -> dict[Faces, Picker]:
    """The picker of every choice of that many faces in the hole."""
    return {hole: _picker(hole) for size in sizes for hole in choose(_FACES, size)}


def _picker(hole: Faces) -> Picker:
    places = list({_PLACES[pair] for pair in combinations(hole, 2)})
    # Given only one place, itemgetter would not return a tuple.
    return itemgetter(*places * 2 if len(places) == 1 else places)
