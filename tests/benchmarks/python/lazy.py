"""Fills a table as it is used, by the faces of each hand that has no flush."""

from itertools import combinations

import plain

FACES = {name: 5 ** "23456789TJQKA".index(name[0]) for name in plain.NAMES}
SUITS = {name: 16 ** "cdhs".index(name[1]) for name in plain.NAMES}
known = {}


def score(cards):
    key, suits = 0, 0x3333
    for card in cards:
        key += FACES[card]
        suits += SUITS[card]
    if suits & 0x8888:
        return plain.score(cards)
    if key not in known:  # as slow as trying the 21 sets of five cards
        known[key] = max(plain.score(cards) for _ in combinations(cards, 5))
    return known[key]
