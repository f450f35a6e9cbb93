"""The tests' Python evaluators in the variant `five`, whose check has a third of the hands."""

import textwrap

from support import python_evaluator, python_function

FOR_HOOKS = """
tab.pet_init("five")
del pet_decode
"""
FOR_FUNCTIONS = """
tab.pet_init("five")
KEYS = [tab.pet_makecard(card) for card in range(52)]
"""


def five_card_evaluator(changes="", **where):
    """As `python_evaluator`. It has no decode hook, which would take half of the check's time."""
    return python_evaluator(FOR_HOOKS + textwrap.dedent(changes), **where)


def five_card_function(code="", path="mine.py"):
    """As `python_function`."""
    return python_function(FOR_FUNCTIONS + textwrap.dedent(code), path)
