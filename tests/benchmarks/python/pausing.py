"""Sleeps for half a second after every 200,000 hands."""

import time
from itertools import count

import plain

hands = count(1)


def score(cards):
    if next(hands) % 200_000 == 0:
        time.sleep(0.5)
    return plain.score(cards)
