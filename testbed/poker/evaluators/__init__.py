"""The kinds of evaluator, behind one interface. Read `adapter.py` first."""
