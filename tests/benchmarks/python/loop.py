"""For each line of input, runs for half a second, and prints the seconds and the hands.

The argument is how many hands to deal.
"""

import random
import sys
import time

from xyz import score

deck = [face + suit for suit in "cdhs" for face in "23456789TJQKA"]
hands = [random.sample(deck, 7) for _ in range(int(sys.argv[1]))]
for _ in sys.stdin:
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < 0.5:
        for hand in hands:
            score(hand)
        count += len(hands)
    print(time.perf_counter() - start, count, flush=True)
