"""Evaluators without hooks: one function, in Python, in JavaScript or inside a program.

Read `entrants.py` first, and then `adapter.py`.
"""
