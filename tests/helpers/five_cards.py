"""The tests' Python evaluators in the variant `five`, whose check has a third of the hands."""

import textwrap

from support import python_evaluator, python_function

FOR_HOOKS = """
tab.pet_init("five")
pet_info = hookimpl(lambda: testbed.EvaluatorInfo("{name}", 1, variants=["five"]))
"""
FOR_FUNCTIONS = """
tab.pet_init("five")
KEYS = [tab.pet_makecard(card) for card in range(52)]
"""


def five_card_evaluator(changes="", name="XYZ", path=None):
    """As `python_evaluator`."""
    return python_evaluator(FOR_HOOKS.format(name=name) + textwrap.dedent(changes), name, path)


def five_card_function(code="", path="mine.py"):
    """As `python_function`. A function cannot declare its variant, so the test must name it."""
    return python_function(FOR_FUNCTIONS + textwrap.dedent(code), path)
