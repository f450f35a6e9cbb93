"""Tries the 21 sets of five cards, as the README's example does."""

from collections import Counter
from functools import cache
from itertools import combinations


def score(cards):
    parsed = sorted(("23456789TJQKA".index(face), suit) for face, suit in cards)
    fives = (zip(*five, strict=True) for five in combinations(parsed, 5))
    return max(score_five(faces, len(set(suits)) == 1) for faces, suits in fives)


@cache
def score_five(faces, flush):
    groups = sorted(((copies, face) for face, copies in Counter(faces).items()), reverse=True)
    shape, order = zip(*groups, strict=True)
    if order == (12, 3, 2, 1, 0):
        order = (3, 2, 1, 0, -1)
    if len(order) == 5 and order[0] - order[4] == 4:
        return ((5,) if flush else (3, 1, 2)), order
    return ((3, 1, 3) if flush else shape), order
