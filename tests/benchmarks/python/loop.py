"""Prints the nanoseconds that `score` takes for a hand. The argument is how many to deal."""

import random
import sys
import time

from xyz import score

deck = [face + suit for suit in "cdhs" for face in "23456789TJQKA"]
hands = [random.sample(deck, 7) for _ in range(int(sys.argv[1]))]


def time_for(seconds):
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        for hand in hands:
            score(hand)
        count += len(hands)
    return 1e9 * (time.perf_counter() - start) / count


time_for(0.5)
print(time_for(2))
