"""Adds up the keys of the built-in TAB, and looks the sum up."""

from testbed import parse_cards
from testbed_evaluators import tab

tab.pet_init()
NAMES = [face + suit for suit in "cdhs" for face in "23456789TJQKA"]
KEYS = {name: tab.pet_makecard(*parse_cards(name)) for name in NAMES}


def score(cards):
    key = 0
    for card in cards:
        key += KEYS[card]
    return tab.pet_evaluate([key])
