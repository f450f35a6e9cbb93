"""Finding out whether an evaluator is right. Read `quick.py` first."""
