"""The check of a calculator. Read check.py first.

cases.py, showdowns.py, draws.py and changes.py choose the matchups. counts.py, samples.py and
decisive.py judge the answers.
"""
